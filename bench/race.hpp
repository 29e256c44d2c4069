// How benchmarks are declared and timed. One iteration is one round, in which every entrant takes a short
// turn, so that all meet the same machine; an entrant's figure is its fastest turn.
#pragma once

#include <benchmark/benchmark.h>

#include "bench/player.hpp"
#include "tools/cli/bench_timing.hpp"

namespace mixtide::bench {

/// What one run of the program has to work with.
struct Session {
  std::vector<Contestant> engines{};     ///< Mixtide first.
  std::vector<Contestant> hrtf_modes{};  ///< OpenAL Soft 1.25, in each of its ways to headphones.
  int rounds = 20;
  bool smoke = false;  ///< Everything runs as briefly as its checks allow.
};

/// Declares a benchmark of so many iterations, which fails if `body` throws.
void declare(const std::string& name, int iterations, std::function<void(benchmark::State&)> body);
/// Whether any has failed.
bool any_failed();

struct Entrant {
  std::string name;                    ///< Of its counter.
  std::function<double()> turn;        ///< Gives a cost in ns.
  std::function<double()> baseline{};  ///< The same without the thing measured; it is subtracted.
};

/// Runs the rounds, and sets a counter for each entrant.
void race(benchmark::State& state, const std::vector<Entrant>& entrants);
/// Sets the counter `ratio` to the fastest peer's figure over Mixtide's, if a peer ran.
void rate_against_peers(benchmark::State& state, const Session& session);
/// Sets the counters `p50`, `p99`, `p999` and `worst`, after `prefix`.
void count_percentiles(benchmark::State& state, const std::string& prefix, const Percentiles& values);

/// Each declares the benchmarks in the file of its name.
void declare_voices(const Session& session);
void declare_effects(const Session& session);
void declare_space(const Session& session);
void declare_calls(const Session& session);
void declare_growth(const Session& session);
void declare_quality(const Session& session);
void declare_game(const Session& session);
void declare_latency(const Session& session);

}  // namespace mixtide::bench
