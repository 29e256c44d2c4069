#pragma once

#include <memory>
#include <mutex>

#include "core/src/access.hpp"
#include "core/src/control/buses/bus_table.hpp"
#include "core/src/control/buses/loans.hpp"
#include "core/src/control/drives/drive_table.hpp"
#include "core/src/control/event_queue.hpp"
#include "core/src/control/outbox.hpp"
#include "core/src/control/registry.hpp"
#include "core/src/control/timeline.hpp"
#include "core/src/control/voices/voice_table.hpp"

namespace mixtide::detail {

/// What a play names. Exactly one of the first four is set.
struct PlayRequest {
  Sound* sound = nullptr;
  const Clip* clip = nullptr;
  const Stream* stream = nullptr;
  std::shared_ptr<CustomSource>* custom = nullptr;
  bool music = false;
  const action::Recorded* recorded = nullptr;  ///< Then `sound` is what it is played as.
  const Sound* file = nullptr;                 ///< And this is what is loaded.
};

/// Everything that belongs to the game thread. The public Mixer, Voice and Bus are handles onto it, and hold
/// enter() around each call.
struct Control {
  using Lock = std::unique_lock<std::recursive_mutex>;

  Control(MixerOptions given, Link& shared, RendererPort& port, const MixerSetup& setup);

  Lock lock() { return options.thread_safe ? Lock(mutex) : Lock(); }
  /// Locks, and counts the dated calls whose frame has come as made.
  MIXTIDE_INLINE Lock enter() {
    Lock held = lock();
    if (timeline.engaged()) [[unlikely]]
      timeline.catch_up();
    return held;
  }
  Frames clock() const noexcept { return link.clock.load(std::memory_order_acquire); }
  int ramp(Over over) const noexcept { return to_ramp(over, options.rate); }
  template <class Handle, class Id>
  Handle handle(Id id) const noexcept {
    return Access::handle<Handle>(key, id);
  }
  const VoiceSpec& spec(const Slot& slot) const noexcept { return link.voices[slot_of(slot.id)].spec; }

  // calls.cpp
  /// Books a command, or makes it now. With `targets`, it is for each voice that they cover.
  void call(const Command& command, const Selector& targets = {});
  /// Runs `calls`, so that one quantum hears them all.
  void as_one(Calls calls);
  /// Counts a call as made on `frame`. Unless the renderer has had it `dated`, it is sent.
  void make(const Call& call, Frames frame, bool dated);
  /// Takes back the calls of a cancelled batch.
  void unmake(const Line<Call>& calls, Reason reason);
  /// Behind a backlog even a `dated` command is sent, or an older value that is held there would follow it.
  void send(const Command& command, bool dated) {
    if (!dated || outbox.backlogged()) outbox.post(command);
  }
  Command stop_command(Over over, Reason reason = Reason::requested) const noexcept {
    const int frames = ramp(over);
    return Command{.op = Op::stop, .ramp = frames > link.size.declick ? frames : default_ramp}.with(reason);
  }
  /// What follows from a new value for a row of `voice_params`.
  MIXTIDE_INLINE void note_set(Slot& slot, int index) noexcept {
    with_row(voice_params, index, [&](const Param& param) {
      if (param.ranks) voices.pool.reorder(slot, param.ramps);
    });
    if (index == voice_param("position") && slot.values.position) listener_missed = true;
    if (index == voice_param("loop") && slot.values.loop)
      watched_voices += static_cast<int>(!std::exchange(slot.watched, true));
  }
  /// The voices of a bus that has gone are now on `heir`.
  void rehome(BusId bus, BusId heir);
  /// Finds the buses of a voice's sends, and gives the first send that has none, or null. Those that are
  /// `designed` go with their bus.
  const Send* resolve(const Sends& sends, VoiceSendGains& gains, bool designed = false);
  Result<> edit_buses(std::span<const BusSettings> edits, Over over, std::uint32_t inherited = 0);

