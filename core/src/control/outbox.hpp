#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/src/link/link.hpp"

namespace mixtide::detail {

/// Sends commands, and loses none. When one cannot be sent, its object joins a backlog that keeps the latest
/// command of each kind; later calls follow it there, and each of them retries. So a stalled renderer costs a
/// bounded amount of memory, and ends up in the wanted state.
class Outbox {
 public:
  /// `drain` makes a lockstep renderer take its commands at once; it is empty for any other.
  Outbox(Link& link, std::function<void()> drain);

  [[gnu::always_inline]] void post(const Command& command) noexcept {
    if (backlog_.empty() && send(command)) [[likely]]
      return;
    post_slowly({command.op, command.target, command.generation, command.ramp, command.low, command.high});
  }
  /// Sends now or not at all, even ahead of the backlog.
  [[gnu::always_inline]] bool send(const Command& command) noexcept {
    if (command.op == Op::play && renderer_full()) return false;
    if (!link_.commands.push(command)) return false;
    plays_sent_ += static_cast<int>(command.op == Op::play);
    return true;
  }
  /// Sends what it can of the backlog, if the renderer has made room since the last try.
  void retry() noexcept;
  /// Lets a lockstep renderer catch up. False for any other.
  bool drain() noexcept;

  bool backlogged() const noexcept { return !backlog_.empty(); }
  bool renderer_full() const noexcept { return plays_sent_ == link_.size.render_voices; }
  /// Whether a slot's play is still held back, so that the renderer knows nothing of it.
  bool holds_play(std::uint32_t slot) const noexcept { return (kinds_[slot] & 1U) != 0; }
  /// A voice has ended: drops what was held for it, and frees its place in the renderer if it had one.
  void forget(std::uint32_t slot) noexcept;

 private:
  using Held = std::array<std::array<std::byte, sizeof(Command)>, voice_op_count>;
  static constexpr std::uint16_t listed = 1U << 15U;

  void post_slowly(const Command& command) noexcept;
  bool flush(std::uint32_t object) noexcept;

  Link& link_;
  std::function<void()> drain_;
  // Objects are the slots, then the buses, then the listener.
  std::unique_ptr<Held[]> held_;      // Left untouched until needed, so that it costs no memory.
  std::vector<std::uint16_t> kinds_;  // One bit for each held command, and `listed`.
  std::vector<std::uint32_t> backlog_;
  int plays_sent_ = 0;
  Frames tried_at_ = -1;
};

}  // namespace mixtide::detail
