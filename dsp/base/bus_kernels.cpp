#include "dsp/base/bus_kernels.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/base/bus_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/base/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

using namespace vec;

/// Replaces each vector of `into` with `combine(into, from, ramp)`.
template <class Combine>
HWY_INLINE void combine_blocks(Block into, Block from, Ramp ramp, Combine combine) {
  for (int c = 0; c < into.channels; c += 2) {
    float* const to[2] = {into[c], into[c + 1]};
    const float* const in[2] = {from[c], from[c + 1]};
    const auto put = [&](int i, Floats value) HWY_ATTR {
      store(combine(load(to[0] + i), load(in[0] + i), value), to[0] + i);
      store(combine(load(to[1] + i), load(in[1] + i), value), to[1] + i);
    };
    int i = 0;
    for (; i < std::min(ramp.frames_left(), into.frames); i += lanes()) put(i, ahead(ramp, i));
    for (const Floats value = all(ramp.target()); i < into.frames; i += lanes()) put(i, value);
  }
}

void scale_by_ramp(Block block, const Ramp& ramp) {
  combine_blocks(block, block, ramp, [](Floats x, Floats, Floats gain) HWY_ATTR { return hn::Mul(x, gain); });
}

void scale_by_gains(Block block, const float* gains) {
  for (int c = 0; c < block.channels; ++c) {
    float* const samples = block[c];
    for (int i = 0; i < block.frames; i += lanes())
      store(hn::Mul(load(samples + i), load(gains + i)), samples + i);
  }
}

void accumulate_blocks(Block into, Block from, const Ramp& ramp) {
  combine_blocks(into, from, ramp,
                 [](Floats sum, Floats x, Floats gain) HWY_ATTR { return hn::MulAdd(x, gain, sum); });
}

void crossfade_blocks(Block into, Block from, const Ramp& ramp) {
  combine_blocks(into, from, ramp, [](Floats to, Floats x, Floats share) HWY_ATTR {
    return hn::IfThenElse(hn::Eq(share, all(1)), to, hn::MulAdd(share, hn::Sub(to, x), x));
  });
}

Level measure_block(Block block) {
  Floats peak = all(0), energy = all(0);
  for (int c = 0; c < block.channels; c += 2) {
    const bool paired = c + 1 < block.channels;
    for (int i = 0; i < block.frames; i += lanes()) {
      const Floats left = load(block[c] + i), right = paired ? load(block[c + 1] + i) : all(0);
      peak = hn::Max(peak, hn::Max(hn::Abs(left), hn::Abs(right)));
      energy = hn::Add(energy, hn::MulAdd(left, left, hn::Mul(right, right)));
    }
  }
  return {largest(peak), total(energy)};
}

/// Adds `source` to `Count` channels at once, so that it is loaded once for them all.
template <int Count>
HWY_INLINE void distribute_to(const float* source, Block into, const int* channels, const float* first,
                              const float* last) {
  const float per_frame = 1.0f / static_cast<float>(into.frames);
  float* out[Count];
  Floats gain[Count], stride[Count];
  for (int k = 0; k < Count; ++k) {
    const int c = channels[k];
    const Floats slope = all((last[c] - first[c]) * per_frame);
    out[k] = into[c];
    gain[k] = hn::MulAdd(hn::Iota(Tag(), 0), slope, all(first[c]));
    stride[k] = hn::Mul(slope, all(static_cast<float>(lanes())));
  }
  for (int i = 0; i < into.frames; i += lanes()) {
    const Floats x = load(source + i);
#pragma GCC unroll 5
    for (int k = 0; k < Count; ++k) {
      store(hn::MulAdd(x, gain[k], load(out[k] + i)), out[k] + i);
      gain[k] = hn::Add(gain[k], stride[k]);
    }
  }
}

void distribute_channel(const float* source, Block into, const float* first, const float* last) {
  int channels[most_outputs + 1];
  int count = 0;
  for (int c = 0; c < into.channels; ++c) {
    channels[count] = c;
    count += static_cast<int>(std::abs(first[c]) + std::abs(last[c]) > 0);
  }
  const int* next = channels;
  // As every speaker of 5.1 but the LFE.
  if (count == 5) return distribute_to<5>(source, into, next, first, last);
  for (; count >= 4; count -= 4, next += 4) distribute_to<4>(source, into, next, first, last);
  if (count == 3) distribute_to<3>(source, into, next, first, last);
  if (count == 2) distribute_to<2>(source, into, next, first, last);
  if (count == 1) distribute_to<1>(source, into, next, first, last);
}

void interleave_channels(const float* left, const float* right, int frames, float* out) {
  int i = 0;
  for (; i + lanes() <= frames; i += lanes()) {
    hn::StoreInterleaved2(load(left + i), load(right + i), Tag(), out + 2 * i);
  }
  for (; i < frames; ++i) {
    out[2 * i] = left[i];
    out[2 * i + 1] = right[i];
  }
}

}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixtide::dsp {
namespace {

HWY_EXPORT(scale_by_ramp);
HWY_EXPORT(scale_by_gains);
HWY_EXPORT(accumulate_blocks);
HWY_EXPORT(crossfade_blocks);
HWY_EXPORT(measure_block);
HWY_EXPORT(distribute_channel);
HWY_EXPORT(interleave_channels);

bool rests_at_one(const Ramp& ramp) {
  return !ramp.moving() && ramp.target() == 1.0f;
}

}  // namespace

void scale(Block block, Ramp& gain) noexcept {
  if (rests_at_one(gain)) return;
  HWY_DYNAMIC_DISPATCH(scale_by_ramp)(block, gain);
  gain.advance(block.frames);
}

void scale(Block block, const float* gains) noexcept {
  HWY_DYNAMIC_DISPATCH(scale_by_gains)(block, gains);
}

void accumulate(Block into, Block from, Ramp& gain) noexcept {
  HWY_DYNAMIC_DISPATCH(accumulate_blocks)(into, from, gain);
  gain.advance(into.frames);
}

void crossfade(Block into, Block from, Ramp& share_of_into) noexcept {
  if (rests_at_one(share_of_into)) return;
  HWY_DYNAMIC_DISPATCH(crossfade_blocks)(into, from, share_of_into);
  share_of_into.advance(into.frames);
}

Level measure(Block block) noexcept {
  return HWY_DYNAMIC_DISPATCH(measure_block)(block);
}

void distribute(const float* source, Block into, const float* first, const float* last) noexcept {
  HWY_DYNAMIC_DISPATCH(distribute_channel)(source, into, first, last);
}

void interleave(Block block, float* out) noexcept {
  if (block.channels == 2)
    return HWY_DYNAMIC_DISPATCH(interleave_channels)(block[0], block[1], block.frames, out);
  for (int c = 0; c < block.channels; ++c) {
    for (int i = 0; i < block.frames; ++i) out[i * block.channels + c] = block[c][i];
  }
}

}  // namespace mixtide::dsp
#endif
