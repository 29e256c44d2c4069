// A mix as a map of named entries, each one line of JSON. That makes two versions quick to compare, and lets
// an editor treat every part of a mix alike. All of it is pure.
#pragma once

#include <array>
#include <map>

#include "io/src/scene/mix_merge.hpp"

namespace mixtide::detail::scene {

/// One bus, sound or the like. A part whose items have no names, such as the events, is one entry with none.
struct EntryKey {
  std::string part;  ///< The top-level key: "buses", "sounds".
  std::string name{};
  auto operator<=>(const EntryKey&) const = default;
};

/// Values are spelled as by to_json(), except that `duck` is always a list and layers are in order of
/// name.
using Entries = std::map<EntryKey, std::string>;
/// New names, all given at once.
using Renames = std::map<EntryKey, std::string>;

/// The parts that a scene adds to its mix. Their entries are as the file has them.
inline constexpr std::array timeline_parts{"events", "expect"};

MIXTIDE_API Result<Entries> entries_of(const Mix& mix);
/// Leaves out the timeline. It checks each entry by itself, and none of the names that they use.
MIXTIDE_API Result<Mix> mix_of(const Entries& entries);

/// "buses.sfx", as messages spell it.
MIXTIDE_API std::string place_of(const EntryKey& key);

/// merge_values() for an entry.
MIXTIDE_API std::optional<std::string> merged_entry(const EntryKey& key, const Entries& base,
                                                    const Entries& ours, const Entries& theirs,
                                                    std::vector<Conflict>* conflicts,
                                                    std::string_view yield = {});

/// match_items() for the effects of two versions of a bus.
MIXTIDE_API std::vector<int> match_effects(const std::string& before, const std::string& after);

/// An entry's value, with no place in any text.
Json tree_of(const EntryKey& key, const std::string& text);

}  // namespace mixtide::detail::scene
