#pragma once

#include <optional>

#include <mixtide/stream.hpp>

#include "io/src/platform/worker.hpp"

namespace mixtide::detail {

/// Keeps all of an engine's streams refilled.
class Streamer {
 public:
  /// With no scheduler, refill_all() does the work.
  explicit Streamer(Scheduler* scheduler) {
    if (scheduler != nullptr) worker_.emplace(*scheduler, "mixtide-stream", [this] { return refill_once(); });
  }

  void add(const Stream& stream) {
    // Opened now, so that a play of a bad file fails before it takes anyone's voice.
    if (!worker_) stream.refill();
    const std::scoped_lock lock(mutex_);
    added_.push_back(stream);
    if (worker_) worker_->wake();
  }

  /// Decodes until every stream has all it wants.
  void refill_all() {
    while (refill_once().count() == 0) {
    }
  }

 private:
  /// One piece for each stream in turn, so that none waits for another to fill. Gives the pause to the next.
  Worker::Clock::duration refill_once() {
    {
      const std::scoped_lock lock(mutex_);
      streams_.insert(streams_.end(), added_.begin(), added_.end());
      added_.clear();
    }
    bool worked = false;
    std::erase_if(streams_, [&](const Stream& stream) {
      const Refill result = stream.refill();
      worked |= result == Refill::worked;
      return result == Refill::done;
    });
    if (streams_.empty()) return Worker::until_woken;
    // The audio thread may not wake anyone, so the streamer looks for itself. A seek can wait this long too.
    return std::chrono::milliseconds(worked ? 0 : 4);
  }

  std::vector<Stream> streams_;  // The job's own.
  std::mutex mutex_;
  std::vector<Stream> added_;
  std::optional<Worker> worker_;
};

}  // namespace mixtide::detail
