// A voice's verbs.
#include "core/src/control/control.hpp"

namespace mixtide {
namespace {

using detail::Control;
using detail::finite;
using detail::Op;
using detail::Slot;

/// Runs `act(slot, ramp)` if the voice is still there and `valid`.
template <class Act>
bool act_on(Control* control, VoiceId id, bool valid, Over over, Act act) {
  if (control == nullptr || !valid || !finite(over)) return false;
  const auto lock = control->lock();
  Slot* slot = control->voices.find(id);
  if (slot == nullptr) return false;
  if constexpr (std::is_void_v<decltype(act(*slot, 0))>) {
    act(*slot, control->ramp(over));
    return true;
  } else {
    return act(*slot, control->ramp(over));
  }
}

/// Keeps a value in its field of the slot, and sends it.
template <Op Verb, class Value>
bool set(Control* control, VoiceId id, bool valid, Value Slot::* field, Value value, Over over) {
  return act_on(control, id, valid, over, [&](Slot& slot, int ramp) {
    slot.*field = value;
    if constexpr (Verb == Op::position) {
      slot.spatial = true;
      if (!control->listener_set) control->need_listener();
    }
    if constexpr (Verb == Op::priority) control->voices.reorder(slot);
    if constexpr (Verb != Op::pan && Verb != Op::pitch) control->voices.reweigh(slot);
    control->outbox.post(slot.command(Verb, ramp).with(value));
  });
}

bool set_paused(Control* control, VoiceId id, bool paused, Over over) {
  return act_on(control, id, true, over, [&](Slot& slot, int ramp) {
    slot.paused = paused;
    control->sync_pause(slot, ramp);
  });
}

}  // namespace

bool Voice::stop(Over over) const {
  // A stop is never refused: a fade time that makes no sense counts as none given.
  return act_on(control_, id_, true, {}, [&](Slot& slot, int) {
    control_->stop(slot, {Outcome::stopped, Reason::requested}, control_->ramp(over));
  });
}

bool Voice::pause(Over over) const {
  return set_paused(control_, id_, true, over);
}

bool Voice::resume(Over over) const {
  return set_paused(control_, id_, false, over);
}

bool Voice::seek(Seconds to) const {
  return act_on(control_, id_, finite(to), {}, [&](Slot& slot, int) {
    if (slot.source->kind == detail::Source::Kind::custom) return false;
    slot.seek = {std::max(to.count(), 0.0), slot.seek.ticket + 1};
    slot.source->expect_seek(slot.seek.seconds);
    control_->outbox.post(slot.command(Op::seek).with(slot.seek));
    return true;
  });
}

bool Voice::set_volume(float volume, Over over) const {
  return set<Op::volume>(control_, id_, finite(volume), &Slot::volume, detail::clamp_gain(volume), over);
}

bool Voice::set_pan(float pan, Over over) const {
  return set<Op::pan>(control_, id_, finite(pan), &Slot::pan, detail::clamp_pan(pan), over);
}

bool Voice::set_pitch(float pitch, Over over) const {
  return set<Op::pitch>(control_, id_, finite(pitch), &Slot::pitch, detail::clamp_pitch(pitch), over);
}

bool Voice::fade_to(float gain, Over over) const {
  return set<Op::fade>(control_, id_, finite(gain), &Slot::fade, detail::clamp_gain(gain), over);
}

bool Voice::set_position(Position position, Over over) const {
  return set<Op::position>(control_, id_, finite(position), &Slot::position, detail::clamp_position(position),
                           over);
}

bool Voice::set_falloff(const Falloff& falloff, Over over) const {
  const bool valid = finite(falloff.min_distance, falloff.max_distance, falloff.rolloff);
  return set<Op::falloff>(control_, id_, valid, &Slot::falloff, detail::clamp_falloff(falloff), over);
}

bool Voice::set_priority(int priority) const {
  return set<Op::priority>(control_, id_, true, &Slot::priority, priority, {});
}

bool Voice::set_loop(bool loop) const {
  return act_on(control_, id_, true, {}, [&](Slot& slot, int) {
    if (slot.source->kind == detail::Source::Kind::custom) return false;
    slot.loop = loop;
    if (loop) control_->watched_voices += static_cast<int>(!std::exchange(slot.watched, true));
    control_->voices.reorder(slot);
    control_->outbox.post(slot.command(Op::loop).with(loop));
    return true;
  });
}

bool Voice::set_lowpass(std::optional<float> frequency, Over over) const {
  return act_on(control_, id_, finite(frequency), over, [&](Slot& slot, int ramp) {
    control_->outbox.post(slot.command(Op::lowpass, ramp).with(detail::clamp_lowpass(frequency)));
  });
}

bool Voice::set_bus(std::string_view bus, Over over) const {
  return act_on(control_, id_, true, over, [&](Slot& slot, int ramp) {
    const int index = control_->buses.find(bus);
    if (index < 0) return false;
    slot.bus = index;
    control_->outbox.post(slot.command(Op::move, ramp).with(index));
    control_->sync_pause(slot, detail::default_ramp);
    return true;
  });
}

}  // namespace mixtide
