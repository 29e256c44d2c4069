#include "tools/cli/plot/plot.hpp"

#include <fmt/core.h>

#include "tools/cli/console.hpp"

namespace mixtide::cli {

void legend(Canvas& canvas, std::initializer_list<std::pair<std::string_view, std::string_view>> entries) {
  double x = Canvas::left;
  for (const auto& [style, meaning] : entries) {
    if (style == "duck" || style == "reduction" || style.starts_with("line")) {
      canvas.path(style, fmt::format("M{} {}h20", x, canvas.y + 6));
    } else if (style == "rejected") {
      canvas.path(style, fmt::format("M{} {}l6 6l-6 6l-6-6z", x + 13, canvas.y));
    } else {
      if (style == "virtual" || style == "paused") canvas.box(x, canvas.y, 20, 12, "playing");
      canvas.box(x, canvas.y, 20, 12, style);
    }
    canvas.text(x + 26, canvas.y + 10, "note", meaning);
    x += 48 + 6.5 * static_cast<double>(meaning.size());
  }
  canvas.y += 20;
}

std::string plot(std::string_view title, const Trace& trace, const RenderReport& report) {
  const Seconds length(static_cast<double>(report.frames) / report.rate);
  Canvas canvas(length);
  canvas.label(Canvas::margin, canvas.y + 14, "title", title, 480);
  canvas.text(Canvas::right, canvas.y + 14, "note end",
              fmt::format("{} at {} Hz, {}", clock_time(length), report.rate,
                          counted(report.voices.size(), "voice", "voices")));
  canvas.y += 34;

  legend(canvas,
         {{"peak", "peak"}, {"rms", "RMS"}, {"duck", "duck gain"}, {"reduction", "compressor reduction"}});
  canvas.time_axis("Buses");
  plot_buses(canvas, trace, report.rate);
  canvas.y += 18;

  legend(canvas, {{"finished", "finished"},
                  {"stopped", "stopped"},
                  {"stolen", "stolen"},
                  {"rejected", "rejected"},
                  {"playing", "still playing"},
                  {"virtual", "virtual"},
                  {"paused", "paused"}});
  canvas.time_axis("Voices");
  plot_voices(canvas, trace, report);
  plot_places(canvas, trace, report);
  plot_music(canvas, trace, report);
  plot_inputs(canvas, trace, report.rate);
  return canvas.finish(title);
}

}  // namespace mixtide::cli
