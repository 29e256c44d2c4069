#include "io/src/engine/streamer.hpp"

#include "core/src/internal/stream_hooks.hpp"

namespace mixtide::detail {

Streamer::Streamer(Scheduler* scheduler, const SoundFiles& files)
    : files_(files), has_jobs_(scheduler != nullptr) {
  if (!has_jobs_) return;
  refiller_.emplace(*scheduler, "mixtide-stream", [this] { return refill_once(); });
  opener_.emplace(*scheduler, "mixtide-open", [this] { return open_one(); });
}

// Each job wakes the other, so both must know before either goes.
Streamer::~Streamer() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
}

void Streamer::add(const Stream& stream, bool quick) {
  if (has_jobs_) {
    const std::scoped_lock lock(mutex_);
    quick ? opened_.push_back(stream) : unopened_.push_back(stream);
    return (quick ? refiller_ : opener_)->wake();
  }
  // Opened now, so that a play of a bad file fails before it takes anyone's voice.
  open(stream);
  streams_.push_back(stream);
  if (streams_.size() < sweep_at_) return;
  std::erase_if(streams_, abandoned);
  sweep_at_ = 2 * streams_.size();
}

void Streamer::refill_all() {
  while (refill_once().count() == 0) {
  }
}

/// While many files are open, a stream that is not being heard takes all it wants at once, and closes its
/// own.
Refill Streamer::open(const Stream& stream) const {
  Refill result = stream.refill();
  if (!files_.many_streams_open()) return result;
  while (result == Refill::worked) result = stream.refill();
  rest_unless_heard(stream);
  return result;
}

Worker::Clock::duration Streamer::open_one() {
  std::unique_lock lock(mutex_);
  if (unopened_.empty() || closing_) return Worker::until_woken;
  Stream stream = std::move(unopened_.front());
  unopened_.pop_front();
  lock.unlock();
  if (open(stream) == Refill::done) return {};
  lock.lock();
  opened_.push_back(std::move(stream));
  refiller_->wake();
  return {};
}

/// One piece for each stream in turn, so that none waits for another to fill. Gives the pause to the next.
Worker::Clock::duration Streamer::refill_once() {
  if (has_jobs_) {
    const std::scoped_lock lock(mutex_);
    streams_.insert(streams_.end(), opened_.begin(), opened_.end());
    opened_.clear();
  }
  bool worked = false;
  std::erase_if(streams_, [&](const Stream& stream) {
    std::optional<Refill> result = refill_if_open(stream);
    if (!result && !has_jobs_) result = open(stream);
    if (!result) {
      const std::scoped_lock lock(mutex_);
      unopened_.push_back(stream);
      if (!closing_) opener_->wake();
    }
    worked |= result == Refill::worked;
    return !result || result == Refill::done;
  });
  if (streams_.empty()) return Worker::until_woken;
  // The audio thread may not wake anyone, so the streamer looks for itself. A seek can wait this long too.
  return std::chrono::milliseconds(worked ? 0 : 4);
}

}  // namespace mixtide::detail
