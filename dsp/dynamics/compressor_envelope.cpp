#include "dsp/dynamics/compressor_envelope.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/base/decibels.hpp"

namespace mixtide::dsp {
namespace {

constexpr float right_angle = std::numbers::pi_v<float> / 2;
constexpr auto nepers = static_cast<float>(nepers_per_db);
constexpr float web_audio_look_ahead = 0.006f;
/// A change of 1 dB from one tick to the next is a step.
constexpr float step_ratio = 1.122f;

/// The share of `release` that 5 dB takes: 0.98 with no way left to go, 0.42 with 4 dB, 0.16 with 8 dB, and
/// 0.09 with 12 dB or more.
float release_share(float gap_db) {
  const float x = std::max(3 - gap_db / 4, 0.0f);
  return 0.09f + x * (0.07f + (x - 1) * (0.095f + (x - 2) * (0.11f / 6)));
}

}  // namespace

float CompressorEnvelope::pace(float wanted) noexcept {
  const bool louder = wanted * step_ratio < wanted_;
  if ((louder || wanted > wanted_ * step_ratio) && (louder != louder_ || age_ >= caught_up)) {
    louder_ = louder;
    age_ = louder ? 0 : hold_;
  }
  wanted_ = wanted;
  if (age_ >= caught_up) return tick_;
  // The first milliseconds of an attack keep their own speed, so a short one is no more abrupt for this.
  const float hurried = std::clamp(age_ + tick_ - hold_, 0.0f, std::min(tick_, caught_up - age_));
  const float behind = web_audio_look_ahead + (louder_ ? 0 : hold_ - tick_);
  age_ += tick_;
  return tick_ + behind * hurried / (caught_up - hold_);
}

void CompressorEnvelope::follow(float wanted, Seconds attack, Seconds release) noexcept {
  const float time = pace(wanted);
  if (arrived_ && wanted == goal_) return;
  if (wanted - goal_ > 1e-5f * wanted) {
    const float speed = std::max(-std::log(wanted), 2 * nepers) / 0.0025f;
    goal_ = wanted + (goal_ - wanted) * std::exp(-speed * time);
  } else {
    goal_ = wanted;
  }

  const float aim = std::asin(goal_) / right_angle;
  const float gap_db = std::log(aim / static_cast<float>(angle_)) / nepers;
  if (gap_db > 0) {
    const float rise = 5 * nepers * time / (release_share(gap_db) * static_cast<float>(release.count()));
    angle_ *= std::exp(std::min(rise, gap_db * nepers));
    depth_db_ = 0;
  } else {
    // In `attack`, the gap shrinks by four times its depth in dB, and at least by half.
    depth_db_ = std::max({depth_db_, -gap_db, 0.5f});
    angle_ =
        aim + (angle_ - aim) * std::exp(-std::log(4 * depth_db_) * time / std::max(attack.count(), 0.001));
  }
  gain_ = std::sin(static_cast<float>(angle_) * right_angle);
  // An exponential never arrives, so the last 0.0001 dB is a step.
  arrived_ = std::abs(angle_ - aim) <= 1e-5 * aim;
  if (!arrived_) return;
  angle_ = aim;
  gain_ = goal_;
  depth_db_ = 0;
}

}  // namespace mixtide::dsp
