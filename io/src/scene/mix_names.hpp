// Renames and removes the named things of a mix or scene, with all that refers to them. All of it is pure.
#pragma once

#include "io/src/scene/mix_entries.hpp"

namespace mixtide::detail::scene {

/// No new name may be one that stays in use.
MIXTIDE_API Entries renamed(const Entries& entries, const Renames& renames);
/// The same in a file's tree.
void rename_in_file(Json& tree, bool project, const Renames& renames);

/// A bus's children, sounds and plays go to its parent. Whatever else names the entry goes with it, as do the
/// events and expectations for the plays that have gone.
MIXTIDE_API Entries without(const Entries& entries, const EntryKey& gone);

/// The buses that an entry names.
MIXTIDE_API std::vector<std::string> buses_named(const EntryKey& key, const std::string& text);

}  // namespace mixtide::detail::scene
