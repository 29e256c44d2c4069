// A voice's verbs.
#include "core/src/control/control.hpp"
#include "core/src/params/bus_params.hpp"

namespace mixtide {
namespace {

using detail::Control;
using detail::Op;
using detail::Slot;
using detail::valid;
using detail::voice_param;

/// Runs `act(control, slot)` if the voice is still there and `allowed`.
template <class Act>
MIXTIDE_INLINE inline bool act_on(const Voice& voice, bool allowed, Act act) {
  Control* control = detail::registry::find(detail::Access::key(voice));
  if (control == nullptr || !allowed) return false;
  const auto lock = control->enter();
  Slot* slot = control->voices.find(voice.id());
  return slot != nullptr && act(*control, *slot);
}

/// Sets a row of `voice_params`.
template <int Index, class Value>
MIXTIDE_FLATTEN bool set(const Voice& voice, Value given, Over over = {}) {
  constexpr const auto& param = std::get<Index>(detail::voice_params);
  return act_on(voice, valid(given, over), [&](Control& control, Slot& slot) {
    if (Index == voice_param("loop") && slot.source->kind == detail::Source::Kind::custom) return false;
    auto& kept = param.field(slot.values);
    const std::remove_reference_t<decltype(kept)> value = detail::clamped(param, given);
    const int ramp = param.ramps ? control.ramp(over) : detail::default_ramp;
    detail::Command command = slot.command(detail::set_op(Index), ramp).with(value);
    if (control.timeline.books()) [[unlikely]] {
      control.timeline.book(
          {command.op, command.target, command.generation, ramp, command.low, command.high});
      return true;
    }
    kept = value;
    if constexpr (param.rare) slot.values.extended = true;
    control.note_set(slot, Index);
    control.outbox.post(command);
    return true;
  });
}

/// The same as act_on(), for a verb that says why it failed.
template <class Act>
Result<> attempt_on(const Voice& voice, Act act) {
  std::optional<Result<>> result;
  act_on(voice, true, [&](Control& control, Slot& slot) {
    result = act(control, slot);
    if (!*result) control.warn(result->error().message());
    return true;
  });
  return result ? *result : Error(ErrorCode::not_found, "it has ended");
}

}  // namespace

bool detail::set_values(const Voice& voice, const action::Set& change) {
  return act_on(voice,
                all_valid(voice_params, change.to) && valid(change.over) && valid_sends(change.to.sends),
                [&](Control& control, Slot& slot) {
                  bool found = true;
                  control.as_one([&] {
                    if (change.to.sends) found = voice.set_sends(change.to.sends, change.over);
                    if (found && (change.to.layers || change.to.parameters)) {
                      const Result<> own = control.set_own(slot, change.to, change.over, change.over);
                      if (!own) control.warn(own.error().message());
                      found = static_cast<bool>(own);
                    }
                    for (int index = 0; found && index < voice_param_count; ++index) {
                      with_index<voice_param_count>(index, [&]<int Index> {
                        constexpr const auto& param = std::get<Index>(voice_params);
                        const auto& value = param.field(change.to);
                        if constexpr (param.clearable) {
                          if (value || std::ranges::count(change.cleared, param.key) > 0)
                            set<Index>(voice, value, change.over);
                        } else if (value) {
                          set<Index>(voice, *value, change.over);
                        }
                      });
                    }
                  });
                  return found;
                });
}

bool Voice::stop(Over over) const {
  // A stop is never refused: a fade time that makes no sense counts as none given.
  return act_on(*this, true, [&](Control& control, Slot& slot) {
    if (control.timeline.books()) {
      control.timeline.book(detail::addressed(control.stop_command(over), id_));
    } else {
      control.stop(slot, {{Outcome::stopped, Reason::requested}, control.clock()}, control.ramp(over));
    }
    return true;
  });
}

void detail::replay_stop(const Voice& voice, Over over, Frames frame, bool join) {
  act_on(voice, true, [&](Control& control, Slot& slot) {
    control.as_one([&] {
      control.call(slot.command(Op::ending).with(Leaving{frame, join}));
      if (!join) voice.stop(over);
    });
    return true;
  });
}

bool detail::set_paused(const Voice& voice, bool paused, Over over, bool alone) {
  return act_on(voice, valid(over), [&](Control& control, Slot& slot) {
    const Command command = slot.command(Op::pause, control.ramp(over)).with(paused);
    if (alone || !slot.music || slot.stopped) {
      control.call(command);
      return true;
    }
    control.as_one([&] {
      control.call(command);
      control.call(command, {.music = true});
    });
    return true;
  });
}

bool Voice::pause(Over over) const {
  return detail::set_paused(*this, true, over);
}

bool Voice::resume(Over over) const {
  return detail::set_paused(*this, false, over);
}

bool Voice::seek(Seconds to) const {
  return act_on(*this, valid(to), [&](Control& control, Slot& slot) {
    if (slot.source->kind == detail::Source::Kind::custom) return false;
    const detail::SeekTarget target{std::max(to.count(), 0.0), ++slot.seeks};
    slot.source->expect_seek(target.seconds);
    control.call(slot.command(Op::seek).with(target));
    return true;
  });
}

bool Voice::fade_to(float gain, Over over, FadeCurve curve) const {
  return act_on(*this, valid(gain, over, curve), [&](Control& control, Slot& slot) {
    control.call(slot.command(Op::fade, control.ramp(over))
                     .with(detail::FadeTarget{detail::clamped(detail::fade_param, gain), curve}));
    return true;
  });
}

Result<> Voice::set_layer(std::string_view layer, float volume, Over over) const {
  return attempt_on(
      *this, [&](Control& control, Slot& slot) { return control.set_layer(slot, layer, volume, over); });
}

Result<> Voice::set_parameter(std::string_view parameter, float value, Over over) const {
  return attempt_on(*this, [&](Control& control, Slot& slot) {
    return control.set_own_value(slot, parameter, value, over);
  });
}

bool Voice::set_bus(std::string_view bus, Over over) const {
  return act_on(*this, valid(over), [&](Control& control, Slot& slot) {
    const detail::BusRecord* target = control.buses.view().find(bus);
    if (target == nullptr) return false;
    slot.follows_definition = false;
    control.call(slot.command(Op::move, control.ramp(over)).with(target->id));
    return true;
  });
}

bool Voice::set_sends(const Sends& sends, Over over) const {
  return act_on(*this, valid(over) && detail::valid_sends(sends), [&](Control& control, Slot& slot) {
    detail::VoiceValues values;
    if (control.resolve(sends, values.sends) != nullptr) return false;
    control.as_one([&] {
      for (const Op op : {Op::first_sends, Op::sends})
        control.call(with_value(slot.command(op, control.ramp(over)), values));
    });
    return true;
  });
}

bool Voice::set_falloff(const Falloff& falloff, Over over) const {
  action::Set change{.over = over};
  detail::fill_empty(detail::falloff_params, change.to, falloff);
  return detail::set_values(*this, change);
}

bool Voice::set_volume(float volume, Over over) const {
  return set<voice_param("volume")>(*this, volume, over);
}

bool Voice::set_pan(float pan, Over over) const {
  return set<voice_param("pan")>(*this, pan, over);
}

bool Voice::set_pitch(float pitch, Over over) const {
  return set<voice_param("pitch")>(*this, pitch, over);
}

bool Voice::set_gain_db(float gain_db, Over over) const {
  return set<voice_param("gainDb")>(*this, gain_db, over);
}

bool Voice::set_position(Position position, Over over) const {
  return set<voice_param("position")>(*this, position, over);
}

bool Voice::clear_position(Over over) const {
  return set<voice_param("position")>(*this, std::optional<Position>(), over);
}

bool Voice::set_velocity(Position velocity, Over over) const {
  return set<voice_param("velocity")>(*this, velocity, over);
}

bool Voice::set_doppler(float scale, Over over) const {
  return set<voice_param("doppler")>(*this, scale, over);
}

bool Voice::set_direction(std::optional<Position> direction, Over over) const {
  return set<voice_param("direction")>(*this, direction, over);
}

bool Voice::set_cone(std::optional<Cone> cone, Over over) const {
  return set<voice_param("cone")>(*this, cone, over);
}

bool Voice::set_spread(float spread, Over over) const {
  return set<voice_param("spread")>(*this, spread, over);
}

bool Voice::set_radius(float radius, Over over) const {
  return set<voice_param("radius")>(*this, radius, over);
}

bool Voice::set_relative(bool relative, Over over) const {
  return set<voice_param("relative")>(*this, relative, over);
}

bool Voice::set_listener(std::optional<int> index) const {
  return set<voice_param("listener")>(*this, index);
}

bool Voice::set_priority(int priority) const {
  return set<voice_param("priority")>(*this, priority);
}

bool Voice::set_loop(bool loop) const {
  return set<voice_param("loop")>(*this, loop);
}

bool Voice::set_lowpass(std::optional<float> frequency, Over over) const {
  return set<voice_param("lowpass")>(*this, frequency, over);
}

bool Voice::set_highpass(std::optional<float> frequency, Over over) const {
  return set<voice_param("highpass")>(*this, frequency, over);
}

}  // namespace mixtide
