#pragma once

#include <chrono>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>

#include <mixtide/result.hpp>

#include "io/src/platform/platform.hpp"

namespace mixtide::detail {

/// How long a caller waits for a sound server before taking it for frozen.
inline constexpr std::chrono::seconds server_patience{5};

inline Error no_answer() {
  return {ErrorCode::device, "the sound server does not answer"};
}

/// Runs work that may never return, each piece on a thread that nobody joins. Any PortAudio call is such
/// work. Copies share one count of unfinished pieces.
class Background {
 public:
  /// `work` gives a Result, and must own all that it uses. Dropping the future does not wait.
  template <class F, class R = std::invoke_result_t<F>>
  std::future<R> run(F work) const {
    const auto promise = std::make_shared<std::promise<R>>();
    std::future<R> future = promise->get_future();
    const auto failed = [](const std::exception& cause) { return Error(ErrorCode::device, cause.what()); };
    try {
      // The ticket is let go last, so that work started by dropping an unwanted result is counted in time.
      struct Job {
        Ticket ticket;
        std::shared_ptr<std::promise<R>> promise;
        F work;
      };
      std::shared_ptr<Job> job(new Job{Ticket(count_), promise, std::move(work)});
      start_quiet_thread("mixtide-driver", [job = std::move(job), failed] {
        try {
          job->promise->set_value(job->work());
        } catch (const std::exception& cause) {
          job->promise->set_value(failed(cause));
        }
      }).detach();
    } catch (const std::exception& cause) {
      promise->set_value(failed(cause));
    }
    return future;
  }

  /// Waits for all the work to end, but not past `deadline`.
  void wait_until(std::chrono::steady_clock::time_point deadline) const {
    std::unique_lock lock(count_->mutex);
    count_->changed.wait_until(lock, deadline, [this] { return count_->unfinished == 0; });
  }

 private:
  struct Count {
    std::mutex mutex;
    std::condition_variable changed;
    int unfinished = 0;
  };

  class Ticket {
   public:
    explicit Ticket(std::shared_ptr<Count> count) : count_(std::move(count)) { add(1); }
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() { add(-1); }

   private:
    void add(int change) {
      const std::lock_guard lock(count_->mutex);
      count_->unfinished += change;
      count_->changed.notify_all();
    }
    std::shared_ptr<Count> count_;
  };

  std::shared_ptr<Count> count_ = std::make_shared<Count>();
};

}  // namespace mixtide::detail
