#include <algorithm>
#include <cmath>

#include <mixtide/spatial.hpp>

namespace mixtide {
namespace {

/// Clamps, and takes NaN to `low`.
float within(double value, double low, double high) noexcept {
  return static_cast<float>(value > low ? std::min(value, high) : low);
}

}  // namespace

float distance(Position a, Position b) noexcept {
  const double x = double{a.x} - b.x;
  const double y = double{a.y} - b.y;
  const double z = double{a.z} - b.z;
  return static_cast<float>(std::sqrt(x * x + y * y + z * z));
}

float distance_gain(float distance, const Falloff& falloff) noexcept {
  const double near = falloff.min_distance;
  const double far = falloff.max_distance;
  if (!(distance <= far)) return 0;
  if (distance <= near) return 1;
  const double past = distance - near;
  if (falloff.attenuation == Attenuation::linear)
    return within(1 - falloff.rolloff * past / (far - near), 0, 1);

  double gain = 1;
  if (falloff.rolloff > 0) {
    gain = falloff.attenuation == Attenuation::inverse ? near / (near + falloff.rolloff * past)
                                                       : std::pow(distance / near, -double{falloff.rolloff});
  }
  return within(gain, 0, 1) * within(20 * (far - distance) / (far - near), 0, 1);
}

float spatial_pan(Position source, const Listener& listener, float max_distance) noexcept {
  double offset = double{source.x} - listener.position.x;
  if (listener.angle != 0) {
    offset = offset * std::cos(listener.angle) +
             (double{source.y} - listener.position.y) * std::sin(listener.angle);
  }
  const double pan = offset / max_distance;
  return std::isnan(pan) ? 0 : within(pan, -1, 1);
}

}  // namespace mixtide
