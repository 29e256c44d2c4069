#include "core/src/control/voices/voice_table.hpp"

#include <utility>

namespace mixtide::detail {

VoiceTable::VoiceTable(const MixerOptions& options, const Dimensions& size)
    : slots_(size.slots),
      slot_count_(size.slots),
      order_(options.steal, to_frames(options.steal_after.count(), size.rate), size.slots),
      pool_size_(options.voices) {
  for (std::size_t i = slots_.size(); i-- > 0;) free_.push_back(&slots_[i]);
  live_.reserve(slots_.size());
  music_.reserve(Dimensions::music_tracks + 1);
}

void VoiceTable::mark_stopped(Slot& slot, bool lingers) noexcept {
  if (!std::exchange(slot.stopped, true)) {
    if (slot.music) std::erase(music_, &slot);
    if (Sound* sound = slot.sound) {
      (slot.older != nullptr ? slot.older->newer : sound->oldest) = slot.newer;
      (slot.newer != nullptr ? slot.newer->older : sound->newest) = slot.older;
      --sound->instances;
    }
  }
  if (!slot.in_pool) return;
  order_.remove(slot_of(slot.id));
  // A fading track leaves the pool, since music is never stolen and so could not make way.
  if (lingers && !slot.music) return order_.add(standing(slot));
  slot.in_pool = false;
  --in_pool_;
}

void VoiceTable::free(Slot& slot) noexcept {
  mark_stopped(slot, false);
  live_[slot.live_index] = live_.back();
  live_[slot.live_index]->live_index = slot.live_index;
  live_.pop_back();
  slot.id = 0;
  free_.push_back(&slot);
}

void VoiceTable::set_listener(const Listener& listener) noexcept {
  listener_ = listener;
  loudness_stale_ = order_.by_loudness();
}

Slot* VoiceTable::victim(int priority, Frames now) noexcept {
  if (std::exchange(loudness_stale_, false)) {
    for (const Slot* slot : live_) {
      if (slot->spatial) reorder(*slot);
    }
  }
  const auto index = order_.victim(priority, now);
  return index ? &slots_[*index] : nullptr;
}

}  // namespace mixtide::detail
