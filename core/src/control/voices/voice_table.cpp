#include "core/src/control/voices/voice_table.hpp"

#include <algorithm>
#include <bit>

namespace mixtide::detail {

VoiceTable::VoiceTable(const MixerOptions& options, Link& link, RendererPort& renderer, Outbox& outbox)
    : pool(options, Side::control, link.size.slots), link_(link), renderer_(renderer), outbox_(outbox) {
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
  renderer_.add_voice_page(first);
  slot_count_ += slots_per_page;
  for (std::uint32_t index = slot_count_; index-- > first;) free_.push_back(index);
  return true;
}

void VoiceTable::free(Slot& slot) noexcept {
  pool.stop(slot, false);
  live_[slot.live_index] = live_.back();
  live_[slot.live_index]->live_index = slot.live_index;
  live_.pop_back();
  free_.push_back(slot_of(std::exchange(slot.id, 0)));
}

}  // namespace mixtide::detail
