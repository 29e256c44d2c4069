#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <mixtide/effects.hpp>
#include <mixtide/play_options.hpp>
#include <mixtide/result.hpp>

namespace mixtide {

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
  bool remove = false;  ///< As Bus::remove(), after the other edits. It takes no other field.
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
  int max_instances =
      0;                ///< Beyond this many, the oldest that it outranks or equals gives way; 0 is no limit.
  Seconds cooldown{0};  ///< A play this soon after the last one is rejected.
  PlayOptions
      defaults{};  ///< For the options that a play leaves empty, `cross_fade`, `start` and `on_end` aside.
};

/// Buses and sound definitions: what a mix file describes.
struct Mix {
  std::vector<BusSettings> buses{};  ///< In any order.
  std::map<std::string, SoundDefinition> sounds{};
};

}  // namespace mixtide
