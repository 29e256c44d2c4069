// The way from io to the design of a binaural decoder.
#pragma once

#include <mixtide/export.h>

#include "dsp/spatial/hrtf_design.hpp"

namespace mixtide::detail {

/// As dsp::design_hrtf(), but null if the measurements hold no sound.
MIXTIDE_API std::shared_ptr<const dsp::Hrtf> fit_hrtf(std::span<const dsp::Measurement> measurements,
                                                      int rate);

}  // namespace mixtide::detail
