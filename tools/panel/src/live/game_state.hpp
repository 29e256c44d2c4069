// What the game says is happening: its parameters, snapshots, music and listeners. Game thread.
#pragma once

#include "tools/panel/src/document/change.hpp"

namespace mixtide::detail::panel {

struct GameState {
  std::vector<std::pair<EntryKey, float>> values{};  ///< Of parameters, and the weights of snapshots.
  std::vector<Driven> driven{};
  std::optional<VoiceInfo> music{};
  double bpm = 0;
  std::vector<Listener> listeners{};
  Space space{};
};

/// `names` are those of the parameters and snapshots to read, and of the sounds whose newest voice is to
/// tell how it is driven.
GameState read_game_state(const Mixer& mixer, const std::vector<EntryKey>& names);

/// A parameter's value, or a snapshot's weight; empty if there is no such.
std::optional<float> state_value(const Mixer& mixer, const EntryKey& key);
Result<> set_state_value(Mixer& mixer, const EntryKey& key, float value);

/// Puts back what a scene's events move. What is only being tried stays.
void reset_game_state(Mixer& mixer, const Scene& scene);

}  // namespace mixtide::detail::panel
