#pragma once

#include "dsp/base/ramp.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

struct GainParams {
  float gain_db = 0;  ///< Clamped to -144..24.
  bool operator==(const GainParams&) const = default;
};

/// A plain gain, which ramps linearly in amplitude.
class Gain final : public Effect {
 public:
  Gain(int rate, const GainParams& params);
  void set(const GainParams& params, int ramp_frames) noexcept;

  void process(Block block) noexcept override;
  void reset() noexcept override { gain_.jump_to(gain_.target()); }
  Activity activity() const noexcept override { return gain_.moving() ? Activity::settling : Activity::idle; }

 private:
  Ramp gain_;
};

}  // namespace mixtide::dsp
