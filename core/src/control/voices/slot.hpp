#pragma once

#include <functional>
#include <memory>

#include "core/src/control/voices/sound_table.hpp"
#include "core/src/link/pool/pool.hpp"
#include "core/src/link/source.hpp"

namespace mixtide::detail {

struct Slot;

/// A slot's place among those that have one key.
struct SlotLink {
  const void* key = nullptr;
  Slot* slot = nullptr;
  SlotLink* next = nullptr;
  SlotLink** previous = nullptr;
};

/// The game thread's record of one voice: what was last asked of it. Its id is 0 while it is free.
struct alignas(64) Slot : PoolVoice {
  BusId bus = no_bus;
  bool paused = false;   ///< By its own handle.
  bool booked = false;   ///< Its play is on the timeline, and has not been counted as made.
  bool queued = false;   ///< Its play went, or will go, through the queue.
  bool watched = false;  ///< update() has something to check on it.
  bool loop_checked = false;
  bool follows_definition = false;  ///< Its bus is its sound definition's, and changes when that does.
  bool listed = false;              ///< In the outbox's backlog, which a later tenant may find.
  bool heard_asked = false;         ///< `heard` is its own.
  std::uint8_t own_count = 0;       ///< Of `own`.
  std::uint32_t live_index = 0;
  VoiceOps held = 0;  ///< The verbs whose last value has yet to be sent.
  std::shared_ptr<Source> source{};
  SoundRef sound{};  ///< The name played, if any.
  SoundRef file{};   ///< The name loaded or streamed for it.
  std::function<void()> on_end{};
  SeekTarget seek{};  ///< The latest, or the starting offset.
  std::uint32_t seeks = 0;
  std::uint32_t underruns_seen = 0;
  Picks picks{};  ///< Of a booked play of a definition.

  Sentence sentence{};  ///< Once it is stopped.
  int stop_frames = 0;
  std::array<int, voice_op_count> held_ramps{};
  std::array<SlotLink, 3> links{};  ///< For its source's origin, its sound and its file.

  // Each of these means something only once the voice has been given it.
  FadeCurve fade_curve{};
  Leaving leaving{};
  std::shared_ptr<const Markers> markers{};
  std::array<float, limits::layers> layers{};
  std::array<OwnValue, limits::parameters_per_voice> own{};  ///< NaN while the first value is still dated.
  std::pair<std::uint32_t, double> heard{};  ///< The seeks made, and the frame, at the last heard_position().

  /// Whether the renderer knows nothing of it yet, as its play is in the backlog.
  bool play_held() const noexcept { return (held & bit_of(Op::play)) != 0; }
  Command command(Op op, int ramp = default_ramp) const noexcept {
    return {op, slot_of(id), generation_of(id), ramp};
  }
  /// A command with the value that was last given for its verb.
  Command latest(Op op, int ramp) const noexcept {
    switch (const Command bare = command(op, ramp); op) {
      case Op::fade: return bare.with(FadeTarget{fade, fade_curve});
      case Op::ending: return bare.with(leaving);
      case Op::move: return bare.with(bus);
      case Op::seek: return bare.with(seek);
      case Op::pause: return bare.with(paused);
      default:
        if (layer_of(op) >= 0) return bare.with(layers[layer_of(op)]);
        if (own_value_of(op) >= 0) return bare.with(own[own_value_of(op)]);
        return with_value(bare, values);
    }
  }
};

}  // namespace mixtide::detail
