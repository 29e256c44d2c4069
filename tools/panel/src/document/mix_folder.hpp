// The sound files that a document names, and those that it may come to name.
#pragma once

#include <functional>
#include <set>

#include "tools/panel/src/document/change.hpp"
#include "tools/panel/src/json.hpp"

namespace mixtide::detail::panel {

/// Calls `act` for each path in an entry's value.
void for_each_path(Json& value, const std::function<void(std::string&)>& act);
std::set<std::string> paths_in(const Entries& entries);
/// With each path replaced by what `respell` gives for it.
Entries with_paths(Entries entries,
                   const std::function<std::filesystem::path(const std::filesystem::path&)>& respell);

/// The absolute path for a name that a request gives. Throws a Refusal unless it is one that `named` has, or
/// a sound file which, with links followed, lies under `folder`.
std::string admitted_path(const std::filesystem::path& folder, const std::string& name,
                          const std::function<bool(const std::string&)>& named);

/// Whether it ends as one of Mixtide's formats does. Any other may be in a format of the game's own.
bool named_like_a_sound(const std::filesystem::path& file);

/// The first 10,000 files under `folder` that are named like sounds, relative to it and sorted.
std::vector<std::string> sound_files_under(const std::filesystem::path& folder);

}  // namespace mixtide::detail::panel
