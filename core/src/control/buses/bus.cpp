// A bus's verbs.
#include <fmt/core.h>

#include "core/src/access.hpp"
#include "core/src/control/control.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide {
namespace {

using detail::BusRecord;
using detail::Command;
using detail::Control;
using detail::Op;

/// Runs `act(control, bus)` on the bus as the call finds it, and passes a failure on to the log, since games
/// seldom look.
template <class Act>
Result<> attempt(const Bus& handle, Act act) {
  Control* control = detail::registry::find(detail::Access::key(handle));
  if (control == nullptr) return Error(ErrorCode::not_found, "the bus handle is empty");
  const auto lock = control->enter();
  const BusRecord* bus = control->buses.view().find(detail::Access::id(handle));
  Result<> result = bus != nullptr
                        ? act(*control, *bus)
                        : Error(ErrorCode::not_found, "an edit was made to a bus that does not exist");
  if (!result) control->warn(result.error().message());
  return result;
}

Result<> edit_bus(const Bus& handle, BusSettings settings, Over over) {
  return attempt(handle, [&](Control& control, const BusRecord& bus) {
    settings.name = bus.settings.name;
    return control.edit_buses({&settings, 1}, over);
  });
}

template <class Payload>
Result<> command_bus(const Bus& handle, Op op, std::optional<Payload> BusSettings::* key, Payload payload,
                     Over over) {
  return attempt(handle, [&](Control& control, const BusRecord& bus) {
    if (!control.overrule.expired()) {
      BusSettings edit;
      edit.*key = payload;
      return edit_bus(handle, std::move(edit), over);
    }
    control.call(Command{op, bus.id, 0, control.ramp(over)}.with(payload));
    return Result<>{};
  });
}

/// Runs `act(control, bus)`; for an empty handle it gives a blank value.
template <class Act, class Value = std::invoke_result_t<Act, Control&, const BusRecord&>>
Value with_bus(const Bus& handle, Act act) {
  Control* control = detail::registry::find(detail::Access::key(handle));
  if (control == nullptr) return Value();
  const auto lock = control->enter();
  const BusRecord* bus = control->buses.find(detail::Access::id(handle));
  return bus != nullptr ? act(*control, *bus) : Value();
}

void set_bus_paused(const Bus& handle, bool paused, Over over) {
  with_bus(handle, [&](Control& control, const BusRecord& bus) {
    control.call(Command{Op::bus_pause, bus.id, 0, control.ramp(over)}.with(paused));
  });
}

}  // namespace

Bus::operator bool() const {
  return with_bus(*this, [](Control&, const BusRecord&) { return true; });
}

std::string Bus::name() const {
  return with_bus(*this, [](Control&, const BusRecord& bus) { return bus.settings.name; });
}

BusSettings Bus::settings() const {
  return with_bus(*this, [](Control&, const BusRecord& bus) { return bus.settings; });
}

float Bus::volume() const {
  return with_bus(*this, [](Control&, const BusRecord& bus) { return *bus.settings.volume; });
}

float Bus::pitch() const {
  return with_bus(*this, [](Control&, const BusRecord& bus) { return *bus.settings.pitch; });
}

bool Bus::muted() const {
  return with_bus(*this, [](Control&, const BusRecord& bus) { return *bus.settings.muted; });
}

bool Bus::paused() const {
  return with_bus(*this, [](Control&, const BusRecord& bus) { return bus.paused; });
}

// Any thread may call this, so it reads nothing but atomics.
BusMeter Bus::meter() const {
  const Control* control = detail::registry::find(mixer_);
  if (control == nullptr) return {};
  const detail::BusStatus& status = control->link.buses[detail::index_of(id_)];
  if (status.id.get() != id_ || status.gone == id_) return {};
  return {status.peak.get(), status.rms.get(), status.duck_gain.get(), status.reduction_db.get()};
}

Result<> Bus::set_volume(float volume, Over over) const {
  if (!detail::valid(volume, over)) return edit_bus(*this, {.volume = volume}, over);
  return command_bus(*this, Op::bus_volume, &BusSettings::volume, detail::clamped(detail::bus_volume, volume),
                     over);
}

