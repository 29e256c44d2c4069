// Reads and writes C structs whose size is the caller's, who may have been built for another release.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "io/src/capi/boundary.hpp"

namespace mixtide::detail::capi {

/// Refuses what no release's struct could measure, which is mostly a struct that skipped its init function.
inline void check_size(std::size_t size) {
  constexpr std::size_t largest = 4096;
  if (size == 0 || size > largest || size % sizeof(std::uint32_t) != 0) {
    refuse(MIXTIDE_ERROR_INVALID_ARGUMENT,
           "a struct's size is wrong: pass its sizeof, and call its init function");
  }
}

/// The caller's struct. Fields that it is too old to have come from `value`.
template <class C>
C read_sized(const void* from, C value) {
  std::uint32_t size = 0;
  std::memcpy(&size, from, sizeof size);
  check_size(size);
  std::memcpy(&value, from, std::min<std::size_t>(size, sizeof value));
  return value;
}

/// Fills exactly `size` bytes. Fields newer than this library read as 0.
template <class C>
void write_sized(void* to, std::size_t size, C value) {
  check_size(size);
  value.size = static_cast<std::uint32_t>(size);
  std::memset(need(to, "the struct to fill"), 0, size);
  std::memcpy(to, &value, std::min(size, sizeof value));
}

/// The body of an init function.
template <class C>
void init_sized(C* to, std::size_t size, const C& value) noexcept {
  guard([&] { write_sized(to, size, value); });
}

/// An array argument, which may be null only when empty.
template <class T>
std::span<T> need_array(T* items, std::size_t count, const char* name) {
  return {count == 0 ? items : need(items, name), count};
}

/// Calls `act(item)` for an array of sized structs, whose stride is the size that its first item gives.
template <class C, class Act>
void read_each(const C* items, std::size_t count, const C& defaults, Act act) {
  if (count == 0) return;
  const std::size_t stride = read_sized(need(items, "the array"), defaults).size;
  for (std::size_t i = 0; i < count; ++i) {
    const C item = read_sized(reinterpret_cast<const std::byte*>(items) + i * stride, defaults);
    if (item.size != stride) {
      refuse(MIXTIDE_ERROR_INVALID_ARGUMENT,
             "an array's items differ in size: call the init function on each");
    }
    act(item);
  }
}

/// Converts such an array.
template <class C, class Convert>
auto read_list(const C* items, std::size_t count, const C& defaults, Convert convert) {
  std::vector<decltype(convert(defaults))> list;
  read_each(items, count, defaults, [&](const C& item) { list.push_back(convert(item)); });
  return list;
}

/// Where a list call puts its items. Making one sets the count to 0, which is what a failed call leaves.
template <class C>
class ListOutput {
 public:
  ListOutput(C* items, std::size_t size, std::size_t capacity, std::size_t* count) noexcept
      : items_(items), size_(size), capacity_(capacity), count_(count) {
    if (count_ != nullptr) *count_ = 0;
  }
  /// For items that are not sized structs.
  ListOutput(C* items, std::size_t capacity, std::size_t* count) noexcept
      : ListOutput(items, 0, capacity, count) {}

  template <class List, class Convert>
  void write(const List& list, Convert convert) const {
    need(count_, "count");
    need_array(items_, capacity_, "the array");
    std::size_t index = 0;
    for (const auto& item : list) {
      if (index == capacity_) break;
      if constexpr (requires(C c) { c.size; }) {
        write_sized(reinterpret_cast<std::byte*>(items_) + index++ * size_, size_, convert(item));
      } else {
        items_[index++] = convert(item);
      }
    }
    *count_ = list.size();
  }

 private:
  C* items_;
  std::size_t size_;
  std::size_t capacity_;
  std::size_t* count_;
};

}  // namespace mixtide::detail::capi
