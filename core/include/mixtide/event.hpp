#pragma once

#include <optional>
#include <string>

#include <mixtide/voice.hpp>

namespace mixtide {

/// What an event is about. Later releases may add kinds.
enum class EventKind {
  voice_ended,      ///< Exactly one for every play.
  underrun,         ///< A streamed voice ran out of decoded sound and waits in silence.
  device_lost,      ///< The device went, or there was none. Time keeps moving.
  device_restored,  ///< Sound reaches a device again.
  mix_reloaded,     ///< A watched mix file was saved and is now in force.
  warning,          ///< Something the developer should know; also passed to the log.
  beat,             ///< A voice with a `bpm` passed a beat.
  marker,           ///< A voice passed a marker.
};

/// How a voice ended.
enum class Outcome { finished, stopped, stolen, rejected, failed };

/// Why it ended that way. Later releases may add reasons.
enum class Reason {
  end_of_sound,    ///< finished
  requested,       ///< stopped, by a call
  unloaded,        ///< stopped, because its clip was unloaded
  replaced,        ///< stopped, by the next music track
  pool_full,       ///< stolen or rejected
  max_instances,   ///< stolen by a newer instance of its sound, or rejected if none would give way
  cooldown,        ///< rejected
  unknown_bus,     ///< failed
  invalid_option,  ///< failed
  unreadable,      ///< failed, because its sound could not be loaded or streamed
};

/// Something that happened, delivered by Mixer::update(). Fields that do not apply to its kind are empty.
struct Event {
  EventKind kind = EventKind::warning;
  std::string message{};  ///< The cause, in words.
  Frames frame = 0;       ///< When, on the mixer's clock. For a voice's end, the frame after its last.
  Voice voice{};
  std::string sound{};  ///< The name played.
  std::string bus{};
  Outcome outcome = Outcome::finished;
  Reason reason = Reason::end_of_sound;
  std::optional<Frames> start{};  ///< The voice's first frame, if it ever began.
  Voice rival{};                  ///< For a stolen voice, the play that took its place.
  std::int64_t beat = 0;          ///< The beat's number in the sound, from 0.
  std::int64_t bar = 0;           ///< Its bar's, likewise.
  int beat_in_bar = 0;            ///< 0 on a bar line.
  std::string marker{};           ///< The marker's name.
};

/// The enumerator's name, as scenes and reports spell it: "stolen", "poolFull".
MIXTIDE_API const char* to_string(EventKind kind) noexcept;
MIXTIDE_API const char* to_string(Outcome outcome) noexcept;
MIXTIDE_API const char* to_string(Reason reason) noexcept;
MIXTIDE_API const char* to_string(VoiceState state) noexcept;

}  // namespace mixtide
