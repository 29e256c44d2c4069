#pragma once

#include <vector>

#include "dsp/effects/effect.hpp"
#include "dsp/effects/reverb_network.hpp"

namespace mixtide::dsp {

/// A feedback delay network. It takes in a left and a right side, and gives each speaker a tail of its own.
class Reverb final : public Effect {
 public:
  Reverb(const Shape& shape, const mixtide::Reverb& params);
  void set(const mixtide::Reverb& params, int ramp_frames) noexcept;

  void process(Block block) noexcept override;
  void ease_in(int frames) noexcept override;
  void reset() noexcept override;
  Activity activity() const noexcept override;

 private:
  void allocate_lines();
  void tune(int ramp_frames) noexcept;
  void fade_to_wanted_pre_delay() noexcept;
  void watch_tail(float energy) noexcept;
  void clear_lines() noexcept;

  int rate_;
  mixtide::Reverb params_;
  std::vector<float> memory_;
  ReverbNetwork network_;
  int wanted_pre_delay_ = 0;  ///< Waits here while an earlier change is still fading.
  int pre_delay_fade_ = 0;
  int crossing_frames_ = 0;  ///< The longest that sound takes from the pre-delay to the output.
  int quiet_frames_ = 0;
  bool ringing_ = false;
};

}  // namespace mixtide::dsp
