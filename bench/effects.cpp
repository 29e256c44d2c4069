// The cost of each effect, in ns per stereo frame: one voice through it, less the same voice without it.
#include <cmath>
#include <deque>

#include "bench/mixtide_player.hpp"
#include "bench/performance.hpp"
#include "bench/race.hpp"
#include "bench/require.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::bench {
namespace {

constexpr int turn_frames = 7680;  // Whole callbacks for every engine.

Entrant difference(const std::string& name, Performance& with, Performance& without) {
  return {name, [&with] { return with.run(turn_frames); }, [&without] { return without.run(turn_frames); }};
}

/// The level, against the sound before it, of a stretch well after the voice has been turned down.
double tail_db(Performance& performance) {
  const Placement silent(Part{.gain = 0});
  const double before = performance.level();
  performance.player().place({&silent, 1});
  return test::to_db(test::rms(listen(performance, output_rate / 10, output_rate / 10)) / before);
}

void reverb(benchmark::State& state, const Session& session) {
  const Score score = compose({.voices = 1, .pitched = false, .clips = 1});
  std::deque<Performance> wet;
  std::deque<Performance> dry;
  std::vector<Entrant> entrants;
  for (const Contestant& engine : session.engines) {
    Performance& without = dry.emplace_back(score, engine.open(score, {}));
    std::function<double()> baseline = [&without] { return without.run(turn_frames); };
    if (engine.only_once) {
      double least = INFINITY;
      for (int i = 0; i < session.rounds; ++i) least = std::min(least, baseline());
      baseline = [least] { return least; };
      dry.pop_back();
    }
    Performance& with = wet.emplace_back(score, engine.open(score, {.reverb = true}));
    entrants.push_back({engine.id, [&with] { return with.run(turn_frames); }, baseline});
  }
  race(state, entrants);
  for (std::size_t i = 0; i < wet.size(); ++i) {
    const double tail = tail_db(wet[i]);
    require(tail > -40 && tail < 6, "{} left a tail of {:.1f} dB", session.engines[i].title, tail);
  }
  rate_against_peers(state, session);
}

/// One of Mixtide's other stages. `set_up` puts it on the voice's bus.
struct EffectRig {
  const char* name;
  std::function<void(Rig&)> set_up;
};

std::function<void(Rig&)> insert(const Effect& effect) {
  return [effect](Rig& rig) { need(rig.engine.bus("sfx").set_effects({effect})); };
}

void stage(benchmark::State& state, const EffectRig& stage) {
  const Score score = compose({.voices = 1, .pitched = false, .clips = 1});
  // Both sides have a second voice, for a duck rule to listen to.
  const auto open = [&](bool staged) {
    auto player = std::make_unique<MixtidePlayer>(score);
    Rig& rig = player->rig();
    rig.engine.play(rig.clips[0], {.bus = "voice", .volume = 0.1f, .loop = true});
    if (staged) stage.set_up(rig);
    return Performance(score, std::move(player));
  };
  Performance with = open(true);
  Performance without = open(false);
  race(state, {difference("mixtide", with, without)});
  const double change = test::to_db(with.level() / without.level());
  require(std::abs(change) > 1 && std::abs(change) < 20, "it changed the level by {:.1f} dB", change);
}

/// With a mix that goes well over full scale, so that the limiter is always at work.
void limiter(benchmark::State& state) {
  const Score score = compose({.voices = 1, .pitched = false, .clips = 1});
  const auto open = [&](bool limited) {
    auto player = std::make_unique<MixtidePlayer>(score, Setup{}, EngineOptions{.limiter = limited});
    insert(Gain{24})(player->rig());
    return Performance(score, std::move(player));
  };
  Performance with = open(true);
  Performance without = open(false);
  race(state, {difference("mixtide", with, without)});
  require(test::peak(with.output()) < 0.9 && test::peak(without.output()) > 1, "nothing was limited");
}

}  // namespace

void declare_effects(const Session& session) {
  const int rounds = 4 * session.rounds;
  declare("effects/reverb", rounds, [&](benchmark::State& state) { reverb(state, session); });
  const EffectRig stages[] = {
      {"filter", insert(Filter{.frequency = 500})},
      {"compressor", insert(Compressor{.threshold_db = -30, .knee_db = 6, .makeup_db = 0})},
      {"gain", insert(Gain{-6})},
      {"ducking", [](Rig& rig) { need(rig.engine.bus("sfx").set_ducking({.trigger = "voice"})); }},
  };
  for (const EffectRig& each : stages)
    declare(fmt::format("effects/{}", each.name), rounds,
            [each](benchmark::State& state) { stage(state, each); });
  declare("effects/limiter", rounds, limiter);
}

}  // namespace mixtide::bench
