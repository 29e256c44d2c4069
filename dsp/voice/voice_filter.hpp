#pragma once

#include <numbers>

#include "dsp/base/svf.hpp"

namespace mixtide::dsp {

/// One voice's 12 dB/octave Butterworth filter, which crossfades into and out of circuit.
class VoiceFilter {
 public:
  /// What the output takes of the input, and of the state-variable filter's band and low signals.
  struct Response {
    float input, band, low;
  };
  static constexpr float damping = std::numbers::sqrt2_v<float>;
  static constexpr Response lowpass{0, 0, 1};

  explicit VoiceFilter(const Response& response = lowpass) noexcept : response_(response) {}

  /// Out of circuit at once, with its state cleared.
  void reset() noexcept {
    svf_.clear();
    svf_.finish_moving();
    wanted_ = false;
  }
  /// A frequency of 0 or less takes the filter out. Zero frames is a jump.
  void set(float frequency_over_rate, int ramp_frames) noexcept;
  /// False when process() would change nothing.
  bool active() const noexcept { return wanted_ || svf_.moving(); }
  bool moving() const noexcept { return svf_.moving(); }

  /// In place, on any count of frames.
  void process(Block block) noexcept {
    if (active()) svf_.process(block);
  }
  /// For a virtual voice: time passes, and the sound in the filter is forgotten.
  void skip(int frames) noexcept {
    svf_.advance(frames);
    svf_.clear();
  }

 private:
  SvfShape shape(float share) const noexcept;

  Response response_;
  bool wanted_ = false;
  float frequency_ = 0;  ///< The last one above 0, which a filter on its way out keeps.
  Svf svf_;
};

}  // namespace mixtide::dsp
