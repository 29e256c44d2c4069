#include "dsp/base/svf.hpp"

#include <cmath>
#include <numbers>

#include "dsp/base/svf_kernels.hpp"

namespace mixtide::dsp {
namespace {

constexpr float highest_frequency = 0.4995f;

/// The filter at rest, a frame at a time, in double precision.
class Model {
 public:
  explicit Model(const Svf::Ramps::Values& values, double band = 0, double low = 0)
      : values_(values), band_(band), low_(low) {}

  double tick(double gain, double input) {
    const double band = (band_ + gain * (input - low_)) * (1 / (1 + gain * (gain + values_[Svf::damping])));
    const double low = low_ + gain * band;
    band_ = 2 * band - band_;
    low_ = 2 * low - low_;
    return values_[Svf::input_mix] * input + values_[Svf::band_mix] * band + values_[Svf::low_mix] * low;
  }
  SvfState state_less(double band, double low) const {
    return {static_cast<float>(band_ - band), static_cast<float>(low_ - low)};
  }

 private:
  const Svf::Ramps::Values& values_;
  double band_;
  double low_;
};

/// The filter is linear, so its step is its answers to an impulse and to a unit in each integrator.
SvfStep unroll(const Svf::Ramps::Values& values) {
  constexpr int last = SvfStep::frames - 1;
  const double gain = std::tan(std::exp(double{values[Svf::log_angle]})) * values[Svf::shift];
  Model from_input(values), from_band(values, 1, 0), from_low(values, 0, 1);
  SvfStep step{};
  for (int i = 0; i <= last; ++i) {
    step.impulse[last + i] = static_cast<float>(from_input.tick(gain, i == 0 ? 1 : 0));
    const auto band = static_cast<float>(from_band.tick(gain, 0));
    const auto low = static_cast<float>(from_low.tick(gain, 0));
    step.own_to_output[i] = i % 2 == 0 ? band : low;
    step.other_to_output[i] = i % 2 == 0 ? low : band;
    const SvfState state = from_input.state_less(0, 0);
    const int lane = last - i;
    step.input_to_own[lane] = lane % 2 == 0 ? state.band : state.low;
    step.neighbour_to_own[lane ^ 1] = lane % 2 == 0 ? state.low : state.band;
  }
  const SvfState by_band = from_band.state_less(1, 0), by_low = from_low.state_less(0, 1);
  for (int i = 0; i <= last; ++i) {
    step.own_to_change[i] = i % 2 == 0 ? by_band.band : by_low.low;
    step.other_to_change[i] = i % 2 == 0 ? by_low.band : by_band.low;
  }
  return step;
}

}  // namespace

void Svf::move_to(const SvfShape& shape, int frames) noexcept {
  const float angle = std::numbers::pi_v<float> * std::min(shape.frequency, highest_frequency);
  const Ramps::Values target{std::log(angle), shape.damping, shape.input, shape.band, shape.low, shape.shift};
  if (target == ramps_.target()) return;
  ramps_.move_to(target, frames);
  step_is_current_ = false;
}

void Svf::process(Block block) noexcept {
  const int frames = block.frames;
  int done = 0;
  if (ramps_.moving()) {
    // Rounded up to whole steps, so that what is left of a quantum is whole steps too.
    done =
        std::min(frames, (std::min(ramps_.frames_left(), frames) + SvfStep::frames - 1) & -SvfStep::frames);
    sweep_svf(ramps_, state_.data(), block.part(0, done));
    ramps_.advance(done);
    if (done == frames) return;
  }
  if (!step_is_current_) {
    step_ = unroll(ramps_.target());
    step_is_current_ = true;
  }
  const int odd = (frames - done) % SvfStep::frames;
  step_svf(step_, state_.data(), block.part(done, frames - done - odd));
  if (odd > 0) sweep_svf(ramps_, state_.data(), block.part(frames - odd, odd));
}

float Svf::residue() const noexcept {
  float held = 0;
  for (const SvfState& state : state_) held += std::abs(state.band) + std::abs(state.low);
  return held * (1 + std::abs(ramps_.value(band_mix)) + std::abs(ramps_.value(low_mix)));
}

}  // namespace mixtide::dsp
