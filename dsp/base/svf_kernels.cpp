#include "dsp/base/svf_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/base/svf_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "dsp/base/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

using namespace vec;

#if HWY_TARGET == HWY_SCALAR

void step_channel(const SvfStep& step, SvfState& state, float* samples, int frames) {
  float held[2] = {state.band, state.low};
  for (float* x = samples; x < samples + frames; x += SvfStep::frames) {
    float change[2];
    for (int i = 0; i < 2; ++i)
      change[i] = held[i] * step.own_to_change[i] + held[i ^ 1] * step.other_to_change[i];
    for (int i = 0; i < SvfStep::frames; ++i)
      change[i % 2] += x[i] * step.input_to_own[i] + x[i ^ 1] * step.neighbour_to_own[i];
    for (int i = SvfStep::frames - 1; i >= 0; --i) {
      float y = held[i % 2] * step.own_to_output[i] + held[1 - i % 2] * step.other_to_output[i];
      for (int j = 0; j <= i; ++j) y += x[j] * step.impulse[SvfStep::frames - 1 + i - j];
      x[i] = y;
    }
    for (int i = 0; i < 2; ++i) held[i] += change[i];
  }
  state = {without_denormal(held[0]), without_denormal(held[1])};
}

#else

/// Takes `Steps` steps side by side, which gives the processor more to do while it waits for each sum.
template <int Steps>
HWY_INLINE void take_steps(const SvfStep& HWY_RESTRICT step, Floats& state, float* HWY_RESTRICT x) {
  constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));
  constexpr int parts = SvfStep::frames / width;
  Floats into[Steps], y[Steps * parts];
#pragma GCC unroll 4
  for (int v = 0; v < Steps * parts; ++v) {
    const int lane = v % parts * width;
    const Floats input = load(x + v * width);
    const Floats sum = hn::MulAdd(hn::Shuffle2301(input), load(&step.neighbour_to_own[lane]),
                                  hn::Mul(input, load(&step.input_to_own[lane])));
    into[v / parts] = lane == 0 ? sum : hn::Add(into[v / parts], sum);
  }
#pragma GCC unroll 8
  for (int j = 0; j < SvfStep::frames; ++j) {
#pragma GCC unroll 4
    for (int v = 0; v < Steps * parts; ++v) {
      const int lane = v % parts * width;
      if (j >= lane + width) continue;
      const Floats input = all(x[v / parts * SvfStep::frames + j]);
      const Floats impulse = load(&step.impulse[SvfStep::frames - 1 + lane - j]);
      y[v] = j == 0 ? hn::Mul(input, impulse) : hn::MulAdd(input, impulse, y[v]);
    }
  }
#pragma GCC unroll 2
  for (int s = 0; s < Steps; ++s) {
    Floats sum = hn::Add(into[s], hn::Shuffle1032(into[s]));
    if constexpr (width == 8) sum = hn::Add(sum, hn::ConcatLowerUpper(Tag(), sum, sum));
    const Floats other = hn::Shuffle2301(state);
#pragma GCC unroll 2
    for (int part = 0; part < parts; ++part) {
      const Floats rest = hn::MulAdd(other, load(&step.other_to_output[part * width]), y[s * parts + part]);
      store(hn::MulAdd(state, load(&step.own_to_output[part * width]), rest), x + (s * parts + part) * width);
    }
    state = hn::Add(hn::MulAdd(other, load(step.other_to_change.data()), sum),
                    hn::MulAdd(state, load(step.own_to_change.data()), state));
  }
}

void step_channel(const SvfStep& HWY_RESTRICT step, SvfState& state, float* HWY_RESTRICT samples,
                  int frames) {
  Floats held = hn::OddEven(all(state.low), all(state.band));
  int at = 0;
  for (; at + 2 * SvfStep::frames <= frames; at += 2 * SvfStep::frames)
    take_steps<2>(step, held, samples + at);
  if (at < frames) take_steps<1>(step, held, samples + at);
  state = {without_denormal(hn::GetLane(held)), without_denormal(hn::GetLane(hn::Shuffle2301(held)))};
}

#endif

void step_channels(const SvfStep& step, SvfState* states, Block block) {
  for (int c = 0; c < block.channels; ++c) step_channel(step, states[c], block[c], block.frames);
}

