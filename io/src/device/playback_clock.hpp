#pragma once

#include <atomic>
#include <optional>

#include <mixtide/units.hpp>

#include "io/src/platform/worker.hpp"

namespace mixtide::detail {

/// Tells which frame of the mix is leaving the speakers, from when the output last asked for sound.
class PlaybackClock {
 public:
  /// `rate` is the mixer's.
  PlaybackClock(const Scheduler& time, int rate) : time_(time), rate_(rate) {}

  /// Any thread: how long the first frame of a callback takes to be heard. Until it is told, it takes that to
  /// be one callback's length, as with two buffers that play in turn.
  void set_latency(Seconds latency) noexcept { latency_.store(latency.count(), std::memory_order_relaxed); }

  /// Audio thread: runs `work`, which renders `frames` frames at `rate`.
  template <class F>
  void time(Frames frames, int rate, F&& work) noexcept {
    const std::uint64_t start = time_.ticks();
    work();
    if (frames <= 0) return;
    asked_.store(start, std::memory_order_relaxed);
    length_.store(static_cast<double>(frames) / rate, std::memory_order_release);
  }

  /// Game thread: the frame, with its fraction. It never steps back, and never passes `handed`, the count of
  /// those that have been rendered. So it stands when the output does.
  double heard(Frames handed);

 private:
  using Clock = Scheduler::Clock;

  const Scheduler& time_;
  const int rate_;
  std::atomic<double> latency_{-1};
  std::atomic<std::uint64_t> asked_{0};  // The tick on which the latest callback began.
  std::atomic<double> length_{0};        // Its seconds of sound.

  // The game thread's own.
  Clock::time_point marked_ = time_.now();
  std::uint64_t marked_ticks_ = time_.ticks();
  double seconds_per_tick_ = 0;
  bool calibrated_ = false;
  std::optional<Clock::time_point> polled_;
  double smooth_ = 0;  // Seconds of the mix.
  double heard_ = -1e18;
};

}  // namespace mixtide::detail
