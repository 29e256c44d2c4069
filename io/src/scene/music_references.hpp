// Checks that the parameters, snapshots, layers and sync points that a scene names exist.
#pragma once

#include <functional>

#include <mixtide/scene.hpp>
#include "io/src/scene/problems.hpp"

namespace mixtide::detail::scene {

/// Checks one file's parameters, links and snapshots, and lays the file over `whole`, which has those of the
/// files that it includes, and every bus. `place` is the object that holds them.
void check_mix_drives(const Mix& mix, Mix& whole, const std::string& place, Problems& problems);

/// Checks the events, but for markers that only a sound's file could have.
void check_music_events(const Scene& scene, Problems& problems);

/// Gives the cue points of a file, or null if it could not be read.
using CuesOf = std::function<const std::vector<Marker>*(const std::string& path)>;
/// Checks just those markers.
void check_cue_points(const Scene& scene, Problems& problems, const CuesOf& cues_of);

}  // namespace mixtide::detail::scene
