#include "dsp/base/convolution_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/base/convolution_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/base/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

using namespace vec;

/// Applies `Taps` taps that are a vector apart to `Width` vectors of output. They meet the same vectors of
/// input, so each is loaded once for them all.
template <int Width, int Taps>
HWY_INLINE void apply_taps(const float* in, const float* taps, Floats (&sums)[Width]) {
  Floats tap[Taps];
#pragma GCC unroll 4
  for (int t = 0; t < Taps; ++t) tap[t] = all(taps[t * lanes()]);
#pragma GCC unroll 12
  for (int v = 1 - Taps; v < Width; ++v) {
    const Floats x = load(in + v * lanes());
#pragma GCC unroll 4
    for (int t = 0; t < Taps; ++t) {
      if (v + t >= 0 && v + t < Width) sums[v + t] = hn::MulAdd(x, tap[t], sums[v + t]);
    }
  }
}

template <int Width>
HWY_INLINE void filter_vectors(const float* in, std::span<const float> taps, int spacing, float* out) {
  Floats sums[Width];
#pragma GCC unroll 8
  for (int v = 0; v < Width; ++v) sums[v] = load(out + v * lanes());
  const auto count = static_cast<int>(taps.size());
  int t = 0;
  for (; spacing == 1 && t + 4 * lanes() <= count; t += 4 * lanes()) {
    const int end = t + lanes();
#pragma GCC unroll 1
    for (int k = t; k < end; ++k) apply_taps<Width, 4>(in - k, &taps[k], sums);
  }
  for (; t < count; ++t) apply_taps<Width, 1>(in - t * spacing, &taps[t], sums);
#pragma GCC unroll 8
  for (int v = 0; v < Width; ++v) store(sums[v], out + v * lanes());
}

void filter_frames(const float* in, std::span<const float> taps, int spacing, float* out, int frames) {
  int i = 0;
  for (; i + 8 * lanes() <= frames; i += 8 * lanes()) filter_vectors<8>(in + i, taps, spacing, out + i);
  if (i < frames) filter_vectors<4>(in + i, taps, spacing, out + i);
}

void multiply_bins(const Bins* a, const Bins* b, std::span<Bins> sum) {
  for (Bins& to : sum) {
    for (int i = 0; i < Bins::count; i += lanes()) {
      const Floats ar = load(a->real + i), ai = load(a->imaginary + i);
      const Floats br = load(b->real + i), bi = load(b->imaginary + i);
      store(hn::NegMulAdd(ai, bi, hn::MulAdd(ar, br, load(to.real + i))), to.real + i);
      store(hn::MulAdd(ai, br, hn::MulAdd(ar, bi, load(to.imaginary + i))), to.imaginary + i);
    }
    ++a;
    ++b;
  }
}

}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixtide::dsp {
namespace {

HWY_EXPORT(filter_frames);
HWY_EXPORT(multiply_bins);

}  // namespace

void add_filtered(const float* in, std::span<const float> taps, int spacing, float* out,
                  int frames) noexcept {
  HWY_DYNAMIC_DISPATCH(filter_frames)(in, taps, spacing, out, frames);
}

void add_product(const Bins* a, const Bins* b, std::span<Bins> sum) noexcept {
  HWY_DYNAMIC_DISPATCH(multiply_bins)(a, b, sum);
}

}  // namespace mixtide::dsp
#endif
