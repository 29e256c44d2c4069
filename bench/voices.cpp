// The cost of mixing, in ns of thread CPU time per voice per output frame.
#include <algorithm>
#include <deque>

#include "bench/levels.hpp"
#include "bench/mixtide_player.hpp"
#include "bench/race.hpp"
#include "bench/require.hpp"

namespace mixtide::bench {
namespace {

constexpr std::pair<const char*, Workload> workloads[] = {
    {"unpitched", {.pitched = false, .resampler = Resampler::sinc, .clip_rate = 44100}},
    {"sinc", {.resampler = Resampler::sinc}},
    {"cubic", {.resampler = Resampler::cubic}},
    {"linear", {}},
    {"native", {.pitched = false}},
    {"moving", {.moving = true}},
    {"filtered", {.filtered = true}},
};

Workload with_voices(Workload workload, int voices) {
  workload.voices = voices;
  return workload;
}

/// Performances whose levels are checked before and after they race.
class Heat {
 public:
  /// Gives a turn, whose cost is shared among `voices`.
  std::function<double()> enter(const Contestant& engine, const Score& score, std::unique_ptr<Player> player,
                                int voices) {
    Lane& lane = lanes_.emplace_back(Lane{engine, Performance(score, std::move(player))});
    lane.opening = check_opening(engine, lane.performance);
    const int frames = std::clamp((1 << 20) / score.workload.voices, 2 * callback_frames, 4096);
    return [&lane, frames, voices] {
      // The engine before has had the caches. A moving turn is long enough not to mind.
      if (!lane.performance.score().workload.moving) lane.performance.run(1);
      return lane.performance.run(frames) / voices;
    };
  }

  void run(benchmark::State& state, const std::vector<Entrant>& entrants) {
    race(state, entrants);
    for (Lane& lane : lanes_) check_ending(lane.engine, lane.performance, lane.opening);
  }

 private:
  struct Lane {
    const Contestant& engine;
    Performance performance;
    double opening = 0;
  };
  std::deque<Lane> lanes_;
};

void against_peers(benchmark::State& state, const Session& session, const Workload& workload) {
  const Score score = compose(workload);
  Heat heat;
  std::vector<Entrant> entrants;
  entrants.reserve(session.engines.size());
  for (const Contestant& engine : session.engines) {
    // An engine with no such resampler runs its linear one, under a name that keeps it out of the ratio.
    entrants.push_back({engine.plays(workload) ? engine.id : engine.id + "_linear",
                        heat.enter(engine, score, engine.open(score, {}), workload.voices)});
  }
  heat.run(state, entrants);
  rate_against_peers(state, session);
}

/// Mixtide against itself: with few voices and with many, and with the default quantum.
void scaling(benchmark::State& state, const Contestant& mixtide, const Workload& workload) {
  const Score few = compose(with_voices(workload, 64));
  const Score base = compose(with_voices(workload, 256));
  const Score more = compose(with_voices(workload, 1024));
  const Score many = compose(with_voices(workload, 4096));
  Heat heat;
  const auto enter = [&](const Score& score, int quantum) {
    return heat.enter(mixtide, score,
                      std::make_unique<MixtidePlayer>(score, Setup{}, EngineOptions{.quantum = quantum}),
                      score.workload.voices);
  };
  heat.run(state, {{"base", enter(base, callback_frames)},
                   {"few", enter(few, callback_frames)},
                   {"more", enter(more, callback_frames)},
                   {"many", enter(many, callback_frames)},
                   {"default_quantum", enter(base, MixerOptions{}.quantum)}});
  state.counters["few_ratio"] = state.counters["few"] / state.counters["more"];
  state.counters["many_ratio"] = state.counters["many"] / state.counters["base"];
  state.counters["quantum_ratio"] = state.counters["default_quantum"] / state.counters["base"];
}

/// What voices that lose the ranking add to the cost of those that are mixed, at the default quantum.
void virtual_voices(benchmark::State& state, const Contestant& mixtide) {
  constexpr int mixed = 256;
  constexpr int unheard = 4096 - mixed;
  const Score score = compose({.voices = mixed, .resampler = Resampler::sinc});
  const EngineOptions options{
      .quantum = MixerOptions{}.quantum, .voices = mixed + unheard, .audible_voices = mixed};
  const auto plain = [&] { return std::make_unique<MixtidePlayer>(score, Setup{}, options); };
  auto crowded = plain();
  Rig& rig = crowded->rig();
  for (Part part : compose(with_voices(score.workload, unheard)).parts) {
    PlayOptions outranked = play_options(score, part);
    outranked.priority = -1;
    if (part.clip % 4 == 0) outranked.lowpass = 5000.0f;
    rig.engine.play(rig.clips[part.clip], outranked);
  }
  Heat heat;
  heat.run(state, {{"virtual", heat.enter(mixtide, score, std::move(crowded), unheard),
                    heat.enter(mixtide, score, plain(), unheard)},
                   {"mixed", heat.enter(mixtide, score, plain(), mixed)}});
  const int counted = rig.engine.stats().virtual_voices;
  require(counted == unheard, "{} voices were virtual instead of {}", counted, unheard);
  state.counters["ratio"] = state.counters["virtual"] / state.counters["mixed"];
}

}  // namespace

void declare_voices(const Session& session) {
  const auto compare = [&](const char* name, const Workload& workload) {
    declare(fmt::format("voices/{}/{}", name, workload.voices), session.rounds,
            [&session, workload](benchmark::State& state) { against_peers(state, session, workload); });
  };
  for (const auto& [name, workload] : workloads)
    for (const int voices : {64, 256, 1024, 4096}) compare(name, with_voices(workload, voices));
  compare("stereo_native", {.pitched = false, .channels = 2});
  compare("stereo_unpitched",
          {.pitched = false, .resampler = Resampler::sinc, .channels = 2, .clip_rate = 44100});
  compare("stereo_linear", {.channels = 2});
  compare("stereo_sinc", {.resampler = Resampler::sinc, .channels = 2});
  compare("float_unpitched",
          {.pitched = false, .resampler = Resampler::sinc, .clip_rate = 44100, .floats = true});
  compare("float_sinc", {.resampler = Resampler::sinc, .floats = true});
  compare("uncached", {.voices = 1024, .clips = 1024});

  const Contestant& mixtide = session.engines.front();
  for (const auto& named : workloads) {
    declare(fmt::format("scaling/{}", named.first), session.rounds,
            [&](benchmark::State& state) { scaling(state, mixtide, named.second); });
  }
  declare("virtual", session.rounds, [&](benchmark::State& state) { virtual_voices(state, mixtide); });
}

}  // namespace mixtide::bench
