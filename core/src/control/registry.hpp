// The mixers that are alive. A handle holds a key into this table in place of a pointer, so it can outlive
// its mixer, and still be copied as plain bytes.
#pragma once

#include <array>
#include <atomic>

#include <mixtide/limits.hpp>

namespace mixtide::detail {
struct Control;
}

namespace mixtide::detail::registry {

/// A key is a count above an index. Index 0 is never used, so the key of an empty handle finds nothing.
struct Entry {
  std::atomic<std::uint64_t> key{0};
  std::atomic<Control*> control{nullptr};
};
inline constexpr std::size_t size = limits::mixers + 1;
inline constinit std::array<Entry, size> entries{};

/// Null once that mixer has gone.
inline Control* find(std::uint64_t key) noexcept {
  const Entry& entry = entries[key % size];
  return entry.key.load(std::memory_order_relaxed) == key ? entry.control.load(std::memory_order_relaxed)
                                                          : nullptr;
}

/// Gives the key, or 0 if the table is full.
inline std::uint64_t enter(Control& control) noexcept {
  static std::atomic<std::uint64_t> count{0};
  for (std::size_t index = 1; index < size; ++index) {
    Control* none = nullptr;
    if (entries[index].control.compare_exchange_strong(none, &control))
      return entries[index].key = ++count * size + index;
  }
  return 0;
}

inline void leave(std::uint64_t key) noexcept {
  entries[key % size].key = 0;
  entries[key % size].control = nullptr;
}

}  // namespace mixtide::detail::registry
