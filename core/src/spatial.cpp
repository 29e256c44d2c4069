#include <algorithm>
#include <cmath>

#include <mixtide/spatial.hpp>
#include "core/src/link/space/heard.hpp"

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
  const detail::Vector right = detail::axes_of(listener).value_or(detail::Axes{}).right;
  return detail::offset_pan(detail::Vector(source) - listener.position, right, max_distance);
}

Result<> check_listener(const Listener& listener) {
  if (listener.index < 0 || listener.index >= limits::listeners)
    return Error(ErrorCode::limit, "a listener's index is from 0 to 3");
  if (!detail::valid(listener.position, listener.angle, listener.forward, listener.up, listener.velocity,
                     listener.focus))
    return Error(ErrorCode::invalid_argument, "a value of the listener is NaN or infinite");
  // The audio thread takes the tiniest floats for zero.
  const auto is_zero = [](Position vector) { return distance(vector, {}) < 1e-30f; };
  if ((listener.forward && is_zero(*listener.forward)) || is_zero(listener.up))
    return Error(ErrorCode::invalid_argument, "the listener's forward or up is zero");
  if (listener.forward && !detail::axes_of(listener))
    return Error(ErrorCode::invalid_argument, "the listener's forward and up are parallel");
  return {};
}

}  // namespace mixtide
