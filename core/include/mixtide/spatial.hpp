#pragma once

#include <optional>

#include <mixtide/export.h>
#include <mixtide/result.hpp>

namespace mixtide {

/// A point in the game's own units, or a direction or velocity in them. A 2D game leaves z at 0.
struct Position {
  float x = 0;
  float y = 0;
  float z = 0;
  bool operator==(const Position&) const = default;
};

/// Where the player hears from.
struct Listener {
  Position position{};
  float angle = 0;  ///< Radians. Turns the listener's right from +x toward +y, unless there is a `forward`.
  /// Where it looks. Left empty, the view is from above: forward is +y turned by `angle`, and up is +z.
  std::optional<Position> forward{};
  Position up{0, 1, 0};  ///< With `forward`. Neither need be of unit length, nor square to the other.
  Position velocity{};   ///< Units a second, for doppler.
  std::optional<Position> focus{};  ///< Where distance is measured from, if not from `position`.
  int index = 0;                    ///< 0..3, for split screens.
  bool enabled = true;              ///< False removes it.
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

/// How a voice with a `direction` fades as it turns away, as in Web Audio. Angles are degrees of full width.
struct Cone {
  float inner = 360;     ///< Full gain within this.
  float outer = 360;     ///< `outer_gain` beyond this.
  float outer_gain = 0;  ///< 0..1.

  bool operator==(const Cone&) const = default;
};

/// How a place becomes left and right in stereo.
enum class Panning {
  offset,     ///< By how far to the side it is, for side-on 2D games.
  direction,  ///< By its angle.
};

/// What a mixer's world is like. An empty field takes the mix file's value, or else the default given here.
struct Space {
  std::optional<Panning> panning{};  ///< By direction while a listener has `forward`, else by offset.
  std::optional<float>
      min_distance{};  ///< This and the next three are every voice's defaults; as in Falloff.
  std::optional<float> max_distance{};
  std::optional<Attenuation> attenuation{};
  std::optional<float> rolloff{};
  std::optional<float> radius{};          ///< Every voice's default; 1.
  std::optional<float> speed_of_sound{};  ///< Units a second; 343.
  std::optional<float> doppler{};         ///< Scales every velocity; 1.
  std::optional<bool> left_handed{};      ///< For Unity's and Unreal's axes; false.

  bool operator==(const Space&) const = default;
};

/// Why Mixer::set_listener() would refuse it, if it would.
MIXTIDE_API Result<> check_listener(const Listener& listener);

/// The straight distance between two points.
MIXTIDE_API float distance(Position a, Position b) noexcept;

/// The gain, 0..1, at a distance. `inverse` and `exponential` taper to 0 over the last twentieth of the
/// range.
MIXTIDE_API float distance_gain(float distance, const Falloff& falloff) noexcept;

/// The pan, -1..1: the source's offset along the listener's right, over `max_distance`.
MIXTIDE_API float spatial_pan(Position source, const Listener& listener, float max_distance) noexcept;

}  // namespace mixtide
