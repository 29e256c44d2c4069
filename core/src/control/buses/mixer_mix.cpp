// The Mixer's verbs for buses and sound definitions.
#include "core/src/access.hpp"
#include "core/src/control/control.hpp"
#include "core/src/internal/sound_rules.hpp"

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
  if (!detail::has_drives(control_->drives.defined()) || name.empty()) return;
  Mix drives = control_->drives.defined();
  if (detail::drop_targets(drives, [&](const MixTarget& target) { return target.sound == name; }))
    control_->drives.replace(std::move(drives), {});
}

std::optional<SoundDefinition> Mixer::sound_definition(std::string_view name) const {
  const auto held = control_->enter();
  const detail::Sound* sound = control_->sounds.find(name);
  return sound != nullptr && sound->definition ? std::optional(*sound->definition) : std::nullopt;
}

Result<> Mixer::apply(const Mix& mix, Over over) {
  const auto held = control_->enter();
  for (const auto& [name, definition] : mix.sounds) {
    if (auto checked = detail::check_definition(name, definition); !checked) return checked;
    std::vector<std::string_view> named{definition.defaults.bus.view()};
    if (named[0].empty()) named.clear();
    for (const Send& send : definition.defaults.sends) named.emplace_back(send.to);
    for (const std::string_view bus : named) {
      bool there = control_->buses.view().find(bus) != nullptr ||
                   std::ranges::count(mix.buses, bus, &BusSettings::name) > 0;
      for (const BusSettings& edit : mix.buses) there = there && !(edit.remove && edit.name == bus);
      if (!there)
        return Error(ErrorCode::not_found,
                     "sound '" + name + "': there is no bus '" + std::string(bus) + "'");
    }
  }
  Result<> result = control_->drives.check(mix);
  if (!result) return result;
  control_->as_one([&] {
    if (!mix.buses.empty()) result = control_->edit_buses(mix.buses, over);
    if (!result) return;
    for (const auto& [name, definition] : mix.sounds) {
      const detail::Sound& sound = control_->sounds.define(name, definition);
      control_->voices.for_each_of(&sound, [&](detail::Slot& slot) {
        if (slot.follows_definition && slot.sound.get() == &sound) control_->follow_definition(slot, over);
      });
    }
    if (!detail::has_drives(mix)) return;
    Mix drives = control_->drives.defined();
    detail::lay_drives(drives, mix);
    control_->drives.replace(std::move(drives), over);
  });
  return result;
}

std::vector<std::string> detail::defined_sounds(Mixer& mixer) {
  const auto held = lock(mixer);
  return Access::control(mixer).sounds.defined_names();
}

void detail::set_overrule(Mixer& mixer, std::weak_ptr<const Overrule> overrule) {
  const auto held = lock(mixer);
  Access::control(mixer).overrule = std::move(overrule);
}

Mix Mixer::mix() const {
  const auto held = control_->enter();
  Mix mix = control_->drives.defined();
  mix.buses = control_->buses.model().settings();
  mix.sounds = control_->sounds.definitions();
  return mix;
}

}  // namespace mixtide
