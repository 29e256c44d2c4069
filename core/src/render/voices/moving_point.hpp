#pragma once

#include <array>

#include <mixtide/spatial.hpp>

#include "dsp/base/ramp.hpp"

namespace mixtide::detail {

/// A position, and for the listener an angle, on a straight path.
class MovingPoint {
 public:
  /// A short move is made at once, and left to the gains' own ramp: a jump across the listener must not be
  /// heard passing by. A long one follows its path.
  void move_to(Position to, int frames, int longest_jump, float angle = 0) noexcept {
    const std::array<float, 4> target{to.x, to.y, to.z, angle};
    for (std::size_t i = 0; i < axes_.size(); ++i)
      axes_[i].move_to(target[i], frames > longest_jump ? frames : 0);
    frames_left_ = frames > longest_jump ? frames : 0;
  }
  bool moving() const noexcept { return frames_left_ > 0; }
  void advance(int frames) noexcept {
    for (dsp::Ramp& axis : axes_) axis.advance(frames);
    frames_left_ = std::max(frames_left_ - frames, 0);
  }
  Position position() const noexcept { return {axes_[0].value(), axes_[1].value(), axes_[2].value()}; }
  float angle() const noexcept { return axes_[3].value(); }

 private:
  std::array<dsp::Ramp, 4> axes_{};
  int frames_left_ = 0;
};

}  // namespace mixtide::detail
