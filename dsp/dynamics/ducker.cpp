#include "dsp/dynamics/ducker.hpp"

#include <cmath>

namespace mixtide::dsp {
namespace {

/// Any faster and a duck is heard as a click.
constexpr float shortest_time = 0.0015f;
constexpr float longest_time = 60;
constexpr float longest_hold = 3600;
/// An exponential never arrives, so the last -100 dB is a step.
constexpr double near_enough = 1e-5;

}  // namespace

Ducker::Ducker(int rate, const DuckParams& params) : rate_(rate) {
  set(params);
}

Ducker::Approach Ducker::approach_for(float seconds) const noexcept {
  Approach result{.per_frame = -1.0 / (std::clamp(seconds, shortest_time, longest_time) * rate_),
                  .across = 1};
  const double factor = std::exp(result.per_frame);
  for (float& left : result.within) {
    left = static_cast<float>(result.across);
    result.across *= factor;
  }
  return result;
}

void Ducker::set(const DuckParams& params) noexcept {
  amount_ = std::clamp(params.amount, 0.0f, 1.0f);
  threshold_ = std::max(params.threshold, 0.0f);
  hold_frames_ = static_cast<int>(std::lround(double{std::clamp(params.hold, 0.0f, longest_hold)} * rate_));
  hold_left_ = std::min(hold_left_, hold_frames_);
  attack_ = approach_for(params.attack);
  release_ = approach_for(params.release);
  dismissed_ = false;
}

void Ducker::listen(float trigger_rms, int frames) noexcept {
  if (dismissed_) return;
  const bool triggered = trigger_rms > threshold_;
  ducking_ = triggered || hold_left_ > 0;
  hold_left_ = triggered ? hold_frames_ : std::max(hold_left_ - frames, 0);
}

void Ducker::lower(float* gains, int frames) noexcept {
  if (dismissed_) {
    Ramp ramp = way_out_;
    for (int i = 0; i < frames; ++i, ramp.advance(1)) gains[i] = std::min(gains[i], ramp.value());
  } else {
    const Approach way = approach();
    const float to = goal();
    double distance = gain_ - to;
    const auto lower_run = [&](float* run, int count) {
      const auto from = static_cast<float>(distance);
      for (int i = 0; i < count; ++i) run[i] = std::min(run[i], to + from * way.within[i]);
    };
    int done = 0;
    for (; done + max_lanes <= frames; done += max_lanes, distance *= way.across)
      lower_run(gains + done, max_lanes);
    lower_run(gains + done, frames - done);
  }
  skip(frames);
}

void Ducker::skip(int frames) noexcept {
  if (dismissed_) {
    way_out_.advance(frames);
    gain_ = way_out_.value();
  } else if (gain_ != goal()) {
    const double distance = (gain_ - goal()) * std::exp(approach().per_frame * frames);
    gain_ = std::abs(distance) < near_enough ? goal() : goal() + distance;
  }
}

void Ducker::dismiss(int frames) noexcept {
  way_out_.jump_to(gain());
  way_out_.move_to(1, frames);
  gain_ = way_out_.value();
  dismissed_ = true;
  ducking_ = false;
  hold_left_ = 0;
}

}  // namespace mixtide::dsp
