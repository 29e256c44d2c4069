#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include "core/src/internal/inlining.hpp"

namespace mixtide::detail {

/// A ring from one thread to one other, which never allocates once built. Several items can be made visible
/// at once, which is how one quantum comes to hear them all.
template <class Item>
class Channel {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  /// All its memory is touched here, so that the audio thread meets no page fault.
  explicit Channel(std::size_t capacity)
      : items_(std::bit_ceil(capacity)), mask_(items_.size() - 1), capacity_(capacity), limit_(capacity) {}

  /// Producer. False when full. The consumer sees the item after the next publish(). It is put together in
  /// place, since a copy would stall on the narrow stores that made the original.
  template <class... Fields>
  MIXTIDE_INLINE bool stage(Fields... fields) noexcept {
    const std::size_t place = staged_;
    if (place == limit_) [[unlikely]] {
      limit_ = popped_.load(std::memory_order_acquire) + capacity_;
      if (place == limit_) return false;
    }
    new (&items_[place & mask_]) Item{fields...};
    staged_ = place + 1;
    return true;
  }
  void publish() noexcept { pushed_.store(staged_, std::memory_order_release); }
  /// Both at once.
  bool push(const Item& item) noexcept { return stage(item) && (publish(), true); }

  /// Consumer.
  std::size_t waiting() const noexcept {
    return pushed_.load(std::memory_order_acquire) - popped_.load(std::memory_order_relaxed);
  }

  /// Consumer. Gives the number of items taken.
  std::size_t pop(std::span<Item> out) noexcept {
    const std::size_t first = popped_.load(std::memory_order_relaxed);
    const std::size_t count = std::min(out.size(), waiting());
    for (std::size_t i = 0; i < count; ++i) out[i] = items_[(first + i) & mask_];
    popped_.store(first + count, std::memory_order_release);
    return count;
  }

 private:
  std::vector<Item> items_;
  std::size_t mask_;
  std::size_t capacity_;
  alignas(64) std::atomic<std::size_t> pushed_{0};
  std::size_t staged_ = 0;
  std::size_t limit_;  // Where `staged_` has to stop, as of the producer's last look at `popped_`.
  alignas(64) std::atomic<std::size_t> popped_{0};
};

}  // namespace mixtide::detail
