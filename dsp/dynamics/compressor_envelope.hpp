#pragma once

#include <mixtide/units.hpp>

namespace mixtide::dsp {

/// Moves a compressor's gain toward what its curve asks for, a tick at a time, as Chromium's does.
///
/// Chromium sees a change of level 6 ms before it is heard. With no look-ahead, this envelope instead runs
/// faster for a moment after each step in level, and has made up that time by 15 ms.
class CompressorEnvelope {
 public:
  /// `hold` is how late the caller tells of a fall in level. Both are in seconds.
  CompressorEnvelope(float tick, float hold) : tick_(tick), hold_(hold) {}

  /// Moves on by one tick. `wanted` is above 0 and at most 1.
  void follow(float wanted, Seconds attack, Seconds release) noexcept;
  float gain() const noexcept { return gain_; }
  /// At a gain of 1, and as after reset().
  bool idle() const noexcept { return angle_ == 1 && wanted_ == 1 && age_ >= caught_up; }
  void reset() noexcept { *this = CompressorEnvelope(tick_, hold_); }

 private:
  static constexpr float caught_up = 0.014f;

  /// The seconds that this tick counts for.
  float pace(float wanted) noexcept;

  float tick_;
  float hold_;
  float wanted_ = 1;
  float goal_ = 1;    // Drops to `wanted_` at once, and climbs to it within some 10 ms.
  double angle_ = 1;  // The gain is its sine, in right angles. A float would stall under a slow attack.
  float gain_ = 1;
  float depth_db_ = 0;     // The widest that the gap has been in this attack.
  float age_ = caught_up;  // Seconds since the last step in level.
  bool arrived_ = true;    // At `goal_`.
  bool louder_ = false;    // Which way that step went.
};

}  // namespace mixtide::dsp
