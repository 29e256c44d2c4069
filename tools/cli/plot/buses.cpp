// The buses' panels. Levels and gains share one scale of decibels, so a gain hangs from the top.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/console.hpp"
#include "tools/cli/plot/plot.hpp"

namespace mixtide::cli {
namespace {

using Column = Trace::Column;

constexpr double height = 72;
constexpr double range_db = 60;
// For all panels together.
constexpr std::size_t most_slices = 16384;
constexpr std::size_t most_probes = 400;

double to_db(double amplitude) {
  return 20 * std::log10(amplitude);
}

/// Some neighbouring columns as one.
struct Slice {
  Seconds from;
  Seconds to;
  Column column;
  double rms;
};

std::vector<Slice> slices(const Trace& trace, const Trace::BusTrace& bus, std::size_t most, int rate,
                          Seconds length) {
  const std::size_t each = (bus.columns.size() + most - 1) / most;
  const Seconds step(static_cast<double>(trace.column_frames()) / rate);
  std::vector<Slice> list;
  for (std::size_t first = 0; first < bus.columns.size() && first * step < length; first += each) {
    const std::size_t last = std::min(first + each, bus.columns.size());
    Slice& slice = list.emplace_back(Slice{first * step, std::min<Seconds>(last * step, length), {}, 0});
    for (std::size_t i = first; i < last; ++i) slice.column.add(bus.columns[i]);
    slice.rms =
        std::sqrt(slice.column.energy / (2.0 * static_cast<double>((last - first) * trace.column_frames())));
  }
  return list;
}

/// A line through each slice's level, without the points inside level runs. Empty if it never leaves
/// `rest_db`.
template <class Level>
std::string curve(const Canvas& canvas, const std::vector<Slice>& list, double rest_db, Level level_db) {
  const auto y_of = [&](double db) {
    return std::round(10 * (canvas.y + height * std::clamp(-db / range_db, 0.0, 1.0))) / 10;
  };
  const auto y_at = [&](std::size_t i) { return y_of(level_db(list[i])); };
  std::string points = fmt::format("{} {}", Canvas::left, y_at(0));
  bool moved = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    moved |= y_at(i) != y_of(rest_db);
    if (i > 0 && i + 1 < list.size() && y_at(i - 1) == y_at(i) && y_at(i + 1) == y_at(i)) continue;
    points += fmt::format(" {:.1f} {}", canvas.x_of((list[i].from + list[i].to) / 2), y_at(i));
  }
  return moved ? points + fmt::format(" {} {}", Canvas::right, y_at(list.size() - 1)) : "";
}

std::vector<std::string> tip(const std::string& name, const Slice& slice) {
  std::vector<std::string> lines{
      fmt::format("{}, {} to {}", name, clock_time(slice.from), clock_time(slice.to))};
  const Column& column = slice.column;
  lines.push_back(column.peak > 0
                      ? fmt::format("peak {:.1f} dB, RMS {:.1f} dB", to_db(column.peak), to_db(slice.rms))
                      : "silent");
  if (column.duck_gain < 0.995f) lines.push_back(fmt::format("ducked to {:.1f} dB", to_db(column.duck_gain)));
  if (column.reduction_db > 0.05f)
    lines.push_back(fmt::format("compressed by {:.1f} dB", column.reduction_db));
  return lines;
}

void draw_panel(Canvas& canvas, const std::vector<Slice>& list) {
  canvas.box(Canvas::left, canvas.y, Canvas::right - Canvas::left, height, "panel");
  canvas.grid(canvas.y, height);
  for (const int db : {0, -20, -40}) {
    const double y = canvas.y - height * db / range_db;
    canvas.path("grid", fmt::format("M{} {}H{}", Canvas::left, y, Canvas::right));
    canvas.text(Canvas::right + 8, y + 3.5, "note small", db == 0 ? "0 dB" : fmt::format("−{}", -db));
  }
  const auto area = [&](const char* style, const std::string& points) {
    if (!points.empty())
      canvas.path(style, fmt::format("M{0} {1} {2}V{1}z", Canvas::left, canvas.y + height, points));
  };
  const auto line = [&](const char* style, const std::string& points) {
    if (!points.empty()) canvas.path(style, 'M' + points);
  };
  area("peak", curve(canvas, list, -range_db, [](const Slice& s) { return to_db(s.column.peak); }));
  area("rms", curve(canvas, list, -range_db, [](const Slice& s) { return to_db(s.rms); }));
  line("reduction", curve(canvas, list, 0, [](const Slice& s) { return -s.column.reduction_db; }));
  line("duck", curve(canvas, list, 0, [](const Slice& s) { return to_db(s.column.duck_gain); }));
}

/// Appends the buses under `parent`, each with its depth, and each followed by those under it.
void walk(const Trace& trace, const std::string& parent, int depth,
          std::vector<std::pair<const Trace::BusTrace*, int>>& order) {
  for (const Trace::BusTrace& bus : trace.buses()) {
    if (bus.parent != parent) continue;
    order.emplace_back(&bus, depth);
    walk(trace, bus.name, depth + 1, order);
  }
}

}  // namespace

void plot_buses(Canvas& canvas, const Trace& trace, int rate) {
  std::vector<std::pair<const Trace::BusTrace*, int>> order;
  walk(trace, "", 0, order);
  std::string silent;
  std::erase_if(order, [&](const auto& entry) {
    const auto shows = [](const Column& column) {
      return column.peak > 0 || column.duck_gain < 1 || column.reduction_db > 0;
    };
    if (entry.second == 0 || std::ranges::any_of(entry.first->columns, shows)) return false;
    silent += (silent.empty() ? "Silent throughout: " : ", ") + entry.first->name;
    return true;
  });

  for (const auto& [bus, depth] : order) {
    const auto sliced = [&, &from = *bus](std::size_t most) {
      return slices(trace, from, most, rate, canvas.length());
    };
    draw_panel(canvas, sliced(most_slices / order.size()));
    const double x = Canvas::margin + 12 * std::min(depth, 5);
    canvas.label(x, canvas.y + 16, "name", bus->name, Canvas::left - x - 10);
    const float peak = sliced(1).front().column.peak;
    canvas.text(x, canvas.y + 31, "note small",
                peak > 0 ? fmt::format("peak {:.1f} dB", to_db(peak)) : "silent");
    for (const Slice& slice : sliced(std::min<std::size_t>(most_probes / order.size(), 48))) {
      const double from = canvas.x_of(slice.from);
      canvas.box(from, canvas.y, canvas.x_of(slice.to) - from, height, "probe", tip(bus->name, slice));
    }
    canvas.y += height + 10;
  }
  if (silent.empty()) return;
  canvas.label(Canvas::left, canvas.y + 6, "note", silent, Canvas::right - Canvas::left);
  canvas.y += 14;
}

}  // namespace mixtide::cli
