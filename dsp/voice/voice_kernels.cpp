#include "dsp/voice/voice_kernels.hpp"

#include <bit>
#include <cstdlib>
#include <type_traits>

#include "dsp/base/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/voice/voice_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dsp/voice/sinc_readers_inl.hpp"
#include "dsp/voice/voice_readers_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {
namespace {

/// One gain along its straight line, a vector at a time.
class GainLine {
 public:
  HWY_INLINE GainLine(const Run& run, int index, float scale)
      : gain_(hn::MulAdd(hn::Iota(df, 0), hn::Set(df, run.slope[index] * scale),
                         hn::Set(df, run.gain[index] * scale))),
        stride_(hn::Set(df, run.slope[index] * scale * lanes)) {}
  HWY_INLINE Floats next() {
    const Floats gain = gain_;
    gain_ = hn::Add(gain_, stride_);
    return gain;
  }

 private:
  Floats gain_;
  Floats stride_;
};

template <int Channels>
class MixSink {
 public:
  static constexpr int channels = Channels;
  HWY_INLINE MixSink(const Run& run, float scale)
      : left_(run.out[0]),
        right_(run.out[1]),
        gains_{{run, 0, scale}, {run, 1, scale}, {run, 2, scale}, {run, 3, scale}} {}
  HWY_INLINE void put(int at, Floats left, Floats right) {
    Floats to_left = hn::MulAdd(left, gains_[0].next(), hn::LoadU(df, left_ + at));
    Floats to_right = hn::MulAdd(Channels == 2 ? right : left, gains_[1].next(), hn::LoadU(df, right_ + at));
    if constexpr (Channels == 2) {
      to_left = hn::MulAdd(right, gains_[2].next(), to_left);
      to_right = hn::MulAdd(left, gains_[3].next(), to_right);
    }
    hn::StoreU(to_left, df, left_ + at);
    hn::StoreU(to_right, df, right_ + at);
  }

 private:
  float* left_;
  float* right_;
  GainLine gains_[4];
};

template <int Channels>
class CopySink {
 public:
  static constexpr int channels = Channels;
  HWY_INLINE CopySink(const Run& run, float scale)
      : left_(run.out[0]), right_(run.out[1]), scale_(hn::Set(df, scale)) {}
  HWY_INLINE void put(int at, Floats left, Floats right) {
    hn::StoreU(hn::Mul(left, scale_), df, left_ + at);
    if constexpr (Channels == 2) hn::StoreU(hn::Mul(right, scale_), df, right_ + at);
  }

