#pragma once

#include <mutex>
#include <vector>

#include "io/src/capture/scene_writer.hpp"
#include "io/src/engine/clip_cache.hpp"
#include "io/src/platform/worker.hpp"

namespace mixtide::detail {

/// Carries changes from the game thread to a SceneWriter on a worker.
class Capture {
 public:
  /// Replaces an earlier file of that name, unless it fails. With `patient`, the game waits for the disk, as
  /// it may offline.
  static Result<std::unique_ptr<Capture>> open(const std::filesystem::path& file,
                                               const CapturedOptions& options, bool patient,
                                               Scheduler& scheduler);
  Capture(AtomicFile file, std::filesystem::path folder, const CapturedOptions& options, bool patient,
          Scheduler& scheduler);

  /// Makes each of the mixer's updates pass on what has been gathered.
  void follow(Mixer& mixer);
  /// Takes the mixer's latest changes. `cache` knows the files behind their names.
  void gather(Mixer& mixer, ClipCache& cache);
  /// What has gone wrong, once.
  std::optional<std::string> take_warning();
  /// Writes the rest. The scene ends on `frame`, or where the disk fell behind.
  Result<> finish(Frames frame);

 private:
  struct Batch {
    std::vector<Change> changes;
    std::vector<VoiceId> ended;
    Frames frame = 0;  ///< No change is missing before it.
    std::optional<Frames> abandoned;
    std::size_t size() const { return changes.size() + ended.size(); }
  };
  /// Turns the names of its responses into paths.
  void find_responses(BusSettings& edit, Frames frame, ClipCache& cache);
  void add(Change change);
  void send();
  /// Any thread: writes what waits.
  void write();

  const bool patient_;
  const int rate_;
  Batch gathered_;              // The game thread's own, as are the next two.
  std::vector<VoiceId> ended_;  // Their last changes may still come with the next update.
  Frames waited_at_ = 0;
  std::mutex writing_;  // For the next three. Taken before `mutex_`.
  SceneWriter writer_;
  Batch batch_;
  Result<> written_;
  std::mutex mutex_;  // For the next two.
  Batch waiting_;
  std::optional<std::string> warning_;
  Subscription subscription_;
  std::optional<Worker> worker_;
};

}  // namespace mixtide::detail
