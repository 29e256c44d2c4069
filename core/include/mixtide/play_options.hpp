#pragma once

#include <functional>
#include <map>
#include <optional>

#include <mixtide/bus_name.hpp>
#include <mixtide/music.hpp>
#include <mixtide/send.hpp>
#include <mixtide/spatial.hpp>
#include <mixtide/units.hpp>

namespace mixtide {

/// How to play a sound. An empty field takes the sound definition's value, or else the default given here.
/// `volume` and `pitch` multiply the definition's. A value out of range is clamped; NaN or infinity makes the
/// play fail.
struct PlayOptions {
  BusName bus{};                        ///< "sfx".
  std::optional<float> volume{};        ///< 0..1; 1.
  std::optional<float> pan{};           ///< -1..1; 0. On a spatial voice it adds to the spatial pan.
  std::optional<float> pitch{};         ///< 1/64..8, speed and pitch together; 1.
  std::optional<bool> loop{};           ///< False.
  std::optional<Seconds> loop_start{};  ///< The file's own loop point, or else its start.
  std::optional<Seconds> loop_end{};    ///< Exclusive. The file's own loop point, or else its end.
  std::optional<int> priority{};        ///< Higher wins; 0.
  std::optional<Seconds> offset{};      ///< Where in the sound to begin; 0.
  std::optional<Seconds> fade_in{};     ///< None, or 5 ms from an offset.
  std::optional<bool> stream{};         ///< Decode while playing instead of loading; false.
  std::optional<float> lowpass{};       ///< Hz, 12 dB/octave; none.
  std::optional<float> highpass{};      ///< Likewise.
  std::optional<float> gain_db{};       ///< -60..24; 0. A stage of its own, beside the volume.
  std::optional<Position> position{};   ///< Makes the voice spatial.
  std::optional<float>
      min_distance{};  ///< This and the next three: the mixer's Space, or else as in Falloff.
  std::optional<float> max_distance{};
  std::optional<Attenuation> attenuation{};
  std::optional<float> rolloff{};
  std::optional<Seconds>
      cross_fade{};  ///< Music only: the old track's fade, from when this one sounds; 5 ms.
  /// The frame of Mixer::now() to begin on. It takes its place at once. A stream or loop that misses it joins
  /// in time, and a one-shot clip plays whole.
  std::optional<Frames> start{};
  std::function<void()> on_end{};       ///< Called by update() if the voice ends as `finished`.
  std::optional<Position> velocity{};   ///< Units a second, for doppler only; 0.
  std::optional<float> doppler{};       ///< This voice's scale on doppler; 1.
  std::optional<Position> direction{};  ///< Where its cone points; none.
  std::optional<Cone> cone{};           ///< None.
  std::optional<float> spread{};        ///< From 0, a point, to 1, all round; 0.
  std::optional<float> radius{};        ///< Nearer than this it spreads out. The mixer's Space, or else 1.
  std::optional<bool>
      relative{};  ///< Its vectors are in the listener's frame: x right, y up, -z ahead; false.
  std::optional<int> listener{};  ///< The one that hears it; the nearest.
  Sends sends{};                  ///< None.
  /// If the file is not in the cache, it is loaded with Storage::compressed. This goes before `stream`;
  /// false.
  std::optional<bool> compressed{};
  std::optional<double> bpm{};  ///< Gives it beats; none. Beat k is first_beat + k 60 / bpm into the sound.
  std::optional<int> beats_per_bar{};                    ///< 4.
  std::optional<Seconds> first_beat{};                   ///< 0.
  std::optional<std::vector<Marker>> markers{};          ///< The file's cue points.
  std::optional<FadeCurve> curve{};                      ///< Of `fade_in` and `cross_fade`; linear.
  std::optional<Follow> follow{};                        ///< Music only; no.
  std::optional<std::map<std::string, float>> layers{};  ///< The volumes of its definition's layers; 1.
  std::optional<std::map<std::string, float>>
      parameters{};  ///< Values of its own, in place of the global ones.
};

/// Music takes every play option. Its own defaults are the "music" bus, `loop` and `stream` on, and a
/// `fade_in` as long as `cross_fade`.
using MusicOptions = PlayOptions;

}  // namespace mixtide
