#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/src/control/voices/slot.hpp"
#include "core/src/control/voices/sound_table.hpp"
#include "core/src/control/voices/steal_order.hpp"
#include "core/src/link/link.hpp"

namespace mixtide::detail {

/// The slots, and the lists that each voice is on. It keeps the books and sends nothing.
class VoiceTable {
 public:
  VoiceTable(const MixerOptions& options, const Dimensions& size);

  /// Null for a stale id.
  Slot* find(VoiceId id) noexcept {
    const std::uint32_t index = slot_of(id);
    return id != 0 && index < slot_count_ && slots_[index].id == id ? &slots_[index] : nullptr;
  }
  Slot& operator[](std::uint32_t index) noexcept { return slots_[index]; }
  /// Every voice that has not been freed, in no order. free() moves the last into the gap.
  std::span<Slot* const> live() const noexcept { return live_; }
  /// Tracks that have not been stopped, oldest first.
  std::span<Slot* const> music() const noexcept { return music_; }
  bool pool_full() const noexcept { return in_pool_ >= pool_size_; }

  /// The id for a play that gets no slot.
  VoiceId id_without_slot() noexcept { return make_id(++serial_, no_slot); }
  std::uint64_t plays() const noexcept { return serial_; }
  /// A blank slot with a new id. Fill it in, then enrol() it.
  Slot& claim() noexcept;
  void enrol(Slot& slot) noexcept;
  /// The voice is on its way out. With `lingers` it keeps its place in the pool until that is needed.
  void mark_stopped(Slot& slot, bool lingers) noexcept;
  void free(Slot& slot) noexcept;

  /// After a change to a voice's priority or looping.
  void reorder(const Slot& slot) noexcept { order_.update(standing(slot)); }
  /// After a change to its gain.
  void reweigh(const Slot& slot) noexcept {
    if (order_.by_loudness()) reorder(slot);
  }
  void set_listener(const Listener& listener) noexcept;
  const Listener& listener() const noexcept { return listener_; }
  /// The voice that a newcomer may take, or null.
  Slot* victim(int priority, Frames now) noexcept;

 private:
  Standing standing(const Slot& slot) const noexcept;

  std::vector<Slot> slots_;
  std::uint32_t slot_count_;
  std::vector<Slot*> free_;
  std::vector<Slot*> live_;
  std::vector<Slot*> music_;
  StealOrder order_;
  Listener listener_;
  bool loudness_stale_ = false;
  int pool_size_;
  int in_pool_ = 0;
  std::uint64_t serial_ = 0;
};

// What a play does is inline, so that the slot is filled in one pass.

inline Slot& VoiceTable::claim() noexcept {
  Slot& slot = *free_.back();
  free_.pop_back();
  slot.id = make_id(++serial_, static_cast<std::uint32_t>(&slot - slots_.data()));
  slot.fade = 1;
  slot.paused = slot.stopped = slot.loop_checked = false;
  slot.underruns_seen = 0;
  slot.live_index = static_cast<std::uint32_t>(live_.size());
  live_.push_back(&slot);
  return slot;
}

inline void VoiceTable::enrol(Slot& slot) noexcept {
  slot.in_pool = true;
  ++in_pool_;
  if (slot.music) music_.push_back(&slot);
  if (!slot.music) order_.add(standing(slot));
  if (Sound* sound = slot.sound) {
    slot.older = std::exchange(sound->newest, &slot);
    slot.newer = nullptr;
    (slot.older != nullptr ? slot.older->newer : sound->oldest) = &slot;
    ++sound->instances;
  }
}

inline Standing VoiceTable::standing(const Slot& slot) const noexcept {
  float loudness = slot.volume * slot.fade;
  if (slot.spatial && order_.by_loudness()) {
    loudness *= distance_gain(distance(slot.position, listener_.position), slot.falloff);
  }
  return {slot.id, slot.priority, slot.loop, slot.stopped, slot.born, loudness};
}

}  // namespace mixtide::detail
