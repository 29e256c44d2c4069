#include "dsp/dynamics/ducker.hpp"

#include <cmath>

namespace mixtide::dsp {
namespace {

/// An exponential never arrives, so the last -100 dB is a step.
constexpr double near_enough = 1e-5;

}  // namespace

Ducker::Ducker(int rate, const DuckRule& params) : rate_(rate) {
  set(params);
}

Ducker::Approach Ducker::approach_for(Seconds time) const noexcept {
  Approach result{.per_frame = -1.0 / (time.count() * rate_), .across = 1};
  const double factor = std::exp(result.per_frame);
  for (float& left : result.within) {
    left = static_cast<float>(result.across);
    result.across *= factor;
  }
  return result;
}

void Ducker::set(const DuckRule& params) noexcept {
  amount_ = params.amount;
  threshold_ = params.threshold;
  hold_frames_ = static_cast<int>(std::lround(params.hold.count() * rate_));
  hold_left_ = std::min(hold_left_, hold_frames_);
  attack_ = approach_for(params.attack);
  release_ = approach_for(params.release);
}

void Ducker::listen(float trigger_rms, int frames) noexcept {
  const bool triggered = trigger_rms > threshold_;
  ducking_ = triggered || hold_left_ > 0;
  hold_left_ = triggered ? hold_frames_ : std::max(hold_left_ - frames, 0);
}

void Ducker::lower(float* gains, int frames) noexcept {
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
  skip(frames);
}

void Ducker::skip(int frames) noexcept {
  if (gain_ == goal()) return;
  const double distance = (gain_ - goal()) * std::exp(approach().per_frame * frames);
  gain_ = std::abs(distance) < near_enough ? goal() : goal() + distance;
}

}  // namespace mixtide::dsp
