#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <mixtide/mix.hpp>
#include <mixtide/mixer_options.hpp>

namespace mixtide {

/// What a scene's events can do, one struct for each `do`. A `sound` is a definition's name or a path, as
/// written. An `id` names the latest play that was given it.
namespace action {

/// How a capture pins down what the engine chose for a play. Scenes that people write need none of it.
struct Recorded {
  std::string as{};  ///< The definition that it was played as, whose links and snapshots it follows.
  std::optional<SoundDefinition> parts{};  ///< Its intro, layers or playlist, in place of `sound`.
  std::optional<int> first{};              ///< The playlist's first pick.
  std::optional<std::uint64_t> seed{};     ///< For its later ones.
  std::vector<int> loaded{};               ///< The parts that played from memory while the others streamed.
  std::optional<double> lead{};            ///< How many of the sound's frames ahead of `offset` it begins.
};

/// Starts a voice.
struct Play {
  std::string sound{};
  std::string id{};
  PlayOptions options{};           ///< Its `start` and `on_end` are not used.
  std::optional<Seconds> start{};  ///< When the voice begins, if that is not the event's time.
  std::optional<Seconds>
      late{};  ///< In place of `start`: it joins in time, as if it had begun this long ago.
  Recorded recorded{};
};
/// Starts a music track.
struct Music {
  std::string sound{};
  std::string id{};
  MusicOptions options{};          ///< Its `start` and `on_end` are not used.
  std::optional<Seconds> start{};  ///< When the track begins, if that is not the event's time.
  std::optional<Seconds>
      late{};  ///< In place of `start`: it joins in time, as if it had begun this long ago.
  Recorded recorded{};
};
/// Changes the voice `id`, or all voices of `sound`. An empty field stays as it is.
struct Set {
  std::string id{};
  std::string sound{};
  PlayOptions to{};                    ///< Its `bus`, and those of its fields that a Voice has a setter for.
  std::vector<std::string> cleared{};  ///< The keys to take out, such as "lowpass" or "position".
  Over over{};
};
/// Moves a voice's fade stage.
struct Fade {
  std::string id{};
  float to = 0;
  Over over{};
  std::optional<FadeCurve> curve{};
};
/// Moves a voice to a place in its sound.
struct Seek {
  std::string id{};
  Seconds to{0};
};
/// Stops the voices that one of `id`, `sound` and `bus` names, or with none of them all voices.
struct Stop {
  std::string id{};
  std::string sound{};
  std::string bus{};
  Over over{};
  std::optional<Seconds>
      start{};        ///< With `id`: the exact time that its fade begins, if that is within the quantum.
  bool join = false;  ///< With `id`: it is not faded, but ends with its present pass, for another to join it.
};
/// Pauses voices, named likewise.
struct Pause {
  std::string id{};
  std::string sound{};
  std::string bus{};
  Over over{};
  bool alone = false;  ///< A music track named by `id` does not take the others with it.
};
/// Resumes voices, named likewise.
struct Resume {
  std::string id{};
  std::string sound{};
  std::string bus{};
  Over over{};
  bool alone = false;  ///< A music track named by `id` does not take the others with it.
};
/// Stops the current track.
struct StopMusic {
  Over over{};
};
/// Creates, edits or removes one bus, or several together.
struct Buses {
  std::vector<BusSettings> edits{};
  Over over{};
};
/// Moves, turns, adds or removes a listener. An empty field stays as it is.
struct Listen {
  std::optional<Position> position{};
  std::optional<float> angle{};
  Over over{};
  std::optional<Position> forward{};
  std::optional<Position> up{};
  std::optional<Position> velocity{};
  std::optional<Position> focus{};
  bool no_forward = false;        ///< Takes it out, as null does in a scene.
  bool no_focus = false;          ///< Likewise.
  std::optional<int> index{};     ///< 0.
  std::optional<bool> enabled{};  ///< True, whatever it was.
};

/// Switches between stereo and headphones.
struct Switch {
  Speakers to = Speakers::stereo;
  Over over{};
};
/// Sets a parameter: globally, or with an `id` for one voice.
struct SetParameter {
  std::string name{};
  float to = 0;
  Over over{};
  std::string id{};
};

/// Moves a snapshot's weight.
struct Snapshot {
  std::string name{};
  float to = 1;
  Over over{};
};

/// In a capture: these parameters exist, and these are all the links and snapshots from now on.
struct Links {
  Mix mix{};
  Over over{};
};

/// Starts loading a sound.
struct Preload {
  std::string sound{};
};
/// Stops a sound's voices and frees it.
struct Unload {
  std::string sound{};
};

}  // namespace action

/// What one event does. Later releases may add alternatives.
using Action = std::variant<action::Play, action::Music, action::Set, action::Fade, action::Seek,
                            action::Stop, action::Pause, action::Resume, action::StopMusic, action::Buses,
                            action::Listen, action::Preload, action::Unload, action::Switch,
                            action::SetParameter, action::Snapshot, action::Links>;

/// One entry of a scene's `events`.
struct SceneEvent {
  Seconds at{0};  ///< From the start of the scene.
  Action what{};
  std::string sync{};  ///< From `at` on, it waits for the next "beat", "bar", "end" or marker of this name.
  std::string sync_to{};  ///< The id of the voice whose point that is; the current music.
};

}  // namespace mixtide
