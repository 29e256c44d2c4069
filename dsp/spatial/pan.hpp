#pragma once

#include <array>

namespace mixtide::dsp {

/// How a voice reaches a bus: left to left, right to right, right to left, left to right. A mono voice uses
/// the first two, as its gains to the left and to the right.
using PanGains = std::array<float, 4>;

/// sin(x pi/2) for x in 0..1, within 2e-7 and exact at both ends. It is the Taylor series to the 11th power.
inline float quarter_sine(float x) noexcept {
  const float x2 = x * x;
  const float x4 = x2 * x2;
  const float series =
      (1.5707963268f - 0.6459640975f * x2) +
      x4 * ((0.0796926262f - 0.0046817541f * x2) + x4 * (0.0001604412f - 0.0000035988f * x2));
  return x < 1.0f ? x * series : 1.0f;
}

/// Web Audio's StereoPannerNode for a pan of -1..1, times `gain`.
inline PanGains pan_gains(float pan, float gain, bool stereo) noexcept {
  if (!stereo) {
    const float x = (pan + 1.0f) * 0.5f;
    return {gain * quarter_sine(1.0f - x), gain * quarter_sine(x), 0.0f, 0.0f};
  }
  if (pan <= 0.0f) return {gain, gain * quarter_sine(1.0f + pan), gain * quarter_sine(-pan), 0.0f};
  return {gain * quarter_sine(1.0f - pan), gain, 0.0f, gain * quarter_sine(pan)};
}

}  // namespace mixtide::dsp
