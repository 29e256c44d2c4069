#pragma once

#include <span>
#include <string>
#include <string_view>

#include <mixtide/units.hpp>

namespace mixtide::cli {

/// An SVG page that is filled from the top down, with names in a column at the left and time across the rest.
/// All text is escaped here. A `style` is a list of the classes that finish() defines.
class Canvas {
 public:
  static constexpr double margin = 20;
  static constexpr double left = 190;  ///< Where time 0 is, in pixels.
  static constexpr double right = 1030;
  static constexpr double width = 1100;

  explicit Canvas(Seconds length);

  double x_of(Seconds time) const;
  Seconds length() const { return length_; }

  void text(double x, double baseline, std::string_view style, std::string_view words);
  /// The same, shortened in the middle to fit `room` pixels, with the whole of it as a tooltip.
  void label(double x, double baseline, std::string_view style, std::string_view words, double room);
  /// `tip` may have several lines.
  void box(double x, double top, double across, double height, std::string_view style,
           std::span<const std::string> tip = {});
  void path(std::string_view style, std::string_view outline, std::span<const std::string> tip = {});
  /// A line at each tick of the time axis.
  void grid(double top, double height);
  /// The ticks' times, and `heading` in the column of names.
  void time_axis(std::string_view heading);

  /// The whole document.
  std::string finish(std::string_view title) const;

  double y = margin;  ///< The top of the free space.

 private:
  void close(std::string_view element, std::span<const std::string> tip);

  Seconds length_;
  Seconds tick_;
  std::string body_;
};

}  // namespace mixtide::cli
