#include "io/src/device/playback_clock.hpp"

#include <algorithm>
#include <cmath>

namespace mixtide::detail {

double PlaybackClock::heard(Frames handed) {
  // Long enough to even out callbacks that come late or in bursts, and short against any drift of a device.
  constexpr Seconds settling{0.5};
  const double length = length_.load(std::memory_order_acquire);
  if (length == 0) return static_cast<double>(handed);
  const std::uint64_t asked = asked_.load(std::memory_order_relaxed);
  const std::uint64_t ticks = time_.ticks();
  const Clock::time_point now = time_.now();

  // Again and again, since the two clocks part ways while the machine sleeps.
  const Seconds age = now - marked_;
  const auto counted = static_cast<std::int64_t>(ticks - marked_ticks_);
  if (counted > 0 && (!calibrated_ || age > Seconds{1}))
    seconds_per_tick_ = age.count() / static_cast<double>(counted);
  if (age > Seconds{1}) {
    calibrated_ = true;
    marked_ = now;
    marked_ticks_ = ticks;
  }

  const double told = latency_.load(std::memory_order_relaxed);
  const double latency = told < 0 ? length : told;
  const double since = static_cast<double>(static_cast<std::int64_t>(ticks - asked)) * seconds_per_tick_;
  const double measured = static_cast<double>(handed) / rate_ - length - latency + since;
  const Seconds passed = now - polled_.value_or(now);
  const double error = measured - (smooth_ + passed.count());
  // A callback cannot be further off its time than the device holds sound for. This is a gap.
  const bool afresh = !polled_ || std::abs(error) > latency + length;
  smooth_ = afresh ? measured : measured - error * std::exp(-passed / settling);
  polled_ = now;
  heard_ = std::max(heard_, std::min(smooth_ * rate_, static_cast<double>(handed)));
  return heard_;
}

}  // namespace mixtide::detail
