// From third-order ambisonics to two ears. The filters are so short that they cost less applied directly than
// through a transform.
#pragma once

#include <array>
#include <vector>

#include "dsp/base/block.hpp"
#include "dsp/spatial/hrtf.hpp"

namespace mixtide::dsp {

/// An Hrtf made ready for one mixer. Its decoders share its working memory, so they run on one thread.
class BinauralFilters {
 public:
  BinauralFilters(const Hrtf& hrtf, int rate, int quantum);

  /// The part of a point's power at the ears that the first channel gives.
  float omni_share() const noexcept { return omni_share_; }

 private:
  friend class BinauralDecoder;

  /// At high rates the taps lie several frames apart, and `lowpass_` takes out the images that this makes
  /// above hearing. So a frame costs about the same at any rate.
  int spacing_;
  Hrtf hrtf_;
  std::vector<float> lowpass_;
  int memory_ = 0;  ///< The frames of the past that the longest filter needs.
  int quantum_;
  float omni_share_;
  Planar line_;  ///< One channel's past, and then its quantum.
  Planar sums_;  ///< Mid and side, and the same after `lowpass_`.
};

/// Made off the audio thread. The filters must outlive it.
class BinauralDecoder {
 public:
  explicit BinauralDecoder(BinauralFilters& filters);

  /// Adds one quantum to the two channels of `ears`. A null `field` is silence.
  void process(const Block* field, Block ears) noexcept;
  /// Whether silence would still bring out sound.
  bool ringing() const noexcept;
  void reset() noexcept { frames_to_ring_ = {}; }

 private:
  /// The field's channels, then mid and side on their way to the lowpass.
  static constexpr int lines = field_channels + 2;

  /// Returns a copy of `samples` with the line's past before it, or null if all of that is silent.
  const float* advance(int line, const float* samples) noexcept;

  BinauralFilters* filters_;
  Planar past_;
  std::array<int, lines> frames_to_ring_{};  ///< At 0 a line's past counts as silence.
};

}  // namespace mixtide::dsp
