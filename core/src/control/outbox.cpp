#include "core/src/control/outbox.hpp"

#include <bit>

namespace mixtide::detail {

Outbox::Outbox(Link& link, std::function<void()> drain)
    : link_(link), drain_(std::move(drain)), kinds_(link.size.slots + limits::buses + 1) {
  held_ = std::make_unique_for_overwrite<Held[]>(kinds_.size());
  backlog_.reserve(kinds_.size());
}

bool Outbox::drain() noexcept {
  if (drain_) drain_();
  return static_cast<bool>(drain_);
}

void Outbox::post_slowly(const Command& command) noexcept {
  if (backlog_.empty()) drain();
  retry();
  if (backlog_.empty() && send(command)) return;

  std::uint32_t object = command.target;
  int kind = static_cast<int>(command.op);
  if (!for_voice(command.op)) {
    object = link_.size.slots + (command.op == Op::listener ? limits::buses : command.target);
    kind -= voice_op_count;
  }
  held_[object][kind] = std::bit_cast<Held::value_type>(command);
  if ((kinds_[object] & listed) == 0) backlog_.push_back(object);
  kinds_[object] |= listed | 1U << kind;
}

void Outbox::retry() noexcept {
  if (backlog_.empty()) return;
  const Frames clock = link_.clock.load(std::memory_order_relaxed);
  if (clock == tried_at_) return;
  tried_at_ = clock;
  // A play that waits for room in the renderer must not hold up the stops behind it, which are what will make
  // it.
  std::erase_if(backlog_, [&](std::uint32_t object) { return flush(object); });
}

bool Outbox::flush(std::uint32_t object) noexcept {
  std::uint16_t& kinds = kinds_[object];
  while (kinds != listed) {
    if (!send(std::bit_cast<Command>(held_[object][std::countr_zero(kinds)]))) return false;
    kinds &= kinds - 1;
  }
  kinds = 0;
  return true;
}

void Outbox::forget(std::uint32_t slot) noexcept {
  if (!holds_play(slot)) {
    --plays_sent_;
    tried_at_ = -1;
  }
  kinds_[slot] &= listed;
}

}  // namespace mixtide::detail
