// What the bus and effect kernels share. Included once for each SIMD target, after <hwy/foreach_target.h>.
#if defined(MIXTIDE_DSP_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXTIDE_DSP_VECTOR_INL
#undef MIXTIDE_DSP_VECTOR_INL
#else
#define MIXTIDE_DSP_VECTOR_INL
#endif

#include <hwy/highway.h>

#include "dsp/base/block.hpp"
#include "dsp/base/denormals.hpp"
#include "dsp/base/ramp.hpp"
#include "dsp/base/ramp_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE::vec {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, max_lanes>;
using Floats = hn::Vec<Tag>;

HWY_INLINE int lanes() {
  return static_cast<int>(hn::Lanes(Tag()));
}
HWY_INLINE Floats all(float value) {
  return hn::Set(Tag(), value);
}
HWY_INLINE Floats load(const float* from) {
  return hn::LoadU(Tag(), from);
}
HWY_INLINE void store(Floats values, float* to) {
  hn::StoreU(values, Tag(), to);
}
HWY_INLINE float largest(Floats values) {
  return hn::GetLane(hn::MaxOfLanes(Tag(), values));
}
HWY_INLINE float total(Floats values) {
  return hn::GetLane(hn::SumOfLanes(Tag(), values));
}
HWY_INLINE Floats without_denormals(Floats values) {
  return denormal_guard == 0 ? values : hn::Sub(hn::Add(values, all(denormal_guard)), all(denormal_guard));
}

/// A ramp's values on a vector of frames, the first of which is `frames_left` short of the target.
HWY_INLINE Floats ramp_values(float target, float slope, int frames_left) {
  const Floats left = hn::Sub(all(static_cast<float>(frames_left)), hn::Iota(Tag(), 0));
  return hn::NegMulAdd(all(slope), hn::Max(left, all(0)), all(target));
}

/// A ramp's values from `frame` frames ahead.
HWY_INLINE Floats ahead(const Ramp& ramp, int frame) {
  return ramp_values(ramp.target(), ramp.slope(), ramp.frames_left() - frame);
}

/// The same for one of a set.
template <int Count>
HWY_INLINE Floats ahead(const RampSet<Count>& ramps, int index, int frame) {
  return ramp_values(ramps.target()[index], ramps.slope(index), ramps.frames_left() - frame);
}

}  // namespace mixtide::dsp::HWY_NAMESPACE::vec
HWY_AFTER_NAMESPACE();

#endif
