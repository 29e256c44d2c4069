// The readers for `sinc`. Each takes one dot product for every output, and sums a vector of them together.
// Highway compiles this header once for each target, hence the toggling guard.
#if defined(MIXTIDE_SINC_READERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXTIDE_SINC_READERS_INL
#undef MIXTIDE_SINC_READERS_INL
#else
#define MIXTIDE_SINC_READERS_INL
#endif

#include "dsp/voice/voice_readers_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

using Ints = hn::Vec<IntTag>;

/// Lane k of the result is the sum of the lanes of sums[k].
template <class Vector>
HWY_INLINE Floats transposed_sum(const Vector* sums) {
#if HWY_TARGET == HWY_SCALAR
  return sums[0];
#else
  const hn::DFromV<Vector> d;
  const auto pair = [d](Vector a, Vector b) HWY_ATTR {
    return hn::Add(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b));
  };
  const auto four = [&](const Vector* s) HWY_ATTR { return pair(pair(s[0], s[2]), pair(s[1], s[3])); };
  Vector sum = four(sums);
  if constexpr (lanes == 8) {
    const Vector high = four(sums + 4);
    sum = hn::Add(hn::ConcatUpperLower(d, high, sum), hn::ConcatLowerUpper(d, high, sum));
  }
  if constexpr (std::is_same_v<Vector, Floats>) {
    return sum;
  } else {
    return hn::ConvertTo(df, sum);
  }
#endif
}

/// For floats. With `Taps` the loop unrolls; 0 serves any table.
template <int Taps, bool Glides, int Channels>
class SincReader {
 public:
  static constexpr float unit = 1;
  HWY_INLINE explicit SincReader(const Run& run)
      : walk_(run),
        rows_(run.table->rows),
        taps_(run.table->taps),
        phase_bits_(run.table->phase_bits),
        between_(hn::Set(di, static_cast<std::int32_t>((run.fraction << phase_bits_) ^ 0x80000000U))),
        between_step_(hn::Set(di, static_cast<std::int32_t>(run.step << phase_bits_))),
        between_glide_(hn::Set(di, static_cast<std::int32_t>(run.glide << phase_bits_))),
        left_(source_of<float>(run, 0) - (taps_ / 2 - 1)),
        right_(source_of<float>(run, Channels - 1) - (taps_ / 2 - 1)) {}

  HWY_INLINE void next(int /*at*/, Floats& left, Floats& right) {
    const int taps = Taps != 0 ? Taps : taps_;
    const int phase_bits = Taps != 0 ? fine_phase_bits : phase_bits_;
    Floats left_sums[lanes];
    Floats right_sums[lanes];
#pragma GCC unroll 8
    for (int k = 0; k < lanes; ++k) {
      const Step position = walk_.next<Glides>();
      const auto fraction = static_cast<std::uint32_t>(position);
      const Step frame = position >> fraction_bits;
      const float* row = rows_ + std::size_t{fraction >> (fraction_bits - phase_bits)} * (2 * taps);
      const Floats between = hn::ConvertTo(df, between_);
      between_ = hn::Add(between_, between_step_);
      if constexpr (Glides) between_step_ = hn::Add(between_step_, between_glide_);
      // Where there is no fused multiply-add, adding to -0 is the only addition that a compiler may leave
      // out.
      left_sums[k] = right_sums[k] = hn::Set(df, HWY_NATIVE_FMA ? 0.0f : -0.0f);
#if HWY_TARGET == HWY_WASM
#pragma GCC unroll 6
#else
#pragma GCC unroll 3
#endif
      for (int tap = 0; tap < taps; tap += lanes) {
        const Floats weight = hn::MulAdd(between, hn::Load(df, row + taps + tap), hn::Load(df, row + tap));
        left_sums[k] = hn::MulAdd(weight, hn::LoadU(df, left_ + frame + tap), left_sums[k]);
        if constexpr (Channels == 2)
          right_sums[k] = hn::MulAdd(weight, hn::LoadU(df, right_ + frame + tap), right_sums[k]);
      }
    }
    left = transposed_sum(left_sums);
    if constexpr (Channels == 2) right = transposed_sum(right_sums);
  }

 private:
  Walk walk_;
  const float* rows_;
  int taps_;
  int phase_bits_;
  Ints between_;  // The way from the middle of a row, in every lane. It wraps as the playhead changes rows.
  Ints between_step_;
  Ints between_glide_;
  const float* left_;
  const float* right_;
};

#if HWY_TARGET != HWY_SCALAR

using ShortTag = hn::Repartition<std::int16_t, FloatTag>;
using Shorts = hn::Vec<ShortTag>;
inline constexpr ShortTag ds;

/// The short kernel's products, left in the lanes of one vector. `weights(tap)` gives a vector of weights.
template <class Weights>
HWY_INLINE Ints short_products(const std::int16_t* samples, Weights weights) {
  Ints sum = hn::Zero(di), other = hn::Zero(di);
#pragma GCC unroll 2
  for (int tap = 0; tap < short_taps; tap += 2 * lanes)
    sum = hn::ReorderWidenMulAccumulate(di, weights(tap), hn::LoadU(ds, samples + tap), sum, other);
  return hn::RearrangeToOddPlusEven(sum, other);
}
template <class Weights>
HWY_INLINE Floats short_products(const float* samples, Weights weights) {
  Floats sum = hn::Mul(weights(0), hn::LoadU(df, samples));
#pragma GCC unroll 3
  for (int tap = lanes; tap < short_taps; tap += lanes)
    sum = hn::MulAdd(weights(tap), hn::LoadU(df, samples + tap), sum);
  return sum;
}

