#include "core/src/render/voices/playhead.hpp"

namespace mixtide::detail {

/// Calls visit(first, count) for each straight piece within reach, in order. A negative `first` is silence.
template <class Visit>
void Playhead::trace(const PlayOrder& order, dsp::Reach reach, Visit visit) const noexcept {
  Frames at = frame - reach.before;
  Frames left = reach.before + reach.after;
  const auto take = [&](Frames first, Frames available) {
    const Frames count = std::min(left, available);
    if (count > 0) visit(first, count);
    left -= std::max<Frames>(count, 0);
  };
  const auto take_straight = [&](Frames first, Frames end) {
    take(-1, -first);
    first = std::max<Frames>(first, 0);
    take(first, end - first);
  };

  if (lapped > 0 && at < order.loop.start) {
    // Behind the loop's start lie its earlier laps, and behind those what led into it.
    const Frames period = order.loop.end - order.loop.start;
    const Frames behind = std::min<Frames>(order.loop.start - at, lapped);
    take_straight(at + behind, order.loop.start);
    take(order.loop.end - behind % period, behind % period);
    for (Frames laps = behind / period; laps > 0; --laps) take(order.loop.start, period);
    at = order.loop.start;
  }
  take_straight(at, order.seam(frame));
  while (order.looping && left > 0) take(order.loop.start, order.loop.end - order.loop.start);
  take(-1, left);
}

bool Playhead::supplied(const Source& source, const PlayOrder& order, dsp::Reach reach) const noexcept {
  bool all = true;
  trace(order, reach,
        [&](Frames first, Frames count) { all = all && (first < 0 || source.has(first, count)); });
  return all;
}

void Playhead::gather(Source& source, const PlayOrder& order, dsp::Reach reach, Planes out,
                      int from) const noexcept {
  trace(order, reach, [&](Frames first, Frames count) {
    if (first < 0) {
      for (float* plane : out) std::fill_n(plane, count, 0.0f);
    } else {
      source.copy(first, static_cast<int>(count), out, from);
    }
    for (float*& plane : out) plane += count;
  });
}

}  // namespace mixtide::detail
