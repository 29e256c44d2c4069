// What the game thread tells the audio thread to do.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "core/src/link/ids.hpp"
#include "core/src/params/voice_params.hpp"

namespace mixtide::detail {

/// A command's verb, and in the comment its payload. Commands that were held back are sent in this order.
enum class Op : std::uint32_t {
  // For the voice in slot `target`.
  play,  // The slot's VoiceSpec. In the journal: Beginning.
  set,   // The first of one verb for each row of `voice_params`. Its field of VoiceValues.
  fade = set + voice_param_count,      // FadeTarget
  first_sends,                         // SendPair, which waits for the next.
  sends,                               // SendPair: the last two.
  layer,                               // The first of one verb for each layer. float
  own_value = layer + limits::layers,  // Likewise for each parameter that it has a value for. OwnValue
  ending = own_value + limits::parameters_per_voice,  // Leaving
  entrance,  // Only in the journal, ahead of a play whose start the renderer chose. Entrance
  move,      // BusId
  seek,      // SeekTarget
  pause,     // bool
  stop,      // Reason

  // For the bus whose id is `target`.
  bus_volume,    // float
  bus_mute,      // bool
  bus_pause,     // bool. With no bus, it is for every bus that there is then.
  bus_pitch,     // float
  effect_value,  // EffectValue, for the parameter whose index is `generation`.
  effect_tune,   // EffectValue: the effect heads for the values that it has been sent.

  // For the whole mixer.
  listener_vector,  // optional<Position>: the ListenerVector in `generation`, which waits for the next.
  listener,         // ListenerPlace, for the listener in `target`. `generation` has its ListenerParts.
  speakers,         // bool: whether they are headphones.
  input,            // float, for the parameter or snapshot whose index is `target`.
  drives,           // const DriveProgram*. `generation` counts them.
  edit,             // const BusEdit*. `generation` counts edits. In the journal: EditPart.
  catch_up,         // BatchKey: control has counted the dated calls before it as made.
};

inline constexpr int voice_op_count = static_cast<int>(Op::stop) + 1;

constexpr bool for_voice(Op op) noexcept {
  return op <= Op::stop;
}
constexpr bool for_hearing(Op op) noexcept {
  return op >= Op::listener_vector && op <= Op::speakers;
}
constexpr bool for_drives(Op op) noexcept {
  return op == Op::input || op == Op::drives;
}
constexpr Op nth(Op first, int index) noexcept {
  return static_cast<Op>(static_cast<int>(first) + index);
}
/// Which of the `count` verbs from `first` it is; -1 for any other.
constexpr int place_among(Op op, Op first, int count) noexcept {
  return op >= first && op < nth(first, count) ? static_cast<int>(op) - static_cast<int>(first) : -1;
}
constexpr int layer_of(Op op) noexcept {
  return place_among(op, Op::layer, limits::layers);
}
constexpr int own_value_of(Op op) noexcept {
  return place_among(op, Op::own_value, limits::parameters_per_voice);
}
constexpr Op set_op(int param) noexcept {
  return nth(Op::set, param);
}
/// The row of `voice_params` that a verb sets; -1 for any other verb.
constexpr int param_of(Op op) noexcept {
  return place_among(op, Op::set, voice_param_count);
}

/// A set of a voice's verbs.
using VoiceOps = std::uint64_t;
static_assert(voice_op_count <= 64);
constexpr VoiceOps bit_of(Op op) noexcept {
  return VoiceOps{1} << static_cast<unsigned>(op);
}

/// In place of a ramp's length: the default one, or a jump if nothing is sounding.
inline constexpr int default_ramp = -1;

struct SeekTarget {
  double seconds;
  std::uint32_t ticket;  ///< Echoed in VoiceStatus once the jump is made.
};

struct Beginning {
  Frames frame;
  BusId bus;
  std::int32_t late;  ///< The frames by which it missed its start, and that it skipped to join in time.
};

struct EffectValue {
  std::uint64_t insert;  ///< The Insert's id. In the journal: its place in the chain.
  double number;
};

struct FadeTarget {
  float gain;
  FadeCurve curve;
};

struct OwnValue {
  int input;  ///< The parameter's index.
  float value;
};

/// With `join`, the voice ends with its present pass. Otherwise, a stop that follows begins on `frame`.
struct Leaving {
  Frames frame;
  bool join;
};

/// Its `ramp` is the crossfade.
struct Entrance {
  double offset;
  double lead;
};

using SendPair = std::array<SendGain, 2>;

struct ListenerPlace {
  Position position;
  float angle;
};

enum ListenerParts : std::uint32_t { listener_position = 1, listener_angle = 2, listener_disabled = 4 };
enum ListenerVector : std::uint32_t {
  listener_forward,
  listener_up,
  listener_velocity,
  listener_focus,
  listener_vectors
};

struct Command {
  Op op = Op::play;
  std::uint32_t target = 0;
  std::uint32_t generation = 0;  ///< A voice's; a command for an earlier tenant of the slot is ignored.
  int ramp = default_ramp;       ///< Frames.
  // Two plain words, so that a command stays in registers until it is written to the queue.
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

/// The same command for another voice.
constexpr Command addressed(const Command& command, VoiceId voice) noexcept {
  return {command.op, slot_of(voice), generation_of(voice), command.ramp, command.low, command.high};
}

/// Keeps the value of a `set`, or sends. Any other command changes nothing.
inline void store(const Command& command, VoiceValues& values) noexcept {
  if (command.op == Op::first_sends || command.op == Op::sends) {
    std::ranges::copy(command.payload<SendPair>(), &values.sends[command.op == Op::sends ? 2 : 0]);
    values.extended = true;
  }
  with_row(voice_params, param_of(command.op), [&](const auto& param) {
    param.field(values) = command.payload<std::remove_cvref_t<decltype(param.field(values))>>();
    values.extended |= param.rare;
  });
}

/// The command that would give one of a voice's parameters the value that it has in `values`.
inline Command with_value(Command command, const VoiceValues& values) noexcept {
  if (command.op == Op::first_sends) return command.with(SendPair{values.sends[0], values.sends[1]});
  if (command.op == Op::sends) return command.with(SendPair{values.sends[2], values.sends[3]});
  with_row(voice_params, param_of(command.op),
           [&](const auto& param) { command = command.with(param.field(values)); });
  return command;
}

/// A command, on the quantum boundary where it took effect.
struct JournalEntry {
  Frames frame = 0;
  Command command{};
};

}  // namespace mixtide::detail
