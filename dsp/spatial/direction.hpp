// From where a voice is heard to its gains, for each layout.
#pragma once

#include <array>

#include "dsp/spatial/harmonics.hpp"
#include "dsp/spatial/pan.hpp"

namespace mixtide::dsp {

/// Points from the listener to a voice, and has a length of 1 - spread. So a straight line from one bearing
/// to the opposite one is a sound that opens out and closes again, at constant power.
struct Bearing {
  float right = 0;
  float up = 0;
  float front = 0;

  bool operator==(const Bearing&) const = default;
};

/// A voice's gain to each channel: for its one channel or (L + R) / 2, and for (L - R) / 2.
struct MidSide {
  std::array<float, field_channels> mid{};
  std::array<float, field_channels> side{};
};

/// Turned by `pan` right angles toward the right, as far as straight to the side.
Bearing panned(Bearing bearing, float pan) noexcept;
/// Web Audio's equal-power PannerNode.
PanGains stereo_gains(Bearing bearing, float gain, bool stereo) noexcept;
/// Constant power between the two nearest of 4, 6 or 8 speakers.
void surround_gains(Bearing bearing, int channels, MidSide& gains) noexcept;
/// Ambisonics. `omni_share` is the part of a point's power at the ears that the first channel gives.
void field_gains(Bearing bearing, float omni_share, MidSide& gains) noexcept;

}  // namespace mixtide::dsp
