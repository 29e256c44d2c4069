// What commands and edits do to the buses. An edit may have been dated before others were made, so nothing
// here trusts that its buses are still there, or that its routes still fit.
#include <algorithm>

#include "core/src/params/effect_params.hpp"
#include "core/src/render/buses/bus_tree.hpp"

namespace mixtide::detail {
namespace {

bool any_change(const Command& edit, bool BusChange::* flag) noexcept {
  return std::ranges::any_of(edit.payload<const BusEdit*>()->changes, flag);
}

}  // namespace

void BusTree::apply(const Command& command) noexcept {
  if (command.op == Op::edit) return edit(command, EditPart::whole);
  if (command.op == Op::bus_pause) {
    voices_.note_pauses(command.ramp);
    return set_paused(command, true);
  }
  RenderBus* bus = find(command.target);
  if (bus == nullptr) return;
  const int frames = context_.ramp_frames(command.ramp, bus->live);
  bus->awake = context_.ranks_stale = true;
  if (command.op == Op::bus_volume) {
    bus->volume.move_to(command.payload<float>(), frames);
  } else if (command.op == Op::bus_pitch) {
    set_pitch(bus->pitch, command.payload<float>(), context_.ramp_frames(command.ramp, true));
  } else if (command.op == Op::bus_mute) {
    bus->mute.move_to(command.payload<bool>() ? 0.0f : 1.0f, frames);
  } else {
    const auto [id, number] = command.payload<EffectValue>();
    const auto [insert, place] = bus->chain.find(id);
    if (insert == nullptr) return;
    command.op == Op::effect_tune ? insert->tune(frames)
                                  : set_number(insert->values, static_cast<int>(command.generation), number);
    return context_.record(command.with(EffectValue{place, number}));
  }
  context_.record(command);
}

void BusTree::take(Call& call, Frames frame) noexcept {
  const Command& command = call.command;
  if (frame <= context_.clock) return apply(command);
  if (command.op == Op::bus_pause) {
    set_paused(command, false);
    if (command.ramp == default_ramp) voices_.pause_from(frame);
  } else if (command.op == Op::edit) {
    // The new bus may have the name of one that is yet to go, and a capture must tell of them in order.
    call.made_buses = removals_put_off_ == 0 && any_change(command, &BusChange::creates);
    if (call.made_buses) edit(command, EditPart::new_buses);
    removals_put_off_ += static_cast<int>(any_change(command, &BusChange::removes));
  }
}

void BusTree::complete(const Call& call) noexcept {
  if (call.command.op != Op::edit) return apply(call.command);
  removals_put_off_ -= static_cast<int>(any_change(call.command, &BusChange::removes));
  edit(call.command, call.made_buses ? EditPart::rest : EditPart::whole);
}

void BusTree::set_paused(const Command& command, bool heard) noexcept {
  const auto set = [&](RenderBus* bus) {
    bus->will_pause = command.payload<bool>();
    if (heard) bus->paused = bus->will_pause;
  };
  if (command.target == no_bus) {
    std::ranges::for_each(routing_.buses(), set);
  } else if (RenderBus* bus = find(command.target)) {
    set(bus);
  }
}

void BusTree::edit(const Command& command, EditPart part) noexcept {
  const BusEdit& given = *command.payload<const BusEdit*>();
  const auto for_each_change = [&](auto act) {
    for (const BusChange& each : given.changes) {
      if (includes(part, each)) act(each, find(each.bus));
    }
  };
  ++edits_;
  context_.ranks_stale = true;
  context_.record(command.with(part));
  const auto moves_a_bus = [](const BusChange& each) { return each.parent.has_value(); };
  if (part != EditPart::new_buses && std::ranges::any_of(given.changes, moves_a_bus))
    voices_.note_pauses(default_ramp);

  for_each_change([&](const BusChange& each, RenderBus*) {
    if (each.creates && comes_after(each.bus, buses_[index_of(each.bus)]->id)) create(each.bus);
  });
  // Every parent is set before any is checked, since two buses may change places.
  for_each_change([&](const BusChange& each, RenderBus* bus) {
    if (bus != nullptr && each.parent && find(*each.parent) != nullptr) bus->parent = *each.parent;
  });
  for_each_change([&](const BusChange& each, RenderBus* bus) {
    if (bus == nullptr || !each.parent) return;
    int steps = 0;
    const bool looped = context_.on_way_up(
        bus->parent, [&](const BusInput& above) { return &above == bus || ++steps > bus_indices; });
    if (looped && steps <= bus_indices) bus->parent = master_bus;
  });
  for_each_change([&](const BusChange& each, RenderBus* bus) {
    if (bus != nullptr) return change(*bus, each, command.ramp);
    if (each.chain) context_.link.returned.give(*each.chain);
    if (each.ducks) context_.link.returned.give(*each.ducks);
  });
  for_each_change([&](const BusChange& each, RenderBus* bus) {
    if (bus != nullptr && each.removes) remove(*bus, command.ramp);
  });
  if (part != EditPart::new_buses) context_.link.returned.give(given);
}

void BusTree::create(BusId id) noexcept {
  RenderBus& bus = *buses_[index_of(id)];
  bus.id = id;
  bus.parent = id == master_bus ? no_bus : master_bus;
  bus.edit = edits_;
  bus.paused = bus.will_pause = bus.removed = bus.live = bus.sounding = bus.ringing = false;
  bus.volume = bus.driven = bus.mute = bus.pitch = bus.driven_pitch = dsp::Ramp(1.0f);
  bus.last_pitch = bus.next_pitch = 1;
  bus.duck = {};
  bus.detector.reset();
  bus.meter.reset();
  routing_.add(bus);
}

void BusTree::change(RenderBus& bus, const BusChange& change, int ramp) noexcept {
  const int frames = frames_for(bus, ramp, bus.live);
  bus.awake = true;
  if (change.volume) bus.volume.move_to(*change.volume, frames);
  if (change.pitch && *change.pitch != bus.pitch.target())
    set_pitch(bus.pitch, *change.pitch, frames_for(bus, ramp, true));
  if (pitched_ && (change.creates || change.parent))
    pitch_frames_ = std::max(pitch_frames_, context_.size.glide);
  if (change.muted) bus.mute.move_to(*change.muted ? 0.0f : 1.0f, frames);
  if (change.chain) bus.chain.adopt(change.chain.get(), frames, context_.link, change.inherited);
  if (change.ducks) bus.duck.adopt(change.ducks.get(), context_.link);
  if (change.sends) {
    for_each_send(bus, [&](Route& route, const RenderBus& to) {
      route.sends = 0;
      if (std::ranges::count(*change.sends, to.id, &SendGain::to) == 0) route.drive = {};
    });
    bus.sends_to.reset();
    for (const SendGain& send : *change.sends) {
      if (find(send.to) == nullptr) continue;
      bus.routes[index_of(send.to)].sends += send.gain;
      bus.sends_to.set(index_of(send.to));
    }
    for (const SendGain& send : *change.sends) {
      if (RenderBus* to = find(send.to)) routing_.steer(bus, *to, frames_for(bus, ramp, bus.sounding));
    }
  }
  if (change.creates || change.parent || change.sends) reroute(bus, ramp);
}

/// Steers the routes that a bus has, and the one to its parent.
void BusTree::reroute(RenderBus& bus, int ramp) noexcept {
  const int frames = frames_for(bus, ramp, bus.sounding);
  if (bus.parent != no_bus) routing_.steer(bus, *buses_[index_of(bus.parent)], frames);
  for (RenderBus* to : bus.targets) routing_.steer(bus, *to, frames);
}

void BusTree::remove(RenderBus& bus, int ramp) noexcept {
  voices_.note_pauses(ramp);
  voices_.rehome(bus, ramp);
  bus.removed = true;
  ++removed_;
  if (pitched_) pitch_frames_ = std::max(pitch_frames_, context_.size.glide);
  for (RenderBus* other : routing_.buses()) {
    if (other->removed) continue;
    other->duck.drop(bus.id, context_.size.glide);
    other->sends_to.reset(index_of(bus.id));
    other->route_to(bus).sends = 0;
    other->route_to(bus).drive = {};
    if (other->route_to(bus).state == Route::State::none) continue;
    if (other->parent == bus.id) other->parent = bus.parent;
    reroute(*other, ramp);
  }
  if (!bus.live && !bus.sounding) return vacate(bus);
  // A voice's move may have to wait a glide for an earlier one.
  const int frames = context_.ramp_frames(ramp, true);
  bus.moving_out = Frames{frames} + context_.size.glide + context_.size.quantum;
  bus.fade_out = std::max(frames, context_.size.glide);
}

void BusTree::vacate(RenderBus& bus) noexcept {
  --removed_;
  voices_.leave(bus);
  routing_.erase(bus);
  bus.chain.adopt(nullptr, 0, context_.link);
  bus.duck.adopt(nullptr, context_.link);
  bus.buffer.block(context_.size.quantum).clear();
  if (std::exchange(bus.decoding, false)) bus.field->decoder.reset();
  bus.field_passes = false;
  context_.link.buses[index_of(bus.id)].gone.store(bus.id, std::memory_order_release);
}

}  // namespace mixtide::detail
