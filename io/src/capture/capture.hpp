#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "io/src/capture/scene_writer.hpp"
#include "io/src/engine/clip_cache.hpp"

namespace mixtide::detail {

/// Carries changes from the game thread to a SceneWriter on a thread of its own. Dropping it without finish()
/// leaves an earlier file of that name as it was.
class Capture {
 public:
  /// Fails if the file cannot be made. With `patient`, the game waits for a slow disk, as it may offline.
  static Result<std::unique_ptr<Capture>> open(const std::filesystem::path& file, const MixerOptions& options,
                                               bool patient);
  Capture(AtomicFile file, std::filesystem::path folder, const MixerOptions& options, bool patient);

  /// Makes each of the mixer's updates pass on what has been gathered.
  void follow(Mixer& mixer);
  /// Takes the mixer's latest changes. `cache` knows the files behind their names.
  void gather(Mixer& mixer, ClipCache& cache);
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
  void add(Change change);
  void send();
  void run(const std::stop_token& stop);
  Result<> write(Batch& batch);

  const bool patient_;
  Batch gathered_;              // The game thread's own, as are the next two.
  std::vector<VoiceId> ended_;  // Their last changes may still come with the next update.
  std::optional<Frames> abandoned_;
  SceneWriter writer_;  // The writing thread's own.
  std::mutex mutex_;
  std::condition_variable_any wake_;
  Batch waiting_;
  std::optional<std::string> warning_;
  Subscription subscription_;
  std::jthread thread_;
};

}  // namespace mixtide::detail
