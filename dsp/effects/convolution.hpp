#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dsp/base/ramp.hpp"
#include "dsp/effects/convolution_stage.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

/// An impulse response of up to 20 s, not empty. It has 1, 2 or 4 channels of one length. Four are left to
/// left, left to right, right to left and right to right.
struct Response {
  std::vector<std::span<const float>> channels;
  int rate;
};

/// Web Audio's ConvolverNode. Each left and right pair of speakers is convolved as a stereo bus would be, and
/// the centre and the LFE by the mean of the two sides.
class Convolution final : public Effect {
 public:
  /// Keeps nothing of `response`.
  Convolution(const Shape& shape, const Response& response, float wet, bool normalize);
  void set(float wet, bool normalize, int ramp_frames) noexcept;

  void process(Block block) noexcept override;
  void ease_in(int frames) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  void forget() noexcept;

  std::optional<ConvolutionStage> head_;  ///< In partitions of a quantum, so that there is no delay.
  std::optional<ConvolutionStage> tail_;  ///< In long ones, which cost less.
  Planar input_;
  Planar output_;
  int taps_ = 0;
  int frames_to_ring_ = 0;
  float normal_scale_ = 1;
  Ramp intake_{1.0f};
  Ramp dry_;
  Ramp wet_;  ///< Times the normalising scale.
};

}  // namespace mixtide::dsp
