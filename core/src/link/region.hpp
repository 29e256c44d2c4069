#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include <mixtide/audio_format.hpp>

namespace mixtide::detail {

/// The length of a source that has not found its end yet. It is out of any playhead's reach.
inline constexpr Frames endless = Frames{1} << 52;

/// The part of a sound that a play asks for. It is in seconds, as the sound's rate may not be known yet.
struct Region {
  double offset = 0;
  double loop_start = -1;  ///< Negative: the sound's own.
  double loop_end = -1;
  bool loop = false;
  double lead = 0;  ///< The frames before `offset` that the playhead starts, to join another sound exactly.
};

/// Seconds as the nearest frame, within 0..endless.
inline Frames to_frames(double seconds, int rate) noexcept {
  return std::llround(std::clamp(seconds * rate, 0.0, static_cast<double>(endless)));
}

/// The loop that `region` asks for, which may not fit the sound.
inline LoopPoints wanted_loop(const Region& region, const AudioFormat& format, Frames length) noexcept {
  const LoopPoints own = format.loop.value_or(LoopPoints{0, length});
  return {region.loop_start < 0 ? own.start : to_frames(region.loop_start, format.rate),
          region.loop_end < 0 ? own.end : to_frames(region.loop_end, format.rate)};
}

/// The order in which a source's frames are played.
struct PlayOrder {
  Frames length = 1;
  LoopPoints loop{0, 1};  ///< Never empty, and within the length.
  bool looping = false;
  /// Frames that the playhead goes on past the length, so that the resampler rings out into a sound that
  /// joins this one. With any, the length may be short of the source's.
  int tail = 0;

  /// A loop is cut at the sound's end. If nothing is left of it, the whole sound loops.
  static PlayOrder plan(const Region& region, const AudioFormat& format, Frames length) noexcept {
    LoopPoints loop = wanted_loop(region, format, length);
    loop = {std::max<Frames>(loop.start, 0), std::min(loop.end, length)};
    return {length, loop.start < loop.end ? loop : LoopPoints{0, std::max<Frames>(length, 1)}, region.loop};
  }

  /// Where straight reading from `frame` ends. Past the loop, a looping voice plays to the end and goes back.
  Frames seam(Frames frame) const noexcept { return looping && frame < loop.end ? loop.end : length; }
  /// The frame that lies `past` frames beyond a seam.
  Frames wrap(Frames past) const noexcept { return loop.start + past % (loop.end - loop.start); }
  /// Where a playhead that is put on `frame` lands.
  Frames landing(Frames frame) const noexcept {
    if (frame < length) return frame;
    return looping ? wrap(frame - loop.start) : length;
  }
};

}  // namespace mixtide::detail
