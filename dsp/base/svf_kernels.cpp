#include "dsp/base/svf_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/base/svf_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "dsp/base/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

using namespace vec;

HWY_INLINE Floats dot_step(const float* x, const SvfStep::Row& row) {
  Floats sum = hn::Mul(load(x), load(row.data()));
  for (int i = lanes(); i < SvfStep::frames; i += lanes()) sum = hn::MulAdd(load(x + i), load(&row[i]), sum);
  return hn::SumOfLanes(Tag(), sum);
}

void step_channel(const SvfStep& HWY_RESTRICT step, SvfState& state, float* HWY_RESTRICT samples,
                  int frames) {
  Floats band = all(state.band), low = all(state.low);
  for (float* x = samples; x < samples + frames; x += SvfStep::frames) {
    const Floats into_band = dot_step(x, step.input_to_band), into_low = dot_step(x, step.input_to_low);
    // Narrow vectors go from last to first, since an output overwrites an input that later outputs need.
    for (int i = SvfStep::frames - lanes(); i >= 0; i -= lanes()) {
      const float* impulse = &step.impulse[SvfStep::frames - 1 + i];
      Floats y = hn::Mul(all(x[0]), load(impulse));
      for (int j = 1; j < i + lanes(); ++j) y = hn::MulAdd(all(x[j]), load(impulse - j), y);
      y = hn::MulAdd(band, load(&step.band_to_output[i]), y);
      store(hn::MulAdd(low, load(&step.low_to_output[i]), y), x + i);
    }
    const Floats band_change = hn::MulAdd(low, all(step.low_to_change.band), into_band);
    const Floats low_change = hn::MulAdd(low, all(step.low_to_change.low), into_low);
    low = hn::Add(hn::MulAdd(band, all(step.band_to_change.low), low), low_change);
    band = hn::Add(hn::MulAdd(band, all(step.band_to_change.band), band), band_change);
  }
  state = {without_denormal(hn::GetLane(band)), without_denormal(hn::GetLane(low))};
}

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
