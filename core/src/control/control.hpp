#pragma once

#include <memory>
#include <mutex>

#include <mixtide/mixer.hpp>

#include "core/src/control/buses/bus_table.hpp"
#include "core/src/control/event_queue.hpp"
#include "core/src/control/values.hpp"
#include "core/src/control/voices/sound_table.hpp"
#include "core/src/control/voices/voice_table.hpp"

namespace mixtide::detail {

/// What a play names. Exactly one of the first four is set.
struct PlayRequest {
  Sound* sound = nullptr;
  const Clip* clip = nullptr;
  const Stream* stream = nullptr;
  std::shared_ptr<CustomSource>* custom = nullptr;
  const MusicOptions* music = nullptr;
};

/// Everything that belongs to the game thread. The public Mixer, Voice and Bus are handles onto it, and hold
/// lock() around each call.
struct Control : std::enable_shared_from_this<Control> {
  Control(MixerOptions given, Link& shared, const std::function<void()>& drain);

  std::unique_lock<std::recursive_mutex> lock() {
    return options.thread_safe ? std::unique_lock(mutex) : std::unique_lock<std::recursive_mutex>();
  }
  Frames clock() const noexcept { return link.clock.load(std::memory_order_acquire); }
  /// The frame that a call counts as made on.
  Frames now() const noexcept { return std::max(clock(), scheduled); }
  int ramp(Over over) const noexcept { return to_ramp(over, options.rate); }

  // play.cpp
  VoiceId play(const PlayRequest& request, const PlayOptions& given);
  VoiceId play(const Clip& clip, const PlayOptions& given);

  // control.cpp
  /// Frees the slots of voices that the renderer has handed back.
  void collect();
  /// The first verdict on a voice stands; a later one can only shorten its fade. May free the slot.
  void stop(Slot& slot, const Verdict& verdict, int frames);
  /// Brings the renderer in line with the voice's own pause and its buses'.
  void sync_pause(Slot& slot, int frames) noexcept;
  /// Calls `act` on each voice, which it may stop.
  template <class Act>
  void for_each_voice(Act act) {
    for (std::size_t i = voices.live().size(); i-- > 0;) act(*voices.live()[i]);
  }
  Result<> edit_buses(std::span<const BusSettings> edits, Over over);
  void report_end(EndRecord&& record);
  void warn(std::string message);
  /// Warns, once, that a spatial voice has no listener to be heard from.
  void need_listener() noexcept { listener_missed = true; }

  // voice_info.cpp
  /// What the renderer says of a voice, or null if it has not met it yet.
  const VoiceStatus* status(const Slot& slot) const noexcept;
  VoiceState state(const Slot& slot) const noexcept;
  Seconds position(const Slot& slot) const noexcept;
  VoiceInfo describe(const Slot& slot);

  // update.cpp
  void update();

  const MixerOptions options;
  Link& link;
  Outbox outbox;
  VoiceTable voices;
  Frames scheduled = 0;
  std::unique_ptr<Journal> journal;
  BusTable buses;
  SoundTable sounds;
  EventQueue events;
  SoundLibrary* library = nullptr;
  std::vector<std::weak_ptr<const Observer>> observers;
  MixerStats totals;
  int watched_voices = 0;
  bool listener_set = false;
  bool listener_missed = false;
  bool listener_warned = false;
  bool delivering = false;
  std::recursive_mutex mutex;

 private:
  void finish(Slot& slot, const Retired& retired);
  void watch(Slot& slot);
};

}  // namespace mixtide::detail
