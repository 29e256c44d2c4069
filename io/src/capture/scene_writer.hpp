#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include <mixtide/atomic_file.hpp>
#include <mixtide/mixer_options.hpp>
#include <mixtide/scene.hpp>
#include "core/src/internal/change.hpp"
#include "io/src/capture/scene_file.hpp"

namespace mixtide::detail {

/// The names of the files that a change plays; none if it is no play.
std::vector<std::string*> files_played(Change& change);

/// What an engine was opened with, as far as its sound depends on that.
struct CapturedOptions {
  const MixerOptions& mixer;
  std::optional<std::filesystem::path> hrtf{};
};

/// Writes a mixer's changes as a scene, as they come. One thread at a time.
class SceneWriter {
 public:
  /// `folder` is where the file will be, spelled as a scene's paths will start from it.
  SceneWriter(AtomicFile file, std::filesystem::path folder, const CapturedOptions& options);

  /// Replaces an earlier file with an empty scene.
  Result<> start();
  /// A play's `sound` is an absolute path, or empty if its sound has none.
  void add(Change change);
  /// The scene ends on `frame`, whatever is added later.
  void cut(Frames frame, std::string_view cause);
  /// No more changes will name this voice.
  void forget(VoiceId voice) { left_out_.erase(voice); }
  /// Writes what has been added so far, as a scene that ends on `frame`.
  Result<> flush(Frames frame);
  /// After the last flush().
  Result<> finish() { return file_.finish(); }

 private:
  std::string head(Frames end) const;
  void note_gap(std::string_view cause);
  void list_gap(std::string_view cause);
  /// False, with a gap, if a scene cannot hold it.
  bool event(Action action);
  const std::string& relative(const std::string& file);
  Seconds time_of(Frames frame) const;

  SceneFile file_;
  const std::filesystem::path folder_;
  const int rate_;
  std::string settings_;
  std::vector<std::string> events_;       // Not yet written.
  std::size_t bytes_ = 0;                 // Of all events so far.
  Frames frame_ = 0;                      // Of the change being written.
  std::optional<Frames> cut_;             // Where the scene reached one of its limits.
  std::unordered_set<VoiceId> left_out_;  // Live voices whose play could not be written.
  std::map<std::string, std::string> paths_;
  std::string gaps_;  // As JSON: each cause, and when it first came up.
};

}  // namespace mixtide::detail
