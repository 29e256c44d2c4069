#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include <mixtide/renderer.hpp>

#include "io/src/device/load_meter.hpp"
#include "io/src/device/playback_clock.hpp"

namespace mixtide::detail {

/// Renders into nothing at the pace of the wall clock, in place of a device.
class SilentOutput {
 public:
  using Clock = std::chrono::steady_clock;

  /// `format` is the renderer's. The time since `since` is made up for.
  SilentOutput(const OutputFormat& format, Clock::time_point since)
      : format_(format), meter_(format.rate), reached_(since), scratch_(block * format.channels) {}

  /// Renders what has fallen due by `now`.
  void advance(Renderer& renderer, PlaybackClock& clock, Clock::time_point now) {
    // More than this is owed only if the whole process stood still, and then the game's time did too.
    owed_ = std::min(owed_ + Seconds(now - reached_).count() * format_.rate, 2.0 * format_.rate);
    reached_ = now;
    // A debt is paid a little at a time, so that streams can be refilled meanwhile.
    const Frames due = std::min<Frames>(static_cast<Frames>(owed_), format_.rate / 20);
    clock.time(due, format_.rate, [&] {
      for (Frames left = due; left > 0; left -= block) {
        const Frames frames = std::min(left, block);
        meter_.time(frames, [&] { renderer.render(std::span(scratch_).first(frames * format_.channels)); });
      }
    });
    owed_ -= static_cast<double>(due);
  }

  float load() const { return meter_.load(); }

 private:
  static constexpr Frames block = 512;

  OutputFormat format_;
  LoadMeter meter_;
  Clock::time_point reached_;
  double owed_ = 0;  // Frames.
  std::vector<float> scratch_;
};

}  // namespace mixtide::detail
