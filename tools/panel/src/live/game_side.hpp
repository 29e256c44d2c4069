#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include <mixtide/panel.hpp>
#include "tools/panel/src/live/auditions.hpp"
#include "tools/panel/src/live/game_state.hpp"
#include "tools/panel/src/live/incidents.hpp"
#include "tools/panel/src/live/repeater.hpp"
#include "tools/panel/src/mailbox.hpp"
#include "tools/panel/src/waveform.hpp"

namespace mixtide::detail::panel {

/// One of a listed sound's files.
struct SoundFile {
  std::string sound{};
  std::size_t file = 0;
};

/// The engine at one moment.
struct EngineState {
  PlainBuses mix{};
  PlainBuses asked{};
  std::vector<BusMeter> meters{};  ///< In the order of the buses.
  VoiceList voices{};
  std::vector<Incident> incidents{};
  std::vector<Audition> auditions{};
  std::array<std::uint8_t, 1024> spectrum{};
  MixerStats stats{};
  DeviceStatus device{};
  int rate = 0;
  Frames now = 0;
  std::string file{};
  bool transport = false;
  std::optional<Frames> scene_origin{};
  std::string scene_problem{};
  GameState game{};
};

/// The mix that the panel edits.
struct OpenMix {
  std::filesystem::path file{};
  std::optional<Mix> loaded{};  ///< What the engine has had of it.
};

/// All that the panel does to the engine. Other threads reach it through the mailbox, except where that is
/// said. Failures are thrown as Refusals.
class GameSide {
 public:
  GameSide(Engine& target, PanelOptions given);

  /// The observer's two calls.
  void note(const Event& event);
  void update();

  /// `names` are as for read_game_state().
  EngineState state(const std::vector<EntryKey>& names);
  /// Those that the engine defines, and those that are listed beside them.
  std::vector<std::string> sound_names();
  /// Empty if there is no such sound. Its `files` include those of its layers, in order of name.
  std::optional<SoundDefinition> sound(const std::string& name) const;
  SampleSource samples(const SoundFile& which);
  /// With no `offset`, as the game would.
  void play(const SoundFile& which, std::optional<Seconds> offset);
  void transport(bool play);
  /// Sound files have been written again.
  void renew(const std::vector<std::string>& files);

  /// Any thread. It is another object once the game has loaded another mix.
  std::shared_ptr<const OpenMix> open_mix() const;

  const PanelOptions options;
  const std::filesystem::path root;  ///< Absolute.
  const bool on_disk;                ///< Otherwise the engine names files from the root.
  /// Set once the engine has been seen to reload its mix by itself.
  std::atomic<bool> engine_watches = false;
  Mailbox mailbox;
  EngineRef engine;
  LiveMix mix;
  Auditions auditions;
  Census census;
  Incidents incidents;
  Repeater repeater;

 private:
  SoundDefinition definition(const SoundFile& which) const;
  void note_open_mix();

  mutable std::mutex mutex_;  // Of open_mix_, which only the game's thread sets.
  std::shared_ptr<const OpenMix> open_mix_;
};

}  // namespace mixtide::detail::panel
