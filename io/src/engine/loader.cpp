#include "io/src/engine/loader.hpp"

#include "core/src/internal/mixer_hooks.hpp"

namespace mixtide::detail {

Loader::Loader(Scheduler* scheduler) {
  if (scheduler != nullptr) worker_.emplace(*scheduler, "mixtide-loader", [this] { return decode_piece(); });
}

Clip Loader::load(ClipLoad load, bool urgent) {
  if (!worker_) return load.finish();
  Clip clip = load.clip();
  const std::scoped_lock lock(mutex_);
  Jobs& jobs = urgent ? urgent_ : preloads_;
  const auto job = jobs.insert(jobs.end(), {std::move(load), identity(clip), urgent});
  if (!urgent) preload_of_.insert_or_assign(job->clip, job);
  worker_->wake();
  return clip;
}

void Loader::hurry(const Clip& clip) {
  if (clip.state() != LoadState::loading) return;
  const std::scoped_lock lock(mutex_);
  if (const auto found = preload_of_.extract(identity(clip))) {
    found.mapped()->urgent = true;
    urgent_.splice(urgent_.end(), preloads_, found.mapped());
  }
}

Worker::Clock::duration Loader::decode_piece() {
  Jobs ended;  // Its file closes without the lock.
  std::unique_lock lock(mutex_);
  if (urgent_.empty() && preloads_.empty()) return Worker::until_woken;
  const auto job = (urgent_.empty() ? preloads_ : urgent_).begin();
  lock.unlock();
  if (job->load.step()) return {};
  lock.lock();
  // By now a later clip may have the same address.
  if (const auto found = preload_of_.find(job->clip); found != preload_of_.end() && &*found->second == &*job)
    preload_of_.erase(found);
  ended.splice(ended.end(), job->urgent ? urgent_ : preloads_, job);
  return {};
}

}  // namespace mixtide::detail
