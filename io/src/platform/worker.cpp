#include "io/src/platform/worker.hpp"

#include <algorithm>

namespace mixtide::detail {

Scheduler& Scheduler::system() {
  static auto* const scheduler = new Scheduler(has_threads);
  return *scheduler;
}

void Scheduler::run_due() {
  for (Worker* worker : threadless_) {
    const auto deadline = now() + std::chrono::milliseconds(4);
    for (std::unique_lock lock(worker->mutex_); worker->step(lock) && now() < deadline;) {
    }
  }
}

bool Scheduler::wait(const std::function<bool()>& done, Clock::time_point deadline) {
  for (; !done(); nap()) {
    if (now() >= deadline) return false;
    run_due();
  }
  return true;
}

Worker::Worker(Scheduler& scheduler, const char* name, Job job)
    : scheduler_(scheduler), job_(std::move(job)) {
  if (!scheduler.threaded_) {
    scheduler.threadless_.push_back(this);
    return;
  }
  thread_ = start_quiet_thread(name, [this] {
    for (std::unique_lock lock(mutex_); !closing_;)
      if (!step(lock)) woken_.wait_until(lock, Clock::time_point(due_));
  });
}

Worker::~Worker() {
  if (!thread_.joinable()) {
    std::erase(scheduler_.threadless_, this);
    return;
  }
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  woken_.notify_one();
  thread_.join();
}

void Worker::wake() {
  const std::lock_guard lock(mutex_);
  due_ = {};
  woken_.notify_one();
}

bool Worker::step(std::unique_lock<std::mutex>& lock) {
  if (scheduler_.now() < due_) return false;
  due_ = scheduler_.now() + until_woken;  // Unless it is woken while it runs.
  lock.unlock();
  const Clock::duration pause = job_();
  lock.lock();
  due_ = std::min(due_, scheduler_.now() + pause);
  return true;
}

}  // namespace mixtide::detail
