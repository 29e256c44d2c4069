#pragma once

#include <atomic>
#include <utility>

namespace mixtide::detail {

/// A queue through the `next` field of its items, for one thread. It holds any number, and never allocates.
template <class Item>
class Line {
 public:
  Item* front() const noexcept { return first_; }
  void push(Item& item) noexcept {
    item.next = nullptr;
    (first_ == nullptr ? first_ : last_->next) = &item;
    last_ = &item;
  }
  template <class Act>
  void for_each(Act act) const {
    for (Item* item = first_; item != nullptr; item = item->next) act(*item);
  }
  /// Calls `leaves(item)` for each, and keeps those for which it gives false.
  template <class Leaves>
  void sift(Leaves leaves) noexcept {
    for (Line all = std::exchange(*this, {}); Item* item = all.pop();) {
      if (!leaves(*item)) push(*item);
    }
  }
  /// Null when empty.
  Item* pop() noexcept { return first_ == nullptr ? nullptr : std::exchange(first_, first_->next); }

 private:
  Item* first_ = nullptr;
  Item* last_ = nullptr;
};

/// Passes items from one thread to one other through the same field, so it is never full.
template <class Item>
class Handover {
 public:
  void give(Item& item) noexcept { give(item, item); }
  /// Empties `items`, which the other thread then sees all at once.
  void give(Line<Item>& items) noexcept {
    Item* const oldest = items.front();
    Item* newest = nullptr;
    while (Item* item = items.pop()) item->next = std::exchange(newest, item);
    if (newest != nullptr) give(*newest, *oldest);
  }

  bool waiting() const noexcept { return newest_.load(std::memory_order_relaxed) != nullptr; }
  /// Adds all that has been given to `items`, in order.
  void take(Line<Item>& items) noexcept {
    if (!waiting()) return;
    Item* oldest = nullptr;
    for (Item* item = newest_.exchange(nullptr, std::memory_order_acquire); item != nullptr;)
      item = std::exchange(item->next, std::exchange(oldest, item));
    while (oldest != nullptr) items.push(*std::exchange(oldest, oldest->next));
  }

 private:
  // Only the taker's one exchange can get in the way, so this does not spin.
  void give(Item& newest, Item& oldest) noexcept {
    oldest.next = newest_.load(std::memory_order_relaxed);
    while (!newest_.compare_exchange_weak(oldest.next, &newest, std::memory_order_release,
                                          std::memory_order_relaxed)) {
    }
  }

  alignas(64) std::atomic<Item*> newest_{nullptr};
};

}  // namespace mixtide::detail
