#pragma once

#include <cstdint>
#include <span>

namespace mixtide::dsp {

/// Web Audio's getByteFrequencyData without smoothing: a Blackman window, and -100..-30 dB as 0..255.
/// There are twice as many samples as bins. It allocates, so it is not for the audio thread.
void byte_spectrum(std::span<const float> samples, std::span<std::uint8_t> bins);

}  // namespace mixtide::dsp
