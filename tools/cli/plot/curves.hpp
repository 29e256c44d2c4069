// Panels of values over time.
#pragma once

#include "tools/cli/plot/canvas.hpp"
#include "tools/cli/plot/trace.hpp"

namespace mixtide::cli {

inline constexpr double curve_height = 44;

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

/// An empty panel with its name, at the canvas's free space, which it does not take yet.
void draw_frame(Canvas& canvas, std::string_view name, std::string_view note);
/// A line on that panel.
void draw_curve(Canvas& canvas, const Curve& curve, int rate);
/// A whole panel. The first curve's scale is written beside it, and the tooltips have every figure.
void draw_curves(Canvas& canvas, std::string_view name, std::string_view note, std::span<const Curve> curves,
                 int rate);
/// Says so if only `shown` of `all` are.
void note_the_rest(Canvas& canvas, std::size_t shown, std::size_t all, std::string_view what);

}  // namespace mixtide::cli
