#pragma once

#include <bit>
#include <cmath>
#include <optional>

#include <mixtide/mixer_options.hpp>

#include "core/src/link/pool/slot_heap.hpp"

namespace mixtide::detail {

/// What the stealing policy knows of a voice.
struct Standing {
  VoiceId id = 0;
  int priority = 0;
  bool loop = false;
  bool leaving = false;  ///< It was stopped with a long fade, so it goes first, under any policy.
  Frames born = 0;
  float loudness = 0;
};

/// Answers "whose place may a newcomer take?" in logarithmic time.
class StealOrder {
 public:
  StealOrder(StealPolicy policy, Frames steal_after) : policy_(policy), steal_after_(steal_after) {}

  void make_room(std::size_t slots);

  bool by_loudness() const noexcept { return policy_ == StealPolicy::quietest; }
  void add(const Standing& voice) noexcept {
    if (steal_after_ == 0) return mature_.put(entry(voice));
    young_.put(entries_[slot_of(voice.id)] = entry(voice));
    births_.put({0, voice.born, voice.id});
  }
  /// Does nothing for a voice that was never added.
  void update(const Standing& voice) noexcept;
  void remove(std::uint32_t slot) noexcept;

  /// Lowest priority first, then one-shots before loops, then by the policy. At equal priority only a
  /// one-shot that is old enough.
  std::optional<std::uint32_t> victim(int priority, Frames now) noexcept;
  /// After victim(): the first that `may_go` among the few one-shots that are next in line at that priority.
  template <class MayGo>
  std::optional<std::uint32_t> runner_up(int priority, MayGo may_go) const noexcept {
    const SlotHeap::Entry* best = nullptr;
    for (const SlotHeap::Entry& each : mature_.upper(64)) {
      if (each.rank == rank_of(priority, false) && (best == nullptr || each < *best) &&
          may_go(slot_of(each.id)))
        best = &each;
    }
    return best != nullptr ? std::optional(slot_of(best->id)) : std::nullopt;
  }

 private:
  static constexpr std::int64_t leaving_rank = INT64_MIN;
  static std::int64_t rank_of(int priority, bool loop) noexcept {
    return std::int64_t{priority} * 2 + (loop ? 1 : 0);
  }
  SlotHeap::Entry entry(const Standing& voice) const noexcept {
    return {voice.leaving ? leaving_rank : rank_of(voice.priority, voice.loop),
            by_loudness() ? std::bit_cast<std::int32_t>(std::abs(voice.loudness)) : voice.born, voice.id};
  }

  StealPolicy policy_;
  Frames steal_after_;
  SlotHeap mature_;
  // Voices younger than `steal_after_` are kept apart, or the quietest of them would hide those old enough.
  SlotHeap young_;
  SlotHeap births_;                       // The young again, oldest first.
  std::vector<SlotHeap::Entry> entries_;  // Of the young, by slot.
};

}  // namespace mixtide::detail