/// The short kernel on 16-bit samples, at any step. One multiplication covers twice the taps that it
/// does with floats, and the weights' rounding is about 85 dB down.
template <bool Glides, int Channels>
class IntegerSincReader {
 public:
  static constexpr float unit = 0x1p-15f;
  HWY_INLINE explicit IntegerSincReader(const Run& run)
      : walk_(run),
        position_(run.fraction),
        stride_(run.step * lanes),
        step_(run.step >> spare_bits),
        between_step_(hn::Set(ds, static_cast<std::int16_t>(step_))),
        rows_(run.table->integer_rows),
        left_(source_of<std::int16_t>(run, 0) - (short_taps / 2 - 1)),
        right_(source_of<std::int16_t>(run, Channels - 1) - (short_taps / 2 - 1)) {}

  HWY_INLINE void next(int /*at*/, Floats& left, Floats& right) {
    // The lowest 16 bits of `place` are the way through its row. `between` wraps just as they do.
    Step place = position_ >> spare_bits;
    position_ += stride_;
    Shorts between = hn::Set(ds, static_cast<std::int16_t>(place ^ 0x8000));
    Ints left_sums[lanes];
    Ints right_sums[lanes];
#pragma GCC unroll 8
    for (int k = 0; k < lanes; ++k) {
      if constexpr (Glides) {
        place = walk_.next<true>() >> spare_bits;
        between = hn::Set(ds, static_cast<std::int16_t>(place ^ 0x8000));
      }
      const IntegerRow& row = rows_[(place >> 16) & ((1 << fine_phase_bits) - 1)];
      const Step frame = place >> (16 + fine_phase_bits);
      const auto weights = [&](int tap) HWY_ATTR {
        return hn::Add(hn::MulFixedPoint15(between, hn::Load(ds, &row.change[tap])),
                       hn::Load(ds, &row.middle[tap]));
      };
      left_sums[k] = short_products(left_ + frame, weights);
      if constexpr (Channels == 2) right_sums[k] = short_products(right_ + frame, weights);
      place += step_;
      between = hn::Add(between, between_step_);
    }
    left = transposed_sum(left_sums);
    if constexpr (Channels == 2) right = transposed_sum(right_sums);
  }

 private:
  static constexpr int spare_bits = fraction_bits - fine_phase_bits - 16;

  Walk walk_;  // Takes the place of the next four, in a glide.
  Step position_;
  Step stride_;
  Step step_;
  Shorts between_step_;
  const IntegerRow* rows_;
  const std::int16_t* left_;
  const std::int16_t* right_;
};

/// The short kernel round a cycle, where the weights and the frames are simply read off in order.
template <class Sample, int Channels>
class CycleReader {
  static constexpr bool integers = std::is_integral_v<Sample>;

 public:
  static constexpr float unit = integers ? 0x1p-15f : 1;
  HWY_INLINE explicit CycleReader(const Run& run)
      : outputs_(run.table->cycle->outputs),
        frames_(run.table->cycle->frames),
        frame_(run.table->cycle->frame.data()),
        weights_(run.table->cycle->weights.data()),
        integer_weights_(run.table->cycle->integer_weights.data()),
        left_(source_of<Sample>(run, 0)),
        right_(source_of<Sample>(run, Channels - 1)) {
    const SincCycle& cycle = *run.table->cycle;
    const int phase = cycle.nearest_phase(run.fraction);
    const bool next_frame = phase == cycle.phases;
    output_ = cycle.output_at_phase[next_frame ? 0 : phase];
    const int start = static_cast<int>(next_frame) - frame_[output_] - (short_taps / 2 - 1);
    left_ += start;
    right_ += start;
  }

  HWY_INLINE void next(int /*at*/, Floats& left, Floats& right) {
    std::conditional_t<integers, Ints, Floats> left_sums[lanes], right_sums[lanes];
#pragma GCC unroll 8
    for (int k = 0; k < lanes; ++k) {
      const auto weights = [&](int tap) HWY_ATTR {
        if constexpr (integers) {
          return hn::Load(ds, &(integer_weights_ + output_)[k][tap]);
        } else {
          return hn::Load(df, &(weights_ + output_)[k][tap]);
        }
      };
      const std::ptrdiff_t frame = (frame_ + output_)[k];
      left_sums[k] = short_products(left_ + frame, weights);
      if constexpr (Channels == 2) right_sums[k] = short_products(right_ + frame, weights);
    }
    left = transposed_sum(left_sums);
    if constexpr (Channels == 2) right = transposed_sum(right_sums);
    output_ += lanes;
    if (output_ < outputs_) return;
    output_ -= outputs_;
    left_ += frames_;
    right_ += frames_;
  }

 private:
  std::ptrdiff_t output_;
  std::ptrdiff_t outputs_;
  std::ptrdiff_t frames_;
  const std::uint16_t* frame_;
  const SincCycle::Weights* weights_;
  const IntegerWeights* integer_weights_;
  const Sample* left_;
  const Sample* right_;
};

#endif

}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
