#pragma once

#include "core/src/link/source.hpp"
#include "dsp/voice/voice_kernels.hpp"

namespace mixtide::detail {

/// A place in a source, and the frames around it in playing order.
class Playhead {
 public:
  Frames frame = 0;
  std::uint32_t fraction = 0;  ///< In 2^-32 of a frame.
  /// Frames of earlier laps that lie behind the loop's start, counted as far as any resampler looks back.
  int lapped = 0;

  double place() const noexcept { return static_cast<double>(frame) + fraction * 0x1p-32; }

  /// Moves on without looking for a seam, and gives the whole frames passed.
  Frames slide(dsp::Step distance) noexcept {
    const dsp::Step position = fraction + distance;
    const Frames whole = position >> dsp::fraction_bits;
    fraction = static_cast<std::uint32_t>(position);
    frame += whole;
    return whole;
  }

  void advance(const PlayOrder& order, dsp::Step distance) noexcept {
    const Frames seam = order.seam(frame);
    slide(distance);
    if (!order.looping || frame < seam) return;
    const Frames past = frame - seam;
    frame = order.wrap(past);
    const Frames laps = order.loop.end - frame + past;
    lapped = static_cast<int>(std::min<Frames>(lapped + laps, dsp::SincTables::max_taps));
  }

  /// How many of the next `most` output frames fall before the sound's end, if no step is above `step`.
  int frames_before_end(const PlayOrder& order, dsp::Step step, int most) const noexcept {
    const Frames left = order.length + order.tail - frame;
    if (order.looping || left > ((step * most) >> dsp::fraction_bits) + 1) return most;
    if (left <= 0) return 0;
    return static_cast<int>(
        std::min<Frames>(((left << dsp::fraction_bits) - fraction + step - 1) / step, most));
  }

  /// How far the playhead can go while all within `reach` lies in a clip's own memory, in playing order.
  /// Negative if that is not so now.
  Frames room_in_place(const PlayOrder& order, dsp::Reach reach) const noexcept {
    const Frames first = lapped > 0 ? order.loop.start : -Source::padding;
    const Frames end =
        order.looping ? order.seam(frame) : order.length + (order.tail > 0 ? 0 : Source::padding);
    return frame - reach.before < first ? -1 : end - frame - reach.after;
  }

  /// Whether the source can supply all within `reach`.
  bool supplied(const Source& source, const PlayOrder& order, dsp::Reach reach) const noexcept;
  /// Copies all within `reach`, with silence outside the sound. `from` is as in Source::copy().
  void gather(Source& source, const PlayOrder& order, dsp::Reach reach, Planes out, int from) const noexcept;

 private:
  template <class Visit>
  void trace(const PlayOrder& order, dsp::Reach reach, Visit visit) const noexcept;
};

}  // namespace mixtide::detail
