// Carries the change between two versions of a mix over to a third, value by value. All of it is pure.
#pragma once

#include <string>
#include <vector>

#include <mixtide/mix.hpp>
#include "io/src/scene/json.hpp"

namespace mixtide::detail::scene {

/// A value that was changed in two ways. Each is given as JSON, or as "removed".
struct Conflict {
  std::string place;  ///< Such as `buses.sfx.effects[0].wet`.
  std::string ours;
  std::string theirs;
};

/// The mix as an engine would read it back: with the default buses, every key, and values in range. Custom
/// effects, which are the game's code, are left out.
MIXTIDE_API Mix completed(Mix mix);

/// Changes a completed() mix as Mixer::apply() would.
void apply_to(Mix& mix, const Mix& edits);

/// `onto`, with whatever differs between `before` and `after` as it is in `after`, and with the buses of
/// `after` that those values need. Where `onto` has changed a value too, `after` wins, and `conflicts` is
/// told if it is given. All three must be completed(), but a key that `before` leaves empty counts as
/// changed.
MIXTIDE_API Result<Mix> carry_over(const Mix& before, const Mix& after, Mix onto,
                                   std::vector<Conflict>* conflicts = nullptr);

/// The same for one value at `place`, where null is one that is absent. At the place `yield`, theirs wins.
std::optional<Json> merge_values(const Json* base, const Json* ours, const Json* theirs,
                                 const std::string& place, std::vector<Conflict>* conflicts,
                                 std::string_view yield);

/// Null unless it is listed.
MIXTIDE_API const BusSettings* find_bus(const std::vector<BusSettings>& buses, std::string_view name);
/// A bus for which nothing has been set.
MIXTIDE_API BusSettings usual_bus(const std::string& name);

/// Definitions hold a callback and so have no ==. This compares what a file can hold.
bool same(const SoundDefinition& a, const SoundDefinition& b);

/// As to_json() spells it, except that `duck` is always a list.
Result<Json> tree_of(const BusSettings& bus);
Result<Json> tree_of(const SoundDefinition& sound, const std::string& name);
/// Its "parameters", "links" and "snapshots", even where they are empty.
Result<Json> drives_tree(const Mix& mix);

/// For each item of the list `after`, its index in `before`, or -1 if it is new. An effect, a duck rule or a
/// send whose values have changed is known by its first member: its type, trigger or target.
std::vector<int> match_items(const Json& before, const Json& after);

/// The buses that a part of a mix names.
std::vector<std::string> buses_named(const Json& value);

}  // namespace mixtide::detail::scene
