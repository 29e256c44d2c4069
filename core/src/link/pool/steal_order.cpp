#include "core/src/link/pool/steal_order.hpp"

namespace mixtide::detail {

void StealOrder::make_room(std::size_t slots) {
  for (SlotHeap* heap : {&mature_, &young_, &births_}) heap->make_room(slots);
  entries_.resize(slots);
}

void StealOrder::update(const Standing& voice) noexcept {
  const std::uint32_t slot = slot_of(voice.id);
  if (mature_.contains(slot)) mature_.put(entry(voice));
  if (young_.contains(slot)) young_.put(entries_[slot] = entry(voice));
}

void StealOrder::remove(std::uint32_t slot) noexcept {
  mature_.erase(slot);
  if (steal_after_ == 0) return;
  young_.erase(slot);
  births_.erase(slot);
}

std::optional<std::uint32_t> StealOrder::victim(int priority, Frames now) noexcept {
  while (births_.top() != nullptr && now - births_.top()->measure >= steal_after_) {
    const std::uint32_t slot = slot_of(births_.top()->id);
    remove(slot);
    mature_.put(entries_[slot]);
  }

  const std::int64_t own_rank = rank_of(priority, false);
  const SlotHeap::Entry* best = mature_.top();
  if (best != nullptr && best->rank > own_rank) best = nullptr;
  const SlotHeap::Entry* young = young_.top();
  if (young != nullptr && young->rank < own_rank && (best == nullptr || *young < *best)) best = young;
  if (best == nullptr || (policy_ == StealPolicy::none && best->rank != leaving_rank)) return std::nullopt;
  return slot_of(best->id);
}

}  // namespace mixtide::detail
