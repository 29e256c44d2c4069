#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include <mixtide/event.hpp>

namespace mixtide::detail::capi {

/// Events that wait to be polled, on any game thread. When it is full the oldest is dropped, and counted.
class EventQueue {
 public:
  struct Polled {
    Event event;
    std::uint64_t dropped;  ///< Since the last poll.
  };

  explicit EventQueue(std::size_t capacity) : capacity_(capacity) {}

  void push(const Event& event) {
    const std::scoped_lock held(mutex_);
    events_.push_back(event);
    if (events_.size() <= capacity_) return;
    events_.pop_front();
    ++dropped_;
  }

  std::optional<Polled> poll() {
    const std::scoped_lock held(mutex_);
    if (events_.empty()) return std::nullopt;
    Polled polled{std::move(events_.front()), std::exchange(dropped_, 0)};
    events_.pop_front();
    return polled;
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::deque<Event> events_;
  std::uint64_t dropped_ = 0;
};

}  // namespace mixtide::detail::capi
