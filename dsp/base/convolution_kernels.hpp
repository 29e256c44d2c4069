// The inner loops of convolution, on samples and on spectra.
#pragma once

#include <span>

namespace mixtide::dsp {

/// out[i] += the sum of taps[t] * in[i - t * spacing], so `in` has its past before it. `frames` is a multiple
/// of min_quantum.
void add_filtered(const float* in, std::span<const float> taps, int spacing, float* out, int frames) noexcept;

/// Sixteen bins of a spectrum.
struct alignas(64) Bins {
  static constexpr int count = 16;
  float real[count];
  float imaginary[count];
};

/// sum += a * b, bin by bin.
void add_product(const Bins* a, const Bins* b, std::span<Bins> sum) noexcept;

}  // namespace mixtide::dsp
