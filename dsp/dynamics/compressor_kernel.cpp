#include "dsp/dynamics/compressor_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/dynamics/compressor_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "dsp/base/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mixtide::dsp::HWY_NAMESPACE {

using namespace vec;
using State = CompressorState;

/// The louder channel of each frame, and no less than the held peak. Returns the loudest frame's own level.
HWY_INLINE float detect(Block run, float held, float* levels) {
  Floats peak = all(0);
  for (int i = 0; i < min_quantum; i += lanes()) {
    Floats level = hn::Max(hn::Abs(load(run.left + i)), hn::Abs(load(run.right + i)));
    level = hn::IfThenElseZero(hn::Lt(level, all(1e30f)), level);  // NaN and infinity are not levels.
    peak = hn::Max(peak, level);
    store(hn::Max(level, all(held)), levels + i);
  }
  return largest(peak);
}

/// Turns the levels of the first `frames` frames into the reductions that the curve asks for, in nepers.
HWY_NOINLINE void apply_curve(const State::Ramps& curve, float* levels, int frames) {
  const Tag tag;
  for (int i = 0; i < frames; i += lanes()) {
    const auto value = [&](int index) HWY_ATTR { return ahead(curve, index, i); };
    const Floats log_level = hn::Log(tag, hn::Max(load(levels + i), all(1e-10f)));
    const Floats over = hn::Max(hn::Add(log_level, value(State::log_sensitivity)), all(0));
    const Floats log_end = value(State::log_knee_end), in_knee = hn::Min(over, log_end);
    const Floats width = hn::Max(hn::Expm1(tag, log_end), all(1e-6f));
    const Floats minus_k = hn::Div(hn::Max(value(State::bend), all(1e-8f)), hn::Neg(width));
    const Floats rise = hn::Div(hn::Expm1(tag, hn::Mul(minus_k, hn::Expm1(tag, in_knee))), minus_k);
    const Floats knee_reduction = hn::Max(hn::Sub(in_knee, hn::Log(tag, hn::Add(rise, all(1)))), all(0));
    store(hn::MulAdd(hn::Sub(over, in_knee), value(State::squeeze), knee_reduction), levels + i);
  }
}

/// Replaces the wanted reductions with those that attack and release allow.
HWY_INLINE void follow(State& state, float* reductions) {
  const double attack = state.attack, release = state.release;
  double now = state.reduction;
  for (int i = 0; i < min_quantum; ++i) {
    const double wanted = reductions[i];
    const double rising = attack * now + (1 - attack) * wanted,
                 falling = release * now + (1 - release) * wanted;
    // The faster of the two is the larger on the way up, so no branch on the signal is needed.
    now = attack < release ? std::max(rising, falling) : std::min(rising, falling);
    reductions[i] = static_cast<float>(now);
  }
  // An exponential never arrives, so the last 0.0001 dB is a step.
  state.reduction = now < 1e-5 && now <= state.reduction ? 0 : now;
}

void compress_block(State& state, Block block) {
  for (int first = 0; first < block.frames; first += min_quantum) {
    const Block run{block.left + first, block.right + first, min_quantum};
    float work[min_quantum];
    const float held = state.peaks.value(), peak = detect(run, held, work);
    state.peaks.add(peak);
    // Most of the time the held peak covers the run, which then has one place on the curve.
    if (peak <= held && !state.curve.moving()) {
      if (held != state.known_level) {
        apply_curve(state.curve, work, 1);
        state.known_level = held;
        state.known_reduction = work[0];
      }
      std::fill_n(work, min_quantum, state.known_reduction);
    } else {
      apply_curve(state.curve, work, min_quantum);
    }
    follow(state, work);
    for (int i = 0; i < min_quantum; i += lanes()) {
      const Floats makeup = ahead(state.curve, State::log_makeup, i);
      const Floats gain = hn::Exp(Tag(), hn::Sub(makeup, load(work + i)));
      store(hn::Mul(load(run.left + i), gain), run.left + i);
      store(hn::Mul(load(run.right + i), gain), run.right + i);
    }
    state.curve.advance(min_quantum);
  }
}

}  // namespace mixtide::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixtide::dsp {

HWY_EXPORT(compress_block);

void compress(CompressorState& state, Block block) noexcept {
  HWY_DYNAMIC_DISPATCH(compress_block)(state, block);
}

}  // namespace mixtide::dsp
#endif
