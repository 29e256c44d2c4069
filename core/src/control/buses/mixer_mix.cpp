// The Mixer's verbs for buses, sound definitions and the listener.
#include "core/src/access.hpp"
#include "core/src/control/control.hpp"

namespace mixtide {

using detail::Access;

Bus Mixer::bus(std::string_view name) const {
  const auto held = control_->lock();
  return Access::bus(control_, control_->buses.find(name));
}

Result<Bus> Mixer::create_bus(std::string_view name, std::string_view parent) {
  const auto held = control_->lock();
  if (!bus(name)) {
    const BusSettings settings{std::string(name), std::string(parent)};
    if (auto made = control_->edit_buses({&settings, 1}, {}); !made) return made.error();
  }
  return bus(name);
}

std::vector<Bus> Mixer::buses() const {
  const auto held = control_->lock();
  std::vector<Bus> all(control_->buses.settings().size());
  for (int index = 0; Bus& bus : all) bus = Access::bus(control_, index++);
  return all;
}

Result<> Mixer::define_sound(std::string_view name, SoundDefinition definition) {
  return apply({.sounds = {{std::string(name), std::move(definition)}}});
}

void Mixer::undefine_sound(std::string_view name) {
  const auto held = control_->lock();
  if (control_->sounds.find(name) != nullptr) control_->sounds.intern(name).definition.reset();
}

std::optional<SoundDefinition> Mixer::sound_definition(std::string_view name) const {
  const auto held = control_->lock();
  const detail::Sound* sound = control_->sounds.find(name);
  return sound != nullptr ? sound->definition : std::nullopt;
}

Result<> Mixer::apply(const Mix& mix, Over over) {
  const auto held = control_->lock();
  for (const auto& [name, definition] : mix.sounds) {
    if (auto checked = detail::SoundTable::check(name, definition); !checked) return checked;
    const std::string_view bus_name = definition.defaults.bus.view();
    if (bus_name.empty() || bus(bus_name) || std::ranges::count(mix.buses, bus_name, &BusSettings::name) > 0)
      continue;
    return Error(ErrorCode::not_found,
                 "sound '" + name + "': there is no bus '" + std::string(bus_name) + "'");
  }
  if (!mix.buses.empty()) {
    if (auto edited = control_->edit_buses(mix.buses, over); !edited) return edited;
  }
  for (const auto& [name, definition] : mix.sounds) control_->sounds.define(name, definition);
  return {};
}

Mix Mixer::mix() const {
  const auto held = control_->lock();
  const auto settings = control_->buses.settings();
  return {{settings.begin(), settings.end()}, control_->sounds.definitions()};
}

bool Mixer::set_listener(const Listener& listener, Over over) {
  if (!detail::finite(listener.position, listener.angle, over)) return false;
  const auto held = control_->lock();
  const Listener clamped{detail::clamp_position(listener.position),
                         std::clamp(listener.angle, -1e30f, 1e30f)};
  control_->listener_set = true;
  // Games set it every frame, and a listener who stands still should cost the renderer nothing.
  if (clamped == control_->voices.listener() && !over) return true;
  control_->voices.set_listener(clamped);
  control_->outbox.post(
      detail::Command{.op = detail::Op::listener, .ramp = control_->ramp(over)}.with(clamped));
  return true;
}

Listener Mixer::listener() const {
  const auto held = control_->lock();
  return control_->voices.listener();
}

}  // namespace mixtide
