// The scene of `mixtide demo --space`.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "tools/cli/demo/scene.hpp"

namespace mixtide::cli::demo {
namespace {

constexpr std::string_view space_opening =
    R"(// Mixtide's demo of sound in space. Edit it, then: mixtide play space.json
// Units are metres. The listener stands at the origin and looks along -z, with +x to the right and +y up.
{
  "version": 1,
  "duration": 19,
  "speakers": "headphones",
  "space": { "minDistance": 3, "maxDistance": 120 },
  "buses": [{ "name": "yard", "effects": [{ "type": "reverb", "seconds": 1.4, "wet": 1, "preDelay": 0.03 }] }],
  "events": [
    { "at": 0, "do": "listener", "position": [0, 0, 0], "forward": [0, 0, -1] },

    // A drone circles the listener: ahead, right, behind, left.
    { "at": 0, "do": "play", "sound": "sounds/drone.wav", "id": "drone", "loop": true, "fadeIn": 0.5,
      "position": [0, 0, -3], "sends": [{ "to": "yard", "gain": 0.4 }] },
)";

constexpr std::string_view space_ending = R"(
    // It turns its back, which its cone makes quieter, and leaves to the left. Far away it is wetter.
    { "at": 8.5, "do": "set", "id": "drone", "direction": [0, 0, 1],
      "cone": { "inner": 90, "outer": 300, "outerGain": 0.3 } },
    { "at": 8.6, "do": "set", "id": "drone", "direction": [-1, 0, 0], "over": 0.5 },
    { "at": 9.1, "do": "set", "id": "drone", "direction": [0, 0, -1], "over": 0.5 },
    { "at": 10, "do": "set", "id": "drone", "position": [-60, 1, -2], "sends": [{ "to": "yard", "gain": 4 }],
      "over": 2 },

    // It comes back at 25 m/s, and passes just ahead. Its velocity raises the pitch, and then lowers it.
    { "at": 12, "do": "set", "id": "drone", "velocity": [25, 0, 0], "cone": null, "over": 0.3 },
    { "at": 12.3, "do": "set", "id": "drone", "position": [65, 1, -2], "over": 5 },
    { "at": 12.3, "do": "set", "id": "drone", "sends": [{ "to": "yard", "gain": 0.4 }], "over": 2.4 },
    { "at": 14.7, "do": "set", "id": "drone", "sends": [{ "to": "yard", "gain": 4 }], "over": 2.4 },
    { "at": 16.3, "do": "stop", "id": "drone", "over": 1 }
  ],
  "expect": [{ "lufs": [-24, -12] }, { "id": "drone", "outcome": "stopped" }]
}
)";

}  // namespace

std::string space_scene() {
  constexpr int steps = 16;
  // Adding 0 turns a negative zero into a plain one.
  const auto metres = [](double share) { return std::round(300 * share) / 100 + 0.0; };
  std::string text(space_opening);
  for (int step = 1; step <= steps; ++step) {
    const double angle = 2 * std::numbers::pi * step / steps;
    text += fmt::format(
        R"(    {{ "at": {:g}, "do": "set", "id": "drone", "position": [{:g}, 0, {:g}], "over": 0.5 }},)"
        "\n",
        0.5 * step, metres(std::sin(angle)), metres(-std::cos(angle)));
  }
  return text.append(space_ending);
}

}  // namespace mixtide::cli::demo
