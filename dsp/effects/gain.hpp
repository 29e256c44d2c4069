#pragma once

#include "dsp/base/ramp.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

/// A plain gain, which ramps linearly in amplitude.
class Gain final : public Effect {
 public:
  Gain(const Shape& shape, const mixtide::Gain& params);
  void set(const mixtide::Gain& params, int ramp_frames) noexcept;

  void process(Block block) noexcept override;
  void reset() noexcept override { gain_.jump_to(gain_.target()); }
  Activity activity() const noexcept override { return gain_.moving() ? Activity::settling : Activity::idle; }

 private:
  Ramp gain_;
};

}  // namespace mixtide::dsp
