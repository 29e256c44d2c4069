// The acoustics of the reverb: how long its delays are, and the gains that give a decay and a level.
#pragma once

#include "dsp/effects/reverb.hpp"

namespace mixtide::dsp {

/// Sets the length of every diffuser and line, and the smear.
void choose_reverb_delays(ReverbNetwork& network, int rate) noexcept;

/// The coefficients that give `params`, clamped, on a network with those delays.
ReverbNetwork::Ramps::Values reverb_gains(const ReverbNetwork& network, const mixtide::Reverb& params,
                                          int rate) noexcept;

}  // namespace mixtide::dsp
