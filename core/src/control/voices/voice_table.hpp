#pragma once

#include <span>
#include <vector>

#include "core/src/control/outbox.hpp"

namespace mixtide::detail {

/// The slots. It keeps the books and sends nothing.
class VoiceTable {
 public:
  VoiceTable(const MixerOptions& options, Link& link, RendererPort& renderer, Outbox& outbox);

  /// Null for a stale id.
  Slot* find(VoiceId id) noexcept {
    const std::uint32_t index = slot_of(id);
    return id != 0 && index < slot_count_ && slots_[index].id == id ? &slots_[index] : nullptr;
  }
  Slot& operator[](std::uint32_t index) noexcept { return slots_[index]; }
  /// Every voice that has not been freed, in no order. free() moves later ones into the gap.
  std::span<Slot* const> live() const noexcept { return live_; }
  /// Calls `act(slot)` for the voices that play a Sound, or a Source::origin. `act` may free its slot.
  template <class Act>
  void for_each_of(const void* key, Act act) {
    if (key == nullptr) return;
    link_new_slots();
    for (SlotLink* link = bucket(key); link != nullptr; link = link->next) {
      if (link->key == key) act(*link->slot);
    }
  }

  /// The id for a play that gets no slot.
  VoiceId id_without_slot() noexcept { return make_id(++serial_, no_slot); }
  std::uint64_t plays() const noexcept { return serial_; }
  /// Whether claim() may be called. Only dated plays can make this allocate, or fail.
  bool has_room() { return !free_.empty() || add_page(); }
  /// A blank slot with a new id.
  Slot& claim() noexcept;
  void free(Slot& slot) noexcept;

  Pool pool;

 private:
  bool add_page();
  void link_new_slots() noexcept;
  SlotLink*& bucket(const void* key) noexcept {
    return buckets_[(reinterpret_cast<std::uintptr_t>(key) * std::uint64_t{0x9e3779b97f4a7c15} >> 32U) %
                    buckets_.size()];
  }

  std::uint32_t slot_count_ = 0;
  std::uint64_t serial_ = 0;
  std::vector<std::uint32_t> free_;
  std::vector<Slot*> live_;
  // Slots are put in the buckets only when one is asked for, so that a play need not. These are the first of
  // `live_`.
  std::size_t linked_ = 0;
  std::vector<SlotLink*> buckets_;
  Link& link_;
  RendererPort& renderer_;
  Outbox& outbox_;
  Paged<Slot> slots_;
};

// What a play does is inline, so that the slot is filled in one pass.
inline Slot& VoiceTable::claim() noexcept {
  Slot& slot = slots_[free_.back()];
  slot.id = make_id(++serial_, free_.back());
  free_.pop_back();
  slot.fade = 1;
  slot.paused = slot.stopped = slot.loop_checked = slot.heard_asked = false;
  slot.own_count = 0;
  slot.seeks = slot.underruns_seen = 0;
  slot.picks.sound = nullptr;
  slot.live_index = static_cast<std::uint32_t>(live_.size());
  live_.push_back(&slot);
  return slot;
}

}  // namespace mixtide::detail
