#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "io/src/platform/platform.hpp"

namespace mixtide::detail {

class Worker;

/// Gives workers their time: a thread each or, on a platform that has none, turns on the game's one thread.
/// Only one without threads may have a clock of its own, as a test's does.
class Scheduler {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Scheduler(bool threaded) : threaded_(threaded) {}
  virtual ~Scheduler() = default;
  /// The platform's own, which is never destroyed.
  static Scheduler& system();

  virtual Clock::time_point now() const { return Clock::now(); }
  /// The audio thread's clock: it rises with now(), at a steady and unknown rate.
  virtual std::uint64_t ticks() const noexcept MIXTIDE_NONBLOCKING { return cycle_count(); }
  /// Lets a moment pass, and runs no job.
  virtual void nap() { std::this_thread::sleep_for(shortest_sleep); }
  /// Runs each job that has no thread until it pauses, or for a few milliseconds. No job may call this.
  void run_due();
  /// Polls `done`, and runs the jobs meanwhile. False if the deadline comes first.
  bool wait(const std::function<bool()>& done, Clock::time_point deadline = Clock::time_point::max());

 private:
  friend class Worker;
  const bool threaded_;
  std::vector<Worker*> threadless_;
};

/// Runs one job over and over. Declare it after all that the job uses.
class Worker {
 public:
  using Clock = Scheduler::Clock;
  /// Does one short piece of work, and gives the pause before the next: zero if there is more.
  using Job = std::function<Clock::duration()>;
  static constexpr Clock::duration until_woken = std::chrono::hours(24);

  /// The job first runs after a wake(). Throws std::system_error if a thread is wanted and none starts.
  Worker(Scheduler& scheduler, const char* name, Job job);
  /// Waits for the piece under way.
  ~Worker();

  /// Any thread but the audio thread: ends the job's pause.
  void wake();

 private:
  friend class Scheduler;
  /// Runs one piece if one is due, with the lock released meanwhile.
  bool step(std::unique_lock<std::mutex>& lock);

  Scheduler& scheduler_;
  Job job_;
  std::mutex mutex_;
  std::condition_variable woken_;
  Clock::time_point due_ = scheduler_.now() + until_woken;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace mixtide::detail
