// A mix like a game's, and the thread CPU time of its callbacks, in microseconds: 256 voices that come and
// go, 12 buses with effects and ducking that are edited as they play, and two streams.
#include <algorithm>
#include <cmath>
#include <random>

#include "bench/race.hpp"
#include "bench/require.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::bench {
namespace {

constexpr int voice_count = 256;
constexpr const char* voice_buses[] = {"weapons", "steps", "impacts", "creatures", "weather", "sfx", "ui"};

/// Decoding happens off the audio thread, so a stream from memory costs the callback what any other does.
class LoopDecoder final : public StreamDecoder {
 public:
  explicit LoopDecoder(const Score& score) : samples_(score.clips.front()), rate_(score.clip_rate) {}
  Result<StreamInfo> open() override { return StreamInfo{{.rate = rate_, .channels = 2}, 30 * rate_}; }
  Result<Frames> read(Frames first, std::span<float> samples) override {
    const Frames frames = std::clamp<Frames>(30 * rate_ - first, 0, std::ssize(samples) / 2);
    for (Frames i = 0; i < 2 * frames; ++i) samples[i] = samples_[(2 * first + i) % samples_.size()];
    return frames;
  }

 private:
  std::vector<float> samples_;
  int rate_;
};

Mix game_buses() {
  using Effects = std::vector<Effect>;
  const std::vector<DuckRule> under_voice{{.trigger = "voice"}};
  const std::vector<Send> to_hall{{.to = "hall", .gain = 0.3f}};
  return {.buses = {
              {.name = "master", .effects = Effects{Compressor{.threshold_db = -12, .ratio = 3}}},
              {.name = "music", .effects = Effects{Filter{.frequency = 12000}}, .duck = under_voice},
              {.name = "voice", .effects = Effects{Filter{FilterType::highpass, 120}, Compressor{}}},
              {.name = "hall", .effects = Effects{Reverb{.seconds = Seconds{2}, .wet = 1}}},
              {.name = "ambience", .duck = std::vector<DuckRule>{{.trigger = "weapons", .amount = 0.6f}}},
              {.name = "weather", .parent = "ambience", .effects = Effects{Filter{.frequency = 4000}}},
              {.name = "weapons", .parent = "sfx", .effects = Effects{Compressor{}}, .sends = to_hall},
              {.name = "steps", .parent = "sfx", .effects = Effects{Reverb{.seconds = Seconds{0.6}}}},
              {.name = "impacts", .parent = "sfx", .effects = Effects{Gain{-3}}, .sends = to_hall},
              {.name = "creatures", .parent = "sfx", .duck = under_voice, .sends = to_hall},
          }};
}

/// Does the same on every run.
class Game {
 public:
  Game()
      : score_(compose({.voices = voice_count, .resampler = Resampler::sinc, .moving = true})),
        rig_(need(open_rig(score_))) {
    Engine& engine = rig_.engine;
    need(engine.apply(game_buses()));
    const Score music = compose({.voices = 1, .channels = 2, .clips = 1});
    for (const char* bus : {"music", "ambience"}) {
      engine.play(streams_.emplace_back(std::make_unique<LoopDecoder>(music)),
                  {.bus = bus, .volume = 0.2f, .loop = true});
    }
    // Every eighth voice stays a loop. The others begin part-way, so that they do not all end together.
    for (std::size_t i = 0; i < rig_.voices.size(); ++i) {
      rig_.voices[i].set_bus(voice_buses[i % std::size(voice_buses)]);
      rig_.voices[i].set_loop(i % 8 == 0);
    }
  }

  Engine& engine() { return rig_.engine; }

