#pragma once

#include <algorithm>

namespace mixtide::dsp {

/// A value on a straight line to a target. A ramp of n frames has its old value on frame 0 and its target on
/// frame n. The value is worked out from the distance left, so no error builds up and it lands exactly.
class Ramp {
 public:
  constexpr Ramp() = default;
  constexpr explicit Ramp(float value) : target_(value) {}

  float value() const noexcept { return target_ - slope_ * static_cast<float>(left_); }
  float target() const noexcept { return target_; }
  /// Change per frame; 0 at rest.
  float slope() const noexcept { return left_ > 0 ? slope_ : 0.0f; }
  int frames_left() const noexcept { return left_; }
  bool moving() const noexcept { return left_ > 0; }

  /// Heads for `target` from where the value stands now. Zero frames is a jump.
  void move_to(float target, int frames) noexcept {
    const float distance = target - value();
    target_ = target;
    left_ = distance == 0.0f ? 0 : frames;
    slope_ = left_ > 0 ? distance / static_cast<float>(frames) : 0.0f;
  }
  void jump_to(float target) noexcept { *this = Ramp(target); }
  void advance(int frames) noexcept { left_ = std::max(left_ - frames, 0); }

 private:
  float target_ = 0.0f;
  float slope_ = 0.0f;
  int left_ = 0;
};

}  // namespace mixtide::dsp
