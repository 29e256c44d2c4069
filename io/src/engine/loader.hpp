#pragma once

#include <deque>

#include "io/src/engine/sound_files.hpp"
#include "io/src/platform/worker.hpp"

namespace mixtide::detail {

/// Decodes clips one after another. Its job is apart from the streamer's, so that a long load never starves a
/// stream. The clips that are left when it goes fail.
class Loader {
 public:
  /// With no scheduler, load() does all the work.
  explicit Loader(Scheduler* scheduler) {
    if (scheduler != nullptr)
      worker_.emplace(*scheduler, "mixtide-loader", [this] { return decode_piece(); });
  }

  Clip load(ClipLoad load) {
    if (!worker_) return load.finish();
    const std::scoped_lock lock(mutex_);
    Clip clip = loads_.emplace_back(std::move(load)).clip();
    worker_->wake();
    return clip;
  }

 private:
  Worker::Clock::duration decode_piece() {
    std::unique_lock lock(mutex_);
    if (loads_.empty()) return Worker::until_woken;
    ClipLoad& first = loads_.front();  // Adding to a deque moves nothing.
    lock.unlock();
    if (first.step()) return {};
    const ClipLoad ended = std::move(first);  // Its file closes without the lock.
    const std::scoped_lock again(mutex_);
    loads_.pop_front();
    return {};
  }

  std::mutex mutex_;
  std::deque<ClipLoad> loads_;
  std::optional<Worker> worker_;
};

}  // namespace mixtide::detail
