#pragma once

#include "io/src/internal/mix_files.hpp"

namespace mixtide::detail::panel {

/// The panel's own changes, each kept for the file that was the panel's when it was made. What the game or a
/// scene sets never gets in. Failures are thrown as Refusals.
class UnsavedEdits {
 public:
  /// Applies the edits to the engine, all or nothing, and keeps what they changed there.
  void apply(Engine& engine, const std::filesystem::path& file, const std::vector<BusSettings>& edits);
  bool any(Engine& engine, const std::filesystem::path& file);
  void save(Engine& engine, const std::filesystem::path& file);

 private:
  scene::MixChange& change_to(const MixFiles& files, const std::filesystem::path& file);
  void catch_up(const MixFiles& files, const std::filesystem::path& file);

  std::map<std::filesystem::path, scene::MixChange> changes_;  // Of buses alone.
};

}  // namespace mixtide::detail::panel
