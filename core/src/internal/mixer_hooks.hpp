// What Mixtide's own upper layers need of a Mixer, and games do not.
#pragma once

#include <mutex>

#include <mixtide/mixer.hpp>
#include <mixtide/scene_event.hpp>
#include "core/src/params/voice_params.hpp"

namespace mixtide::dsp {
struct Hrtf;
}

namespace mixtide::detail {

/// How an engine's mixer differs from a game's own.
struct MixerSetup {
  SoundLibrary* library = nullptr;  ///< Borrowed.
  bool lockstep = false;  ///< A promise that render() never overlaps another call, so no command need wait.
  bool journal = false;   ///< Keeps what take_changes() gives.
  std::shared_ptr<const dsp::Hrtf> hrtf{};  ///< For headphones, in place of the built-in one.
};

MIXTIDE_API Result<Mixer> create_mixer(MixerOptions options, const MixerSetup& setup);

/// Holds the thread_safe mutex, if there is one.
MIXTIDE_API std::unique_lock<std::recursive_mutex> lock(const Mixer& mixer);
/// Runs `calls` that are not the game's, and so must not take a date that it has left set.
MIXTIDE_API void undated(Mixer& mixer, Calls calls);

/// Has the last word on each edit of a bus, dated or not, as the call is made.
using Overrule = std::function<void(BusSettings& edit)>;
/// In force for as long as `overrule` is alive, or until the next one is set.
MIXTIDE_API void set_overrule(Mixer& mixer, std::weak_ptr<const Overrule> overrule);

/// Up to `count` of Mixer::voices(), from the place `first` in an order that changes a little as voices end.
MIXTIDE_API std::vector<VoiceInfo> some_voices(Mixer& mixer, std::size_t first, std::size_t count);
/// The one of those that is this voice; empty once it has ended.
MIXTIDE_API std::optional<VoiceInfo> voice_info(const Voice& voice);
/// The names of the sound definitions, in no order.
MIXTIDE_API std::vector<std::string> defined_sounds(Mixer& mixer);

/// Stops a clip's voices with the reason `unloaded`.
MIXTIDE_API void stop_unloaded(Mixer& mixer, const Clip& clip);
/// Stops a name's voices likewise, which reaches streams too.
MIXTIDE_API void stop_unloaded(Mixer& mixer, std::string_view sound);
/// Stops the voices that read a file as an intro, a layer or part of a playlist likewise.
MIXTIDE_API void stop_arranged(Mixer& mixer, std::string_view file);
/// Queues an event for update(), stamped with the present frame.
MIXTIDE_API void post_event(Mixer& mixer, Event event);
/// For as long as the result is kept, a play of this name need not allocate. Drop it under lock().
MIXTIDE_API std::shared_ptr<const void> hold_name(Mixer& mixer, std::string_view sound);
/// The same for every copy of a clip, and for no other clip alive.
MIXTIDE_API const void* identity(const Clip& clip) noexcept;
/// Voice::pause() or resume(). With `alone`, a music track does not take the others with it.
MIXTIDE_API bool set_paused(const Voice& voice, bool paused, Over over, bool alone = false);
/// Makes the changes of a `set` to one voice, but for its `bus`. False as for a setter.
MIXTIDE_API bool set_values(const Voice& voice, const action::Set& set);
/// What was last asked of a voice, times its definition's volume and pitch; empty once it has ended.
MIXTIDE_API std::optional<VoiceValues> voice_values(const Voice& voice);
/// Mixer::set_listener(), for the parts that are given.
MIXTIDE_API Result<> move_listener(Mixer& mixer, const action::Listen& move);
/// A listener after such a move.
MIXTIDE_API Listener moved(Listener listener, const action::Listen& move) noexcept;

/// A play of a capture, with what the engine chose for it.
MIXTIDE_API Voice replay(Mixer& mixer, std::string_view sound, const PlayOptions& options, bool music,
                         const action::Recorded& recorded);
/// A stop of a capture that has `join`, or that starts on `frame`.
MIXTIDE_API void replay_stop(const Voice& voice, Over over, Frames frame, bool join);
/// Links of a capture. What they name need not be defined.
MIXTIDE_API void replay_links(Mixer& mixer, const action::Links& links);

/// Gives the frame of the mixer's output, with its fraction, that is leaving the speakers at this instant.
/// `handed` is how many render() has handed out, which stands in for it in a mixer that has no such clock.
using OutputClock = std::function<double(Frames handed)>;
MIXTIDE_API void set_output_clock(Mixer& mixer, OutputClock clock);

/// After a dated play that is due in the coming quantum. A lockstep mixer admits it now, so that a rejected
/// one gives back its random picks before the next play draws its own.
MIXTIDE_API void settle(Mixer& mixer);
}  // namespace mixtide::detail