  void tick() {
    for (std::size_t i = 0; i < rig_.voices.size(); ++i) {
      const Part part = score_.part_at(i, ticks_);
      Voice& voice = rig_.voices[i];
      if (!voice.playing()) {
        voice = rig_.engine.play(rig_.clips[random_() % rig_.clips.size()],
                                 {.bus = voice_buses[i % std::size(voice_buses)],
                                  .volume = part.gain,
                                  .pan = part.pan,
                                  .pitch = part.pitch,
                                  .lowpass = i % 4 == 1 ? std::optional(2000.0f) : std::nullopt});
      } else if (i % 8 != 0 && random_() % 400 == 0) {
        voice.stop();
      } else if (i % 2 == 0) {
        voice.set_volume(part.gain);
        voice.set_pan(part.pan);
      }
    }
    if (ticks_ % 180 == 0) rig_.engine.play(rig_.clips[0], {.bus = "voice", .volume = 0.2f});
    if (ticks_ % 20 == 0) edit_a_bus(ticks_ / 20);
    for (const Stream& stream : streams_) {
      while (stream.refill() == Refill::worked) {
      }
    }
    rig_.engine.update();
    ++ticks_;
  }

 private:
  /// Six kinds of edit in turn, each undone the next time round.
  void edit_a_bus(Frames edit) {
    const bool on = edit / 6 % 2 == 0;
    const auto bus = [this](const char* name) { return rig_.engine.bus(name); };
    const Effect muffle = Filter{.frequency = on ? 800.0f : 12000.0f};
    switch (edit % 6) {
      case 0: return need(bus("music").set_effects({muffle}, Seconds{0.3}));
      case 1: return need(bus("hall").set_effects({Reverb{.seconds = Seconds{on ? 4 : 2}, .wet = 1}}));
      case 2: return need(bus("impacts").set_effects({on ? Effect(Reverb{}) : Gain{-3}}));
      case 3: return need(bus("creatures").set_parent(on ? "ambience" : "sfx"));
      case 4: return need(bus("weather").set_ducking({.trigger = on ? "voice" : "weapons"}));
      default: return need(bus("sfx").set_volume(on ? 0.7f : 1, Seconds{0.5}));
    }
  }

  Score score_;
  Rig rig_;
  std::vector<Stream> streams_;
  std::minstd_rand random_{1};
  Frames ticks_ = 0;
};

std::vector<double> play_game(int callbacks) {
  constexpr int warm_up = 100;
  Game game;
  std::vector<float> samples(2 * callback_frames);
  std::vector<double> us;
  double mixed = 0;
  double power = 0;
  for (int i = 0; i < warm_up + callbacks; ++i) {
    if (i * callback_frames % tick_frames < callback_frames) game.tick();
    const double ns = cpu_ns([&] { game.engine().render(samples); });
    if (i < warm_up) continue;
    us.push_back(ns / 1000);
    mixed += static_cast<double>(game.engine().stats().mixed_voices) / callbacks;
    power += std::pow(test::rms(samples), 2) / callbacks;
  }
  const MixerStats stats = game.engine().stats();
  const double level = test::to_db(std::sqrt(power));
  require(game.engine().buses().size() == 12, "the mix does not have 12 buses");
  require(std::abs(mixed - voice_count) < 8, "{:.0f} voices were mixed on average", mixed);
  require(stats.underruns == 0 && stats.rejected == 0, "a stream ran dry or a play was rejected");
  require(level > -26 && level < -10, "the mix stood at {:.1f} dBFS", level);
  return us;
}

/// Since every pass does the same work, a callback's least time over the passes is free of the machine's
/// interruptions. Those figures are the `own_` ones.
void game(benchmark::State& state, int callbacks) {
  std::vector<double> all;
  std::vector<double> least(callbacks, INFINITY);
  while (state.KeepRunning()) {
    const std::vector<double> us = play_game(callbacks);
    all.insert(all.end(), us.begin(), us.end());
    std::ranges::transform(us, least, least.begin(), std::ranges::min);
    state.SetIterationTime(1e-6 * percentiles(us).p50);
  }
  count_percentiles(state, "", percentiles(all));
  count_percentiles(state, "own_", percentiles(least));
  state.counters["ratio"] = state.counters["p999"] / state.counters["p50"];
  state.counters["callbacks"] = static_cast<double>(all.size());
}

}  // namespace

void declare_game(const Session& session) {
  declare("game", session.smoke ? 1 : 3,
          [&](benchmark::State& state) { game(state, session.smoke ? 800 : 5000); });
}

}  // namespace mixtide::bench
