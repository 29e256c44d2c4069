#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <mixtide/bus.hpp>
#include <mixtide/cue.hpp>
#include <mixtide/custom_source.hpp>
#include <mixtide/emitter.hpp>
#include <mixtide/limits.hpp>
#include <mixtide/mixer_options.hpp>
#include <mixtide/renderer.hpp>
#include <mixtide/sound_library.hpp>
#include <mixtide/version.hpp>

namespace mixtide {
namespace detail {
struct Control;
struct MixerParts;
}  // namespace detail

/// Counts that can be read at any time.
struct MixerStats {
  int voices = 0;            ///< Plays that have not ended, loading, paused and stopping ones included.
  int mixed_voices = 0;      ///< Mixed in the latest quantum.
  int virtual_voices = 0;    ///< Kept in time without being mixed, in the latest quantum.
  bool ringing = false;      ///< Whether an effect or the limiter still holds a tail.
  std::uint64_t played = 0;  ///< Totals since the mixer was made.
  std::uint64_t stolen = 0;
  std::uint64_t rejected = 0;
  std::uint64_t underruns = 0;
  int synced = 0;  ///< Cues of sync() that are still waiting.
};

/// Keeps an Observer registered. It may outlive its mixer.
using Subscription = std::shared_ptr<const Observer>;

/// The game side of the mixer. Its calls, and those of its handles, belong to one thread at a time unless
/// MixerOptions::thread_safe is set. None of them waits for the audio thread. Handles survive a move, and do
/// nothing once it has gone.
class MIXTIDE_API Mixer {
 public:
  /// A mixer with the default buses. Without a `library`, only clips, streams and sources can be played.
  [[nodiscard]] static Result<Mixer> create(MixerOptions options = {},
                                            std::unique_ptr<SoundLibrary> library = {});
  Mixer(Mixer&& other) noexcept;
  Mixer& operator=(Mixer&& other) noexcept;
  /// An Engine is moved whole, or its mixer would leave its files and its device behind.
  template <std::derived_from<Mixer> Derived>
  Mixer(Derived&&) = delete;  // NOLINT(bugprone-forwarding-reference-overload)
  /// render() must have returned for the last time. Events not yet delivered are dropped.
  ~Mixer();

  /// The audio side, for the host's callback.
  Renderer& renderer() noexcept;
  /// Delivers events and end callbacks on this thread, and frees what the renderer is done with. Call it
  /// every frame of the game.
  void update();
  /// Registers callbacks for as long as the result is kept.
  [[nodiscard]] Subscription observe(Observer observer);

  /// Plays a sound definition or, failing that, a name from the library. Always gives a handle at once; a
  /// play that is rejected or fails says so in its end event. With the clip loaded it neither locks nor
  /// allocates.
  Voice play(std::string_view sound, const PlayOptions& options = {});
  /// Plays a clip, loaded or still loading.
  Voice play(const Clip& clip, const PlayOptions& options = {});
  /// Plays a stream that has not been played before.
  Voice play(const Stream& stream, const PlayOptions& options = {});
  /// Plays the game's own source.
  Voice play(std::shared_ptr<CustomSource> source, const PlayOptions& options = {});
  /// The handle with this id.
  Voice voice(VoiceId id) const noexcept;
  /// Every voice that has not ended, in order of play.
  std::vector<VoiceInfo> voices() const;

  /// Act on all voices played under one name, or picked as that file by a definition.
  void stop_sound(std::string_view sound, Over over = {});
  void pause_sound(std::string_view sound, Over over = {});
  void resume_sound(std::string_view sound, Over over = {});
  void set_sound_volume(std::string_view sound, float volume, Over over = {});
  /// Those voices, oldest first.
  std::vector<Voice> voices_of(std::string_view sound) const;
  /// Stops every voice, music and dated plays included, and cancels all that is synced.
  void stop_all(Over over = {});
  /// Pauses every voice alive now. Later plays, such as a pause menu's, are heard.
  void pause_all(Over over = {});
  /// Clears every voice's pause and every bus's.
  void resume_all(Over over = {});

  /// Streams a track on the "music" bus in place of the current one. Music is never stolen or virtual.
  Voice play_music(std::string_view sound, const MusicOptions& options = {});
  /// The same from a clip.
  Voice play_music(const Clip& clip, const MusicOptions& options = {});
  /// The current track, to pause, resume, seek or query; an empty handle if there is none.
  Voice music() const;
  /// Stops the current track and any that it was replacing, and cancels what is synced to them.
  void stop_music(Over over = {});

