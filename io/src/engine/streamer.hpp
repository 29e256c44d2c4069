#pragma once

#include <deque>

#include "io/src/engine/sound_files.hpp"
#include "io/src/platform/worker.hpp"

namespace mixtide::detail {

/// Keeps all of an engine's streams refilled. Files are opened by a job of their own, since that can take
/// longer than a playing stream's sound lasts.
class Streamer {
 public:
  /// With no scheduler, add() and refill_all() do the work.
  Streamer(Scheduler* scheduler, const SoundFiles& files);
  ~Streamer();

  /// One that reads from memory is `quick` to open, and need not wait behind files.
  void add(const Stream& stream, bool quick = false);
  /// Decodes until every stream has all it wants.
  void refill_all();

 private:
  Refill open(const Stream& stream) const;
  Worker::Clock::duration open_one();
  Worker::Clock::duration refill_once();

  const SoundFiles& files_;
  const bool has_jobs_;          // A job may not ask the workers themselves, which go while it still runs.
  std::vector<Stream> streams_;  // The refilling job's own.
  std::size_t sweep_at_ = 0;
  std::mutex mutex_;
  std::deque<Stream> unopened_;
  std::vector<Stream> opened_;
  bool closing_ = false;
  std::optional<Worker> refiller_;
  std::optional<Worker> opener_;
};

}  // namespace mixtide::detail
