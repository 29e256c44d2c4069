// The Mixer's verbs for buses, sound definitions and the listener.
#include "core/src/access.hpp"
#include "core/src/control/control.hpp"

namespace mixtide {

Bus Mixer::bus(std::string_view name) const {
  const auto held = control_->enter();
  const detail::BusRecord* bus = control_->buses.view().find(name);
  return control_->handle<Bus>(bus != nullptr ? bus->id : detail::no_bus);
}

Result<Bus> Mixer::create_bus(std::string_view name, std::string_view parent) {
  const auto held = control_->enter();
  if (control_->buses.view().find(name) == nullptr) {
    const BusSettings settings{std::string(name), std::string(parent)};
    if (auto made = control_->edit_buses({&settings, 1}, {}); !made) return made.error();
  }
  return bus(name);
}

std::vector<Bus> Mixer::buses() const {
  const auto held = control_->enter();
  std::vector<Bus> all;
  for (const detail::BusRecord* bus : control_->buses.model().buses())
    all.push_back(control_->handle<Bus>(bus->id));
  return all;
}

Result<> Mixer::define_sound(std::string_view name, SoundDefinition definition) {
  return apply({.sounds = {{std::string(name), std::move(definition)}}});
}

void Mixer::undefine_sound(std::string_view name) {
  const auto held = control_->enter();
  control_->sounds.undefine(name);
}

std::optional<SoundDefinition> Mixer::sound_definition(std::string_view name) const {
  const auto held = control_->enter();
  const detail::Sound* sound = control_->sounds.find(name);
  return sound != nullptr && sound->definition ? std::optional(*sound->definition) : std::nullopt;
}

Result<> Mixer::apply(const Mix& mix, Over over) {
  const auto held = control_->enter();
  for (const auto& [name, definition] : mix.sounds) {
    if (auto checked = detail::SoundTable::check(name, definition); !checked) return checked;
    const std::string_view bus_name = definition.defaults.bus.view();
    bool there = control_->buses.view().find(bus_name) != nullptr ||
                 std::ranges::count(mix.buses, bus_name, &BusSettings::name) > 0;
    for (const BusSettings& edit : mix.buses) there = there && !(edit.remove && edit.name == bus_name);
    if (bus_name.empty() || there) continue;
    return Error(ErrorCode::not_found,
                 "sound '" + name + "': there is no bus '" + std::string(bus_name) + "'");
  }
  Result<> result;
  control_->as_one([&] {
    if (!mix.buses.empty()) result = control_->edit_buses(mix.buses, over);
    if (!result) return;
    for (const auto& [name, definition] : mix.sounds) {
      const detail::Sound& sound = control_->sounds.define(name, definition);
      control_->voices.for_each_of(&sound, [&](detail::Slot& slot) {
        if (slot.follows_definition && slot.sound.get() == &sound) control_->follow_definition(slot, over);
      });
    }
  });
  return result;
}

void detail::set_overrule(Mixer& mixer, std::weak_ptr<const Overrule> overrule) {
  const auto held = lock(mixer);
  Access::control(mixer).overrule = std::move(overrule);
}

Mix Mixer::mix() const {
  const auto held = control_->enter();
  return {control_->buses.model().settings(), control_->sounds.definitions()};
}

bool detail::move_listener(Mixer& mixer, const action::Listen& move) {
  if (!valid(move.position, move.angle, move.over)) return false;
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  const std::uint32_t parts = (move.position ? listener_position : 0U) | (move.angle ? listener_angle : 0U);
  const Command command = Command{Op::listener, 0, parts, control.ramp(move.over)}.with(
      Listener{clamped(coordinate, move.position.value_or(Position{})),
               clamped(coordinate, move.angle.value_or(0.0f))});
  control.listener_set = true;
  // Games set it every frame, and a listener who stands still should cost the renderer nothing.
  const Listener& present = control.voices.pool.listener();
  if (move.over || control.timeline.books() || moved(present, command) != present) control.call(command);
  return true;
}

bool Mixer::set_listener(const Listener& listener, Over over) {
  return detail::move_listener(*this, {listener.position, listener.angle, over});
}

Listener Mixer::listener() const {
  const auto held = control_->enter();
  return control_->voices.pool.listener();
}

}  // namespace mixtide
