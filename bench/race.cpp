#include "bench/race.hpp"

#include <algorithm>
#include <cmath>

namespace mixtide::bench {
namespace {

bool failed = false;

}  // namespace

void declare(const std::string& name, int iterations, std::function<void(benchmark::State&)> body) {
  const auto guarded = [body = std::move(body)](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& failure) {
      failed = true;
      state.counters.clear();
      state.SkipWithError(failure.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)->Iterations(iterations)->UseManualTime();
}

bool any_failed() {
  return failed;
}

void race(benchmark::State& state, const std::vector<Entrant>& entrants) {
  std::vector<double> best(entrants.size(), INFINITY);
  std::vector<double> best_baseline = best;
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      const double baseline = entrants[i].baseline ? entrants[i].baseline() : 0;
      const double cost = entrants[i].turn();
      best_baseline[i] = std::min(best_baseline[i], baseline);
      best[i] = std::min(best[i], cost);
      if (i == 0) state.SetIterationTime(1e-9 * (cost - baseline));
    }
  }
  for (std::size_t i = 0; i < entrants.size(); ++i)
    state.counters[entrants[i].name] = best[i] - best_baseline[i];
}

void rate_against_peers(benchmark::State& state, const Session& session) {
  double fastest = INFINITY;
  for (const Contestant& peer : std::span(session.engines).subspan(1))
    if (state.counters.contains(peer.id)) fastest = std::min(fastest, state.counters[peer.id].value);
  if (std::isfinite(fastest)) state.counters["ratio"] = fastest / state.counters["mixtide"];
}

void count_percentiles(benchmark::State& state, const std::string& prefix, const Percentiles& values) {
  state.counters[prefix + "p50"] = values.p50;
  state.counters[prefix + "p99"] = values.p99;
  state.counters[prefix + "p999"] = values.p999;
  state.counters[prefix + "worst"] = values.worst;
}

}  // namespace mixtide::bench
