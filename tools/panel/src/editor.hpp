#pragma once

#include <array>
#include <deque>

#include <mixtide/panel.hpp>
#include "core/src/params/voice_params.hpp"
#include "io/src/internal/engine_ref.hpp"
#include "tools/panel/src/unsaved_edits.hpp"

namespace mixtide::detail::panel {

/// One of a listed sound's files. Requests never give a path, so they reach no file that is not listed.
struct SoundFile {
  std::string sound{};
  std::size_t file = 0;
};

/// A voice that the panel started.
struct Audition {
  std::string sound{};
  std::optional<std::size_t> file{};  ///< Empty if the definition picked it.
  Voice voice{};
  Seconds position{0};
};

/// A custom effect cannot be written as JSON, so a number stands for it and a Gain holds its place.
struct CustomPlace {
  std::size_t bus = 0;
  std::size_t effect = 0;
  std::uint64_t id = 0;
};

/// Buses, or edits to them, in a form that the server's threads can hold.
struct PlainBuses {
  std::vector<BusSettings> buses{};
  std::vector<CustomPlace> customs{};
};

struct ListedVoice {
  VoiceInfo info{};
  VoiceValues values{};
};

/// The engine at one moment.
struct Snapshot {
  PlainBuses mix{};
  std::vector<BusMeter> meters{};  ///< In the order of the buses.
  std::vector<ListedVoice> voices{};
  std::vector<Event> incidents{};  ///< Newest first.
  std::vector<Audition> auditions{};
  std::array<std::uint8_t, 1024> spectrum{};
  MixerStats stats{};
  DeviceStatus device{};
  int rate = 0;
  Frames now = 0;
  std::string file{};
  bool unsaved = false;
  bool transport = false;
};

/// Where a file's samples are to be had: from a clip, which may still be loading, or else from disk.
struct SampleSource {
  Clip clip{};
  std::filesystem::path path{};
};

/// All that the panel does to the engine. Only Mixer::update() calls it. Failures are thrown as Refusals.
class Editor {
 public:
  Editor(Engine& engine, PanelOptions options) : engine_(engine), options_(std::move(options)) {}

  /// Keeps the event if it tells of a sound that was lost, or of other trouble.
  void note(const Event& event);
  Snapshot snapshot();
  /// All or nothing.
  void edit(PlainBuses edits);
  void save();

  std::map<std::string, SoundDefinition> sounds() const;
  SampleSource samples(const SoundFile& which);
  /// Plays a sound as the game would.
  void play(const std::string& sound);
  /// Plays one file from `offset`, or seeks there if the panel is playing it already.
  void play(const SoundFile& which, Seconds offset);
  /// Stops what the panel started of that sound.
  void stop(const std::string& sound);
  void transport(bool play) const;

 private:
  std::filesystem::path file() const;
  SoundDefinition definition(const SoundFile& which) const;
  std::uint64_t id_of(const std::shared_ptr<CustomEffect>& effect);
  void restore_customs(PlainBuses& edits);
  void forget_ended_auditions();

  EngineRef engine_;
  const PanelOptions options_;
  std::deque<Event> incidents_;
  std::vector<Audition> auditions_;
  UnsavedEdits unsaved_;
  std::map<std::uint64_t, std::weak_ptr<CustomEffect>> customs_;
  std::uint64_t last_custom_ = 0;
};

}  // namespace mixtide::detail::panel
