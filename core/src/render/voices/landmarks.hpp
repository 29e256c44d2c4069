#pragma once

#include "core/src/link/batch.hpp"
#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// The beats, markers and ends along one voice's way. They are places in its source, so nothing that happens
/// to the playhead can make them drift.
class Landmarks {
 public:
  Landmarks(Source& source, const PlayOrder& order, const Timing& timing) noexcept
      : source_(source), order_(order), timing_(timing), rate_(source.format.rate) {}

  struct Found {
    double distance;  ///< In the source's frames, along the playing order.
    double frame;     ///< Where the playhead is then: past the seam, if it is one.
  };

  /// The first such point that is at least `skip` frames on from `frame`, in this pass or the next. `skip`
  /// may be a little below 0. With `lapped`, the playhead came to the loop's start from its end.
  std::optional<Found> next(const SyncPoint& point, double frame, double skip, bool lapped) const noexcept;

  /// Whether the sound has any such point.
  bool has(const SyncPoint& point, Frames frame) const noexcept;

  /// To the next beat or marker before a seam; infinite if there is none.
  double clear_run(double frame) const noexcept;

  /// Calls `pass(distance, beat, marker)` for each beat and marker within `distance` of `frame`, and gives
  /// the frame that it has got to.
  template <class Act>
  double walk(double frame, double distance, Act pass) const noexcept {
    double slack = 0;
    for (double done = 0;;) {
      const Stretch stretch = stretch_at(frame);
      const double to = std::min(stretch.end, frame + distance - done);
      for (auto beat = beat_from(stretch, frame - slack, 1); beat && beat->frame < to;
           beat = beat_at(stretch, beat->number + 1))
        pass(done + std::max(beat->frame - frame, 0.0), beat->number, nullptr);
      for_each_marker(stretch, frame, [&](double at, const Marker& marker) {
        if (at < to) pass(done + at - frame, 0, &marker);
        return at < to;
      });
      if (to < stretch.end || !stretch.resume) return to;
      done += to - frame;
      frame = *stretch.resume;
      slack = seam_slack();
    }
  }

  /// How far into its sound a frame is.
  double seconds_at(double frame) const noexcept {
    return (frame - static_cast<double>(source_.pass_at(static_cast<Frames>(frame)).origin)) / rate_;
  }

  /// Whether another pass follows the one that a frame lies in.
  bool goes_on(Frames frame) const noexcept {
    return stretch_at(static_cast<double>(frame)).resume.has_value();
  }

  /// Where the pass that a frame lies in ends.
  Frames end_of_pass(Frames frame) const noexcept {
    return std::min(order_.seam(frame), source_.pass_at(frame).end);
  }

 private:
  /// From some frame up to the next seam, or to the end.
  struct Stretch {
    Pass pass;
    double end;
    std::optional<double> resume;  ///< Where the playhead goes on from.
  };

  struct Beat {
    double frame;
    std::int64_t number;
  };

  /// A loop is cut to whole frames, so a beat this near its end or its start is the seam's own.
  double seam_slack() const noexcept { return 0.001 * rate_; }

  Stretch stretch_at(double frame) const noexcept;
  std::optional<Beat> beat_at(const Stretch& stretch, std::int64_t number) const noexcept;
  /// The first at or after `frame` whose number is a multiple of `every`.
  std::optional<Beat> beat_from(const Stretch& stretch, double frame, int every) const noexcept;
  std::optional<double> marker_from(const Stretch& stretch, double frame,
                                    const SyncPoint* named) const noexcept;

  /// Calls `act(frame, marker)` for those at or after `frame`, until it gives false.
  template <class Act>
  void for_each_marker(const Stretch& stretch, double frame, Act act) const noexcept {
    const std::array<Pass::Cues, 2> given{{{timing_.markers, stretch.pass.origin}}};
    for (const Pass::Cues& cues : timing_.markers != nullptr ? given : stretch.pass.cues) {
      if (cues.markers == nullptr) continue;
      // A cue point is a whole frame, which its time in seconds may miss by a hair.
      const auto place = [&](const Marker& marker) {
        return static_cast<double>(cues.origin) + std::round(marker.time.count() * rate_ * 1024) / 1024;
      };
      auto marker = std::ranges::lower_bound(*cues.markers, frame, {}, place);
      while (marker != cues.markers->end() && act(place(*marker), *marker)) ++marker;
    }
  }

  Source& source_;
  const PlayOrder& order_;
  const Timing& timing_;
  double rate_;
};

}  // namespace mixtide::detail
