#include "tools/panel/src/live/game_state.hpp"

#include <algorithm>

#include "core/src/internal/mixer_hooks.hpp"

namespace mixtide::detail::panel {

std::optional<float> state_value(const Mixer& mixer, const EntryKey& key) {
  if (key.part == "parameters") return mixer.parameter(key.name);
  return key.part == "snapshots" ? mixer.snapshot(key.name) : std::nullopt;
}

Result<> set_state_value(Mixer& mixer, const EntryKey& key, float value) {
  return key.part == "parameters" ? mixer.set_parameter(key.name, value)
                                  : mixer.set_snapshot(key.name, value);
}

GameState read_game_state(const Mixer& mixer, const std::vector<EntryKey>& names) {
  GameState now{.driven = mixer.driven(), .music = voice_info(mixer.music()), .space = mixer.options().space};
  if (const auto values = voice_values(mixer.music())) now.bpm = values->timing.bpm;
  for (const EntryKey& key : names) {
    if (const auto value = state_value(mixer, key)) now.values.emplace_back(key, *value);
    const std::vector<Voice> voices = key.part == "sounds" ? mixer.voices_of(key.name) : std::vector<Voice>();
    if (!voices.empty()) std::ranges::move(voices.back().driven(), std::back_inserter(now.driven));
  }
  for (int index = 0; index < limits::listeners; ++index) {
    if (const Listener listener = mixer.listener(index); listener.enabled) now.listeners.push_back(listener);
  }
  return now;
}

void reset_game_state(Mixer& mixer, const Scene& scene) {
  std::map<EntryKey, float> moved;
  for (const SceneEvent& event : scene.events) {
    if (const auto* raise = std::get_if<action::Snapshot>(&event.what)) moved[{"snapshots", raise->name}] = 0;
    const auto* set = std::get_if<action::SetParameter>(&event.what);
    if (set != nullptr && set->id.empty() && scene.mix.parameters.contains(set->name))
      moved[{"parameters", set->name}] = scene.mix.parameters.at(set->name).value;
  }
  for (const auto& [key, value] : moved) static_cast<void>(set_state_value(mixer, key, value));
  for (int index = 0; index < limits::listeners; ++index) {
    const Listener first{.index = index, .enabled = index == 0};
    const Listener now = mixer.listener(index);
    if (now != first && (now.enabled || first.enabled)) mixer.set_listener(first);
  }
}

}  // namespace mixtide::detail::panel
