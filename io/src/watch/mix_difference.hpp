// What a saved mix file changes, as pure functions.
#pragma once

#include <string>
#include <vector>

#include <mixtide/scene.hpp>
#include "core/src/internal/drive_rules.hpp"

namespace mixtide::detail {

struct MixDifference {
  Mix edits;    ///< For Mixer::apply().
  Mix removed;  ///< But for buses.
  bool empty() const {
    return edits.buses.empty() && edits.sounds.empty() && removed.sounds.empty() && !has_drives(edits) &&
           !has_drives(removed);
  }
};

/// Only the keys that differ between two versions of a file, so that whatever else the game has set stays. A
/// key that has gone takes its default, and a bus that has gone has an edit even if that is empty.
MixDifference mix_difference(const Mix& before, const Mix& after);

/// The keys of the settings that differ, as a file spells them.
std::vector<std::string> changed_settings(const SceneSettings& before, const SceneSettings& after);

}  // namespace mixtide::detail
