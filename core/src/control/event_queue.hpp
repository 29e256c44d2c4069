#pragma once

#include <utility>
#include <vector>

#include "core/src/control/voices/slot.hpp"

namespace mixtide::detail {

/// A play's end, in a form that can be queued without allocating. update() puts it into words.
struct EndRecord {
  VoiceId id = 0;
  Ending ending{};
  SoundRef sound{};
  BusId bus = no_bus;
  int priority = 0;
  std::function<void()> on_end{};
  std::shared_ptr<Source> failed_source{};  ///< Knows why it failed.
  SoundRef rival_sound{};
};

/// What waits for the next update(). It is bounded, for games that never call it.
class EventQueue {
 public:
  /// A lockstep mixer has no deadline to keep, so its queue grows instead.
  EventQueue(std::size_t slots, bool grows) : capacity_(grows ? SIZE_MAX : slots + spare_ends) {
    ends_.reserve(slots + spare_ends);
  }

  void push(EndRecord&& record) {
    if (ends_.size() < capacity_) return ends_.push_back(std::move(record));
    ++dropped_;
  }
  void push(Event event) {
    if (others_.size() < most_others) others_.push_back(std::move(event));
  }

  std::vector<Event> take_others() { return std::exchange(others_, {}); }
  /// How many end events have not fitted since the last call.
  std::size_t take_dropped() noexcept { return std::exchange(dropped_, 0); }

  std::size_t ends_waiting() const noexcept { return ends_.size() - taken_; }
  EndRecord take_end() noexcept { return std::move(ends_[taken_++]); }
  /// Gives back the room of those taken.
  void compact() noexcept { ends_.erase(ends_.begin(), ends_.begin() + std::exchange(taken_, 0)); }

 private:
  static constexpr std::size_t spare_ends = 65536;
  static constexpr std::size_t most_others = 4096;

  std::size_t capacity_;
  std::vector<EndRecord> ends_;
  std::size_t taken_ = 0;
  std::size_t dropped_ = 0;
  std::vector<Event> others_;
};

}  // namespace mixtide::detail
