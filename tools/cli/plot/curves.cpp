#include "tools/cli/plot/curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/console.hpp"

namespace mixtide::cli {
namespace {

constexpr std::size_t curve_probes = 24;

Seconds time_of(const Trace::Point& point, int rate) {
  return Seconds(static_cast<double>(point.frame) / rate);
}

}  // namespace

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

void draw_frame(Canvas& canvas, std::string_view name, std::string_view note) {
  canvas.box(Canvas::left, canvas.y, Canvas::right - Canvas::left, curve_height, "panel");
  canvas.grid(canvas.y, curve_height);
  canvas.label(Canvas::margin, canvas.y + 16, "name", name, Canvas::left - Canvas::margin - 10);
  canvas.label(Canvas::margin, canvas.y + 31, "note small", note, 1.2 * (Canvas::left - Canvas::margin));
}

void draw_curves(Canvas& canvas, std::string_view name, std::string_view note, std::span<const Curve> curves,
                 int rate) {
  draw_frame(canvas, name, note);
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

void note_the_rest(Canvas& canvas, std::size_t shown, std::size_t all, std::string_view what) {
  if (shown == all) return;
  canvas.text(Canvas::left, canvas.y + 6, "note", fmt::format("These are {} of {} {}.", shown, all, what));
  canvas.y += 14;
}

}  // namespace mixtide::cli
