// Links and snapshots as the renderer takes them, and what they add up to, as pure functions.
#pragma once

#include <mixtide/parameters.hpp>

#include "core/src/link/link.hpp"

namespace mixtide::detail {

/// What links and snapshots make of a value: keep x value + add, in octaves for a frequency. So it holds
/// whatever the value is set to meanwhile, and when they have gone, that comes back exactly.
struct Drive {
  float keep = 1;
  float add = 0;

  /// This, and then `next`.
  Drive then(Drive next) const noexcept { return {keep * next.keep, add * next.keep + next.add}; }

  /// Any row's value, in its range. One that is empty counts as `none`, and stays empty while this is idle.
  template <class T>
  T of(const Param& param, const T& value, double none = 0) const noexcept {
    if (*this == Drive{}) return value;
    const double own = std::isnan(to_number(value)) ? none : to_number(value);
    T driven{};
    from_number(
        clamped(param, param.unit == Unit::hertz ? std::exp2(keep * std::log2(own) + add) : keep * own + add),
        driven);
    return driven;
  }

  bool operator==(const Drive&) const = default;
};

/// The types of the rows that can be driven.
template <class T>
concept Drivable = OneOf<std::remove_cvref_t<T>, float, std::optional<float>, Seconds>;

/// Where a voice's row is as good as not there.
inline double idle_value(const Param& param, const SpaceValues& space, int rate) noexcept {
  return param.key == "lowpass" ? rate / 2.0 : param.key == "radius" ? space.radius : param.low;
}

/// In place of a parameter's index.
inline constexpr int distance_input = -1;

/// One target, and all that drives it.
struct DriveTarget {
  enum class Kind { bus, effect, send, voice, layer };

  struct Curve {
    int input;
    std::vector<LinkPoint> points;  ///< In octaves, if the target is.

    float at(float x) const noexcept {
      const auto next = std::ranges::upper_bound(points, x, {}, &LinkPoint::x);
      if (next == points.begin()) return next->y;
      const LinkPoint& last = *(next - 1);
      if (next == points.end()) return last.y;
      return std::lerp(last.y, next->y,
                       static_cast<float>((double{x} - last.x) / (double{next->x} - last.x)));
    }
  };

  struct Pull {
    int input;
    float value;
  };

  /// `value(input)` gives a parameter's value or a snapshot's weight, and `raised(input)` a snapshot's turn.
  /// `note(input, is_snapshot, value)` is told of each that acts.
  template <class Value, class Raised, class Note>
  Drive evaluate(Value value, Raised raised, Note note) const noexcept {
    Drive drive;
    for (const Curve& link : links) {
      const float y = link.at(value(link.input));
      note(link.input, false, octaves ? std::exp2(y) : y);
      drive = drive.then(multiplies ? Drive{octaves ? std::exp2(y) : y, 0} : Drive{0, y});
    }
    // Few are up at once, so each in turn is simply looked for.
    using Turn = std::pair<std::uint32_t, const Pull*>;
    for (Turn done{0, nullptr};;) {
      std::optional<Turn> next;
      for (const Pull& pull : snapshots) {
        const Turn turn{raised(pull.input), &pull};
        if (value(pull.input) > 0 && (done.second == nullptr || turn > done) && (!next || turn < *next))
          next = turn;
      }
      if (!next) return drive;
      done = *next;
      const auto [input, goal] = *done.second;
      const float weight = value(input);
      const float factor = std::lerp(1.0f, goal, weight);
      note(input, true, multiplies ? factor : goal);
      drive = drive.then(multiplies ? Drive{factor, 0}
                                    : Drive{1 - weight, weight * (octaves ? std::log2(goal) : goal)});
    }
  }

  MixTarget said;
  Kind kind = Kind::bus;
  BusId bus = no_bus;
  BusId send = no_bus;
  int row = -1;  ///< Of `voice_params`.
  bool multiplies = false;
  bool octaves = false;
  bool by_distance = false;
  std::vector<Curve> links{};
  std::vector<Pull> snapshots{};

  // The renderer's own.
  mutable Drive now{};      ///< At the global values.
  mutable int frames = -1;  ///< That it is to take, if it has changed in this quantum.
};

struct DriveProgram : Parcel {
  struct Sound {
    SharedSound* sound;
    std::vector<DriveTarget> targets;
  };

  std::vector<DriveTarget> buses;  ///< Those with links come first.
  std::vector<Sound> sounds;
};

}  // namespace mixtide::detail
