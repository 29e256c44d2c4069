#include "dsp/voice/voice_filter.hpp"

#include <type_traits>

namespace mixtide::dsp {
static_assert(std::is_trivially_copyable_v<VoiceFilter>);

SvfShape VoiceFilter::shape(float share) const noexcept {
  return {frequency_, damping, 1 - share + share * response_.input, share * response_.band,
          share * response_.low};
}

void VoiceFilter::set(float frequency_over_rate, int ramp_frames) noexcept {
  const bool wanted = frequency_over_rate > 0;
  if (wanted) frequency_ = frequency_over_rate;
  if (!active()) {
    if (!wanted) return;
    // It comes in at its own frequency, rather than sweeping from wherever it last was.
    svf_.clear();
    svf_.move_to(shape(0), 0);
  }
  wanted_ = wanted;
  svf_.move_to(shape(wanted ? 1.0f : 0.0f), ramp_frames);
  svf_.hasten(ramp_frames);
}

}  // namespace mixtide::dsp
