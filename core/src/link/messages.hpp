// What travels between the game thread and the audio thread.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <mixtide/spatial.hpp>
#include <mixtide/units.hpp>

#include "core/src/link/region.hpp"

namespace mixtide::detail {

class Source;

/// A command's verb, and in the comment its payload. Commands that were held back are sent in this order.
enum class Op : std::uint32_t {
  // For the voice in slot `target`.
  play,      // The slot's VoiceSpec. In the journal: the first frame, as Frames.
  volume,    // float
  pan,       // float
  pitch,     // float
  fade,      // float
  loop,      // bool
  lowpass,   // float: Hz, or 0 for none
  falloff,   // Falloff
  position,  // Position
  priority,  // int
  move,      // int: the bus
  seek,      // SeekTarget
  pause,     // bool
  stop,
  // For bus `target`.
  bus_volume,  // float
  bus_mute,    // bool
  // For the whole mixer.
  listener,  // Listener
  graph,     // const Graph*. In the journal: its epoch, as std::uint64_t.
  barrier,   // Frames: the commands behind it count as given on that frame.
};

inline constexpr int voice_op_count = static_cast<int>(Op::stop) + 1;
constexpr bool for_voice(Op op) noexcept {
  return op <= Op::stop;
}

/// In place of a ramp's length: the default one, or a jump if nothing is sounding.
inline constexpr int default_ramp = -1;

struct SeekTarget {
  double seconds;
  std::uint32_t ticket;  ///< Echoed in VoiceStatus once the jump is made.
};

struct Command {
  Op op = Op::play;
  std::uint32_t target = 0;
  std::uint32_t generation = 0;  ///< A voice's; a command for an earlier tenant of the slot is ignored.
  int ramp = default_ramp;       ///< Frames.
  // Two plain words, so that a command stays in registers until it is written to the queue. Put together in
  // memory piece by piece, it would stall the wide load that copies it.
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  // NOLINTBEGIN(bugprone-sizeof-expression): a payload may be a pointer
  template <class Payload>
  Command with(const Payload& payload) const noexcept {
    std::uint64_t words[2]{};
    static_assert(sizeof(Payload) <= sizeof(words));
    if constexpr (std::is_same_v<Payload, float>) {
      words[0] = std::bit_cast<std::uint32_t>(payload);
    } else {
      std::memcpy(words, static_cast<const void*>(&payload), sizeof(Payload));
    }
    return {op, target, generation, ramp, words[0], words[1]};
  }
  template <class Payload>
  Payload payload() const noexcept {
    const std::uint64_t words[2]{low, high};
    Payload payload;
    std::memcpy(static_cast<void*>(&payload), words, sizeof(Payload));
    return payload;
  }
  // NOLINTEND(bugprone-sizeof-expression)
};

/// How a voice starts. Control writes it before the play command, and leaves it until the voice has retired.
struct VoiceSpec {
  Source* source = nullptr;
  Frames start = 0;  ///< On the mixer's clock; a frame already past means at once.
  Region region{};
  int bus = 0;
  int priority = 0;
  float volume = 1;
  float pan = 0;
  float pitch = 1;
  float lowpass = 0;
  int fade_in = 0;     ///< Frames.
  int cross_fade = 0;  ///< Frames over which a music track's forerunners fade.
  Position position{};
  Falloff falloff{};
  bool spatial = false;
  bool music = false;
  bool paused = false;
};

/// Why the renderer let a voice go.
enum class Ending : std::uint8_t { finished, stopped, replaced, failed };

/// Sent once for every play that the renderer received. After it, the renderer has no use for the slot.
struct Retired {
  std::uint32_t slot = 0;
  Ending ending = Ending::finished;
  Frames start = -1;  ///< Negative if the voice never began.
  Frames end = 0;
};

/// A command, on the quantum boundary where it took effect.
struct JournalEntry {
  Frames frame = 0;
  Command command{};
};

}  // namespace mixtide::detail
