// Reads a scene file and the mixes it includes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <mixtide/scene.hpp>
#include "io/src/scene/problems.hpp"

namespace mixtide::detail::scene {

struct LoadedScene {
  Scene scene;
  Problems problems;
  /// For each sound definition, the file and place that gave it.
  std::map<std::string, std::string> definition_places;
};

/// The text of files on disk, by full_path().
using SceneTexts = std::map<std::filesystem::path, std::string>;

/// Reads as much as it can. Fails only if memory runs out.
/// With `numbered`, each problem also gives its line, which is what someone with the file open needs.
/// `texts` stand in for their files, and gain those that had to be read.
Result<LoadedScene> load_scene(const std::filesystem::path& file, const FileReader& reader,
                               bool numbered = false, SceneTexts* texts = nullptr);

/// The folder that the paths in `file` start from. On disk, links are followed, so that ".." means what it
/// does to the system.
std::filesystem::path folder_of(const std::filesystem::path& file, const FileReader& reader);

/// One spelling for a file on disk. If it is a link itself, that is not followed.
std::filesystem::path full_path(const std::filesystem::path& file);

}  // namespace mixtide::detail::scene
