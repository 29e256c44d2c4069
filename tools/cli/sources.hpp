// Makes one scene out of what `mixtide play` is given.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mixtide/scene.hpp>

namespace mixtide::cli {

struct Programme {
  Scene scene;                                  ///< Its paths start from the working folder.
  EngineOptions engine;                         ///< Each setting from the first source that gives it.
  std::vector<std::filesystem::path> scenes{};  ///< The sources that are scenes or mixes.
};

/// Sound files, scenes and mixes, all starting at once. Says what is wrong with any of them.
std::optional<Programme> open_sources(const std::vector<std::string>& files);

}  // namespace mixtide::cli
