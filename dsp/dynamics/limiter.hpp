#pragma once

#include <vector>

#include "dsp/base/block.hpp"
#include "dsp/dynamics/peak_hold.hpp"

namespace mixtide::dsp {

/// A stereo-linked look-ahead limiter. Audio under the ceiling is only delayed.
class Limiter {
 public:
  /// -1 dBFS, rounded down.
  static constexpr float ceiling = 0.8912499f;

  explicit Limiter(int rate);

  /// In frames.
  int latency() const noexcept { return static_cast<int>(envelope_.size()) * group_frames; }
  /// In place, on one quantum.
  void process(Block block) noexcept;
  void reset() noexcept;
  /// The delay line still holds sound.
  bool ringing() const noexcept { return ringing_; }
  /// Silent and fully released, so process() may be skipped on silence.
  bool idle() const noexcept { return !ringing_ && released(); }

 private:
  /// The gain is worked out once a group, and joined by straight lines.
  static constexpr int group_frames = 8;

  bool released() const noexcept { return gain_ == 1 && envelope_[newest_] == 1 && overs_.value() == 0; }
  void plan_gains(Block block) noexcept;
  float next_gain(float peak) noexcept;
  void delay(float* samples, int frames, std::vector<float>& line) const noexcept;

  float release_;                ///< The share of the way back that one group covers.
  PeakHold overs_;               ///< Peaks above the ceiling.
  std::vector<float> envelope_;  ///< A ring with one gain for each group of look-ahead.
  std::size_t newest_ = 0;
  float gain_ = 1;
  std::vector<float> gains_;         ///< For each frame of the quantum in hand.
  std::vector<float> left_, right_;  ///< The delayed frames, then room for a quantum.
  bool ringing_ = false;
};

}  // namespace mixtide::dsp
