#include "core/src/render/voices/landmarks.hpp"

namespace mixtide::detail {

using Kind = SyncPoint::Kind;

Landmarks::Stretch Landmarks::stretch_at(double frame) const noexcept {
  const auto whole = static_cast<Frames>(std::max(frame, 0.0));
  const Pass pass = source_.pass_at(whole);
  const Frames end = std::min(order_.seam(whole), pass.end);
  Stretch stretch{pass, static_cast<double>(end), std::nullopt};
  if (order_.looping) stretch.resume = static_cast<double>(order_.loop.start);
  if (end == pass.end && end < order_.length) stretch.resume = stretch.end;
  return stretch;
}

std::optional<Landmarks::Beat> Landmarks::beat_at(const Stretch& stretch,
                                                  std::int64_t number) const noexcept {
  const double own = (timing_.first + static_cast<double>(number) * timing_.beat) * rate_;
  const double frame = static_cast<double>(stretch.pass.origin) + std::round(own * 1024) / 1024;
  if (frame >= stretch.end - seam_slack()) return std::nullopt;
  return Beat{frame, number};
}

std::optional<Landmarks::Beat> Landmarks::beat_from(const Stretch& stretch, double frame,
                                                    int every) const noexcept {
  if (timing_.beat == 0) return std::nullopt;
  const double beats =
      ((frame - static_cast<double>(stretch.pass.origin)) / rate_ - timing_.first) / timing_.beat;
  const auto before = static_cast<std::int64_t>(std::max(beats / every, 0.0)) * every;
  const std::optional<Beat> beat = beat_at(stretch, before);
  return beat && beat->frame < frame ? beat_at(stretch, before + every) : beat;
}

std::optional<double> Landmarks::marker_from(const Stretch& stretch, double frame,
                                             const SyncPoint* named) const noexcept {
  std::optional<double> first;
  for_each_marker(stretch, frame, [&](double at, const Marker& marker) {
    const bool wanted = named == nullptr || std::hash<std::string_view>()(marker.name) == named->marker;
    if (wanted && at <= first.value_or(stretch.end)) first = at;
    return !wanted;
  });
  return first;
}

std::optional<Landmarks::Found> Landmarks::next(const SyncPoint& point, double frame, double skip,
                                                bool lapped) const noexcept {
  const bool on_grid = point.kind == Kind::beat || point.kind == Kind::bar;
  double done = 0;
  // A seam is a bar line, also to a playhead that has only just crossed it.
  const auto origin = static_cast<double>(stretch_at(frame).pass.origin);
  const double seam = origin > 0 ? origin : lapped ? static_cast<double>(order_.loop.start) : -unbounded;
  if (on_grid && seam <= frame && seam >= frame + skip) return Found{seam - frame, seam};
  for (int passes = 0; passes < 2;) {
    const Stretch stretch = stretch_at(frame);
    const double from = frame + skip - done;
    if (from <= stretch.end) {
      ++passes;
      std::optional<double> at;
      if (point.kind == Kind::marker)
        at = marker_from(stretch, done > 0 ? std::max(from, frame) : from, &point);
      if (const auto beat = on_grid ? beat_from(stretch, from, point.kind == Kind::bar ? timing_.per_bar : 1)
                                    : std::nullopt)
        at = beat->frame;
      if (at) return Found{done + *at - frame, *at};
      // The end of a sound whose last bar is whole is a bar line too, and anything else would happen just
      // then.
      if (point.kind != Kind::marker && stretch.end < endless)
        return Found{done + stretch.end - frame, stretch.resume.value_or(stretch.end)};
    }
    if (!stretch.resume || stretch.end >= endless) break;
    done += stretch.end - frame;
    frame = *stretch.resume;
  }
  return std::nullopt;
}

bool Landmarks::has(const SyncPoint& point, Frames frame) const noexcept {
  if (point.kind != Kind::marker) return point.kind == Kind::end || timing_.beat > 0;
  const Pass pass = source_.pass_at(frame);
  // Another file of a playlist may have it.
  return (pass.end != endless && timing_.markers == nullptr && source_.marked) ||
         marker_from({pass, unbounded, {}}, -unbounded, &point);
}

double Landmarks::clear_run(double frame) const noexcept {
  const Stretch stretch = stretch_at(frame);
  const std::optional<Beat> beat = beat_from(stretch, frame, 1);
  return std::min(beat ? beat->frame : unbounded, marker_from(stretch, frame, nullptr).value_or(unbounded)) -
         frame;
}

}  // namespace mixtide::detail
