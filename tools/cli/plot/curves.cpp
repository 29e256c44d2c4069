// Panels of values over time.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/console.hpp"
#include "tools/cli/plot/plot.hpp"

namespace mixtide::cli {
namespace {

constexpr double curve_height = 44;
constexpr std::size_t most_places = 6;
constexpr std::size_t curve_probes = 24;

/// One value's course, on a scale of its own.
struct Curve {
  std::string_view name;
  std::string_view style;
  std::string_view unit;
  std::span<const Trace::Point> points;
  double low;
  double high;
  bool wraps = false;  ///< `low` and `high` are one place.
};

Seconds time_of(const Trace::Point& point, int rate) {
  return Seconds(static_cast<double>(point.frame) / rate);
}

void draw_curve(Canvas& canvas, const Curve& curve, int rate) {
  const double span = curve.high - curve.low;
  const auto y_at = [&](std::size_t i) {
    const double share = span > 0 ? (curve.high - curve.points[i].value) / span : 0.5;
    return std::round(10 * (canvas.y + 2 + (curve_height - 4) * share)) / 10;
  };
  std::string outline;
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    if (i > 0 && i + 1 < curve.points.size() && y_at(i - 1) == y_at(i) && y_at(i + 1) == y_at(i)) continue;
    const bool jumps = i == 0 || (curve.wraps && std::abs(y_at(i) - y_at(i - 1)) > curve_height / 2);
    outline +=
        fmt::format("{}{:.1f} {}", jumps ? 'M' : ' ', canvas.x_of(time_of(curve.points[i], rate)), y_at(i));
  }
  canvas.path(curve.style, outline);
}

/// The first curve's scale is written beside it, and the tooltips have every figure.
void draw_curves(Canvas& canvas, std::string_view name, std::string_view note, std::span<const Curve> curves,
                 int rate) {
  canvas.box(Canvas::left, canvas.y, Canvas::right - Canvas::left, curve_height, "panel");
  canvas.grid(canvas.y, curve_height);
  canvas.label(Canvas::margin, canvas.y + 16, "name", name, Canvas::left - Canvas::margin - 10);
  canvas.label(Canvas::margin, canvas.y + 31, "note small", note, 1.2 * (Canvas::left - Canvas::margin));
  const Curve& first = curves.front();
  canvas.text(Canvas::right + 8, canvas.y + 8, "note small", fmt::format("{:.4g}{}", first.high, first.unit));
  canvas.text(Canvas::right + 8, canvas.y + curve_height, "note small",
              fmt::format("{:.4g}{}", first.low, first.unit));
  for (const Curve& curve : curves) draw_curve(canvas, curve, rate);

  const Seconds step = canvas.length() / curve_probes;
  for (std::size_t i = 0; i < curve_probes; ++i) {
    const Seconds middle = (static_cast<double>(i) + 0.5) * step;
    std::vector<std::string> tip{fmt::format("{}, {}", name, clock_time(middle))};
    for (const Curve& curve : curves) {
      const auto next = std::ranges::partition_point(
          curve.points, [&](const Trace::Point& point) { return time_of(point, rate) < middle; });
      if (next != curve.points.begin() && next != curve.points.end())
        tip.push_back(fmt::format("{} {:.4g}{}", curve.name, next->value, curve.unit));
    }
    const double from = canvas.x_of(middle - step / 2);
    if (tip.size() > 1)
      canvas.box(from, canvas.y, canvas.x_of(middle + step / 2) - from, curve_height, "probe", tip);
  }
  canvas.y += curve_height + 10;
}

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
  if (all == voices.size()) return;
  canvas.text(Canvas::left, canvas.y + 6, "note",
              fmt::format("These lasted longest, of {} voices with a direction, cone or doppler.", all));
  canvas.y += 14;
}

}  // namespace mixtide::cli
