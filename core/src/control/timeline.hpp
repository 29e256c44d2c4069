#pragma once

#include <deque>
#include <memory>

#include <mixtide/cue.hpp>
#include "core/src/link/link.hpp"

namespace mixtide::detail {

struct Control;

/// Items that never move, and are used again. It allocates only when more are in use than ever before.
template <class Item>
class Recycler {
 public:
  Recycler() { grow(4096); }

  Item& take() {
    if (free_ == nullptr) grow(256);
    return *std::exchange(free_, free_->next);
  }
  void give(Item& item) noexcept { item.next = std::exchange(free_, &item); }
  /// Null if there is no such item.
  Item* at(std::size_t index) noexcept { return index < items_.size() ? &items_[index] : nullptr; }

 private:
  void grow(std::size_t count) {
    for (; count > 0; --count) {
      Item& item = items_.emplace_back();
      if constexpr (requires { item.index; }) item.index = static_cast<std::uint32_t>(items_.size() - 1);
      give(item);
    }
  }

  std::deque<Item> items_;
  Item* free_ = nullptr;
};

/// The game thread's side of dated calls. A booked call goes to the renderer at once, and changes nothing
/// here until the clock has reached its frame. Then catch_up() counts it as made.
class Timeline {
 public:
  explicit Timeline(Control& control) : control_(control) { synced_.reserve(256); }

  /// False when catch_up() has nothing to do.
  bool engaged() const noexcept { return engaged_; }
  /// Whether the next call is to be booked, because it is dated or in a scope.
  bool books() const noexcept { return books_; }
  bool in_scope() const noexcept { return scope_ != nullptr; }
  /// Whether a booked play is meant for its very frame, and not for as soon as it can be.
  bool punctual() const noexcept { return date_ > present_ && (scope_ == nullptr || !scope_->waits); }
  /// The frame that a booked call is for.
  Frames frame() const noexcept { return std::max(date_, present_); }

  /// Dates the calls that follow, and gives the date that they had.
  Frames schedule_at(Frames frame) noexcept;
  /// Runs `calls` with their date, and gives their cue's id.
  std::uint64_t at(Frames frame, Calls calls);
  void together(Calls calls);
  std::uint64_t sync(const SyncPoint& point, Calls calls);
  /// Cancels the synced batches that give way to a call which is made now.
  void make_way(const Call& call, bool starts_music);
  /// How many of those are waiting.
  int synced() const noexcept;
  void book(const Command& command, const Selector& voices = {});
  bool cancel(std::uint64_t cue);
  void catch_up();

 private:
  static constexpr Frames undated = -1;

  struct Scope {
    bool waits = false;  // For its sounds.
    SyncPoint sync{};
    bool apart = false;  // It is no part of a `together` around it.
    Scope* outer = nullptr;
    Batch* first = nullptr;
    Batch* last = nullptr;
    Batch* current = nullptr;  // The last, if more calls may join it.
  };

  std::uint64_t run(Scope scope, Frames date, Calls calls);
  void close(const Scope& scope, Frames outer_date);
  Batch& open_batch(Scope& scope);
  void seal();
  bool can_be_queued(const Batch& batch) const noexcept;
  Batch* find(std::uint64_t cue) noexcept;
  bool cancel(Batch& batch, Reason reason = Reason::requested);
  void report(const Batch& batch);
  void count(Batch& batch);
  void release(Batch& batch) noexcept;
  void refresh() noexcept;

  Control& control_;
  bool engaged_ = false;
  bool books_ = false;
  bool counting_ = false;
  bool must_book_ = false;  // The open batches may not go through the queue.
  Frames date_ = undated;
  Frames present_ = 0;  // The clock, as of the latest catching up or the outermost scope's start.
  Scope* scope_ = nullptr;
  Line<Batch> open_;
  BatchHeap<Side::control> booked_;
  BatchHeap<Side::control> loading_;  // Due, but for their sounds.
  std::vector<Batch*> synced_;
  std::optional<std::uint32_t> waits_seen_;
  std::uint64_t serial_ = 0;
  std::size_t batches_out_ = 0;
  Recycler<Batch> batches_;
  Recycler<Call> calls_;
};

}  // namespace mixtide::detail
