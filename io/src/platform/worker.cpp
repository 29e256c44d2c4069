#include "io/src/platform/worker.hpp"

#include <algorithm>

#include "io/src/platform/platform.hpp"

namespace mixtide::detail {

Worker::Worker(const char* name, bool threaded, Job job) : job_(std::move(job)) {
  if (!threaded) return;
  thread_ = start_quiet_thread(name, [this] {
    for (std::unique_lock lock(mutex_); !closing_;)
      if (!step(lock)) woken_.wait_until(lock, Clock::time_point(due_));
  });
}

Worker::~Worker() {
  if (!threaded()) return;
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

void Worker::run_due() {
  if (threaded()) return;
  const auto deadline = Clock::now() + std::chrono::milliseconds(4);
  for (std::unique_lock lock(mutex_); step(lock) && Clock::now() < deadline;) {
  }
}

bool Worker::step(std::unique_lock<std::mutex>& lock) {
  if (running_ || Clock::now() < due_) return false;
  running_ = true;
  due_ = Clock::time_point::max();  // Unless it is woken while it runs.
  lock.unlock();
  const Clock::duration pause = job_();
  lock.lock();
  running_ = false;
  due_ = std::min(due_, Clock::now() + pause);
  return true;
}

}  // namespace mixtide::detail
