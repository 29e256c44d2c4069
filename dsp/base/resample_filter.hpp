#pragma once

#include <span>
#include <vector>

namespace mixtide::dsp {

/// A lowpass at half the sample rate, `at` samples from its middle: a sinc in a window that is `reach`
/// samples to each side. What it stops is about 90 dB down.
double windowed_sinc(double at, double reach) noexcept;

/// The filter that does at the rate `to` what `taps` do at the rate `from`, with the same gain and delay, up
/// to 90% of the lower rate's band. It ends `ring` frames of the lower rate after `taps` do. It allocates.
std::vector<float> resample_filter(std::span<const float> taps, int from, int to, int ring = 32);

}  // namespace mixtide::dsp
