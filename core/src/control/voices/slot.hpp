#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <mixtide/event.hpp>

#include "core/src/control/voices/slot_heap.hpp"
#include "core/src/link/messages.hpp"
#include "core/src/link/source.hpp"

namespace mixtide::detail {

struct Sound;

/// An id is a count of plays above a slot's index. A play that never had a slot has this one.
inline constexpr std::uint32_t no_slot = SlotHeap::slot_mask;
constexpr VoiceId make_id(std::uint64_t serial, std::uint32_t slot) noexcept {
  return serial << 20U | slot;
}
constexpr std::uint32_t slot_of(VoiceId id) noexcept {
  return id & SlotHeap::slot_mask;
}
constexpr std::uint32_t generation_of(VoiceId id) noexcept {
  return static_cast<std::uint32_t>(id >> 20U);
}

/// How and why a play ended, or will.
struct Verdict {
  Outcome outcome = Outcome::finished;
  Reason reason = Reason::end_of_sound;
  /// For a steal, the newcomer.
  VoiceId rival = 0;
  const Sound* rival_sound = nullptr;
  int rival_priority = 0;
};

/// The game thread's record of one voice: what was last asked of it. What setters touch comes first.
struct alignas(64) Slot {
  VoiceId id = 0;  ///< 0 while free.
  float volume = 1;
  float pan = 0;
  float pitch = 1;
  float fade = 1;
  int priority = 0;
  int bus = 0;
  bool loop = false;
  bool spatial = false;
  bool music = false;
  bool paused = false;   ///< By its own handle.
  bool held = false;     ///< By that or a bus, as last sent.
  bool in_pool = false;  ///< It counts toward MixerOptions::voices.
  bool stopped = false;  ///< `verdict` holds.
  bool watched = false;  ///< update() has something to check on it.
  Position position{};
  std::uint32_t live_index = 0;

  Falloff falloff{};
  Frames born = 0;
  std::shared_ptr<Source> source{};
  Sound* sound = nullptr;       ///< The name played, if any.
  const Sound* file = nullptr;  ///< The name loaded or streamed for it.
  Slot* older = nullptr;        ///< Among that sound's instances.
  Slot* newer = nullptr;

  std::function<void()> on_end{};
  Verdict verdict{};
  Frames verdict_frame = 0;  ///< A voice that has finished by itself by then was not stopped after all.
  int stop_ramp = 0;
  SeekTarget seek{};  ///< The latest, or the starting offset.
  std::uint32_t underruns_seen = 0;
  bool loop_checked = false;

  Command command(Op op, int ramp = default_ramp) const noexcept {
    return {op, slot_of(id), generation_of(id), ramp};
  }
};

}  // namespace mixtide::detail
