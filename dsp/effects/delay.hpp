#pragma once

#include <vector>

#include "dsp/base/ramp.hpp"
#include "dsp/effects/effect.hpp"

namespace mixtide::dsp {

/// A feedback delay of whole frames. A new time is a crossfade between two taps, so the pitch never bends.
class Delay final : public Effect {
 public:
  Delay(const Shape& shape, const mixtide::Delay& params);
  void set(const mixtide::Delay& params, int ramp_frames) noexcept;

  void process(Block block) noexcept override;
  void ease_in(int frames) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  /// The most frames from now on in which no tap meets the head, no ramp ends and the line does not wrap.
  int straight_frames(int most) const noexcept;
  void read(const std::vector<float>& line, int delay, int frames, float* out) const noexcept;
  void run(std::vector<float>& line, float* samples, int frames) noexcept;
  bool ringing() const noexcept { return filled_ > 0; }

  int rate_;
  std::vector<std::vector<float>> lines_;  ///< One for each channel.
  int head_ = 0;
  int filled_ = 0;  ///< How much of the past is in the lines. The rest reads as silence, so clearing is free.
  int quiet_frames_ = 0;  ///< Since anything audible was written.
  int delay_ = 1;
  int old_delay_ = 1;
  int wanted_delay_ = 1;  ///< Waits here while an earlier change is still fading.
  int wanted_fade_ = 0;
  Ramp share_{1.0f};  ///< Of `delay_`.
  Ramp input_{1.0f};
  Ramp feedback_;
  Ramp wet_;
};

}  // namespace mixtide::dsp
