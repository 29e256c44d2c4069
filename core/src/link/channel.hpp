#pragma once

#include <concurrentqueue.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <type_traits>

#if defined(__SANITIZE_THREAD__)
#define MIXTIDE_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define MIXTIDE_THREAD_SANITIZER
#endif
#endif

#ifdef MIXTIDE_THREAD_SANITIZER
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)
#endif

namespace mixtide::detail {

/// A bounded queue from one thread to one other, which keeps order and never allocates once built.
template <class Item>
class Channel {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  /// A part-used block at each end holds fewer items, hence the two spare ones.
  explicit Channel(std::size_t capacity) : queue_(capacity + 2 * Traits::BLOCK_SIZE, 1, 0), token_(queue_) {}

  /// Touches all the memory once, so that a producer on the audio thread meets no page fault.
  void warm_up() {
    while (push(Item{})) {
    }
    for (Item item; pop({&item, 1}) != 0;) {
    }
  }

  /// Producer. False when full. The consumer sees the item after the next publish().
  [[gnu::flatten]] bool stage(const Item& item) noexcept {
    if (!unwatched([&] { return queue_.try_enqueue(token_, item); })) return false;
    ++staged_;
    return true;
  }
  void publish() noexcept { pushed_.store(staged_, std::memory_order_release); }
  /// Both at once.
  bool push(const Item& item) noexcept { return stage(item) && (publish(), true); }

  /// Consumer.
  std::size_t waiting() const noexcept { return pushed_.load(std::memory_order_acquire) - popped_; }

  /// Consumer. Gives the number of items taken.
  std::size_t pop(std::span<Item> items) noexcept {
    const std::size_t wanted = std::min(items.size(), waiting());
    if (wanted == 0) return 0;
    const std::size_t taken =
        unwatched([&] { return queue_.try_dequeue_bulk_from_producer(token_, items.begin(), wanted); });
    popped_ += taken;
    return taken;
  }

 private:
  // NOLINTBEGIN(readability-identifier-naming)
  struct Traits : moodycamel::ConcurrentQueueDefaultTraits {
    static constexpr std::size_t BLOCK_SIZE = 256;
    // Forbids the calls without a token, which allocate and keep no order.
    static constexpr std::size_t INITIAL_IMPLICIT_PRODUCER_HASH_SIZE = 0;
  };
  // NOLINTEND(readability-identifier-naming)

  // ThreadSanitizer cannot follow the queue's fences, so it is told to pass over the queue's own memory, and
  // nothing else. It does follow `pushed_`, which orders whatever an item points to.
  template <class Call>
  static auto unwatched(Call call) noexcept {
#ifdef MIXTIDE_THREAD_SANITIZER
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    const auto result = call();
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    return result;
#else
    return call();
#endif
  }

  moodycamel::ConcurrentQueue<Item, Traits> queue_;
  moodycamel::ProducerToken token_;
  alignas(64) std::atomic<std::size_t> pushed_{0};
  std::size_t staged_ = 0;
  alignas(64) std::size_t popped_ = 0;
};

}  // namespace mixtide::detail
