#pragma once

#include <list>
#include <map>

#include "io/src/engine/clip_load.hpp"
#include "io/src/platform/worker.hpp"

namespace mixtide::detail {

/// Decodes clips one after another, those that the game is waiting for ahead of those that it preloads. Its
/// job is apart from the streamer's, so that a long load never starves a stream. The clips that are left when
/// it goes fail.
class Loader {
 public:
  /// With no scheduler, load() does all the work.
  explicit Loader(Scheduler* scheduler);

  Clip load(ClipLoad load, bool urgent);
  /// Puts a clip that is being preloaded ahead of the rest of those.
  void hurry(const Clip& clip);

 private:
  struct Job {
    ClipLoad load;
    const void* clip;
    bool urgent;
  };
  using Jobs = std::list<Job>;

  Worker::Clock::duration decode_piece();

  std::mutex mutex_;
  Jobs urgent_;
  Jobs preloads_;
  std::map<const void*, Jobs::iterator> preload_of_;
  std::optional<Worker> worker_;
};

}  // namespace mixtide::detail
