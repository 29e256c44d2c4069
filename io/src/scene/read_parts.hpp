// Reads the objects of a scene. What refers to something else is checked later, in references.hpp.
#pragma once

#include "io/src/scene/values.hpp"

namespace mixtide::detail::scene {

/// Reads all of a scene's keys but its events into `scene`, whose settings it adds to, and the name of the
/// mix to include into `include`.
void read_document(const Node& node, Scene& scene, std::string& include);

/// Reads an Estella project's features.audio. Other keys there are Estella's own, and only earn a warning.
void read_project(const Node& node, Mix& mix);

/// Reads a mix's keys.
Mix read_mix(const Node& node);

/// As much of an event as makes sense, so that one slip does not cause others.
SceneEvent read_event(const Node& node);

/// Refuses anything but an object of a version that this release knows.
bool check_version(const Node& node);

}  // namespace mixtide::detail::scene
