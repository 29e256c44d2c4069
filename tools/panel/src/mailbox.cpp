#include "tools/panel/src/mailbox.hpp"

#include <fmt/core.h>

#include <chrono>

#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {

void Mailbox::run(const std::function<void()>& work) {
  Job job{work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&job);
  any_waiting_ = true;
  changed_.wait_for(lock, timeout_, [&] { return job.done || closed_; });
  if (std::erase(waiting_, &job) > 0) {
    throw Refusal(Status::unavailable,
                  closed_ ? "the panel is closing"
                          : fmt::format("the game has not called update() for {} s", timeout_.count()));
  }
  // The game's thread has taken the job, which points into this stack.
  changed_.wait(lock, [&] { return job.done; });
  if (job.thrown) std::rethrow_exception(job.thrown);
}

void Mailbox::run_waiting() {
  if (!any_waiting_) return;
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
  std::unique_lock lock(mutex_);
  for (bool more = true; more && !closed_ && !waiting_.empty();
       more = std::chrono::steady_clock::now() < end) {
    Job* job = waiting_.front();
    waiting_.erase(waiting_.begin());
    lock.unlock();
    try {
      job->work();
    } catch (...) {
      job->thrown = std::current_exception();
    }
    lock.lock();
    job->done = true;
    changed_.notify_all();
  }
  any_waiting_ = !waiting_.empty();
}

void Mailbox::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace mixtide::detail::panel
