// What the renderer has published, in more detail than a game needs.
#pragma once

#include <mixtide/mixer.hpp>

namespace mixtide::detail {

/// Where a parameter's global value, or a snapshot's weight, has got to. Empty if there is none of that name.
MIXTIDE_API std::optional<float> gliding_input(Mixer& mixer, std::string_view name, bool snapshot);

/// What Voice::heard_position() is worked out from, for a reader on another thread. Times are seconds.
struct Pace {
  double place = 0;
  double speed = 0;
  double since = 0;  ///< From when `place` left the limiter to the last frame handed out. It may be negative.
  double floor = 0;  ///< Where it began, or last sought to.
  bool stands = false;  ///< It went no further than `place`.
  std::uint32_t seeks = 0;
};
MIXTIDE_API Pace pace_of(Mixer& mixer, const Voice& voice);

}  // namespace mixtide::detail