/// The longest stretch of a sweep that is worked on at once.
constexpr int sweep_frames = 128;

/// A stretch of a sweep. Each frame maps the state before it to the state after it, by a matrix and an offset
/// for each channel. Joining neighbouring maps until each spans a vector's frames lets a whole vector of
/// states follow from the vector before, so nothing is left to do a frame at a time.
template <int Channels>
class Sweep {
 public:
  /// Filters `block`, which starts `first` frames into the ramps.
  HWY_INLINE void process(const Svf::Ramps& ramps, int first, SvfState* states, Block block) {
    frames_ = block.frames;
    for (int channel = 0; channel < Channels; ++channel) {
      store(all(0), input_[channel].at(last_vector()));
      std::copy_n(block[channel], frames_, input_[channel].at(0));
      band_[channel].start_with(0);
      low_[channel].start_with(0);
    }
    // Before the stretch, the state stands still.
    band_to_band_.start_with(1);
    low_to_low_.start_with(1);
    band_to_low_.start_with(0);
    low_to_band_.start_with(0);
    const Floats growth = hn::Exp(Tag(), all(ramps.slope(Svf::log_angle) * static_cast<float>(lanes())));
    Floats angle = all(0);
    for (int i = 0; i < frames_; i += lanes()) {
      const bool mid_ramp = i > 0 && first + i + lanes() <= ramps.frames_left();
      angle = mid_ramp ? hn::Mul(angle, growth) : hn::Exp(Tag(), ahead(ramps, Svf::log_angle, first + i));
      map_frames(ramps, first, i, angle);
    }
    for (int span = 1; span < lanes(); span *= 2) join_maps(span);
    for (int channel = 0; channel < Channels; ++channel) {
      run_channel(channel, states[channel]);
      std::copy_n(input_[channel].at(0), frames_, block[channel]);
    }
  }

 private:
  /// One value a frame, from a vector before the stretch.
  struct Row {
    alignas(max_lanes * sizeof(float)) float values[max_lanes + sweep_frames];
    HWY_INLINE float* at(int frame) { return values + max_lanes + frame; }
    HWY_INLINE void start_with(float value) { store(all(value), at(-lanes())); }
  };

  HWY_INLINE int last_vector() const { return (frames_ - 1) / lanes() * lanes(); }

  HWY_INLINE void map_frames(const Svf::Ramps& ramps, int first, int i, Floats angle) {
    const auto value = [&](int index) HWY_ATTR { return ahead(ramps, index, first + i); };
    // The integrators' gain is tan(angle) * shift = rise / run, by the tangent's [5/4] Pade approximant.
    const Floats square = hn::Mul(angle, angle);
    const Floats rise =
        hn::Mul(hn::Mul(angle, value(Svf::shift)), hn::MulAdd(hn::Sub(square, all(105)), square, all(945)));
    const Floats run = hn::MulAdd(hn::MulSub(square, all(15), all(420)), square, all(945));
    const Floats cross = hn::Mul(rise, run), rise2 = hn::Mul(rise, rise), run2 = hn::Mul(run, run);
    const Floats norm = hn::Div(all(1), hn::MulAdd(value(Svf::damping), cross, hn::Add(rise2, run2)));
    const Floats a1 = hn::Mul(run2, norm), a2 = hn::Mul(cross, norm), a3 = hn::Mul(rise2, norm);
    const Floats into_band = hn::Add(a2, a2), into_low = hn::Add(a3, a3);
    store(hn::MulSub(a1, all(2), all(1)), band_to_band_.at(i));
    store(hn::Neg(into_band), low_to_band_.at(i));
    store(into_band, band_to_low_.at(i));
    store(hn::Sub(all(1), into_low), low_to_low_.at(i));

    const Floats band_mix = value(Svf::band_mix), low_mix = value(Svf::low_mix);
    const Floats through = hn::MulAdd(band_mix, a2, hn::Mul(low_mix, a3));
    const Floats direct = hn::Add(value(Svf::input_mix), through);
    store(hn::MulAdd(band_mix, a1, hn::Mul(low_mix, a2)), band_to_output_.at(i));
    store(hn::Sub(low_mix, through), low_to_output_.at(i));
    for (int channel = 0; channel < Channels; ++channel) {
      const Floats x = load(input_[channel].at(i));
      store(hn::Mul(x, into_band), band_[channel].at(i));
      store(hn::Mul(x, into_low), low_[channel].at(i));
      store(hn::Mul(x, direct), input_[channel].at(i));
    }
  }

