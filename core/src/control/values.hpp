// Which values are refused, and the ranges that the rest are clamped to.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>

#include <mixtide/play_options.hpp>

#include "core/src/link/messages.hpp"

namespace mixtide::detail {

inline bool finite_value(double value) noexcept {
  return std::isfinite(value);
}
inline bool finite_value(Seconds value) noexcept {
  return std::isfinite(value.count());
}
inline bool finite_value(Position value) noexcept {
  return std::isfinite(value.x) && std::isfinite(value.y) && std::isfinite(value.z);
}
inline bool finite_value(const PlayOptions& options) noexcept;
template <class T>
bool finite_value(const std::optional<T>& value) noexcept {
  return !value || finite_value(*value);
}

/// False if any number in any of the values is NaN or infinite.
template <class... Values>
bool finite(const Values&... values) noexcept {
  return (finite_value(values) && ...);
}

inline bool finite_value(const PlayOptions& options) noexcept {
  return finite(options.volume, options.pan, options.pitch, options.loop_start, options.loop_end,
                options.offset, options.fade_in, options.lowpass, options.position, options.min_distance,
                options.max_distance, options.rolloff);
}

inline float clamp_gain(float gain) noexcept {
  return std::clamp(gain, 0.0f, 1.0f);
}
inline float clamp_pan(float pan) noexcept {
  return std::clamp(pan, -1.0f, 1.0f);
}
inline float clamp_pitch(float pitch) noexcept {
  return std::clamp(pitch, 1.0f / 64, 8.0f);
}
/// 0 stands for no filter.
inline float clamp_lowpass(std::optional<float> frequency) noexcept {
  return frequency ? std::max(*frequency, 10.0f) : 0.0f;
}
/// Keeps coordinates where their differences cannot overflow.
inline Position clamp_position(Position position) noexcept {
  constexpr float far = 1e30f;
  return {std::clamp(position.x, -far, far), std::clamp(position.y, -far, far),
          std::clamp(position.z, -far, far)};
}
inline Falloff clamp_falloff(const Falloff& falloff) noexcept {
  return {std::max(falloff.min_distance, 0.0f), std::max(falloff.max_distance, 0.0f), falloff.attenuation,
          std::max(falloff.rolloff, 0.0f)};
}

/// A ramp's length for a command. A time that is not finite counts as none given.
inline int to_ramp(Over over, int rate) noexcept {
  if (!over || !finite(*over)) return default_ramp;
  return static_cast<int>(std::min<Frames>(to_frames(over->count(), rate), INT_MAX / 2));
}

}  // namespace mixtide::detail
