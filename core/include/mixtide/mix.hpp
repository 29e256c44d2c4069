#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <mixtide/effects.hpp>
#include <mixtide/play_options.hpp>
#include <mixtide/result.hpp>

namespace mixtide {

/// Turns a bus down while another one sounds.
struct DuckRule {
  std::string trigger{};     ///< The bus to listen to. Not the ducked bus, nor one that it feeds.
  float amount = 0.3f;       ///< The gain ducked to, 0..1.
  Seconds attack{0.05};      ///< Time constant on the way down.
  Seconds release{0.4};      ///< Time constant on the way back.
  float threshold = 0.003f;  ///< The trigger's RMS, as an amplitude, above which the rule acts.
  Seconds hold{0};           ///< How long it keeps acting afterwards.
  bool operator==(const DuckRule&) const = default;
};

/// A copy of a bus's output, taken after its fader, into another bus.
struct Send {
  std::string to{};
  float gain = 1;  ///< 0..16.
  bool operator==(const Send&) const = default;
};

/// A bus, or an edit to one: an empty field stays as it is. Settings read back have every field, except the
/// master's parent.
struct BusSettings {
  std::string name{};
  std::optional<std::string> parent{};  ///< "master" for a new bus.
  std::optional<float> volume{};        ///< 0..1.
  std::optional<bool> muted{};
  std::optional<std::vector<Effect>> effects{};
  std::optional<std::vector<DuckRule>> duck{};
  std::optional<std::vector<Send>> sends{};
  bool operator==(const BusSettings&) const = default;
};

/// Values to pick from evenly at random.
struct Range {
  float low = 1;
  float high = 1;
  bool operator==(const Range&) const = default;
};

/// A name to play that stands for several files and the rules for playing them.
struct SoundDefinition {
  std::vector<std::string> files{};  ///< One is picked at random, never the same twice running.
  std::optional<Range> volume{};     ///< Used in place of `defaults.volume`.
  std::optional<Range> pitch{};      ///< Used in place of `defaults.pitch`.
  int max_instances = 0;             ///< The oldest instance gives way beyond this many; 0 is no limit.
  Seconds cooldown{0};               ///< A play this soon after the last one is rejected.
  PlayOptions defaults{};  ///< For the options that a play leaves empty, `start` and `on_end` aside.
};

/// Buses and sound definitions: what a mix file describes.
struct Mix {
  std::vector<BusSettings> buses{};  ///< In any order.
  std::map<std::string, SoundDefinition> sounds{};
};

}  // namespace mixtide
