#include "dsp/voice/voice_lowpass.hpp"

#include <numbers>
#include <type_traits>

namespace mixtide::dsp {
namespace {

static_assert(std::is_trivially_copyable_v<VoiceLowpass>);

SvfShape butterworth(float frequency, float share) {
  return {frequency, std::numbers::sqrt2_v<float>, 1 - share, 0, share};
}

}  // namespace

void VoiceLowpass::set(float frequency_over_rate, int ramp_frames) noexcept {
  const bool wanted = frequency_over_rate > 0;
  if (wanted) frequency_ = frequency_over_rate;
  if (!active()) {
    if (!wanted) return;
    // It comes in at its own frequency, rather than sweeping from wherever it last was.
    svf_.clear();
    svf_.move_to(butterworth(frequency_, 0), 0);
  }
  wanted_ = wanted;
  svf_.move_to(butterworth(frequency_, wanted ? 1.0f : 0.0f), ramp_frames);
  svf_.hasten(ramp_frames);
}

}  // namespace mixtide::dsp
