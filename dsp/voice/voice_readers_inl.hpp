// Readers: each call of next() gives one vector of resampled frames for every channel, in steps of `unit`
// of a sample.
// Highway compiles this header once for each target, hence the toggling guard.
#if defined(MIXTIDE_VOICE_READERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXTIDE_VOICE_READERS_INL
#undef MIXTIDE_VOICE_READERS_INL
#else
#define MIXTIDE_VOICE_READERS_INL
#endif

#include <hwy/highway.h>

#include "dsp/voice/voice_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag df;
inline constexpr IntTag di;
inline constexpr WordTag du;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(df));

HWY_INLINE Floats load_samples(const float* from) {
  return hn::LoadU(df, from);
}
HWY_INLINE Floats load_samples(const std::int16_t* from) {
  return hn::ConvertTo(df, hn::PromoteTo(di, hn::LoadU(hn::Rebind<std::int16_t, FloatTag>(), from)));
}

template <class Sample>
HWY_INLINE const Sample* source_of(const Run& run, int channel) {
  return static_cast<const Sample*>(run.source[channel]);
}

/// No resampling.
template <class Sample, int Channels>
class PlainReader {
 public:
  static constexpr float unit = 1;
  HWY_INLINE explicit PlainReader(const Run& run)
      : left_(source_of<Sample>(run, 0)), right_(source_of<Sample>(run, 1)) {}
  HWY_INLINE void next(int at, Floats& left, Floats& right) {
    left = load_samples(left_ + at);
    if constexpr (Channels == 2) right = load_samples(right_ + at);
  }

 private:
  const Sample* left_;
  const Sample* right_;
};

// A window finds, for one vector of outputs, the frames around each. After advance(), tap(source, j) is the
// j-th frame from each output's own, and t() is the way from tap 0 to tap 1. Neighbouring outputs read
// neighbouring frames, so most steps can do without a gather.

/// For steps so near 1 that output k lies within one frame of frame k: a blend of plain loads. Where an
/// output lies before its frame the taps run backward, which a symmetric interpolator cannot tell.
class NearWindow {
 public:
  static bool suits(Step step) { return std::abs(step - unit_step) * (lanes - 1) < unit_step; }

  HWY_INLINE explicit NearWindow(const Run& run)
      : position_(run.fraction + (run.step >= unit_step ? unit_step : 0)),
        stride_(run.step * lanes),
        fraction_(hn::Set(du, run.fraction ^ 0x80000000U)),
        fraction_stride_(hn::Set(du, static_cast<std::uint32_t>(stride_))),
        drift_(hn::MulAdd(hn::Iota(df, 0), hn::Set(df, static_cast<float>(run.step - unit_step) * 0x1p-32f),
                          hn::Set(df, run.step >= unit_step ? -0.5f : 0.5f))) {}

  HWY_INLINE void advance() {
    base_ = position_ >> fraction_bits;
    position_ += stride_;
    // The fraction is kept less one half, because only signed integers convert in one instruction.
    offset_ = hn::MulAdd(hn::ConvertTo(df, hn::BitCast(di, fraction_)), hn::Set(df, 0x1p-32f), drift_);
    fraction_ = hn::Add(fraction_, fraction_stride_);
  }
  HWY_INLINE Floats t() const { return hn::Abs(offset_); }
  template <class Sample>
  HWY_INLINE Floats tap(const Sample* source, int j) const {
    const Floats forward = load_samples(source + base_ + j);
    return j == 0 ? forward : hn::IfNegativeThenElse(offset_, load_samples(source + base_ - j), forward);
  }

 private:
  Step position_;
  Step stride_;
  Step base_ = 0;
  hn::Vec<WordTag> fraction_;
  hn::Vec<WordTag> fraction_stride_;
  Floats drift_;
  Floats offset_ = hn::Zero(df);
};

/// Lane k of the result is lane index[k] of `values`.
HWY_INLINE Floats permuted(Floats values, hn::Vec<IntTag> index) {
#if HWY_TARGET == HWY_WASM
  // Highway 1.0 does this a byte at a time.
  const auto bytes = hn::Add(hn::Mul(index, hn::Set(di, 0x04040404)), hn::Set(di, 0x03020100));
  return Floats{wasm_i8x16_swizzle(values.raw, bytes.raw)};
#else
  return hn::TableLookupLanes(values, hn::IndicesFromVec(df, index));
#endif
}

/// For steps up to `Vectors`: load that many vectors and permute them.
template <int Vectors>
class PermuteWindow {
 public:
  static bool suits(Step step) { return step <= Vectors * unit_step; }

  HWY_INLINE explicit PermuteWindow(const Run& run)
      : position_(run.fraction),
        stride_(run.step * lanes),
        fraction_(hn::Set(du, run.fraction)),
        fraction_stride_(hn::Set(du, static_cast<std::uint32_t>(stride_))),
        spread_(hn::Mul(hn::Iota(du, 0), hn::Set(du, static_cast<std::uint32_t>(run.step >> 8)))) {}

