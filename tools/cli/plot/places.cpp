// Where the voices were heard from.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/plot/curves.hpp"
#include "tools/cli/plot/plot.hpp"

namespace mixtide::cli {
namespace {

constexpr std::size_t most_places = 6;

/// The largest size that `distance` gives for any value.
template <class Distance>
double reach(std::span<const Trace::Point> points, Distance distance) {
  double most = 0;
  for (const Trace::Point& point : points) most = std::max<double>(most, std::abs(distance(point.value)));
  return most;
}

std::vector<Curve> curves_of(const Trace::Place& place) {
  std::vector<Curve> curves;
  if (!place.azimuth.empty())
    curves.push_back({"azimuth", "line azimuth", "°", place.azimuth, -180, 180, true});
  if (reach(place.elevation, [](float degrees) { return degrees; }) > 0.5)
    curves.push_back({"elevation", "line elevation", "°", place.elevation, -180, 180});
  if (reach(place.cone, [](float gain) { return 1 - gain; }) > 0)
    curves.push_back({"cone", "line cone", "", place.cone, 0, 1});
  if (const double bend = reach(place.doppler, [](float ratio) { return ratio - 1; }); bend > 0)
    curves.push_back({"doppler", "line doppler", "×", place.doppler, 1 - bend, 1 + bend});
  return curves;
}

}  // namespace

void plot_places(Canvas& canvas, const Trace& trace, const RenderReport& report) {
  std::vector<const SceneVoice*> voices;
  for (const SceneVoice& voice : report.voices) {
    const Trace::Place* place = trace.place(voice.voice);
    if (place != nullptr && place->cone.size() > 1 && !curves_of(*place).empty()) voices.push_back(&voice);
  }
  if (voices.empty()) return;
  const std::size_t all = voices.size();
  std::ranges::sort(voices, {}, [&](const SceneVoice* voice) {
    return std::pair(voice->at - voice->end.value_or(canvas.length()), voice->voice);
  });
  voices.resize(std::min(all, most_places));

  canvas.y += 18;
  legend(canvas, {{"line azimuth", "azimuth, right is up"},
                  {"line elevation", "elevation"},
                  {"line cone", "cone gain"},
                  {"line doppler", "doppler"}});
  canvas.time_axis("Space");
  for (const SceneVoice* voice : voices) {
    const Trace::Place& place = *trace.place(voice->voice);
    const auto [low, high] = std::ranges::minmax(place.doppler, {}, &Trace::Point::value);
    draw_curves(canvas, voice->id.empty() ? voice->sound : voice->id,
                low.value == 1 && high.value == 1
                    ? ""
                    : fmt::format("doppler {:.3f} to {:.3f}", low.value, high.value),
                curves_of(place), report.rate);
  }
  note_the_rest(canvas, voices.size(), all, "voices with a direction, cone or doppler");
}

}  // namespace mixtide::cli
