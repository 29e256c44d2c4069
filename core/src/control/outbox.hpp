#pragma once

#include <deque>
#include <vector>

#include "core/src/control/voices/slot.hpp"
#include "core/src/link/bus_edit.hpp"

namespace mixtide::detail {

struct CompiledDrives;
struct Control;

/// Sends commands, and loses none. When one cannot be sent, its verb is marked on its voice or bus, whose
/// last value goes once there is room; later calls follow it into that backlog, and each of them retries. So
/// a stalled renderer costs a bounded amount of memory, and ends up in the wanted state.
class Outbox {
 public:
  Outbox(Control& control, bool lockstep);

  /// While one lives, the renderer sees nothing that is sent. Then it sees all of it at once.
  class Hold {
   public:
    explicit Hold(Outbox& outbox) noexcept : outbox_(outbox) { ++outbox_.holds_; }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() {
      --outbox_.holds_;
      if (!outbox_.backlogged_) outbox_.publish();
    }

   private:
    Outbox& outbox_;
  };

  /// Control must have the command's value already.
  MIXTIDE_INLINE void post(const Command& command) {
    if (clear_ && stage(command)) [[likely]]
      return publish();
    post_slowly({command.op, command.target, command.generation, command.ramp, command.low, command.high});
  }
  void post(std::shared_ptr<BusEdit> edit);
  void post(std::shared_ptr<const CompiledDrives> program);
  /// Control has counted the dated calls before `key` as made, so the renderer must make them before it takes
  /// whatever is sent next.
  void mark(BatchKey key) noexcept {
    mark_ = key;
    clear_ = false;
  }
  /// Sends what it can of the backlog, if the renderer has made room since the last try.
  void retry();
  /// Lets a lockstep renderer catch up. False for any other.
  bool drain() noexcept;

  bool lockstep() const noexcept { return lockstep_; }
  bool backlogged() const noexcept { return backlogged_; }
  bool renderer_full() const noexcept { return plays_sent_ == link_.size.render_voices; }
  /// Before a page of slots is used.
  void make_room(std::size_t slots) { slots_.reserve(slots); }
  /// A voice has ended: drops what was held for it, and frees its place in the renderer if it had one.
  void forget(Slot& slot) noexcept;

 private:
  struct HeldBus {
    BusId id = no_bus;
    std::array<std::optional<int>, 5>
        ramps{};  // For volume, mute, pause, pitch and effects, where those are held.
  };

  MIXTIDE_INLINE bool stage(const Command& command) noexcept {
    if (command.op == Op::play && renderer_full()) return false;
    if (!link_.commands.stage(command.op, command.target, command.generation, command.ramp, command.low,
                              command.high))
      return false;
    plays_sent_ += static_cast<int>(command.op == Op::play);
    return true;
  }
  MIXTIDE_INLINE void publish() noexcept {
    if (holds_ == 0) link_.commands.publish();
  }
  bool stage_or_drain(const Command& command) noexcept {
    return stage(command) || (drain() && stage(command));
  }
  void post_slowly(const Command& command);
  void hold(const Command& command) noexcept;
  void queue_edit(std::shared_ptr<BusEdit> edit);
  void flush();
  bool flush_edits();
  bool flush_drives();
  bool flush_hearing() noexcept;
  bool flush(HeldBus& held);
  bool flush(Slot& slot) noexcept;

  Control& control_;
  Link& link_;
  bool lockstep_;
  bool clear_ = true;  // Nothing has to go before the next command.
  bool backlogged_ = false;
  int holds_ = 0;
  int plays_sent_ = 0;
  Frames tried_at_ = -1;

  // In the order that they go.
  std::optional<BatchKey> mark_;
  std::deque<std::shared_ptr<BusEdit>> edits_;
  std::array<HeldBus, bus_indices> buses_{};
  bool any_bus_ = false;
  std::array<std::optional<int>, limits::listeners + 1> hearing_ramps_;  // The last is for the speakers.
  std::shared_ptr<const CompiledDrives> program_;
  std::vector<std::pair<std::uint32_t, int>> inputs_;  // With their ramps.
  std::vector<Slot*> slots_;
};

}  // namespace mixtide::detail
