#pragma once

#include <string>

#include <mixtide/units.hpp>

namespace mixtide {

/// The way that a fade takes.
enum class FadeCurve {
  linear,
  equal_power,  ///< A quarter of a sine, with which a crossfade of unrelated sounds does not dip.
};

/// Where a music track begins, by the track that it replaces.
enum class Follow {
  no,    ///< At its own `offset`.
  time,  ///< At the old one's time, for another arrangement of one piece.
  beat,  ///< At the old one's beat, for another tempo.
};

/// How a sound definition's files are picked.
enum class PickOrder {
  random,    ///< Never the same twice running.
  shuffle,   ///< Each once in a round, and never the same twice running.
  sequence,  ///< As listed, over and over.
};

/// A named place in a sound.
struct Marker {
  std::string name{};
  Seconds time{0};

  bool operator==(const Marker&) const = default;
};

/// One stem of a sound definition. All of them share one voice and one playhead.
struct SoundLayer {
  std::string name{};
  std::string file{};
  /// 0..1. The game's volume for the layer multiplies it. At 0 the layer starts silent, and then has the
  /// game's.
  float volume = 1;
  bool loop = false;  ///< If it is shorter than the longest, it repeats. Otherwise silence follows it.

  bool operator==(const SoundLayer&) const = default;
};

}  // namespace mixtide
