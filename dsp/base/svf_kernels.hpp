// The inner loops of Svf. `states` has one entry a channel.
#pragma once

#include "dsp/base/svf.hpp"

namespace mixtide::dsp {

/// Filters a whole number of steps with a shape at rest.
void step_svf(const SvfStep& step, SvfState* states, Block block) noexcept;
/// Filters any count of frames, each with its own coefficients. Leaves advancing the ramps to the caller.
void sweep_svf(const Svf::Ramps& ramps, SvfState* states, Block block) noexcept;

}  // namespace mixtide::dsp
