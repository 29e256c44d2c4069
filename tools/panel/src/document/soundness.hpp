// Whether entries add up to a mix or scene that would load.
#pragma once

#include <functional>

#include "tools/panel/src/document/disk_copy.hpp"

namespace mixtide::detail::panel {

/// `base`'s text, holding `entries`; empty if it has no text. Fails if they are not sound.
Result<std::optional<scene::MixDocument>> written(const Version& base, const Entries& entries,
                                                  const Renames& renames);

/// Whether only numbers and flags change, which can make no sound mix unsound.
bool only_tunes(const Change& change);

/// `start`, which is sound, with as many of `goal`'s entries as leave it so.
Entries nearest_sound(Entries start, const Entries& goal, const std::function<bool(const Entries&)>& sound);

}  // namespace mixtide::detail::panel
