#pragma once

namespace mixtide::dsp {

/// Picks the best kernels for this processor, which the audio thread must not be left to do, and names the
/// instruction set.
const char* choose_simd_target() noexcept;

}  // namespace mixtide::dsp