  HWY_INLINE void advance() {
    base_ = position_ >> fraction_bits;
    position_ += stride_;
    place_ = hn::BitCast(di, hn::Add(hn::ShiftRight<8>(fraction_), spread_));
    fraction_ = hn::Add(fraction_, fraction_stride_);
  }
  HWY_INLINE Floats t() const {
    return hn::Mul(hn::ConvertTo(df, hn::And(place_, hn::Set(di, 0xFFFFFF))), hn::Set(df, 0x1p-24f));
  }
  template <class Sample>
  HWY_INLINE Floats tap(const Sample* source, int j) const {
    const auto index = hn::ShiftRight<24>(place_);
    const auto order = Vectors == 1 ? index : hn::And(index, hn::Set(di, lanes - 1));
    const Floats low = permuted(load_samples(source + base_ + j), order);
    if constexpr (Vectors == 1) return low;
    const Floats high = permuted(load_samples(source + base_ + j + lanes), order);
    return hn::IfThenElse(hn::RebindMask(df, hn::Lt(index, hn::Set(di, lanes))), low, high);
  }

 private:
  Step position_;
  Step stride_;
  Step base_ = 0;
  hn::Vec<WordTag> fraction_;
  hn::Vec<WordTag> fraction_stride_;
  hn::Vec<WordTag> spread_;               // 8.24
  hn::Vec<IntTag> place_ = hn::Zero(di);  // 8.24
};

/// Walks frame by frame. The step stops growing at the run's end, so that the spare lanes stay within reach.
class Walk {
 public:
  HWY_INLINE explicit Walk(const Run& run)
      : position_(run.fraction), step_(run.step), glide_(run.glide), left_(run.frames) {}
  template <bool Glides>
  HWY_INLINE Step next() {
    const Step position = position_;
    position_ += step_;
    if constexpr (Glides) step_ += --left_ > 0 ? glide_ : 0;
    return position;
  }

 private:
  Step position_;
  Step step_;
  Step glide_;
  int left_;
};

/// For any step, gliding or not.
class GatherWindow {
 public:
  HWY_INLINE explicit GatherWindow(const Run& run) : walk_(run) {}

  HWY_INLINE void advance() {
    HWY_ALIGN std::int32_t whole[lanes];
    HWY_ALIGN std::int32_t part[lanes];
    for (int k = 0; k < lanes; ++k) {
      const Step position = walk_.next<true>();
      whole[k] = static_cast<std::int32_t>(position >> fraction_bits);
      part[k] = static_cast<std::int32_t>(static_cast<std::uint32_t>(position) >> 8U);
    }
    index_ = hn::Load(di, whole);
    t_ = hn::Mul(hn::ConvertTo(df, hn::Load(di, part)), hn::Set(df, 0x1p-24f));
  }
  HWY_INLINE Floats t() const { return t_; }
  HWY_INLINE Floats tap(const float* source, int j) const { return hn::GatherIndex(df, source + j, index_); }

 private:
  Walk walk_;
  hn::Vec<IntTag> index_ = hn::Zero(di);
  Floats t_ = hn::Zero(df);
};

/// The line through two frames or the cubic through four, read through a window.
template <Interpolation Kind, class Sample, int Channels, class Window>
class PolynomialReader {
 public:
  static constexpr float unit = 1;
  HWY_INLINE explicit PolynomialReader(const Run& run)
      : window_(run), left_(source_of<Sample>(run, 0)), right_(source_of<Sample>(run, 1)) {}
  HWY_INLINE void next(int /*at*/, Floats& left, Floats& right) {
    window_.advance();
    left = interpolate(left_);
    if constexpr (Channels == 2) right = interpolate(right_);
  }

 private:
  HWY_INLINE Floats interpolate(const Sample* source) const {
    const Floats t = window_.t();
    const Floats x0 = window_.tap(source, 0);
    const Floats x1 = window_.tap(source, 1);
    const Floats rise = hn::Sub(x1, x0);
    if constexpr (Kind == Interpolation::linear) return hn::MulAdd(t, rise, x0);
    // The cubic is the straight line less a bow, which blends the second differences at the two ends.
    const Floats bend0 = hn::Sub(rise, hn::Sub(x0, window_.tap(source, -1)));
    const Floats bend1 = hn::Sub(hn::Sub(window_.tap(source, 2), x1), rise);
    const Floats third = hn::Set(df, 1.0f / 3), half = hn::Set(df, 0.5f);
    const Floats bend = hn::MulAdd(hn::MulAdd(t, third, third), hn::Sub(bend1, bend0), bend0);
    return hn::MulAdd(t, hn::MulAdd(hn::MulSub(t, half, half), bend, rise), x0);
  }

  Window window_;
  const Sample* left_;
  const Sample* right_;
};

}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
