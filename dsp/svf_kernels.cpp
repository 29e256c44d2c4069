#include "dsp/svf_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/svf_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "dsp/vector_inl.hpp"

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
  state = {hn::GetLane(band), hn::GetLane(low)};
}

void step_channels(const SvfStep& step, SvfState* states, Block block) {
  step_channel(step, states[0], block.left, block.frames);
  if (block.right) step_channel(step, states[1], block.right, block.frames);
}

/// The state-space coefficients of each frame of a stretch of a sweep.
struct SweepRows {
  static constexpr int frames = 32;
  using Row = float[frames];
  Row band_keeps, low_keeps, exchange, input_to_low;
  Row input_to_output, band_to_output, low_to_output;
};

HWY_INLINE void fill_rows(const Svf::Ramps& ramps, int first, int frames, SweepRows& rows) {
  for (int i = 0; i < frames; i += lanes()) {
    const auto value = [&](int index) HWY_ATTR { return ahead<true>(ramps, index, first + i); };
    // The integrators' gain is tan(angle) * shift = rise / run, by the tangent's [5/4] Pade approximant.
    const Floats angle = hn::Exp(Tag(), value(Svf::log_angle)), square = hn::Mul(angle, angle);
    const Floats rise =
        hn::Mul(hn::Mul(angle, value(Svf::shift)), hn::MulAdd(hn::Sub(square, all(105)), square, all(945)));
    const Floats run = hn::MulAdd(hn::MulSub(square, all(15), all(420)), square, all(945));
    const Floats cross = hn::Mul(rise, run), rise2 = hn::Mul(rise, rise), run2 = hn::Mul(run, run);
    const Floats norm = hn::Div(all(1), hn::MulAdd(value(Svf::damping), cross, hn::Add(rise2, run2)));
    const Floats a1 = hn::Mul(run2, norm), a2 = hn::Mul(cross, norm), a3 = hn::Mul(rise2, norm);
    store(hn::MulSub(a1, all(2), all(1)), rows.band_keeps + i);
    store(hn::NegMulAdd(a3, all(2), all(1)), rows.low_keeps + i);
    store(hn::Add(a2, a2), rows.exchange + i);
    store(hn::Add(a3, a3), rows.input_to_low + i);

    const Floats band_mix = value(Svf::band_mix), low_mix = value(Svf::low_mix);
    const Floats through = hn::MulAdd(band_mix, a2, hn::Mul(low_mix, a3));
    store(hn::Add(value(Svf::input_mix), through), rows.input_to_output + i);
    store(hn::MulAdd(band_mix, a1, hn::Mul(low_mix, a2)), rows.band_to_output + i);
    store(hn::Sub(low_mix, through), rows.low_to_output + i);
  }
}

HWY_INLINE float tick(const SweepRows& rows, int i, SvfState& state, float x) {
  const auto [band, low] = state;
  state.band = rows.band_keeps[i] * band + (rows.exchange[i] * x - rows.exchange[i] * low);
  state.low = rows.low_keeps[i] * low + (rows.input_to_low[i] * x + rows.exchange[i] * band);
  return rows.input_to_output[i] * x + rows.band_to_output[i] * band + rows.low_to_output[i] * low;
}

void sweep_channels(const Svf::Ramps& ramps, SvfState* states, Block block) {
  SvfState left = states[0], right = states[1];
  SweepRows rows;
  for (int first = 0; first < block.frames; first += SweepRows::frames) {
    const int frames = std::min(SweepRows::frames, block.frames - first);
    fill_rows(ramps, first, frames, rows);
    for (int i = 0; i < frames; ++i) {
      block.left[first + i] = tick(rows, i, left, block.left[first + i]);
      if (block.right) block.right[first + i] = tick(rows, i, right, block.right[first + i]);
    }
  }
  states[0] = left;
  states[1] = right;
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
