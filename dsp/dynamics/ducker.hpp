#pragma once

#include <array>

#include "dsp/base/block.hpp"
#include "dsp/base/ramp.hpp"

namespace mixtide::dsp {

/// Times are seconds.
struct DuckParams {
  float amount = 1;          ///< The gain ducked to, clamped to 0..1.
  float attack = 0.05f;      ///< A time constant, clamped to 0.0015..60.
  float release = 0.4f;      ///< The same.
  float threshold = 0.003f;  ///< The trigger's RMS, at least 0.
  float hold = 0;            ///< Clamped to 0..3600.
  bool operator==(const DuckParams&) const = default;
};

/// The gain of one ducking rule.
class Ducker {
 public:
  Ducker(int rate, const DuckParams& params);
  /// The gain goes on from where it stands. A dismissed rule is back in force.
  void set(const DuckParams& params) noexcept;

  /// Once a quantum, before lower() or skip().
  void listen(float trigger_rms, int frames) noexcept;
  /// Lowers each of `gains` to this rule's gain on that frame, and advances.
  void lower(float* gains, int frames) noexcept;
  /// Advances without output.
  void skip(int frames) noexcept;
  /// The rule was removed: ignores the trigger and returns to 1 in a straight line.
  void dismiss(int frames) noexcept;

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
  Approach approach_for(float seconds) const noexcept;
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
  bool dismissed_ = false;
  Ramp way_out_;
};

}  // namespace mixtide::dsp
