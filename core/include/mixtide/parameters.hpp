// The game says what is happening, and the mix says how that sounds.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <mixtide/units.hpp>

namespace mixtide {

/// A number that the game sets, and that links follow. "distance" is built in, for spatial voices.
struct Parameter {
  float value = 0;       ///< Until the game sets another.
  Seconds glide{0.015};  ///< How long a change takes, unless its call says.

  bool operator==(const Parameter&) const = default;
};

/// A number of the mix that can ramp: a `key` of a bus, of that bus's effect or send, of a sound definition's
/// voices, or of their layer.
struct MixTarget {
  std::string bus{};
  std::variant<std::monostate, int, std::string> effect{};  ///< Its index in the chain, or its `id`.
  std::string send{};                                       ///< Where it goes.
  std::string sound{};
  std::string layer{};
  std::string key{};  ///< As JSON spells it: "volume", "frequency", "gainDb".

  bool operator==(const MixTarget&) const = default;
};

/// At the parameter's value `x`, the target's is `y`.
struct LinkPoint {
  float x = 0;
  float y = 0;

  bool operator==(const LinkPoint&) const = default;
};

/// Drives a target from a parameter. It multiplies a volume or a pitch, and replaces any other value.
struct ParameterLink {
  std::string parameter{};
  MixTarget target{};
  /// With rising `x`; two with the same make a step. Straight lines join them, in octaves for frequencies and
  /// pitch, and they are held flat past the ends.
  std::vector<LinkPoint> points{};

  bool operator==(const ParameterLink&) const = default;
};

/// What a snapshot at full weight multiplies a volume or a pitch by, or makes any other value.
struct SnapshotValue {
  MixTarget target{};
  float value = 0;

  bool operator==(const SnapshotValue&) const = default;
};

/// What links and snapshots are doing to one target.
struct Driven {
  /// One link, or one snapshot that is up.
  struct Cause {
    std::string name{};  ///< Of the parameter, or of the snapshot.
    bool snapshot = false;
    float input = 0;  ///< The parameter's value, or the snapshot's weight.
    float value =
        0;  ///< The factor for a volume or a pitch, and otherwise the value that it gives or pulls toward.
  };

  MixTarget target{};
  bool multiplies = false;
  std::optional<float> set{};    ///< The target's own value, if it has one.
  std::optional<float> heard{};  ///< With the causes.
  std::vector<Cause> causes{};   ///< In the order that they act.
};

}  // namespace mixtide
