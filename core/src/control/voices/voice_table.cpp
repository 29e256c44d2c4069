#include "core/src/control/voices/voice_table.hpp"

#include <algorithm>
#include <bit>

namespace mixtide::detail {

VoiceTable::VoiceTable(const MixerOptions& options, Link& link, RendererPort& renderer, Outbox& outbox)
    : pool(options, Side::control, link.size.slots),
      buckets_(link.size.slots),
      link_(link),
      renderer_(renderer),
      outbox_(outbox) {
  while (std::cmp_less(slot_count_, link.size.slots)) add_page();
  std::ranges::sort(free_, std::greater{});
}

bool VoiceTable::add_page() {
  const std::uint32_t first = slot_count_;
  if (first + slots_per_page >= no_slot) return false;
  const std::size_t room = std::bit_ceil(first + slots_per_page);
  free_.reserve(room);
  live_.reserve(room);
  outbox_.make_room(room);
  slots_.add_page(first);
  link_.voices.add_page(first);
  link_.statuses.add_page(first);
  link_.places.add_page(first);
  link_.progress.add_page(first);
  renderer_.add_voice_page(first);
  slot_count_ += slots_per_page;
  for (std::uint32_t index = slot_count_; index-- > first;) free_.push_back(index);
  return true;
}

void VoiceTable::link_new_slots() noexcept {
  for (; linked_ < live_.size(); ++linked_) {
    Slot& slot = *live_[linked_];
    const Sound* file = slot.file.get() != slot.sound.get() ? slot.file.get() : nullptr;
    const std::array<const void*, 3> keys{slot.source->origin, slot.sound.get(), file};
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] == nullptr) continue;
      SlotLink*& first = bucket(keys[i]);
      slot.links[i] = {keys[i], &slot, first, &first};
      if (first != nullptr) first->previous = &slot.links[i].next;
      first = &slot.links[i];
    }
  }
}

void VoiceTable::free(Slot& slot) noexcept {
  pool.stop(slot, false);
  const auto fill_gap_from = [&](std::size_t index) {
    std::swap(live_[slot.live_index], live_[index]);
    std::swap(live_[slot.live_index]->live_index, slot.live_index);
  };
  if (slot.live_index < linked_) {
    // A link keeps its `next`, for a loop that stands on it.
    for (SlotLink& link : slot.links) {
      if (std::exchange(link.key, nullptr) == nullptr) continue;
      *link.previous = link.next;
      if (link.next != nullptr) link.next->previous = link.previous;
    }
    fill_gap_from(--linked_);
  }
  fill_gap_from(live_.size() - 1);
  live_.pop_back();
  free_.push_back(slot_of(std::exchange(slot.id, 0)));
}

}  // namespace mixtide::detail
