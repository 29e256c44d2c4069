#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include <mixtide/units.hpp>

namespace mixtide::detail::panel {

/// Carries work from the server's threads to the game's. Each server thread waits for its own job, so no
/// more can be queued than there are of those.
class Mailbox {
 public:
  explicit Mailbox(Seconds timeout) : timeout_(timeout) {}

  /// Server thread: returns once run_waiting() has run `work`, and throws what that threw. After the timeout
  /// it throws a Refusal, and `work` never runs.
  void run(const std::function<void()>& work);
  /// Game thread: runs the oldest job, and more while that takes next to no time. With nothing waiting it
  /// takes no lock.
  void run_waiting();
  /// Any thread: refuses the jobs that wait, and all later ones.
  void close();
  bool closed() const { return closed_; }

 private:
  struct Job {
    const std::function<void()>& work;
    std::exception_ptr thrown{};
    bool done = false;
  };

  const Seconds timeout_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Job*> waiting_;
  std::atomic<bool> any_waiting_ = false;
  std::atomic<bool> closed_ = false;
};

}  // namespace mixtide::detail::panel
