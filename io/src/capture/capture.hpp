#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "io/src/capture/scene_writer.hpp"

namespace mixtide::detail {

/// Carries changes from the game thread to a SceneWriter on a thread of its own. Dropping it without finish()
/// leaves an earlier file of that name as it was.
class Capture {
 public:
  /// Fails if the file cannot be made. With `patient`, the game waits for a slow disk, as it may offline.
  static Result<std::unique_ptr<Capture>> open(const std::filesystem::path& file, const MixerOptions& options,
                                               bool patient);
  Capture(AtomicFile file, std::filesystem::path folder, const MixerOptions& options, bool patient);

  /// As SceneWriter::add().
  void add(Change change);
  /// A voice has ended. Its last changes may still come with the next update.
  void forget(VoiceId voice) { ended_.push_back(voice); }
  /// Passes on what has been added. Call it once for each update.
  void send();
  /// What has gone wrong, once.
  std::optional<std::string> take_warning();
  /// Writes the rest, and gives the file its name. The scene ends on `frame`, or where the disk fell behind.
  Result<> finish(Frames frame);

 private:
  struct Batch {
    std::vector<Change> changes;
    std::vector<VoiceId> ended;
    std::size_t size() const { return changes.size() + ended.size(); }
  };
  void run(const std::stop_token& stop);
  Result<> write(const Batch& batch);

  const bool patient_;
  Batch gathered_;  // The game thread's own, as are the next two.
  std::vector<VoiceId> ended_;
  std::optional<Frames> abandoned_;
  SceneWriter writer_;  // The writing thread's own.
  std::mutex mutex_;
  std::condition_variable_any wake_;
  Batch waiting_;
  std::optional<std::string> warning_;
  std::jthread thread_;
};

}  // namespace mixtide::detail
