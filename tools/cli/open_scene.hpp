// Reads the scenes that the commands are given.
#pragma once

#include <optional>
#include <string>

#include <mixtide/scene.hpp>

namespace mixtide::cli {

/// A scene whose sounds can all be opened or, with `thorough`, decoded. Otherwise says what is wrong: the
/// first few problems or, with `thorough`, all.
std::optional<Scene> open_scene(const std::string& file, bool thorough = false);

}  // namespace mixtide::cli
