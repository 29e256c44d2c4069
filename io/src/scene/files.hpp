// Every place where a mix or an event names a sound file. `act(path)` gets the name itself, to read or
// change.
#pragma once

#include <mixtide/scene.hpp>

#include "core/src/params/param.hpp"

namespace mixtide::detail::scene {

template <class T, class Kind>
concept Is = std::same_as<std::remove_const_t<T>, Kind>;

/// Its convolutions' responses.
void for_each_file(Is<BusSettings> auto& bus, auto act) {
  for (std::size_t i = 0; bus.effects && i < bus.effects->size(); ++i) {
    auto* convolution = std::get_if<Convolution>(&(*bus.effects)[i]);
    if (convolution != nullptr && !convolution->file.empty()) act(convolution->file);
  }
}

void for_each_file(Is<SoundDefinition> auto& sound, auto act) {
  for (auto& file : sound.files) act(file);
}

void for_each_file(Is<Mix> auto& mix, auto act) {
  for (auto& bus : mix.buses) for_each_file(bus, act);
  for (auto& [name, sound] : mix.sounds) for_each_file(sound, act);
}

/// The responses of a `bus` event. A play's `sound` may be a definition's name, so it is not among these.
void for_each_file(Is<Action> auto& what, auto act) {
  auto* buses = std::get_if<action::Buses>(&what);
  for (std::size_t i = 0; buses != nullptr && i < buses->edits.size(); ++i)
    for_each_file(buses->edits[i], act);
}

}  // namespace mixtide::detail::scene
