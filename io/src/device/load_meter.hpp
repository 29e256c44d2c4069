#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include <mixtide/units.hpp>

#include "io/src/platform/platform.hpp"

namespace mixtide::detail {

/// Measures the share of real time that rendering takes, over about the last quarter second of sound.
class LoadMeter {
 public:
  explicit LoadMeter(int rate) : rate_(rate), per_window_(4.0 / rate) {}

  /// Audio thread: runs `work`, which renders `frames` frames.
  template <class F>
  void time(Frames frames, F&& work) noexcept {
    const std::uint64_t start = cycle_count();
    work();
    const auto spent = static_cast<std::int64_t>(cycle_count() - start);
    // The counter can step back when the machine wakes from sleep.
    if (frames <= 0 || spent < 0) return;
    const double kept = std::max(0.0, 1 - static_cast<double>(frames) * per_window_);
    cycles_ = cycles_ * kept + static_cast<double>(spent);
    frames_ = frames_ * kept + static_cast<double>(frames);
    cycles_per_frame_.store(static_cast<float>(cycles_ / frames_), std::memory_order_relaxed);
  }

  /// Any thread. 1 is all of real time.
  float load() const {
    double cycles_per_second = calibration_.load(std::memory_order_relaxed);
    if (cycles_per_second == 0) {
      const Seconds age = std::chrono::steady_clock::now() - born_;
      const auto cycles = static_cast<std::int64_t>(cycle_count() - born_cycles_);
      if (cycles <= 0 || age <= Seconds{0}) return 0;
      cycles_per_second = static_cast<double>(cycles) / age.count();
      // Kept once it is exact, since the two clocks part ways while the machine sleeps.
      if (age > Seconds{1}) calibration_.store(cycles_per_second, std::memory_order_relaxed);
    }
    return static_cast<float>(cycles_per_frame_.load(std::memory_order_relaxed) * rate_ / cycles_per_second);
  }

 private:
  double rate_;
  double per_window_;
  std::chrono::steady_clock::time_point born_ = std::chrono::steady_clock::now();
  std::uint64_t born_cycles_ = cycle_count();
  double cycles_ = 0;  // Fading sums, the audio thread's own.
  double frames_ = 0;
  std::atomic<float> cycles_per_frame_{0};
  mutable std::atomic<double> calibration_{0};
};

}  // namespace mixtide::detail