Result<> Bus::set_pitch(float pitch, Over over) const {
  if (!detail::valid(pitch, over)) return edit_bus(*this, {.pitch = pitch}, over);
  return command_bus(*this, Op::bus_pitch, &BusSettings::pitch, detail::clamped(detail::bus_pitch, pitch),
                     over);
}

Result<> Bus::set_muted(bool muted, Over over) const {
  if (!detail::valid(over)) return edit_bus(*this, {.muted = muted}, over);
  return command_bus(*this, Op::bus_mute, &BusSettings::muted, muted, over);
}

Result<> Bus::set_effects(std::vector<Effect> effects, Over over) const {
  return edit_bus(*this, {.effects = std::move(effects)}, over);
}

Result<> Bus::set_effect(std::size_t index, const Effect& given, Over over) const {
  return attempt(*this, [&](Control& control, const BusRecord& bus) -> Result<> {
    const std::vector<Effect>& effects = *bus.settings.effects;
    if (index >= effects.size())
      return Error(ErrorCode::not_found,
                   fmt::format("bus '{}': there is no effect {}", bus.settings.name, index));
    // Else changing a value would cut the links that find the effect by its id.
    Effect effect = given;
    if (detail::id_of(given).empty() && given.index() == effects[index].index())
      detail::set_id(effect, detail::id_of(effects[index]));
    if (!detail::same_kind(effect, effects[index]) || detail::is_custom(effect) ||
        !detail::valid_effect(effect) || detail::id_of(effect) != detail::id_of(effects[index]) ||
        !detail::valid(over) || !control.overrule.expired()) {
      BusSettings edit{.name = bus.settings.name, .effects = effects};
      (*edit.effects)[index] = effect;
      return control.edit_buses({&edit, 1}, over, ~(1U << index));
    }
    const std::uint64_t insert = bus.inserts[index]->id;
    const Command tune =
        Command{Op::effect_tune, bus.id, 0, control.ramp(over)}.with(detail::EffectValue{insert, 0});
    control.as_one([&] {
      detail::describe(effect, [&](const auto& kind, const auto& values) {
        detail::for_each_numbered_row(kind.params, [&](const auto& param, std::uint32_t number) {
          const detail::EffectValue value{insert,
                                          detail::to_number(detail::clamped(param, param.field(values)))};
          control.call(Command{Op::effect_value, tune.target, number}.with(value));
        });
      });
      control.call(tune);
    });
    return {};
  });
}

Result<> Bus::set_ducking(const DuckRule& rule) const {
  return set_duck_rules({rule});
}

Result<> Bus::set_duck_rules(std::vector<DuckRule> rules) const {
  return edit_bus(*this, {.duck = std::move(rules)}, {});
}

Result<> Bus::set_sends(std::vector<Send> sends, Over over) const {
  return edit_bus(*this, {.sends = std::move(sends)}, over);
}

Result<> Bus::set_parent(std::string parent, Over over) const {
  return edit_bus(*this, {.parent = std::move(parent)}, over);
}

Result<> Bus::remove(Over over) const {
  return edit_bus(*this, {.remove = true}, over);
}

void Bus::stop(Over over) const {
  with_bus(*this, [&](Control& control, const BusRecord& bus) {
    control.call(control.stop_command(over), {.bus = bus.id});
  });
}

void Bus::pause(Over over) const {
  set_bus_paused(*this, true, over);
}

void Bus::resume(Over over) const {
  set_bus_paused(*this, false, over);
}

void Bus::clear() const {
  with_bus(*this, [&](Control& control, const BusRecord&) {
    control.as_one([&] {
      stop();
      const detail::BusModel& model = control.buses.view();
      std::vector<BusSettings> edits;
      for (const BusRecord* bus : model.buses()) {
        if (model.under(bus->id, id_) && !bus->inserts.empty())
          edits.push_back({.name = bus->settings.name, .effects = bus->settings.effects});
      }
      if (!edits.empty()) static_cast<void>(control.buses.edit(edits, detail::default_ramp, ~0U, true));
    });
  });
}

}  // namespace mixtide
