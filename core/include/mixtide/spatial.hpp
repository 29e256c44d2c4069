#pragma once

#include <mixtide/export.h>

namespace mixtide {

/// A point in the game's own units. A 2D game leaves z at 0.
struct Position {
  float x = 0;
  float y = 0;
  float z = 0;
  bool operator==(const Position&) const = default;
};

/// Where the player hears from.
struct Listener {
  Position position{};
  float angle = 0;  ///< Radians. Turns the listener's right from +x toward +y.
  bool operator==(const Listener&) const = default;
};

/// How gain falls with distance d, between m = min_distance and M = max_distance, with r = rolloff.
enum class Attenuation {
  linear,       ///< 1 - r (d - m) / (M - m)
  inverse,      ///< m / (m + r (d - m))
  exponential,  ///< (d / m) ^ -r
};

/// A voice's distance curve.
struct Falloff {
  float min_distance = 100;   ///< Full gain up to here.
  float max_distance = 1000;  ///< Silent beyond here. Also the offset at which pan reaches one side.
  Attenuation attenuation = Attenuation::inverse;
  float rolloff = 1;
  bool operator==(const Falloff&) const = default;
};

/// The straight distance between two points.
MIXTIDE_API float distance(Position a, Position b) noexcept;

/// The gain, 0..1, at a distance. `inverse` and `exponential` taper to 0 over the last twentieth of the
/// range.
MIXTIDE_API float distance_gain(float distance, const Falloff& falloff) noexcept;

/// The pan, -1..1: the source's offset along the listener's right, over `max_distance`.
MIXTIDE_API float spatial_pan(Position source, const Listener& listener, float max_distance) noexcept;

}  // namespace mixtide
