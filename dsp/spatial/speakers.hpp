// The layouts of a bus, by its channel count and in WAV order: L R; L R BL BR; L R C LFE BL BR; and
// L R C LFE BL BR SL SR.
#pragma once

#include <numbers>

namespace mixtide::dsp {

inline constexpr float half_power = std::numbers::sqrt2_v<float> / 2;

enum class Side { left, right, centre, lfe };

constexpr Side side_of(int channel, int channels) noexcept {
  return static_cast<Side>(channels > 4 && channel / 2 == 1 ? channel : channel % 2);
}

/// All but the LFE.
constexpr int panned_speakers(int channels) noexcept {
  return channels > 4 ? channels - 1 : channels;
}

}  // namespace mixtide::dsp
