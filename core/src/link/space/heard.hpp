// How a listener hears a voice, as pure functions.
#pragma once

#include "core/src/link/space/hearing.hpp"
#include "dsp/spatial/direction.hpp"

namespace mixtide::detail {

/// A Space with its defaults filled in.
struct SpaceValues {
  explicit SpaceValues(const Space& given) noexcept;

  /// A voice's values before a play gives any.
  VoiceValues usual_voice() const noexcept {
    return {.min_distance = min_distance,
            .max_distance = max_distance,
            .attenuation = attenuation,
            .rolloff = rolloff};
  }

  std::optional<Panning> panning;
  float min_distance = Falloff{}.min_distance;
  float max_distance = Falloff{}.max_distance;
  Attenuation attenuation = Falloff{}.attenuation;
  float rolloff = Falloff{}.rolloff;
  float radius = 1;
  float speed_of_sound = 343;
  float doppler = 1;
  bool left_handed = false;
};

/// A listener at one moment.
struct Pose {
  Vector position{};
  Vector focus{};
  Vector velocity{};
  Axes axes{};
  bool enabled = false;
};

/// `otherwise` stands in for axes that are zero or parallel, which only clashing dated moves can bring about.
Pose pose_of(const Listener& listener, const SpaceValues& space, const Axes& otherwise = {}) noexcept;

/// Every listener at one moment.
struct Audience {
  /// Brings all but `poses` in line with `hearing`, for a mixer of that many channels.
  void follow(const Hearing& hearing, const SpaceValues& space, int channels) noexcept;

  /// The listener that hears a voice at `position`, or -1. The `present` one keeps it until another is 20%
  /// nearer.
  int choose(Vector position, const VoiceValues& values, int present) const noexcept;

  std::array<Pose, limits::listeners> poses{};
  bool by_direction = false;
  bool headphones = false;
  bool plain = true;  ///< There is only listener 0, which pans by offset and has no velocity.
};

/// The values of a voice that may be on a path.
struct Emission {
  Vector position;
  Vector velocity;
  Vector direction;  ///< A unit vector, or zero.
  float spread;
};

struct Heard {
  int listener = -1;
  float distance = 0;
  float distance_gain = 0;
  float cone_gain = 1;
  float doppler = 1;
  float spread = 0;
  float pan = 0;             ///< By offset.
  dsp::Bearing direction{};  ///< A unit vector, or zero at no distance.
};

/// `listener` is from Audience::choose().
Heard hear(const Emission& voice, const VoiceValues& values, const Audience& audience, int listener,
           const SpaceValues& space) noexcept;

/// The pan of Panning::offset.
inline float offset_pan(Vector offset, Vector right, float max_distance) noexcept {
  const double pan = dot(offset, right) / max_distance;
  return std::isnan(pan) ? 0 : static_cast<float>(std::clamp(pan, -1.0, 1.0));
}

}  // namespace mixtide::detail
