#pragma once

#include <filesystem>

#include "io/src/scene/mix_entries.hpp"
#include "io/src/scene/read_scene.hpp"

namespace mixtide::detail::scene {

/// The text of a mix, a scene or a project, and of the mixes that it includes. It is a plain value, so a copy
/// is a step to go back to. Only open() and save() touch the disk.
class MIXTIDE_API MixDocument {
 public:
  /// Reads the files, which must be sound. One that is not there, or is empty, starts as an empty mix.
  static Result<MixDocument> open(const std::filesystem::path& file);

  /// Whether open() found nothing to read.
  bool is_new() const { return on_disk_.empty(); }
  /// What the texts add up to: completed(), and with absolute sound paths.
  const Mix& mix() const { return mix_; }

  /// The document that holds `target`, which is given as mix() is. Each value that differs is edited in the
  /// file that holds it. Fails if the result would not be a sound scene.
  Result<MixDocument> holding(const Mix& target) const;
  /// For a document that is new: the one that spells out each key that `mix` gives, even at its default.
  Result<MixDocument> spelling_out(const Mix& mix) const { return edited({}, mix, 0); }

  /// The one that was opened, then those that it includes.
  const std::vector<std::filesystem::path>& files() const { return files_; }
  bool same_text(const MixDocument& other) const { return on_disk_ == other.on_disk_; }
  Result<Scene> scene() const { return MixDocument(*this).read(files_.front()); }
  /// Those of mix(), and the scene's events and expectations.
  Result<Entries> entries() const;
  /// The document that holds these entries. What `renames` lists keeps its place and its comments.
  Result<MixDocument> holding(const Entries& target, const Renames& renames) const;

  /// Replaces the files whose text has changed, unless one has been written to since it was read.
  Result<> save();

 private:
  Result<MixDocument> edited(const Mix& before, const Mix& after, std::size_t deepest) const;
  Result<Scene> read(const std::filesystem::path& file);

  std::vector<std::filesystem::path> files_;
  SceneTexts texts_;
  SceneTexts on_disk_;
  Mix mix_;
};

}  // namespace mixtide::detail::scene