  // play.cpp
  VoiceId play(const PlayRequest& request, const PlayOptions& given);
  VoiceId play(const Clip& clip, const PlayOptions& given);
  /// Counts a booked play as made.
  void admit(Slot& slot, bool dated);

  /// Moves a voice to the bus that its sound definition names, where it then follows that.
  void follow_definition(Slot& slot, Over over);

  // control.cpp
  /// Frees the slots of voices that the renderer has handed back.
  void collect();
  /// The first verdict on a voice stands; a later one can only shorten its fade. May free the slot.
  void stop(Slot& slot, const Sentence& sentence, int frames, bool dated = false);
  /// Frees the slot, and reports the end.
  void finish(Slot& slot, Ending ending);
  /// Calls `act` on each voice, which it may stop.
  template <class Act>
  void for_each_voice(Act act) {
    for (std::size_t i = voices.live().size(); i > 0; i = std::min(i - 1, voices.live().size()))
      act(*voices.live()[i - 1]);
  }
  /// Adds an end to the totals, and gives whether anyone is to be told of it.
  bool count_end(Outcome outcome, bool has_callback) noexcept {
    totals.stolen += static_cast<int>(outcome == Outcome::stolen);
    totals.rejected += static_cast<int>(outcome == Outcome::rejected);
    return options.on_event || !observers.empty() || (outcome == Outcome::finished && has_callback) ||
           (outcome == Outcome::failed && options.log);
  }
  void warn(std::string message);
  /// Passes a failure on to the log, since games seldom look.
  Error refuse(Error error) {
    warn(error.message());
    return error;
  }
  /// Turns the beats and markers that voices have passed into events.
  void take_passings();

  // voice_info.cpp
  /// What the renderer says of a voice, or null if it has not met it yet.
  const VoiceStatus* status(const Slot& slot) const noexcept;
  VoiceState state(const Slot& slot) const noexcept;
  Seconds position(const Slot& slot) const noexcept;
  VoiceInfo describe(const Slot& slot) const;
  void describe_place(const Slot& slot, VoiceInfo& info) const;
  void describe_drives(const Slot& slot, VoiceInfo& info) const;
  Seconds heard_position(Slot& slot) const;

  // voice_drives.cpp
  /// Whether a voice with these layers may be given the layers and parameters of `options`.
  Result<> check_own(const PlayOptions& options, std::span<const std::string_view> layers) const;
  /// Gives them to a voice, or none of them.
  Result<> set_own(Slot& slot, const PlayOptions& options, Over layers_over, Over values_over);
  Result<> set_layer(Slot& slot, std::string_view layer, float volume, Over over);
  Result<> set_own_value(Slot& slot, std::string_view parameter, float value, Over over);

  // update.cpp
  void update();

  const MixerOptions options;
  std::uint64_t key = 0;  ///< In the registry.
  Link& link;
  RendererPort& renderer;
  SoundLibrary* library;
  int watched_voices = 0;
  bool listener_set = false;
  bool listener_missed = false;  ///< A voice has been spatial, which calls for a listener.
  bool listener_warned = false;
  bool delivering = false;
  SoundTable sounds;  ///< Before all that hold its names.
  std::unique_ptr<Journal> journal;
  Timeline timeline;
  Outbox outbox;
  VoiceTable voices;
  Loans loans;
  BusTable buses;
  DriveTable drives;
  EventQueue events;
  std::vector<std::weak_ptr<const Observer>> observers;
  std::weak_ptr<const std::function<void(BusSettings&)>> overrule;  ///< See set_overrule().
  OutputClock output_clock;
  Frames limiter_delay = 0;
  MixerStats totals;
  std::recursive_mutex mutex;

 private:
  void make(Slot& slot, const Command& command, Frames frame, bool dated);
  void watch(Slot& slot);

  Line<SharedVoice> retired_;
};

}  // namespace mixtide::detail