  /// Puts the matrices of the frames from `i` to work on a pair of values, and adds the result to another
  /// pair.
  HWY_INLINE void apply(int i, Floats band, Floats low, Floats& band_sum, Floats& low_sum) {
    band_sum =
        hn::MulAdd(load(band_to_band_.at(i)), band, hn::MulAdd(load(low_to_band_.at(i)), low, band_sum));
    low_sum = hn::MulAdd(load(low_to_low_.at(i)), low, hn::MulAdd(load(band_to_low_.at(i)), band, low_sum));
  }

  /// Doubles the frames that each map spans. It goes backwards, so as to work in place.
  HWY_INLINE void join_maps(int span) {
    for (int i = last_vector(); i >= 0; i -= lanes()) {
      const int earlier = i - span;
      for (int channel = 0; channel < Channels; ++channel) {
        Floats band = load(band_[channel].at(i)), low = load(low_[channel].at(i));
        apply(i, load(band_[channel].at(earlier)), load(low_[channel].at(earlier)), band, low);
        store(band, band_[channel].at(i));
        store(low, low_[channel].at(i));
      }
      Floats band_band = all(0), band_low = all(0), low_band = all(0), low_low = all(0);
      apply(i, load(band_to_band_.at(earlier)), load(band_to_low_.at(earlier)), band_band, band_low);
      apply(i, load(low_to_band_.at(earlier)), load(low_to_low_.at(earlier)), low_band, low_low);
      store(band_band, band_to_band_.at(i));
      store(band_low, band_to_low_.at(i));
      store(low_band, low_to_band_.at(i));
      store(low_low, low_to_low_.at(i));
    }
  }

  /// Turns the channel's offsets into states, and its input into output.
  HWY_INLINE void run_channel(int channel, SvfState& state) {
    Row &bands = band_[channel], &lows = low_[channel];
    bands.start_with(state.band);
    lows.start_with(state.low);
    Floats band = all(state.band), low = all(state.low);
    for (int i = 0; i < frames_; i += lanes()) {
      Floats next_band = load(bands.at(i)), next_low = load(lows.at(i));
      apply(i, band, low, next_band, next_low);
      store(band = next_band, bands.at(i));
      store(low = next_low, lows.at(i));
    }
    state = {without_denormal(*bands.at(frames_ - 1)), without_denormal(*lows.at(frames_ - 1))};
    for (int i = 0; i < frames_; i += lanes()) {
      const Floats y =
          hn::MulAdd(load(band_to_output_.at(i)), load(bands.at(i - 1)), load(input_[channel].at(i)));
      store(hn::MulAdd(load(low_to_output_.at(i)), load(lows.at(i - 1)), y), input_[channel].at(i));
    }
  }

  int frames_;
  Row band_to_band_, low_to_band_, band_to_low_, low_to_low_;
  Row band_to_output_, low_to_output_;
  Row input_[Channels], band_[Channels], low_[Channels];
};

void sweep_channels(const Svf::Ramps& ramps, SvfState* states, Block block) {
  for (int first = 0; first < block.frames; first += sweep_frames) {
    const Block part = block.part(first, std::min(sweep_frames, block.frames - first));
    for (int c = 0; c + 1 < block.channels; c += 2) {
      Sweep<2> sweep;
      sweep.process(ramps, first, states + c, part.planes(c, 2));
    }
    if (block.channels % 2 != 0) {
      Sweep<1> sweep;
      sweep.process(ramps, first, states + block.channels - 1, part.planes(block.channels - 1, 1));
    }
  }
}

}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixtide::dsp {

HWY_EXPORT(step_channels);
HWY_EXPORT(sweep_channels);

void step_svf(const SvfStep& step, SvfState* states, Block block) noexcept {
  HWY_DYNAMIC_DISPATCH(step_channels)(step, states, block);
}

void sweep_svf(const Svf::Ramps& ramps, SvfState* states, Block block) noexcept {
  HWY_DYNAMIC_DISPATCH(sweep_channels)(ramps, states, block);
}

}  // namespace mixtide::dsp
#endif
