// What a request makes of a document's entries. Failures are thrown as Refusals.
#pragma once

#include "tools/panel/src/document/change.hpp"
#include "tools/panel/src/json.hpp"

namespace mixtide::detail::panel {

/// An entry as a document spells it, with every key and with a bus's values in range. Empty if it holds
/// nothing.
Entries entry_from(const EntryKey& key, Json value);

/// Adds each bus that `wanted` names and only `live` has, with its parent and none of the game's values.
void adopt_buses(Entries& entries, std::vector<std::string> wanted, const std::vector<BusSettings>& live);

/// Makes the targets of links and snapshots follow the effects that have moved since `before`, and drops
/// those whose effect, send or layer has gone.
void follow_targets(const Entries& before, Entries& entries);

/// Throws unless the entry exists, and may be renamed or removed.
void check_removable(const Entries& entries, const EntryKey& key);

}  // namespace mixtide::detail::panel
