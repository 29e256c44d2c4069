// A mixer or an engine on a hand-stepped clock, with its events kept.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include <mixtide/engine.hpp>

#include "tests/support/results.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {

using namespace std::chrono_literals;

/// No step in a click-free rendering of sine_clip() is larger.
inline constexpr double click_free = 0.012;

inline Clip mono_clip(const Samples& samples, int rate = 48000, std::optional<LoopPoints> loop = {}) {
  return must(Clip::from_samples(samples, {rate, 1, loop}));
}
/// The same in both channels, so that a centred voice has a gain of exactly 1.
inline Clip stereo_clip(const Samples& samples, int rate = 48000, std::optional<LoopPoints> loop = {}) {
  return must(Clip::from_samples(interleave(samples, samples), {rate, 2, loop}));
}
inline Clip dc_clip(float level = 0.5f, std::size_t frames = 4800) {
  return stereo_clip(Samples(frames, level));
}
/// 100 Hz at amplitude 0.5, with a peak on frame 1,920, which is a quantum boundary.
inline Clip sine_clip() {
  return stereo_clip(sine(100, 0.5, 4800, 48000, std::numbers::pi / 2));
}
inline constexpr int sine_peak = 1920;
/// x[n] = n / scale.
inline Samples counting(std::size_t frames, float scale) {
  Samples out(frames);
  for (std::size_t i = 0; i < frames; ++i) out[i] = static_cast<float>(i) / scale;
  return out;
}

/// The limiter is off unless asked for, so that output frame n is clock frame n.
template <class Audio>
class BasicRig : public Audio {
 public:
  explicit BasicRig(Audio audio) : Audio(std::move(audio)) {}

  std::vector<Event> events;
  Samples heard;  ///< The left channel of all that has been rendered.

  /// Renders, calls update(), and gives interleaved stereo.
  Samples stereo(std::size_t frames) {
    Samples out(2 * frames);
    if constexpr (std::is_same_v<Audio, Engine>) {
      this->render(out);
    } else {
      this->renderer().render(out);
    }
    this->update();
    for (std::size_t i = 0; i < frames; ++i) heard.push_back(out[2 * i]);
    return out;
  }
  /// The same, giving the left channel.
  Samples run(std::size_t frames) { return channel(stereo(frames), 0); }

  std::size_t count(Outcome outcome) const {
    return std::ranges::count_if(
        events, [&](const Event& e) { return e.kind == EventKind::voice_ended && e.outcome == outcome; });
  }
  std::size_t count(EventKind kind) const { return std::ranges::count(events, kind, &Event::kind); }
  /// A voice's one end event. Throws if it has had none, or more.
  const Event& end_of(Voice voice) const {
    const auto matches = [&](const Event& e) { return e.kind == EventKind::voice_ended && e.voice == voice; };
    if (std::ranges::count_if(events, matches) != 1) throw std::runtime_error("not exactly one end event");
    return *std::ranges::find_if(events, matches);
  }

 private:
  Subscription subscription_ =
      this->observe({.on_event = [this](const Event& event) { events.push_back(event); }});
};

class Rig : public BasicRig<Mixer> {
 public:
  explicit Rig(MixerOptions options = {}, std::unique_ptr<SoundLibrary> library = {}, bool limiter = false)
      : BasicRig(create(std::move(options), std::move(library), limiter)) {}

 private:
  static Mixer create(MixerOptions options, std::unique_ptr<SoundLibrary> library, bool limiter) {
    options.limiter = limiter;
    return must(Mixer::create(std::move(options), std::move(library)));
  }
};

/// Offline unless the options say host.
class EngineRig : public BasicRig<Engine> {
 public:
  explicit EngineRig(EngineOptions options = {}) : BasicRig(create(std::move(options))) {}

 private:
  static Engine create(EngineOptions options) {
    if (options.output == Output::device) options.output = Output::offline;
    options.limiter = options.limiter.value_or(false);
    return must(Engine::open(std::move(options)));
  }
};

}  // namespace mixtide::test
