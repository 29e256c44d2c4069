#pragma once

#include <atomic>
#include <deque>
#include <future>

#include "io/src/device/backend.hpp"
#include "io/src/platform/worker.hpp"

namespace mixtide::detail {

/// How long a caller waits for a sound server before taking it for frozen.
inline constexpr std::chrono::seconds server_patience{5};

inline Error no_answer() {
  return {ErrorCode::device, "the sound server does not answer"};
}

template <class T>
bool is_ready(const std::future<T>& future) {
  return future.wait_for(Seconds{0}) == std::future_status::ready;
}

/// Owns the backends, and makes every call to them, in order, on one worker. A frozen server leaves that
/// worker waiting, and nobody else. Any thread may call it.
class Drivers {
 public:
  using Clock = Worker::Clock;

  /// What the backends have now: `owners[i]` opens `devices[i]`.
  struct Scan {
    std::vector<DeviceInfo> devices{};
    std::vector<Backend*> owners{};
    std::size_t default_mark = 0;  ///< As from poll_default(), just before the list was made.
  };

  /// The later a backend comes, the earlier its devices are listed, and the first default is the default.
  Drivers(Scheduler& scheduler, std::vector<std::unique_ptr<Backend>> backends);
  ~Drivers() { finish(Clock::time_point::max()); }
  /// The platform's own. They are never destroyed, so that a call that is stuck does not hold up the exit.
  static Drivers& system();

  /// Has the worker scan, and then call `work`, which must own all that it uses and give a Result or the
  /// like. Dropping the future does not wait.
  template <class F, class R = std::invoke_result_t<F, const Scan&>>
  std::future<R> after_scan(F work) {
    const auto task = std::make_shared<std::packaged_task<R()>>(
        [this, work = std::move(work), expiry = now() + server_patience]() -> R {
          try {
            // What has piled up behind a frozen server is no longer wanted.
            const Result<Scan> found = now() < expiry ? scan() : no_answer();
            return found ? work(*found) : R(found.error());
          } catch (const std::exception& cause) {
            return Error(ErrorCode::device, cause.what());
          }
        });
    std::future<R> future = task->get_future();
    post([task] { (*task)(); }, {});
    return future;
  }

  /// A number that changes with the system's default device, as of the latest look. An idle worker looks
  /// again.
  std::size_t poll_default();

  /// Has the worker destroy a connection, no earlier than `when`.
  void close(std::unique_ptr<Connection> connection, Clock::time_point when) noexcept;
  /// Waits for all that has been asked for, but not past `deadline`.
  void finish(Clock::time_point deadline) {
    scheduler_.wait([this] { return unfinished_ == 0; }, deadline);
  }
  Scheduler& scheduler() const { return scheduler_; }
  Clock::time_point now() const { return scheduler_.now(); }

 private:
  struct Task {
    std::function<void()> run;
    Clock::time_point due;
  };

  void post(std::function<void()> run, Clock::time_point due);
  Clock::duration run_next();
  std::size_t read_default();
  Result<Scan> scan();

  Scheduler& scheduler_;
  std::vector<std::unique_ptr<Backend>> backends_;
  std::mutex mutex_;
  std::deque<Task> tasks_;
  std::atomic<int> unfinished_{0};
  std::atomic<std::size_t> default_mark_{0};
  Worker worker_;
};

}  // namespace mixtide::detail
