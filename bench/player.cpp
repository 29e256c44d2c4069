#include "bench/player.hpp"

#include <cmath>
#include <numbers>

namespace mixtide::bench {

Placement::Placement(const Part& part) : gain(part.gain), pan(part.pan) {
  constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
  sides[0] = std::cos((pan + 1) * quarter_turn / 2);
  sides[1] = std::sin((pan + 1) * quarter_turn / 2);
  // OpenAL's stereo speakers stand 30 degrees to each side.
  x = std::sin(pan * quarter_turn / 3);
  z = -std::cos(pan * quarter_turn / 3);
}

}  // namespace mixtide::bench
