#pragma once

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include <mixtide/device.hpp>
#include <mixtide/event.hpp>

namespace mixtide::detail {

/// An output's status and events on their way to the game. Its lock is held only to copy them.
class DeviceNews {
 public:
  void publish(DeviceStatus status) {
    const std::lock_guard lock(mutex_);
    status_ = std::move(status);
  }

  void post(EventKind kind, std::string message) {
    const std::lock_guard lock(mutex_);
    if (events_.size() == max_events) events_.erase(events_.begin());
    events_.push_back({.kind = kind, .message = std::move(message)});
    any_events_ = true;
  }

  DeviceStatus status() const {
    const std::lock_guard lock(mutex_);
    return status_;
  }

  /// Takes no lock when there are none.
  std::vector<Event> take_events() {
    if (!any_events_) return {};
    const std::lock_guard lock(mutex_);
    any_events_ = false;
    return std::exchange(events_, {});
  }

 private:
  static constexpr std::size_t max_events = 64;

  mutable std::mutex mutex_;
  DeviceStatus status_;
  std::vector<Event> events_;
  std::atomic<bool> any_events_{false};
};

}  // namespace mixtide::detail
