#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "core/src/link/ids.hpp"

namespace mixtide::detail {

/// A binary min-heap of slots, any of which can be taken out. It allocates only to make room.
class SlotHeap {
 public:
  /// Ordered by its fields, first to last. The last is made as a VoiceId is, so there are no ties.
  struct Entry {
    std::int64_t rank;
    std::int64_t measure;
    std::uint64_t id;
    bool operator<(const Entry& other) const noexcept {
      if (rank != other.rank) return rank < other.rank;
      return measure != other.measure ? measure < other.measure : id < other.id;
    }
  };

  void make_room(std::size_t slots) {
    places_.resize(slots, absent);
    const std::size_t used = entries_.size();
    entries_.resize(slots);  // So that the audio thread meets no untouched page.
    entries_.resize(used);
  }

  const Entry* top() const noexcept { return entries_.empty() ? nullptr : entries_.data(); }
  /// At most `count` entries from the heap's upper levels, in no order.
  std::span<const Entry> upper(std::size_t count) const noexcept {
    return std::span(entries_).first(std::min(count, entries_.size()));
  }
  bool contains(std::uint32_t slot) const noexcept { return places_[slot] != absent; }

  /// Adds the entry's slot, or moves it to its new place.
  void put(const Entry& entry) noexcept {
    std::size_t place = places_[slot_of(entry.id)];
    if (place == absent) {
      place = entries_.size();
      entries_.push_back(entry);
    }
    settle(entry, place);
  }

  void erase(std::uint32_t slot) noexcept {
    const std::size_t place = places_[slot];
    if (place == absent) return;
    places_[slot] = absent;
    const Entry last = entries_.back();
    entries_.pop_back();
    if (place < entries_.size()) settle(last, place);
  }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  void settle(const Entry& entry, std::size_t place) noexcept {
    for (; place > 0 && entry < entries_[(place - 1) / 2]; place = (place - 1) / 2)
      store(entries_[(place - 1) / 2], place);
    for (std::size_t child = 2 * place + 1; child < entries_.size(); child = 2 * place + 1) {
      if (child + 1 < entries_.size() && entries_[child + 1] < entries_[child]) ++child;
      if (!(entries_[child] < entry)) break;
      store(entries_[child], place);
      place = child;
    }
    store(entry, place);
  }
  void store(const Entry& entry, std::size_t place) noexcept {
    entries_[place] = entry;
    places_[slot_of(entry.id)] = static_cast<std::uint32_t>(place);
  }

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> places_;  // By slot.
};

}  // namespace mixtide::detail
