#pragma once

#include <optional>
#include <span>

#include <mixtide/renderer.hpp>

#include "core/src/link/remix.hpp"
#include "dsp/base/block.hpp"
#include "dsp/dynamics/limiter.hpp"
#include "dsp/voice/voice_kernels.hpp"

namespace mixtide::detail {

/// Hands out whole quanta in pieces of any length, at the device's rate and channel count.
class OutputStage {
 public:
  /// Folding down and resampling both bring out peaks, so a `limited` mix is limited again after each.
  OutputStage(int mixer_rate, int channels, bool limited);

  /// What is buffered is kept.
  void set_format(const OutputFormat& format) noexcept;
  OutputFormat format() const noexcept { return {rate_, channels_}; }
  /// Frames taken in and not yet passed.
  int buffered_frames() const noexcept { return filled_ - read_; }

  /// Writes as many frames as are buffered and fit, and gives the number of samples. At 0 it needs take().
  std::size_t write(std::span<float> samples) noexcept;
  void take(dsp::Block quantum) noexcept;

 private:
  static constexpr int history = dsp::SincTables::max_taps / 2;
  // At the lowest device rate, the limiter and one vector of output read no further ahead than this.
  static constexpr int look_ahead = 3 * 48 * dsp::max_lanes + history + 2;
  static constexpr int capacity = history + look_ahead + 4 * dsp::max_quantum;

  /// Frames at the end of `resampled_` that have not been handed out. Below 0 while the limiter fills.
  int ready() const noexcept { return ahead_ - (limiter_ ? limiter_->latency() : 0); }
  /// Makes about `wanted` frames ready. False if too little is buffered.
  bool resample(int wanted) noexcept;
  void interleave(dsp::Block block, float* out) const noexcept;
  void fold(dsp::Block from, dsp::Block to) noexcept;

  const dsp::Kernel resample_ = dsp::voice_kernels()[static_cast<int>(dsp::Interpolation::sinc)][1].copy;
  const dsp::SincTables& tables_ = dsp::SincTables::get();
  int mixer_rate_;
  bool limited_;
  int rate_;
  int mixer_channels_;
  int channels_;
  int planes_;  // That are buffered: the mixer's, or a smaller layout that the device has.
  Remix fold_{};
  std::optional<dsp::Limiter> fold_limiter_;
  dsp::Step step_ = dsp::unit_step;
  std::uint32_t fraction_ = 0;
  int read_ = history;  // With `fraction_`, the place of the next frame to be handed out.
  int filled_ = history;
  dsp::Planar buffer_;
  dsp::Planar resampled_;
  int resampled_frames_ = 0;
  int ahead_ = 0;  // Frames that have been resampled and not handed out.
  std::optional<dsp::Limiter> limiter_;
};

}  // namespace mixtide::detail
