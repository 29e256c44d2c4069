#include "dsp/effects/delay.hpp"

#include <cmath>
#include <utility>

#include "dsp/base/denormals.hpp"

namespace mixtide::dsp {
namespace {

constexpr int longest_seconds = 10;
constexpr float inaudible = 5e-7f;

}  // namespace

Delay::Delay(const Shape& shape, const mixtide::Delay& params) : rate_(shape.rate), lines_(shape.channels) {
  for (std::vector<float>& line : lines_) line.resize(static_cast<std::size_t>(longest_seconds) * rate_);
  set(params, 0);
}

void Delay::set(const mixtide::Delay& params, int ramp_frames) noexcept {
  if (params.feedback != feedback_.target()) feedback_.move_to(params.feedback, ramp_frames);
  if (params.wet != wet_.target()) wet_.move_to(params.wet, ramp_frames);
  const auto delay = static_cast<int>(std::lround(params.time.count() * rate_));
  if (std::exchange(wanted_delay_, delay) == delay) return;
  wanted_fade_ = ramp_frames;
  if (ramp_frames > 0) return;
  delay_ = old_delay_ = delay;
  share_.jump_to(1);
}

int Delay::straight_frames(int most) const noexcept {
  most = std::min(
      {most, delay_, share_.moving() ? old_delay_ : most, static_cast<int>(lines_[0].size()) - head_});
  for (const Ramp* ramp : {&share_, &input_, &feedback_, &wet_}) {
    if (ramp->moving()) most = std::min(most, ramp->frames_left());
  }
  return most;
}

void Delay::read(const std::vector<float>& line, int delay, int frames, float* out) const noexcept {
  const auto size = static_cast<int>(line.size());
  const int silent = std::clamp(delay - filled_, 0, frames);
  const int first = (head_ - delay + silent + size) % size;
  const int before_wrap = std::min(frames - silent, size - first);
  std::fill_n(out, silent, 0.0f);
  std::copy_n(line.begin() + first, before_wrap, out + silent);
  std::copy_n(line.begin(), frames - silent - before_wrap, out + silent + before_wrap);
}

void Delay::run(std::vector<float>& line, float* samples, int frames) noexcept {
  const auto on_line = [](const Ramp& ramp) {
    return
        [value = ramp.value(), slope = ramp.slope()](int i) { return value + slope * static_cast<float>(i); };
  };
  float echoes[max_quantum];
  read(line, delay_, frames, echoes);
  if (share_.moving()) {
    float old[max_quantum];
    read(line, old_delay_, frames, old);
    const auto share = on_line(share_);
    for (int i = 0; i < frames; ++i) echoes[i] = old[i] + share(i) * (echoes[i] - old[i]);
  }
  const auto input = on_line(input_);
  const auto feedback = on_line(feedback_);
  const auto wet = on_line(wet_);
  float* written = &line[head_];
  for (int i = 0; i < frames; ++i) {
    const float dry = samples[i];
    written[i] = without_denormal(input(i) * dry + feedback(i) * echoes[i]);
    samples[i] = dry + wet(i) * (echoes[i] - dry);
  }
}

void Delay::process(Block block) noexcept {
  const auto size = static_cast<int>(lines_[0].size());
  for (int done = 0, frames = 0; done < block.frames; done += frames) {
    if (delay_ != wanted_delay_ && !share_.moving()) {
      old_delay_ = std::exchange(delay_, wanted_delay_);
      share_.jump_to(0);
      share_.move_to(1, wanted_fade_);
    }
    frames = straight_frames(block.frames - done);
    for (int c = 0; c < block.channels; ++c) run(lines_[c], block[c] + done, frames);
    for (Ramp* ramp : {&share_, &input_, &feedback_, &wet_}) ramp->advance(frames);

    int audible = 0;
    for (const std::vector<float>& line : lines_) {
      for (int i = head_; i < head_ + frames; ++i)
        audible |= static_cast<int>(!(std::abs(line[i]) < inaudible));
    }
    quiet_frames_ = audible != 0 ? 0 : quiet_frames_ + frames;
    if (audible != 0 || ringing()) filled_ = std::min(filled_ + frames, size);
    head_ = (head_ + frames) % size;
  }
  // By then a whole quantum has passed since the last echo.
  if (quiet_frames_ < std::max({delay_, old_delay_, wanted_delay_}) + 2 * max_quantum) return;
  filled_ = quiet_frames_ = 0;
}

void Delay::ease_in(int frames) noexcept {
  input_.jump_to(0);
  input_.move_to(1, frames);
}

void Delay::reset() noexcept {
  filled_ = quiet_frames_ = 0;
  delay_ = old_delay_ = wanted_delay_;
  for (Ramp* ramp : {&share_, &input_, &feedback_, &wet_}) ramp->jump_to(ramp->target());
}

Activity Delay::activity() const noexcept {
  if (ringing()) return Activity::ringing;
  const bool moving =
      delay_ != wanted_delay_ || share_.moving() || input_.moving() || feedback_.moving() || wet_.moving();
  return moving ? Activity::settling : Activity::idle;
}

}  // namespace mixtide::dsp
