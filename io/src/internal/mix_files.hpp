#pragma once

#include <map>
#include <set>

#include <mixtide/engine.hpp>
#include "io/src/scene/save_mix.hpp"

namespace mixtide::detail {

/// What an engine's mix files held when it last read or wrote them. That tells the changes made in the engine
/// from those made on disk, and one file's buses and sounds from another's. Calls need the engine's lock.
class MIXTIDE_API MixFiles {
 public:
  static MixFiles& of(Engine& engine) noexcept;

  explicit MixFiles(std::filesystem::path root) : root_(std::move(root)) {}

  /// What relative names of sounds and mixes start from.
  const std::filesystem::path& root() const { return root_; }
  /// The one spelling that the other calls know a file by.
  std::filesystem::path locate(const std::filesystem::path& file) const;
  /// The file last loaded; empty if none.
  const std::filesystem::path& current() const { return current_; }
  /// Null for a file that has not been loaded.
  const Mix* held(const std::filesystem::path& file) const;

  /// Applies what has been read from a file, which becomes the current one.
  Result<> load(Mixer& mixer, const std::filesystem::path& file, const Mix& mix, Over over);
  /// Applies what has changed in the current file, in one step. False if nothing has.
  Result<bool> reload(Mixer& mixer, const Mix& mix);
  /// Applies a change that is in no file yet, as a reload would. Both mixes may leave out what stays.
  Result<> audition(Mixer& mixer, Mix before, const Mix& after);

  /// What saving the engine's mix, which is given completed(), changes in a file.
  Result<scene::MixChange> change_to_save(const std::filesystem::path& file, const Mix& mix) const;
  /// Notes that a change has been saved.
  Result<> saved(const scene::MixChange& change);
  /// How often a loaded file has been saved.
  int saves() const { return saves_; }
  /// Lets a reload remove a bus that no file has made, but that is made for one.
  void adopt(const std::string& bus) { from_files_.insert(bus); }

 private:
  Result<bool> change(Mixer& mixer, Mix& old, const Mix& mix, bool in_file);
  bool may_remove(const std::string& bus) const;

  std::filesystem::path root_;
  std::filesystem::path current_;
  int saves_ = 0;
  std::map<std::filesystem::path, Mix> loaded_;
  std::map<std::filesystem::path, Mix> copies_;  // Files that have been saved but never loaded.
  Mix unchanged_ = scene::completed({});         // The engine's mix, had only the loaded files set it.
  std::set<std::string> from_files_;             // The buses that the game has not made.
};

}  // namespace mixtide::detail
