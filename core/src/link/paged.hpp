#pragma once

#include <array>
#include <memory>

#include <type_traits>
#include "core/src/link/ids.hpp"

namespace mixtide::detail {

inline constexpr std::uint32_t slots_per_page = 256;

/// One item for each slot. The game thread adds a page before any command names a slot in it. Items never
/// move, so the audio thread can go on using the others meanwhile.
template <class Item>
class Paged {
 public:
  Item& operator[](std::uint32_t slot) const noexcept {
    return (*pages_[slot / slots_per_page])[slot % slots_per_page];
  }
  void add_page(std::uint32_t first_slot) { pages_[first_slot / slots_per_page] = std::make_unique<Page>(); }

 private:
  // An odd number of cache lines from one item to the next spreads them over all the cache's sets.
  struct Spaced : Item {
    std::array<char, 64> gap;
  };
  using Page = std::array<std::conditional_t<sizeof(Item) % 128 == 0, Spaced, Item>, slots_per_page>;
  std::array<std::unique_ptr<Page>, no_slot / slots_per_page> pages_;
};

}  // namespace mixtide::detail
