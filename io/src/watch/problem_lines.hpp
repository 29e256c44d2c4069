#pragma once

#include <string>

#include "io/src/scene/read_scene.hpp"

namespace mixtide::detail {

/// A scene's first few problems in one line of text. Those that name only a key, as `buses[1].volume`, get
/// its line too, which is what someone with the file open in an editor needs. Reads the files again.
std::string problems_with_lines(const scene::LoadedScene& loaded, const FileReader& reader);

}  // namespace mixtide::detail
