#include "dsp/effects/reverb.hpp"

#include <cmath>
#include <memory>

#include "dsp/base/bus_kernels.hpp"
#include "dsp/effects/reverb_tuning.hpp"

namespace mixtide::dsp {
namespace {

constexpr float longest_pre_delay = 1;
/// No sample of a run with less energy than this is above -120 dBFS.
constexpr float silent_energy = 1e-12f;
constexpr std::size_t cache_line = 64;

}  // namespace

Reverb::Reverb(const Shape& shape, const mixtide::Reverb& params) : rate_(shape.rate), params_(params) {
  choose_reverb_delays(network_, rate_);
  allocate_lines();
  tune(0);
}

void Reverb::allocate_lines() {
  const auto for_each_line = [this](auto visit) {
    for (DelayLine& line : network_.inputs) visit(line, static_cast<int>(longest_pre_delay * rate_));
    for (ReverbNetwork::Delay& delay : network_.diffusers) visit(delay.line, delay.frames);
    for (ReverbNetwork::Delay& delay : network_.lines) visit(delay.line, delay.frames);
  };
  std::size_t floats = 0;
  for_each_line([&](DelayLine&, int longest) { floats += DelayLine::memory_for(longest); });
  memory_.resize(floats + cache_line / sizeof(float));
  void* start = memory_.data();
  std::size_t space = memory_.size() * sizeof(float);
  auto* next = static_cast<float*>(std::align(cache_line, floats * sizeof(float), start, space));
  for_each_line([&](DelayLine& line, int longest) {
    line = DelayLine(next, longest);
    next += DelayLine::memory_for(longest);
  });

  for (const ReverbNetwork::Delay& delay : network_.lines)
    crossing_frames_ = std::max(crossing_frames_, delay.frames);
  for (const ReverbNetwork::Delay& delay : network_.diffusers) crossing_frames_ += delay.frames;
}

void Reverb::set(const mixtide::Reverb& params, int ramp_frames) noexcept {
  if (params == params_) return;
  params_ = params;
  tune(ramp_frames);
}

void Reverb::tune(int ramp_frames) noexcept {
  network_.gains.move_to(reverb_gains(network_, params_, rate_), ramp_frames);
  const auto pre_delay = static_cast<int>(std::lround(static_cast<float>(params_.pre_delay.count()) * rate_));
  if (pre_delay == wanted_pre_delay_) return;
  wanted_pre_delay_ = pre_delay;
  pre_delay_fade_ = ramp_frames;
  if (ramp_frames <= 0) network_.old_share.jump_to(0);
  fade_to_wanted_pre_delay();
}

void Reverb::fade_to_wanted_pre_delay() noexcept {
  if (network_.old_share.moving()) return;
  network_.old_pre_delay = network_.pre_delay;
  if (network_.pre_delay == wanted_pre_delay_) return;
  network_.pre_delay = wanted_pre_delay_;
  network_.old_share.jump_to(1);
  network_.old_share.move_to(0, pre_delay_fade_);
}

void Reverb::process(Block block) noexcept {
  for (int first = 0; first < block.frames; first += DelayLine::run) {
    const Block run = block.part(first, DelayLine::run);
    if (ringing_ || measure(run).peak != 0) watch_tail(reverberate(network_, run));
    network_.advance_ramps(run.frames);
    fade_to_wanted_pre_delay();
  }
}

void Reverb::watch_tail(float energy) noexcept {
  if (!(energy < silent_energy)) {
    ringing_ = true;
    quiet_frames_ = 0;
    return;
  }
  quiet_frames_ += DelayLine::run;
  const int pre_delay = std::max({network_.pre_delay, network_.old_pre_delay, wanted_pre_delay_});
  if (!ringing_ || quiet_frames_ > pre_delay + crossing_frames_) clear_lines();
}

void Reverb::ease_in(int frames) noexcept {
  network_.intake.jump_to(0);
  network_.intake.move_to(1, frames);
}

void Reverb::clear_lines() noexcept {
  for (DelayLine& line : network_.inputs) line.clear();
  for (ReverbNetwork::Delay& delay : network_.diffusers) delay.line.clear();
  for (ReverbNetwork::Delay& delay : network_.lines) delay.line.clear();
  ringing_ = false;
  quiet_frames_ = 0;
}

void Reverb::reset() noexcept {
  clear_lines();
  network_.gains.finish();
  network_.intake.jump_to(1);
  network_.old_share.jump_to(0);
  network_.pre_delay = network_.old_pre_delay = wanted_pre_delay_;
}

Activity Reverb::activity() const noexcept {
  if (ringing_) return Activity::ringing;
  return network_.moving() ? Activity::settling : Activity::idle;
}

}  // namespace mixtide::dsp
