#pragma once

#include <array>

#include <mixtide/effects.hpp>
#include "dsp/base/block.hpp"

namespace mixtide::dsp {

/// The gain of one ducking rule, whose values have been clamped.
class Ducker {
 public:
  Ducker(int rate, const DuckRule& params);
  /// The gain goes on from where it stands.
  void set(const DuckRule& params) noexcept;

  /// Once a quantum, before lower() or skip().
  void listen(float trigger_rms, int frames) noexcept;
  /// Lowers each of `gains` to this rule's gain on that frame, and advances.
  void lower(float* gains, int frames) noexcept;
  /// Advances without output.
  void skip(int frames) noexcept;

  float gain() const noexcept { return static_cast<float>(gain_); }
  /// The gain is exactly 1, and stays there until the trigger sounds.
  bool idle() const noexcept { return gain_ == 1 && goal() == 1; }

 private:
  /// An exponential approach: what is left of the distance after some frames.
  struct Approach {
    double per_frame = 0;                   ///< The logarithm of what one frame leaves.
    std::array<float, max_lanes> within{};  ///< After 0, 1, 2... frames.
    double across = 0;                      ///< After max_lanes frames.
  };
  Approach approach_for(Seconds time) const noexcept;
  const Approach& approach() const noexcept { return ducking_ ? attack_ : release_; }
  float goal() const noexcept { return ducking_ ? amount_ : 1.0f; }

  int rate_;
  float amount_ = 1;
  float threshold_ = 0;
  int hold_frames_ = 0;
  Approach attack_, release_;

  double gain_ = 1;  ///< A float would stall short of its goal under a slow time constant.
  int hold_left_ = 0;
  bool ducking_ = false;
};

}  // namespace mixtide::dsp
