#pragma once

#include <string>
#include <variant>
#include <vector>

#include <mixtide/clip.hpp>
#include <mixtide/mix.hpp>
#include <mixtide/voice.hpp>

namespace mixtide {

class Mixer;

/// What the renderer did, with every random pick, steal and group call already resolved into single voices.
/// Making the same changes on the same frames, in a mixer whose pool never fills, gives the same bits.
namespace change {

/// A voice began, on the exact frame `options.start`.
struct Play {
  VoiceId voice = 0;
  std::string file{};  ///< The name loaded or streamed; empty for a bare clip, stream or source.
  PlayOptions options{};
  bool music = false;
  std::optional<Seconds> cross_fade{};  ///< For music.
  Clip clip{};                          ///< The clip, if it was played bare.
};
/// One setter took effect; the other fields are empty.
struct Set {
  VoiceId voice = 0;
  std::optional<float> volume{};
  std::optional<float> pan{};
  std::optional<float> pitch{};
  std::optional<bool> loop{};
  std::optional<std::optional<float>> lowpass{};
  std::optional<Position> position{};
  std::optional<Falloff> falloff{};
  std::optional<int> priority{};
  std::optional<std::string> bus{};
  Over over{};
};
/// Voice::fade_to() took effect.
struct Fade {
  VoiceId voice = 0;
  float to = 0;
  Over over{};
};
/// Voice::seek() took effect.
struct Seek {
  VoiceId voice = 0;
  Seconds to{0};
};
/// A voice began to stop, for whatever reason.
struct Stop {
  VoiceId voice = 0;
  Over over{};
};
/// A voice was held or let go, by itself or by a bus.
struct Pause {
  VoiceId voice = 0;
  bool paused = true;
  Over over{};
};
/// Buses were created or edited, together.
struct Buses {
  std::vector<BusSettings> edits{};
  Over over{};
};
/// The listener moved.
struct Listen {
  Listener listener{};
  Over over{};
};
/// Something that no command describes, such as an underrun or custom DSP, shaped the sound from here on.
struct Gap {
  std::string cause{};
};

}  // namespace change

/// One change, on the quantum boundary where it took effect. Later releases may add alternatives.
struct Change {
  Frames frame = 0;
  std::variant<change::Play, change::Set, change::Fade, change::Seek, change::Stop, change::Pause,
               change::Buses, change::Listen, change::Gap>
      what{};
};

/// Takes the changes that Mixer::update() has yet to deliver, and makes no callback. It is for the end of a
/// recording, once the renderer has stopped. Empty without MixerOptions::journal.
MIXTIDE_API std::vector<Change> take_changes(Mixer& mixer);

}  // namespace mixtide
