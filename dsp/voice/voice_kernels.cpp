#include "dsp/voice/voice_kernels.hpp"

#include <bit>
#include <cstdlib>

#include "dsp/base/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/voice/voice_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dsp/voice/voice_readers_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {
namespace {

/// One gain along its straight line, a vector at a time.
class GainLine {
 public:
  HWY_INLINE GainLine(const Run& run, int index)
      : gain_(hn::MulAdd(hn::Iota(df, 0), hn::Set(df, run.slope[index]), hn::Set(df, run.gain[index]))),
        stride_(hn::Set(df, run.slope[index] * lanes)) {}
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
  HWY_INLINE explicit MixSink(const Run& run)
      : left_(run.out[0]), right_(run.out[1]), gains_{{run, 0}, {run, 1}, {run, 2}, {run, 3}} {}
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
  HWY_INLINE explicit CopySink(const Run& run) : left_(run.out[0]), right_(run.out[1]) {}
  HWY_INLINE void put(int at, Floats left, Floats right) {
    hn::StoreU(left, df, left_ + at);
    if constexpr (Channels == 2) hn::StoreU(right, df, right_ + at);
  }

 private:
  float* left_;
  float* right_;
};

// A quarter more than a float, which covers a run that is pitched up or ends inside a cache line.
constexpr std::uintptr_t prefetch_bytes_per_frame = 5;

HWY_INLINE void prefetch(std::uintptr_t address) {
  dsp::prefetch(std::bit_cast<const void*>(address));
}

template <class Reader, class Sink>
HWY_INLINE void pump(const Run& run) {
  Reader reader(run);
  Sink sink(run);
  const int frames = run.frames;
  const auto upcoming = std::bit_cast<std::array<std::uintptr_t, 2>>(run.upcoming);
  Floats left = hn::Zero(df);
  Floats right = hn::Zero(df);
  int at = 0;
  for (; at + lanes <= frames; at += lanes) {
    for (int c = 0; c < Sink::channels; ++c) prefetch(upcoming[c] + prefetch_bytes_per_frame * at);
    reader.next(at, left, right);
    sink.put(at, left, right);
  }
  if (at == frames) return;
  reader.next(at, left, right);
  const auto wanted = hn::FirstN(df, frames - at);
  sink.put(at, hn::IfThenElseZero(wanted, left), hn::IfThenElseZero(wanted, right));
}

template <Interpolation Kind, int Channels, class Sink>
void kernel(const Run& run) noexcept {
  if constexpr (Kind == Interpolation::none) {
    pump<PlainReader<Channels>, Sink>(run);
  } else if constexpr (Kind == Interpolation::sinc) {
    if constexpr (lanes > 1) {
      if (SincReader<16, Channels>::suits(run)) return pump<SincReader<16, Channels>, Sink>(run);
      if (SincReader<24, Channels>::suits(run)) return pump<SincReader<24, Channels>, Sink>(run);
    }
    pump<SincReader<0, Channels>, Sink>(run);
  } else {
#if HWY_TARGET != HWY_SCALAR
    if (run.glide == 0) {
      if (NearWindow::suits(run.step)) return pump<PolynomialReader<Kind, Channels, NearWindow>, Sink>(run);
      if (PermuteWindow<1>::suits(run.step))
        return pump<PolynomialReader<Kind, Channels, PermuteWindow<1>>, Sink>(run);
      if (PermuteWindow<2>::suits(run.step))
        return pump<PolynomialReader<Kind, Channels, PermuteWindow<2>>, Sink>(run);
    }
#endif
    pump<PolynomialReader<Kind, Channels, GatherWindow>, Sink>(run);
  }
}

template <Interpolation Kind>
constexpr std::array<KernelPair, 2> kernels_for{{
    {kernel<Kind, 1, MixSink<1>>, kernel<Kind, 1, CopySink<1>>},
    {kernel<Kind, 2, MixSink<2>>, kernel<Kind, 2, CopySink<2>>},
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
