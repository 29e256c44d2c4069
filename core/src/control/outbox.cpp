#include "core/src/control/outbox.hpp"

#include <algorithm>
#include <bit>

#include "core/src/control/control.hpp"

namespace mixtide::detail {

Outbox::Outbox(Control& control, bool lockstep)
    : control_(control), link_(control.link), lockstep_(lockstep) {
  inputs_.reserve(limits::parameters);
}

bool Outbox::drain() noexcept {
  if (!lockstep_) return false;
  link_.commands.publish();
  control_.renderer.drain();
  return true;
}

void Outbox::post_slowly(const Command& command) {
  retry();
  if (clear_ && stage_or_drain(command)) return publish();
  hold(command);
  clear_ = false;
  backlogged_ = true;
}

void Outbox::hold(const Command& command) noexcept {
  if (for_voice(command.op)) {
    Slot& slot = control_.voices[command.target];
    slot.held |= bit_of(command.op);
    slot.held_ramps[static_cast<int>(command.op)] = command.ramp;
    if (!std::exchange(slot.listed, true)) slots_.push_back(&slot);
  } else if (for_hearing(command.op)) {
    hearing_ramps_[command.op == Op::speakers ? limits::listeners : command.target] = command.ramp;
  } else if (command.op == Op::input) {
    std::erase_if(inputs_, [&](const auto& held) { return held.first == command.target; });
    inputs_.emplace_back(command.target, command.ramp);
  } else {
    HeldBus& held = buses_[index_of(command.target)];
    if (std::exchange(held.id, command.target) != command.target) held.ramps = {};
    held.ramps[std::min(static_cast<int>(command.op) - static_cast<int>(Op::bus_volume), 4)] = command.ramp;
    any_bus_ = true;
  }
}

void Outbox::post(std::shared_ptr<BusEdit> edit) {
  const bool was_stuck = backlogged_;
  queue_edit(std::move(edit));
  was_stuck ? retry() : flush();
}

void Outbox::post(std::shared_ptr<const CompiledDrives> program) {
  program_ = std::move(program);
  backlogged_ ? retry() : flush();
}

/// Edits that wait become one, except that a bus's name may be used again after its removal.
void Outbox::queue_edit(std::shared_ptr<BusEdit> edit) {
  if (edits_.empty() || std::ranges::any_of(edits_.back()->changes, &BusChange::removes))
    return edits_.push_back(std::move(edit));
  for (BusChange& change : edit->changes) add_change(*edits_.back(), std::move(change));
  edits_.back()->ramp = edit->ramp;
}

void Outbox::retry() {
  const Frames clock = link_.clock.load(std::memory_order_relaxed);
  if (clear_ || (backlogged_ && std::exchange(tried_at_, clock) == clock)) return;
  flush();
}

void Outbox::flush() {
  if (mark_ && stage_or_drain(Command{Op::catch_up}.with(*mark_))) mark_.reset();
  bool room = !mark_ && flush_edits();
  if (room && any_bus_) {
    room = std::ranges::all_of(buses_, [&](HeldBus& held) { return flush(held); });
    any_bus_ = !room;
  }
  room = room && flush_hearing() && flush_drives();
  if (room) {
    // In order of play. One that waits for room in the renderer must not hold up the stops that will make it.
    std::ranges::sort(slots_, {}, &Slot::id);
    std::erase_if(slots_, [&](Slot* slot) { return flush(*slot); });
  }
  clear_ = room && slots_.empty();
  backlogged_ = !clear_;
  publish();
}

bool Outbox::flush_edits() {
  Loans& loans = control_.loans;
  for (; !edits_.empty(); edits_.pop_front()) {
    if (loans.over_budget() && (!drain() || loans.over_budget())) return false;
    if (stage_or_drain(loans.lend(edits_.front(), true))) continue;
    loans.recall(*edits_.front());
    return false;
  }
  return true;
}

bool Outbox::flush_drives() {
  if (program_ && !stage_or_drain(control_.loans.lend(program_))) {
    control_.loans.recall(*program_);
    return false;
  }
  program_.reset();
  std::erase_if(inputs_, [&](const auto& held) {
    const auto [input, ramp] = held;
    return stage(Command{Op::input, input, 0, ramp}.with(control_.drives[static_cast<int>(input)].value));
  });
  return inputs_.empty();
}

bool Outbox::flush_hearing() noexcept {
  const Hearing& hearing = control_.voices.pool.hearing();
  for (const Listener& listener : hearing.listeners) {
    std::optional<int>& ramp = hearing_ramps_[listener.index];
    for (std::uint32_t which = 0; ramp && which < listener_vectors; ++which) {
      if (!stage(vector_command(listener, which))) return false;
    }
    if (ramp && !stage(place_command(listener, *ramp))) return false;
    ramp.reset();
  }
  std::optional<int>& ramp = hearing_ramps_.back();
  if (ramp && stage(Command{.op = Op::speakers, .ramp = *ramp}.with(hearing.headphones))) ramp.reset();
  return !ramp;
}

bool Outbox::flush(HeldBus& held) {
  const BusRecord* bus = control_.buses.model().find(held.id);
  if (bus == nullptr) return true;
  const auto send = [&](Op op, auto value) {
    std::optional<int>& ramp = held.ramps[static_cast<int>(op) - static_cast<int>(Op::bus_volume)];
    if (ramp && stage(Command{op, held.id, 0, *ramp}.with(value))) ramp.reset();
    return !ramp;
  };
  if (const std::optional<int> ramp = std::exchange(held.ramps.back(), {}))
    queue_edit(control_.buses.restate_effects(*bus, *ramp));
  return flush_edits() && send(Op::bus_volume, *bus->settings.volume) &&
         send(Op::bus_mute, *bus->settings.muted) && send(Op::bus_pause, bus->paused) &&
         send(Op::bus_pitch, *bus->settings.pitch);
}

bool Outbox::flush(Slot& slot) noexcept {
  for (; slot.held != 0; slot.held &= slot.held - 1) {
    const int verb = std::countr_zero(slot.held);
    if (!stage(slot.latest(static_cast<Op>(verb), slot.held_ramps[verb]))) return false;
  }
  slot.listed = false;
  return true;
}

void Outbox::forget(Slot& slot) noexcept {
  if (slot.queued && !slot.play_held()) {
    --plays_sent_;
    tried_at_ = -1;
  }
  slot.held = 0;
}

}  // namespace mixtide::detail
