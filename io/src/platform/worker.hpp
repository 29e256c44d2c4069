#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace mixtide::detail {

/// Runs one job over and over: on a thread of its own or, on a platform that has none, from run_due().
/// Declare it after all that the job uses.
class Worker {
 public:
  using Clock = std::chrono::steady_clock;
  /// Does one piece of work, and gives the pause before the next: zero if there is more, or `until_woken`.
  using Job = std::function<Clock::duration()>;
  static constexpr Clock::duration until_woken = std::chrono::hours(24);

  /// The job first runs after a wake(). Throws std::system_error if a thread is wanted and none starts.
  Worker(const char* name, bool threaded, Job job);
  /// Waits for the piece under way.
  ~Worker();

  bool threaded() const { return thread_.joinable(); }
  /// Any thread but the audio thread: ends the job's pause.
  void wake();
  /// Runs the job until it pauses, or for a few milliseconds. Does nothing if a thread has the job.
  void run_due();

 private:
  /// Runs one piece if one is due, with the lock released meanwhile.
  bool step(std::unique_lock<std::mutex>& lock);

  Job job_;
  std::mutex mutex_;
  std::condition_variable woken_;
  Clock::time_point due_ = Clock::now() + until_woken;
  bool running_ = false;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace mixtide::detail
