#pragma once

#include "dsp/base/svf.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

/// The responses of Web Audio's BiquadFilterNode. All are mixes of one filter, so a change of type ramps too.
class Filter final : public Effect {
 public:
  Filter(const Shape& shape, const mixtide::Filter& params);
  void set(const mixtide::Filter& params, int ramp_frames) noexcept;

  void process(Block block) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  float rate_;
  Svf svf_;
  bool ringing_ = false;
};

}  // namespace mixtide::dsp
