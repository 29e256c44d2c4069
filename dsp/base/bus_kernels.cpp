#include "dsp/base/bus_kernels.hpp"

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
  int i = 0;
  for (; i < std::min(ramp.frames_left(), into.frames); i += lanes()) {
    const Floats value = ahead(ramp, i);
    store(combine(load(into.left + i), load(from.left + i), value), into.left + i);
    store(combine(load(into.right + i), load(from.right + i), value), into.right + i);
  }
  for (const Floats value = all(ramp.target()); i < into.frames; i += lanes()) {
    store(combine(load(into.left + i), load(from.left + i), value), into.left + i);
    store(combine(load(into.right + i), load(from.right + i), value), into.right + i);
  }
}

void scale_by_ramp(Block block, const Ramp& ramp) {
  combine_blocks(block, block, ramp, [](Floats x, Floats, Floats gain) HWY_ATTR { return hn::Mul(x, gain); });
}

void scale_by_gains(Block block, const float* gains) {
  for (int i = 0; i < block.frames; i += lanes()) {
    const Floats gain = load(gains + i);
    store(hn::Mul(load(block.left + i), gain), block.left + i);
    store(hn::Mul(load(block.right + i), gain), block.right + i);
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
  for (int i = 0; i < block.frames; i += lanes()) {
    const Floats left = load(block.left + i), right = load(block.right + i);
    peak = hn::Max(peak, hn::Max(hn::Abs(left), hn::Abs(right)));
    energy = hn::Add(energy, hn::MulAdd(left, left, hn::Mul(right, right)));
  }
  return {largest(peak), total(energy)};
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

void interleave(const float* left, const float* right, int frames, float* out) noexcept {
  HWY_DYNAMIC_DISPATCH(interleave_channels)(left, right, frames, out);
}

}  // namespace mixtide::dsp
#endif
