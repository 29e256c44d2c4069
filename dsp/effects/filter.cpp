#include "dsp/effects/filter.hpp"

#include <numbers>

#include "dsp/base/decibels.hpp"

namespace mixtide::dsp {
namespace {

/// Far under -120 dBFS, because a low filter's state takes many quanta to build up from a quiet input.
constexpr float silent_residue = 1e-8f;

SvfShape shape_of(const mixtide::Filter& params, float rate) {
  constexpr float shelf_damping = std::numbers::sqrt2_v<float>;
  const float frequency = params.frequency / rate;
  const bool q_in_db = params.type == FilterType::lowpass || params.type == FilterType::highpass;
  const float k =
      q_in_db ? static_cast<float>(db_to_gain(-std::min(params.q, 60.0f))) : 1 / std::max(params.q, 0.01f);
  // The square root of the gain, which the Audio EQ Cookbook calls A.
  const auto a = static_cast<float>(db_to_gain(params.gain_db / 2));
  switch (params.type) {
    case FilterType::lowpass: return {frequency, k, 0, 0, 1};
    case FilterType::highpass: return {frequency, k, 1, -k, -1};
    case FilterType::bandpass: return {frequency, k, 0, k, 0};
    case FilterType::notch: return {frequency, k, 1, -k, 0};
    case FilterType::allpass: return {frequency, k, 1, -2 * k, 0};
    case FilterType::peaking: return {frequency, k / a, 1, k * (a - 1 / a), 0};
    case FilterType::lowshelf:
      return {frequency, shelf_damping, 1, shelf_damping * (a - 1), a * a - 1, 1 / std::sqrt(a)};
    case FilterType::highshelf:
      return {frequency, shelf_damping, a * a, shelf_damping * (1 - a) * a, 1 - a * a, std::sqrt(a)};
  }
  return {frequency, k, 1, 0, 0};
}

}  // namespace

Filter::Filter(const Shape& shape, const mixtide::Filter& params) : rate_(static_cast<float>(shape.rate)) {
  set(params, 0);
}

void Filter::set(const mixtide::Filter& params, int ramp_frames) noexcept {
  svf_.move_to(shape_of(params, rate_), ramp_frames);
}

void Filter::process(Block block) noexcept {
  svf_.process(block);
  ringing_ = !(svf_.residue() < silent_residue);
  if (!ringing_) svf_.clear();
}

void Filter::reset() noexcept {
  svf_.clear();
  svf_.finish_moving();
  ringing_ = false;
}

Activity Filter::activity() const noexcept {
  if (ringing_) return Activity::ringing;
  return svf_.moving() ? Activity::settling : Activity::idle;
}

}  // namespace mixtide::dsp