 private:
  float* left_;
  float* right_;
  Floats scale_;
};

[[maybe_unused]] HWY_INLINE void prefetch(std::uintptr_t address) {
  dsp::prefetch(std::bit_cast<const void*>(address));
}

template <class Sample, class Reader, class Sink>
HWY_NOINLINE void pump(const Run& run) {
  Reader reader(run);
  Sink sink(run, std::is_integral_v<Sample> ? run.scale * Reader::unit : 1);
  const int frames = run.frames;
  Floats left = hn::Zero(df);
  Floats right = hn::Zero(df);
#if HWY_TARGET == HWY_WASM
  // One copy of the reader, since a page downloads it.
  for (int at = 0; at < frames; at += lanes) {
    reader.next(at, left, right);
    if (at + lanes > frames) [[unlikely]] {
      left = hn::IfThenElseZero(hn::FirstN(df, frames - at), left);
      right = hn::IfThenElseZero(hn::FirstN(df, frames - at), right);
    }
    sink.put(at, left, right);
  }
#else
  // A little more than a sample, which covers a run that is pitched up or ends inside a cache line.
  constexpr std::uintptr_t prefetch_bytes_per_frame = sizeof(Sample) + 1;
  const auto upcoming = std::bit_cast<std::array<std::uintptr_t, 2>>(run.upcoming);
  int at = 0;
  // The reader keeps a vector ahead of the sink, so that neither waits for the other.
  reader.next(0, left, right);
  for (; at + lanes < frames; at += lanes) {
    for (int c = 0; c < Sink::channels; ++c) prefetch(upcoming[c] + prefetch_bytes_per_frame * at);
    const Floats last_left = left, last_right = right;
    reader.next(at + lanes, left, right);
    sink.put(at, last_left, last_right);
  }
  const auto wanted = hn::FirstN(df, frames - at);
  sink.put(at, hn::IfThenElseZero(wanted, left), hn::IfThenElseZero(wanted, right));
#endif
}

/// Serves a 16-bit run with a kernel for floats, by converting its frames a piece at a time.
template <int Channels>
HWY_NOINLINE void widen(const Run& whole, Interpolation kind, Kernel float_kernel) {
  constexpr int room = 768;
  HWY_ALIGN float wide[Channels][room + SincTables::max_taps + 2 * max_lanes];
  const Step largest = whole.step + std::max<Step>(whole.glide, 0) * whole.frames;
  // Where not even a vector fits, frames go one by one, and their step does not matter.
  const auto most = static_cast<int>(std::min<Step>(room * unit_step / largest, max_quantum)) & -max_lanes;
  const Floats scale = hn::Set(df, whole.scale);
  const Step end = reach(kind, whole.table, largest, whole.frames).after;
  Run run = whole;
  for (int at = 0; at < whole.frames; at += run.frames) {
    const Step position = whole.fraction + travel(whole.step, whole.glide, at);
    run.frames = std::clamp(most, 1, whole.frames - at);
    run.step = most > 0 ? whole.step + whole.glide * at : 0;
    run.glide = most > 0 ? whole.glide : 0;
    run.fraction = static_cast<std::uint32_t>(position);
    const Reach around = reach(kind, run.table, most > 0 ? largest : 0, run.frames);
    const Step frame = position >> fraction_bits;
    const int count = around.before + static_cast<int>(std::min(around.after, end - frame));
    for (int c = 0; c < Channels; ++c) {
      const std::int16_t* from = source_of<std::int16_t>(whole, c) + frame - around.before;
      const auto convert = [&](int i) HWY_ATTR {
        hn::StoreU(hn::Mul(load_samples(from + i), scale), df, wide[c] + i);
      };
      for (int i = 0; i < count - lanes; i += lanes) convert(i);
      convert(count - lanes);
      run.source[c] = wide[c] + around.before;
    }
    for (int side = 0; side < 2 && at > 0; ++side)
      run.out[side] = whole.out[side] ? whole.out[side] + at : nullptr;
    for (std::size_t i = 0; i < run.gain.size(); ++i)
      run.gain[i] = whole.gain[i] + whole.slope[i] * static_cast<float>(at);
    float_kernel(run);
  }
}

template <Interpolation Kind, class Sample, class Sink>
void polynomial_kernel(const Run& run) noexcept {
  constexpr int channels = Sink::channels;
#if HWY_TARGET != HWY_SCALAR
  if (run.glide == 0) {
    if (NearWindow::suits(run.step))
      return pump<Sample, PolynomialReader<Kind, Sample, channels, NearWindow>, Sink>(run);
    if (PermuteWindow<1>::suits(run.step))
      return pump<Sample, PolynomialReader<Kind, Sample, channels, PermuteWindow<1>>, Sink>(run);
    if (PermuteWindow<2>::suits(run.step))
      return pump<Sample, PolynomialReader<Kind, Sample, channels, PermuteWindow<2>>, Sink>(run);
  }
#endif
  if constexpr (std::is_integral_v<Sample>) {
    widen<channels>(run, Kind, polynomial_kernel<Kind, float, Sink>);
  } else {
    pump<float, PolynomialReader<Kind, float, channels, GatherWindow>, Sink>(run);
  }
}

/// A stretched kernel weighs 16-bit samples as floats, since it has too many taps for rounded weights.
template <class Sample, class Sink>
void sinc_kernel(const Run& run) noexcept {
  constexpr int channels = Sink::channels;
#if HWY_TARGET != HWY_SCALAR
  const int taps = run.table->taps;
  if (run.table->cycle != nullptr) return pump<Sample, CycleReader<Sample, channels>, Sink>(run);
  if constexpr (std::is_integral_v<Sample>) {
    if (taps == short_taps && run.glide == 0)
      return pump<Sample, IntegerSincReader<false, channels>, Sink>(run);
    if (taps == short_taps) return pump<Sample, IntegerSincReader<true, channels>, Sink>(run);
  } else if (run.glide == 0) {
    if (taps == short_taps) return pump<float, SincReader<short_taps, false, channels>, Sink>(run);
    if (taps == 24) return pump<float, SincReader<24, false, channels>, Sink>(run);
  } else if (taps == short_taps) {
    return pump<float, SincReader<short_taps, true, channels>, Sink>(run);
  }
#endif
  if constexpr (std::is_integral_v<Sample>) {
    widen<channels>(run, Interpolation::sinc, sinc_kernel<float, Sink>);
  } else {
    pump<float, SincReader<0, true, channels>, Sink>(run);
  }
}

/// Picks the fastest reader that suits the run.
template <Interpolation Kind, class Sample, class Sink>
HWY_INLINE void typed_kernel(const Run& run) noexcept {
  if constexpr (Kind == Interpolation::none) {
    pump<Sample, PlainReader<Sample, Sink::channels>, Sink>(run);
  } else if constexpr (Kind == Interpolation::sinc) {
    sinc_kernel<Sample, Sink>(run);
  } else {
    polynomial_kernel<Kind, Sample, Sink>(run);
  }
}

template <Interpolation Kind, class Sink>
void kernel(const Run& run) noexcept {
  run.type == SampleType::int16 ? typed_kernel<Kind, std::int16_t, Sink>(run)
                                : typed_kernel<Kind, float, Sink>(run);
}

template <Interpolation Kind>
constexpr std::array<KernelPair, 2> kernels_for{{
    {kernel<Kind, MixSink<1>>, kernel<Kind, CopySink<1>>},
    {kernel<Kind, MixSink<2>>, kernel<Kind, CopySink<2>>},
}};

const VoiceKernels* target_kernels() {
  static constexpr VoiceKernels kernels{kernels_for<Interpolation::none>, kernels_for<Interpolation::linear>,
                                        kernels_for<Interpolation::cubic>, kernels_for<Interpolation::sinc>};
  return &kernels;
}

}  // namespace
}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixtide::dsp {

HWY_EXPORT(target_kernels);

const VoiceKernels& voice_kernels() noexcept {
  return *HWY_DYNAMIC_DISPATCH(target_kernels)();
}

}  // namespace mixtide::dsp
#endif
