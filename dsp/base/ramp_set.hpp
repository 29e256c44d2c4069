#pragma once

#include <algorithm>
#include <array>

namespace mixtide::dsp {

/// Several values that ramp together, each as a Ramp does: an effect's coefficients.
template <int Count>
class RampSet {
 public:
  using Values = std::array<float, Count>;

  float value(int index) const noexcept { return target_[index] - slope_[index] * static_cast<float>(left_); }
  const Values& target() const noexcept { return target_; }
  /// Change per frame, while moving.
  float slope(int index) const noexcept { return slope_[index]; }
  int frames_left() const noexcept { return left_; }
  bool moving() const noexcept { return left_ > 0; }

  /// Zero frames is a jump. The target it already has changes nothing, even on the way there.
  void move_to(const Values& target, int frames) noexcept {
    if (target == target_) return;
    for (int i = 0; i < Count; ++i) {
      slope_[i] = frames > 0 ? (target[i] - value(i)) / static_cast<float>(frames) : 0.0f;
    }
    target_ = target;
    left_ = std::max(frames, 0);
  }
  /// Arrives within `frames`, if it would have taken longer.
  void hasten(int frames) noexcept {
    if (frames >= left_) return;
    if (frames > 0)
      for (float& slope : slope_) slope *= static_cast<float>(left_) / static_cast<float>(frames);
    left_ = std::max(frames, 0);
  }
  void advance(int frames) noexcept { left_ = std::max(left_ - frames, 0); }
  void finish() noexcept { left_ = 0; }

 private:
  Values target_{};
  Values slope_{};
  int left_ = 0;
};

}  // namespace mixtide::dsp
