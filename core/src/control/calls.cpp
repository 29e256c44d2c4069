// What a call does to the game thread's own records, whether it is made at once or when its date has come.
#include <algorithm>

#include "core/src/control/control.hpp"
#include "core/src/params/bus_params.hpp"

namespace mixtide::detail {

void Control::call(const Command& command, const Selector& targets) {
  timeline.books() ? timeline.book(command, targets)
                   : make({command, targets, voices.plays()}, clock(), false);
}

void Control::as_one(Calls calls) {
  if (timeline.books() && !timeline.in_scope())
    return static_cast<void>(timeline.at(timeline.frame(), calls));
  const Outbox::Hold hold(outbox);
  calls.run();
}

void Control::make(const Call& call, Frames frame, bool dated) {
  const Command& command = call.command;
  if (call.voices) {
    const Outbox::Hold hold(outbox);
    if (!dated && command.op == Op::stop) timeline.make_way(call, false);
    const auto make_if_covered = [&](Slot& slot) {
      // A call made now also reaches the plays that are dated later, or they would outlive a stop_all().
      const bool reached = dated ? !slot.booked : serial_of(slot.id) <= call.plays_before;
      const auto under = [&](BusId top) { return buses.model().under(slot.bus, top); };
      if (reached && call.voices.covers(spec(slot), under))
        make(slot, addressed(command, slot.id), frame, dated);
    };
    call.voices.sound != nullptr ? voices.for_each_of(Sound::of(call.voices.sound), make_if_covered)
                                 : for_each_voice(make_if_covered);
  } else if (for_voice(command.op)) {
    Slot& slot = voices[command.target];
    if (slot.id != 0 && generation_of(slot.id) == command.generation) make(slot, command, frame, dated);
  } else if (for_hearing(command.op)) {
    voices.pool.hear(command);
    send(command, dated);
  } else if (for_drives(command.op)) {
    drives.make(command, dated);
  } else {
    buses.make(command, dated);
  }
}

void Control::make(Slot& slot, const Command& command, Frames frame, bool dated) {
  switch (command.op) {
    case Op::play: return admit(slot, dated);
    case Op::stop:
      return stop(slot, {{Outcome::stopped, command.payload<Reason>()}, frame}, command.ramp, dated);
    case Op::fade:
      voices.pool.take(slot, command);
      slot.fade_curve = command.payload<FadeTarget>().curve;
      break;
    case Op::ending:
      if (dated) return;
      slot.leaving = command.payload<Leaving>();
      break;
    case Op::move: slot.bus = buses.model().home(command.payload<BusId>()); break;
    case Op::pause: slot.paused = command.payload<bool>(); break;
    case Op::seek:
      slot.seek = command.payload<SeekTarget>();
      if (dated && !slot.play_held()) return;
      break;
    default:
      if (layer_of(command.op) >= 0) slot.layers[layer_of(command.op)] = command.payload<float>();
      if (own_value_of(command.op) >= 0) slot.own[own_value_of(command.op)] = command.payload<OwnValue>();
      store(command, slot.values);
      note_set(slot, param_of(command.op));
  }
  send(command, dated);
}

void Control::unmake(const Line<Call>& calls, Reason reason) {
  std::vector<const Picks*> drawn;
  calls.for_each([&](const Call& call) {
    const Slot* slot = call.command.op == Op::play ? &voices[call.command.target] : nullptr;
    if (slot != nullptr && generation_of(slot->id) == call.command.generation && slot->picks.sound != nullptr)
      drawn.push_back(&slot->picks);
  });
  std::for_each(drawn.rbegin(), drawn.rend(), [&](const Picks* picks) { sounds.undo(*picks); });
  calls.for_each([&](const Call& call) {
    const Command& command = call.command;
    if (command.op == Op::edit) buses.unmake(command);
    if (command.op == Op::drives) loans.recall(*command.payload<const DriveProgram*>());
    if (command.op == Op::play)
      make({Command{Op::stop, command.target, command.generation}.with(reason)}, clock(), false);
  });
}

void Control::rehome(BusId bus, BusId heir) {
  for (Slot* slot : voices.live()) {
    if (slot->bus != bus) continue;
    slot->bus = heir;
    // The renderer moves the voices that it has admitted.
    if (slot->booked || outbox.backlogged()) outbox.post(slot->command(Op::move).with(heir));
  }
}

void Control::follow_definition(Slot& slot, Over over) {
  const SoundDefinition* definition = slot.sound.get() != nullptr ? slot.sound->definition.get() : nullptr;
  const BusRecord* named =
      definition != nullptr ? buses.view().find(definition->defaults.bus.view()) : nullptr;
  const BusId bus = named != nullptr ? named->id : slot.music ? music_bus : sfx_bus;
  slot.follows_definition = true;
  if (bus != slot.bus) call(slot.command(Op::move, ramp(over)).with(bus));
}

const Send* Control::resolve(const Sends& sends, VoiceSendGains& gains, bool designed) {
  auto next = gains.begin();
  for (const Send& send : sends) {
    const BusRecord* bus = buses.view().find(send.to);
    if (bus == nullptr && !designed) return &send;
    if (bus != nullptr) *next++ = {bus->id, clamped(std::get<0>(send_params), send.gain)};
  }
  return nullptr;
}

Result<> Control::edit_buses(std::span<const BusSettings> edits, Over over, std::uint32_t inherited) {
  if (!valid(over)) return Error(ErrorCode::invalid_argument, "the time for a bus edit is NaN or infinite");
  const auto last_word = overrule.lock();
  if (!last_word) return buses.edit(edits, ramp(over), inherited);
  std::vector<BusSettings> overruled(edits.begin(), edits.end());
  for (BusSettings& edit : overruled) (*last_word)(edit);
  return buses.edit(overruled, ramp(over), inherited);
}

}  // namespace mixtide::detail