  /// The bus of that name, or an empty handle.
  Bus bus(std::string_view name) const;
  /// Makes a bus. If it exists already, it is returned as it is.
  Result<Bus> create_bus(std::string_view name, std::string_view parent = "master");
  /// Every bus, in order of creation.
  std::vector<Bus> buses() const;
  /// Adds a sound definition, or replaces the one of that name. Voices already playing go on, and those on
  /// its bus follow it to a new one.
  Result<> define_sound(std::string_view name, SoundDefinition definition);
  /// Removes one, with the links and snapshot values that name it.
  void undefine_sound(std::string_view name);
  /// The definition of that name, if there is one.
  std::optional<SoundDefinition> sound_definition(std::string_view name) const;
  /// Creates, edits and removes buses and defines sounds, all or nothing, in one quantum. What `mix` leaves
  /// out stays. Parameters and snapshots replace those of their names, and links those with the same
  /// parameter and target.
  Result<> apply(const Mix& mix, Over over = {});
  /// All that apply() can set, as it was set: never what is being driven, nor the values that the game has
  /// given to parameters.
  Mix mix() const;

  /// Sets a parameter's global value, over its `glide` unless told otherwise. Allocates nothing.
  Result<> set_parameter(std::string_view name, float value, Over over = {});
  /// As last set; empty if there is no such parameter.
  std::optional<float> parameter(std::string_view name) const;
  /// Moves a snapshot's weight, 0..1. Allocates nothing.
  Result<> set_snapshot(std::string_view name, float weight, Over over = {});
  /// Its weight as last set; empty if there is no such snapshot.
  std::optional<float> snapshot(std::string_view name) const;
  /// Removes a parameter with its links, a snapshot, or the links from a parameter to a target.
  void undefine_parameter(std::string_view name);
  void undefine_snapshot(std::string_view name);
  void unlink(std::string_view parameter, const MixTarget& target);
  /// What links and snapshots are doing to each of their targets now, at the parameters' global values.
  std::vector<Driven> driven() const;

  /// Moves the listener of that `index`. If check_listener() refuses it, this gives false, and warns.
  bool set_listener(const Listener& listener, Over over = {});
  /// As last set. At first only listener 0 is enabled.
  Listener listener(int index = 0) const;
  /// Crossfades between stereo and headphones. No other layout can be left or taken up.
  Result<> set_speakers(Speakers speakers, Over over = {});
  /// As last set.
  Speakers speakers() const;

  /// The clock: how many frames have been rendered. Always a multiple of the quantum.
  Frames now() const noexcept;
  /// Dates the calls that follow: a play starts exactly on `frame`, and anything else takes effect on the
  /// first quantum boundary at or after it. A frame that has passed means now. Until then a dated call
  /// changes nothing, and holds up no other.
  void schedule_at(Frames frame);
  /// Runs `calls` at once, dated `frame`, and puts the date back.
  Cue at(Frames frame, Calls calls);
  /// Runs `calls` at once. One quantum hears all of them: the first in which every sound that they play is
  /// ready. If `calls` throws, none is heard.
  void together(Calls calls);
  /// Runs `calls` at once, to be heard at the next `point` of the current music, or of `reference`: "beat",
  /// "bar", "end" or a marker's name. The audio thread picks the frame. With nothing to follow they are heard
  /// at once. If the sound is known to have no such point, they are not run.
  Result<Cue> sync(std::string_view point, Calls calls, Voice reference = {});
  /// The cue with this id.
  Cue cue(std::uint64_t id) const noexcept;
  /// The delay that the limiter's look-ahead adds to the output.
  Frames latency() const noexcept;
  /// What the mixer was made with.
  const MixerOptions& options() const noexcept;
  /// Voice counts and totals.
  MixerStats stats() const;
  /// Fills `bins` with the master's spectrum from 0 Hz to Nyquist, scaled as Web Audio's getByteFrequencyData
  /// without smoothing. The FFT runs on the caller's thread.
  Result<> spectrum(std::span<std::uint8_t> bins) const;

 private:
  friend struct detail::Access;
  explicit Mixer(std::unique_ptr<detail::MixerParts> parts) noexcept;

  std::unique_ptr<detail::MixerParts> parts_;
  detail::Control* control_ = nullptr;
};

}  // namespace mixtide
