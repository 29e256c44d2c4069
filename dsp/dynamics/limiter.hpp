#pragma once

#include <array>

#include "dsp/base/block.hpp"
#include "dsp/dynamics/peak_hold.hpp"

namespace mixtide::dsp {

/// A look-ahead limiter, linked over all channels. Audio under the ceiling is only delayed. It allocates
/// nothing.
class Limiter {
 public:
  /// -1 dBFS, rounded down.
  static constexpr float ceiling = 0.8912499f;

  explicit Limiter(int rate);

  /// In frames.
  int latency() const noexcept { return groups_ * group_frames; }
  /// The gain on the latest frame.
  float gain() const noexcept { return gain_; }
  /// In place, on at most one quantum, in whole vectors.
  void process(Block block) noexcept;
  void reset() noexcept;
  /// The delay line still holds sound.
  bool ringing() const noexcept { return ringing_; }
  /// Silent and fully released, so process() may be skipped on silence.
  bool idle() const noexcept { return !ringing_ && released(); }

 private:
  /// The gain is worked out once a group, and joined by straight lines.
  static constexpr int group_frames = 8;
  /// The look-ahead at 384 kHz.
  static constexpr int most_groups = 72;
  using Line = std::array<float, most_groups * group_frames + max_quantum>;

  bool released() const noexcept { return gain_ == 1 && envelope_[newest_] == 1 && overs_.value() == 0; }
  void plan_gains(Block block) noexcept;
  float next_gain(float peak) noexcept;
  void delay(float* samples, int frames, Line& line) const noexcept;

  int groups_;                                 ///< Of look-ahead.
  float release_;                              ///< The share of the way back that one group covers.
  PeakHold overs_;                             ///< Peaks above the ceiling.
  std::array<float, most_groups> envelope_{};  ///< A ring with one gain for each group of look-ahead.
  int newest_ = 0;
  float gain_ = 1;
  std::array<float, max_quantum> gains_{};  ///< For each frame of the quantum in hand.
  std::array<Line, max_speakers> lines_{};  ///< The delayed frames, then room for a quantum.
  bool ringing_ = false;
};

}  // namespace mixtide::dsp
