// A parameter and layers, each against the plain calls that make the same sound, in ns per output frame for
// each voice or layer.
#include <numeric>

#include "bench/race.hpp"
#include "bench/require.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::bench {
namespace {

constexpr std::pair<const char*, Workload> music_clips[] = {
    {"pcm16", {.pitched = false, .resampler = Resampler::sinc, .clip_rate = 44100}},
    {"float", {.pitched = false, .resampler = Resampler::sinc, .floats = true}},
};

/// An engine with nothing playing, that has a score's clips under their numbers.
class NamedRig {
 public:
  explicit NamedRig(Score score) {
    score.parts.clear();
    rig_.emplace(need(open_rig(score, {.quantum = callback_frames, .limiter = false})));
    for (std::size_t i = 0; i < rig_->clips.size(); ++i) engine().add_clip(std::to_string(i), rig_->clips[i]);
  }

  Engine& engine() { return rig_->engine; }
  const std::vector<float>& output() const { return output_; }

  /// Gives the cost of each frame of a lap, with `tick(number)` and update() 60 times a second.
  template <class Tick>
  double run(Tick tick) {
    const double ns = cpu_ns([&] {
      for (int at = 0, ticks = 0; at < lap; at += callback_frames) {
        if (ticks * tick_frames < at + callback_frames) {
          tick(ticks++);
          engine().update();
        }
        engine().render(std::span(output_).subspan(2 * at, 2 * callback_frames));
      }
    });
    return ns / lap;
  }

 private:
  /// Whole ticks and whole callbacks.
  static constexpr int lap = std::lcm(callback_frames, tick_frames);

  std::optional<Rig> rig_;
  std::vector<float> output_ = std::vector<float>(2 * lap);
};

void check_alike(benchmark::State& state, const NamedRig& feature, const NamedRig& plain) {
  const double level = test::rms(plain.output());
  require(level > 0.01, "the mix is at {:.1f} dB", test::to_db(level));
  const double apart = test::to_db(test::max_difference(feature.output(), plain.output()) / level);
  require(apart < -50, "the two ways differ by {:.1f} dB", apart);
  state.counters["ratio"] = state.counters["feature"] / state.counters["plain"];
}

/// Every voice's volume changes on every tick: through one parameter, or through a setter for each.
void parameter_against_setters(benchmark::State& state, Workload workload) {
  workload.voices = 1000;
  const Score score = compose(workload);
  NamedRig linked(score), set(score);
  Mix mix{.parameters = {{"level", {.value = 1}}}};
  for (int clip = 0; clip < workload.clips; ++clip) {
    const std::string sound = fmt::format("sound {}", clip);
    mix.sounds[sound].files = {std::to_string(clip)};
    mix.links.push_back({"level", {.sound = sound, .key = "volume"}, {{0, 0}, {1, 1}}});
  }
  need(linked.engine().apply(mix));
  need(set.engine().apply({.sounds = mix.sounds}));
  std::vector<Voice> voices;
  for (const Part& part : score.parts) {
    const std::string sound = fmt::format("sound {}", part.clip);
    linked.engine().play(sound, play_options(score, part));
    voices.push_back(set.engine().play(sound, play_options(score, part)));
  }

  const auto level = [](int tick) { return 1 - 0.05f * static_cast<float>(tick); };
  const auto set_parameter = [&](int tick) { need(linked.engine().set_parameter("level", level(tick))); };
  const auto set_each = [&](int tick) {
    for (std::size_t i = 0; i < voices.size(); ++i) voices[i].set_volume(score.parts[i].gain * level(tick));
  };
  linked.run(set_parameter);
  set.run(set_each);
  race(state, {{"feature", [&] { return linked.run(set_parameter) / workload.voices; }},
               {"plain", [&] { return set.run(set_each) / workload.voices; }}});
  check_alike(state, linked, set);
}

/// Eight stereo stems: as the layers of one voice, or as a voice for each.
void layers_against_voices(benchmark::State& state, Workload workload) {
  workload.voices = workload.clips = 8;
  workload.channels = 2;
  const Score score = compose(workload);
  NamedRig layered(score), apart(score);
  SoundDefinition stems;
  for (const Part& part : score.parts) {
    const std::string name = std::to_string(part.clip);
    stems.layers.push_back({.name = name, .file = name, .volume = part.gain});
    apart.engine().play(name, {.volume = part.gain, .loop = true});
  }
  need(layered.engine().define_sound("stems", stems));
  layered.engine().play("stems", {.loop = true});

  const auto turn = [&](NamedRig& rig) { return rig.run([](int) {}) / workload.voices; };
  race(state, {{"feature", [&] { return turn(layered); }}, {"plain", [&] { return turn(apart); }}});
  check_alike(state, layered, apart);
}

}  // namespace

void declare_music(const Session& session) {
  for (const auto& clips : music_clips) {
    declare(fmt::format("music/parameter/{}", clips.first), session.rounds,
            [&clips](benchmark::State& state) { parameter_against_setters(state, clips.second); });
    declare(fmt::format("music/layers/{}", clips.first), session.rounds,
            [&clips](benchmark::State& state) { layers_against_voices(state, clips.second); });
  }
}

}  // namespace mixtide::bench
