// An engine on a device, as the tests against real servers use it.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <optional>
#include <vector>

#include <mixtide/engine.hpp>

#include "tests/support/results.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {

inline constexpr EventKind lost = EventKind::device_lost;
inline constexpr EventKind restored = EventKind::device_restored;

/// Keeps the events that are not about voices, and fails the test unless it closes within 2 s.
class Game {
 public:
  explicit Game(EngineOptions options = {}) {
    options.limiter = false;
    options.on_event = [this](const Event& event) {
      if (event.kind != EventKind::voice_ended) events_.push_back(event);
    };
    engine_.emplace(must(Engine::open(std::move(options))));
  }
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() { close(); }

  void close() {
    const auto start = std::chrono::steady_clock::now();
    engine_.reset();
    EXPECT_LT(Seconds(std::chrono::steady_clock::now() - start).count(), 2);
  }

  Engine* operator->() { return &*engine_; }

  Voice loop(const Samples& left, const Samples& right) {
    return engine_->play(must(Clip::from_samples(interleave(left, right), {.channels = 2})), {.loop = true});
  }
  /// 1 kHz at amplitude 0.5 on both sides.
  Voice loop_tone() { return loop(sine(1000, 0.5, 4800), sine(1000, 0.5, 4800)); }

  /// Neither of these two calls update().
  bool reaches(DeviceState state) {
    return eventually([&] { return engine_->device_status().state == state; });
  }
  bool runs_for(Frames frames) {
    return eventually([this, end = engine_->now() + frames] { return engine_->now() >= end; });
  }

  /// All so far, once there are at least `count`.
  const std::vector<Event>& events(std::size_t count = 0) {
    eventually([&] {
      engine_->update();
      return events_.size() >= count;
    });
    return events_;
  }
  std::vector<EventKind> kinds(std::size_t count = 0) {
    std::vector<EventKind> found;
    for (const Event& event : events(count)) found.push_back(event.kind);
    return found;
  }
  /// The same without warnings, which a device can cause by being seen before it is ready.
  std::vector<EventKind> outages(std::size_t count = 0) {
    std::vector<EventKind> found;
    eventually([&] {
      std::erase(found = kinds(), EventKind::warning);
      return found.size() >= count;
    });
    return found;
  }

 private:
  std::vector<Event> events_;
  std::optional<Engine> engine_;
};

/// The amplitude of 1 kHz in one channel of a recording: the median of its 50 ms pieces, so that the gaps of
/// a busy machine do not count. A tone that is 2% off measures as nothing.
inline double tone_level(const Samples& recording, const ServerOptions& server, int index = 0) {
  const Samples samples = channel(recording, index, server.channels);
  const std::size_t piece = server.rate / 20;
  std::vector<double> levels;
  for (std::size_t at = 0; at + piece <= samples.size(); at += piece)
    levels.push_back(fit_tone(slice(samples, at, at + piece), 1000, server.rate).amplitude);
  std::ranges::sort(levels);
  return levels.at(levels.size() / 2);
}

/// A sound whose channel n, from 1, stands at n / 16.
inline Clip numbered_channels(int channels) {
  Samples samples;
  for (int i = 0; i < 4800 * channels; ++i) samples.push_back(static_cast<float>(i % channels + 1) / 16);
  return must(Clip::from_samples(samples, {.channels = channels}));
}

/// Each channel of a recording has that channel of the sound above, or for 0 nothing. Gaps do not count.
inline void expect_numbers(const Samples& recording, const std::vector<double>& numbers) {
  std::vector<double> heard;
  for (int index = 0; index < std::ssize(numbers); ++index) {
    Samples samples = channel(recording, index, static_cast<int>(numbers.size()));
    std::ranges::sort(samples);
    heard.push_back(16 * samples.at(samples.size() * 3 / 4));
  }
  EXPECT_THAT(heard, testing::Pointwise(testing::DoubleNear(1e-3), numbers));
}

/// Enough for PulseAudio to play on through the delays of a busy machine.
inline constexpr int safe_buffer = 4096;

}  // namespace mixtide::test
