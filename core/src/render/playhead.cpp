#include "core/src/render/playhead.hpp"

namespace mixtide::detail {

/// Calls visit(first, count) for each straight piece within reach, in order. A negative `first` is silence.
template <class Visit>
void Playhead::trace(const Course& course, dsp::Reach reach, Visit visit) const noexcept {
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

  if (lapped > 0 && at < course.loop.start) {
    // Behind the loop's start lie its earlier laps, and behind those what led into it.
    const Frames period = course.loop.end - course.loop.start;
    const Frames behind = std::min<Frames>(course.loop.start - at, lapped);
    take_straight(at + behind, course.loop.start);
    take(course.loop.end - behind % period, behind % period);
    for (Frames laps = behind / period; laps > 0; --laps) take(course.loop.start, period);
    at = course.loop.start;
  }
  take_straight(at, course.seam(frame));
  while (course.looping && left > 0) take(course.loop.start, course.loop.end - course.loop.start);
  take(-1, left);
}

bool Playhead::supplied(const Source& source, const Course& course, dsp::Reach reach) const noexcept {
  bool all = true;
  trace(course, reach,
        [&](Frames first, Frames count) { all = all && (first < 0 || source.has(first, count)); });
  return all;
}

void Playhead::gather(Source& source, const Course& course, dsp::Reach reach, Planes out) const noexcept {
  trace(course, reach, [&](Frames first, Frames count) {
    if (first < 0) {
      for (float* plane : out) std::fill_n(plane, count, 0.0f);
    } else {
      source.copy(first, static_cast<int>(count), out);
    }
    for (float*& plane : out) plane += count;
  });
}

}  // namespace mixtide::detail
