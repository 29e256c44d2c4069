#pragma once

#include <string>
#include <string_view>

#include <mixtide/scene.hpp>

namespace mixtide {

/// Reads `{"buses": [...], "sounds": {...}}`. Keys left out of a bus stay empty, so the result can be an edit
/// for Mixer::apply(), which checks the bus names. Paths stay as written.
MIXTIDE_API Result<Mix> parse_mix(std::string_view json);

/// Reads one event. Its buses and ids are checked when it is played.
MIXTIDE_API Result<SceneEvent> parse_event(std::string_view json);

/// One line of JSON that parse_mix() reads back exactly. Fails on a custom effect, NaN or infinity, and on a
/// name that is not UTF-8.
MIXTIDE_API Result<std::string> to_json(const Mix& mix);

/// The same for parse_event().
MIXTIDE_API Result<std::string> to_json(const SceneEvent& event);

/// The same for the settings that are present, as an object with a scene's keys.
MIXTIDE_API Result<std::string> to_json(const SceneSettings& settings);

}  // namespace mixtide
