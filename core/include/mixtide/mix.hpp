#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <mixtide/effects.hpp>
#include <mixtide/parameters.hpp>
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
  bool remove = false;           ///< As Bus::remove(), after the other edits. It takes no other field.
  std::optional<float> pitch{};  ///< 1/64..8. Multiplies the pitch of its voices and of those under it.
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
  std::vector<std::string> files{};  ///< One is picked, by `order`.
  std::optional<Range> volume{};     ///< Used in place of `defaults.volume`.
  std::optional<Range> pitch{};      ///< Used in place of `defaults.pitch`.
  int max_instances =
      0;                ///< Beyond this many, the oldest that it outranks or equals gives way; 0 is no limit.
  Seconds cooldown{0};  ///< A play this soon after the last one is rejected.
  PlayOptions defaults{};  ///< For the options that a play leaves empty, `cross_fade`, `follow`, `layers`,
                           ///< `parameters`, `start` and `on_end` aside.
  std::string intro{};     ///< A file played once first. The sound's time counts from its start.
  PickOrder order = PickOrder::random;
  bool playlist = false;             ///< A looping voice takes the next pick on each pass, with no gap.
  std::vector<SoundLayer> layers{};  ///< In place of `files`: stems of one rate.
};

/// Buses, sound definitions, and what drives them: what a mix file describes.
struct Mix {
  std::vector<BusSettings> buses{};  ///< In any order.
  std::map<std::string, SoundDefinition> sounds{};
  std::map<std::string, Parameter> parameters{};
  std::vector<ParameterLink> links{};
  std::map<std::string, std::vector<SnapshotValue>> snapshots{};
};

}  // namespace mixtide
