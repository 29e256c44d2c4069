#include "dsp/effects/gain.hpp"

#include "dsp/base/bus_kernels.hpp"
#include "dsp/base/decibels.hpp"

namespace mixtide::dsp {

Gain::Gain(const Shape& /*shape*/, const mixtide::Gain& params) {
  set(params, 0);
}

void Gain::set(const mixtide::Gain& params, int ramp_frames) noexcept {
  const auto target = static_cast<float>(db_to_gain(params.gain_db));
  if (target != gain_.target()) gain_.move_to(target, ramp_frames);
}

void Gain::process(Block block) noexcept {
  scale(block, gain_);
}

}  // namespace mixtide::dsp
