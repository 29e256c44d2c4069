#include "dsp/spatial/direction.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "dsp/spatial/speakers.hpp"

namespace mixtide::dsp {
namespace {

/// Shorter than this, a bearing has no direction.
constexpr float no_length = 1e-12f;

/// The angle from straight ahead or behind, in right angles, within 1e-5. The series is Abramowitz and
/// Stegun's.
float sideways(Bearing bearing) noexcept {
  const float across = std::abs(bearing.right), along = std::abs(bearing.front);
  const float x = std::min(across, along) / std::max({across, along, no_length});
  const float x2 = x * x;
  const float angle =
      x * (0.6365345f + x2 * (-0.2102752f + x2 * (0.1146813f + x2 * (-0.0541974f + x2 * 0.0132640f))));
  return std::copysign(across > along ? 1 - angle : angle, bearing.right);
}

float length_of(Bearing b) noexcept {
  return std::sqrt(b.right * b.right + b.up * b.up + b.front * b.front);
}

/// Speakers have no height, so that widens a sound instead. A ramp between two points cuts the corner a
/// little, which does not count, so that a moving point stays on two speakers.
float spread_on_speakers(Bearing bearing) noexcept {
  const float length = length_of(bearing);
  const float spread =
      std::max((0.999f - length) / 0.999f, std::abs(bearing.up) / std::max(length, no_length));
  return std::min(spread, 1.0f);
}

struct RingSpeaker {
  int channel;
  float right;
  float front;
};

/// Clockwise, with the first again at the end.
std::span<const RingSpeaker> ring_of(int channels) noexcept {
  constexpr float h = half_power, c30 = 0.8660254f, s110 = 0.9396926f, c110 = -0.3420201f;
  static constexpr RingSpeaker quad[]{{0, -h, h}, {1, h, h}, {3, h, -h}, {2, -h, -h}, {0, -h, h}};
  static constexpr RingSpeaker five[]{{2, 0, 1},        {1, 0.5f, c30},  {5, s110, c110},
                                      {4, -s110, c110}, {0, -0.5f, c30}, {2, 0, 1}};
  static constexpr RingSpeaker seven[]{{2, 0, 1},        {1, 0.5f, c30}, {7, 1, 0},       {5, 0.5f, -c30},
                                       {4, -0.5f, -c30}, {6, -1, 0},     {0, -0.5f, c30}, {2, 0, 1}};
  if (channels == 4) return quad;
  if (channels == 6) return five;
  return seven;
}

}  // namespace

Bearing panned(Bearing bearing, float pan) noexcept {
  if (pan == 0) return bearing;
  const float turned = std::clamp(sideways(bearing) + pan, -1.0f, 1.0f);
  const float level = std::sqrt(bearing.right * bearing.right + bearing.front * bearing.front);
  return {std::copysign(level * quarter_sine(std::abs(turned)), turned), bearing.up,
          (bearing.front < 0 ? -level : level) * quarter_sine(1 - std::abs(turned))};
}

PanGains stereo_gains(Bearing bearing, float gain, bool stereo) noexcept {
  const float spread = spread_on_speakers(bearing);
  const PanGains mid = pan_gains(sideways(bearing) * (1 - spread), gain, false);
  if (!stereo) return mid;
  const float side = gain * spread * half_power;
  return {(mid[0] + side) / 2, (mid[1] + side) / 2, (mid[0] - side) / 2, (mid[1] - side) / 2};
}

void surround_gains(Bearing bearing, int channels, MidSide& gains) noexcept {
  const std::span<const RingSpeaker> ring = ring_of(channels);
  const auto speakers = static_cast<float>(ring.size() - 1);
  const float spread = spread_on_speakers(bearing);
  const auto past = [&](const RingSpeaker& speaker) {
    return speaker.front * bearing.right - speaker.right * bearing.front;
  };
  // Each of the pair gets the sine of the angle to the other.
  std::size_t from = 0;
  while (from + 2 < ring.size() && !(past(ring[from]) >= 0 && past(ring[from + 1]) < 0)) ++from;
  float first = std::max(-past(ring[from + 1]), 0.0f), second = std::max(past(ring[from]), 0.0f);
  const float to_point = (1 - spread) / std::max(std::sqrt(first * first + second * second), no_length);
  first *= to_point;
  second *= to_point;

  const float each = spread / std::sqrt(speakers);
  const float power = first * first + second * second + 2 * each * (first + second) + spread * spread;
  const float scale = 1 / std::sqrt(std::max(power, no_length));
  for (int c = 0; c < channels; ++c) {
    const Side side = side_of(c, channels);
    gains.mid[c] = side == Side::lfe ? 0 : each * scale;
    gains.side[c] = side == Side::left ? each : side == Side::right ? -each : 0;
  }
  gains.mid[ring[from].channel] += first * scale;
  gains.mid[ring[from + 1].channel] += second * scale;
}

void field_gains(Bearing bearing, float omni_share, MidSide& gains) noexcept {
  const float length = length_of(bearing);
  const float to_unit = 1 / std::max(length, no_length);
  const float makeup = 1 / std::sqrt(omni_share + length * length * (1 - omni_share));
  const auto point = harmonics(bearing.front * to_unit, -bearing.right * to_unit, bearing.up * to_unit);
  // Unrolled, they stay in registers. Vector loads would wait for the single stores before them.
#pragma GCC unroll 16
  for (int c = 1; c < field_channels; ++c) gains.mid[c] = point[c] * (length * makeup);
  gains.mid[0] = makeup;
  gains.side[1] = std::max(1 - length, 0.0f) * makeup;
}

}  // namespace mixtide::dsp
