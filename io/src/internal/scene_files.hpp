// Every place where a mix or an event names a sound file. `act(path)` gets the name itself, to read or
// change.
#pragma once

#include <mixtide/scene.hpp>

#include "core/src/internal/sound_rules.hpp"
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

using detail::for_each_file;

void for_each_file(Is<Mix> auto& mix, auto act) {
  for (auto& bus : mix.buses) for_each_file(bus, act);
  for (auto& [name, sound] : mix.sounds) for_each_file(sound, act);
}

/// The parts of a captured play; null for any other event.
template <Is<Action> AnyAction>
auto* parts_of(AnyAction& what) {
  auto* play = std::get_if<action::Play>(&what);
  auto* music = std::get_if<action::Music>(&what);
  auto* parts = play != nullptr ? &play->recorded.parts : music != nullptr ? &music->recorded.parts : nullptr;
  return parts != nullptr && *parts ? &**parts : nullptr;
}

/// Those parts, and the responses of a `bus` event. A play's `sound` may be a definition's name, so it is not
/// among these.
void for_each_file(Is<Action> auto& what, auto act) {
  if (auto* parts = parts_of(what)) for_each_file(*parts, act);
  auto* buses = std::get_if<action::Buses>(&what);
  for (std::size_t i = 0; buses != nullptr && i < buses->edits.size(); ++i)
    for_each_file(buses->edits[i], act);
}

}  // namespace mixtide::detail::scene
