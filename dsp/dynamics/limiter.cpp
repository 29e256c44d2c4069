#include "dsp/dynamics/limiter.hpp"

#include <cmath>
#include <numeric>

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::dsp {
namespace {

constexpr double look_ahead_seconds = 0.0015;
/// Half a cycle of 20 Hz.
constexpr double ceiling_hold_seconds = 0.025;
constexpr double release_seconds = 0.08;
/// The release heads past 1, so that it gets there.
constexpr float release_goal = 1.01f;
/// Leaves room for the rounding of the gain's average.
constexpr float aim = Limiter::ceiling * (1 - 1e-5f);

}  // namespace

Limiter::Limiter(int rate)
    : groups_(std::clamp(static_cast<int>(std::lround(look_ahead_seconds * rate / group_frames)), 1,
                         most_groups)),
      release_(static_cast<float>(-std::expm1(-group_frames / (release_seconds * rate)))),
      overs_(static_cast<int>(std::ceil(ceiling_hold_seconds * rate / group_frames))) {
  envelope_.fill(1);
}

void Limiter::process(Block block) noexcept {
  const float peak = measure(block).peak;
  if (peak == 0 && idle()) return;
  const bool limiting = peak > ceiling || !released();
  if (limiting) plan_gains(block);
  for (int c = 0; c < block.channels; ++c) delay(block[c], block.frames, lines_[c]);
  if (limiting) scale(block, gains_.data());

  const auto holds_sound = [this](const Line& line) {
    return std::any_of(line.begin(), line.begin() + latency(), [](float sample) { return sample != 0; });
  };
  ringing_ = std::any_of(lines_.begin(), lines_.begin() + block.channels, holds_sound);
}

void Limiter::plan_gains(Block block) noexcept {
  // The gains' memory first holds each frame's peak.
  std::fill_n(gains_.begin(), block.frames, 0.0f);
  for (int c = 0; c < block.channels; ++c) {
    const float* samples = block[c];
    for (int i = 0; i < block.frames; ++i) gains_[i] = std::max(gains_[i], std::abs(samples[i]));
  }
  for (int first = 0; first < block.frames; first += group_frames) {
    float peak = 0;
    for (int i = first; i < first + group_frames; ++i) peak = std::max(peak, gains_[i]);
    const float from = gain_, to = next_gain(peak);
    for (int i = 0; i < group_frames; ++i) {
      // Two positive terms: a difference would lose a tiny gain to rounding.
      const float share = static_cast<float>(i) / group_frames;
      gains_[first + i] = from * (1 - share) + to * share;
    }
    gain_ = to;
  }
}

// The envelope drops at once to what a peak needs, and is held for longer than the look-ahead. Its average
// over the look-ahead therefore slopes down to that gain just as the peak leaves the delay line.
float Limiter::next_gain(float peak) noexcept {
  overs_.add(peak > ceiling ? peak : 0);
  const float needed = overs_.value() > 0 ? aim / overs_.value() : 1;
  const float last = envelope_[newest_];
  // At rest the ring starts over, so the order of the sum does not depend on earlier sound.
  newest_ = (gain_ == 1 && last == 1) || newest_ + 1 == groups_ ? 0 : newest_ + 1;
  envelope_[newest_] = std::min(needed, last + release_ * (release_goal - last));
  return std::accumulate(envelope_.begin(), envelope_.begin() + groups_, 0.0f) / static_cast<float>(groups_);
}

void Limiter::delay(float* samples, int frames, Line& line) const noexcept {
  std::copy_n(samples, frames, line.begin() + latency());
  std::copy_n(line.begin(), frames, samples);
  std::copy(line.begin() + frames, line.begin() + frames + latency(), line.begin());
}

void Limiter::reset() noexcept {
  overs_.reset();
  std::ranges::fill(envelope_, 1.0f);
  gain_ = 1;
  for (Line& line : lines_) std::fill_n(line.begin(), latency(), 0.0f);
  ringing_ = false;
}

}  // namespace mixtide::dsp
