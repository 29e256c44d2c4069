#include "tools/cli/plot/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tools/cli/console.hpp"
#include "tools/cli/plain_text.hpp"

namespace mixtide::cli {
namespace {

// The outcomes' colours are from Okabe and Ito's palette, which stays distinct to colour-blind eyes.
constexpr std::string_view style_sheet = R"svg(<style>
text{font-family:system-ui,"Segoe UI",Helvetica,Arial,sans-serif;font-size:12px;fill:#1f2933}
.title{font-size:17px;font-weight:600}.heading{font-weight:700}.note{fill:#616e7c}.small{font-size:10px}
.end{text-anchor:end}.middle{text-anchor:middle}.inside{fill:#fff;font-size:10px;pointer-events:none}
.page{fill:#fff}.panel{fill:#f4f6f8}.grid{fill:none;stroke:#dde2e8}.probe{fill:#000;fill-opacity:0}.probe:hover{fill-opacity:.07}
.peak{fill:#bccadb}.rms{fill:#6a86a8}
.line,.duck,.reduction{fill:none;stroke-width:1.6;stroke-linejoin:round}.duck{stroke:#9c2fae}.reduction{stroke:#d7263d}
.azimuth{stroke:#0072b2}.elevation{stroke:#56b4e9;stroke-dasharray:4 2}.cone{stroke:#e69f00}.doppler{stroke:#cc79a7}
.fade,.input{stroke:#0072b2}.beat{stroke:#9aa5b1;stroke-width:1}.bar{stroke:#3e4c59;stroke-width:1}.marker{stroke:#009e73}.transition{stroke:#d55e00}
.finished{fill:#009e73}.stopped{fill:#0072b2}.stolen{fill:#e69f00}.rejected{fill:#d55e00}.failed{fill:#000}.playing{fill:#7b8794}
.virtual{fill:url(#hatch);pointer-events:none}.paused{fill:#fff;fill-opacity:.72;pointer-events:none}
</style>
<defs><pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="3.2" height="5" fill="#fff" fill-opacity=".85"/></pattern></defs>
)svg";

std::string escaped(std::string_view words) {
  const std::string plain = printable(valid_utf8(words));
  std::string text;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    // XML has no way to write U+FFFE and U+FFFF.
    if (plain.compare(i, 3, "\uFFFE") == 0 || plain.compare(i, 3, "\uFFFF") == 0) {
      text += "\uFFFD";
      i += 2;
    } else {
      text += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string_view(&c, 1);
    }
  }
  return text;
}

/// Keeps both ends, since paths differ at the end. The font is the viewer's, so widths are estimates.
std::string shortened(const std::string& words, double room) {
  const auto continues = [&](std::size_t i) { return i < words.size() && (words[i] & 0xC0) == 0x80; };
  const auto width = [&](std::size_t i) { return continues(i) ? 0 : (words[i] & 0xE0) == 0xE0 ? 13 : 7; };
  double whole = 0;
  for (std::size_t i = 0; i < words.size(); ++i) whole += width(i);
  if (whole <= room) return words;
  std::size_t head = 0;
  std::size_t tail = words.size();
  for (double used = 0; used < room * 0.25 || continues(head);) used += width(head++);
  for (double used = 0; tail > head && (used < room * 0.75 - 20 || continues(tail));) used += width(--tail);
  return fmt::format("{}…{}", words.substr(0, head), words.substr(tail));
}

/// A round time that gives at most a dozen ticks.
Seconds tick_for(Seconds length) {
  for (const double tick :
       {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,   0.2,   0.5,   1.,    2.,     5.,    10.,
        20.,   30.,   60.,   120., 300., 600., 1200., 1800., 3600., 7200., 21600., 43200.}) {
    if (length.count() <= 12 * tick) return Seconds(tick);
  }
  return Seconds(86400);
}

}  // namespace

Canvas::Canvas(Seconds length) : length_(std::max(length, Seconds(0.001))), tick_(tick_for(length_)) {}

double Canvas::x_of(Seconds time) const {
  return left + (right - left) * std::clamp(time / length_, 0.0, 1.0);
}

void Canvas::text(double x, double baseline, std::string_view style, std::string_view words) {
  body_ += fmt::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", style, x, baseline,
                       escaped(words));
}

void Canvas::label(double x, double baseline, std::string_view style, std::string_view words, double room) {
  const std::string whole = printable(valid_utf8(words));
  body_ += fmt::format("<g><title>{}</title>", escaped(shortened(whole, 2000)));
  text(x, baseline, style, shortened(whole, room));
  body_ += "</g>";
}

void Canvas::box(double x, double top, double across, double height, std::string_view style,
                 std::span<const std::string> tip) {
  body_ += fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:g}" width="{:.1f}" height="{:g}")", style, x, top,
                       across, height);
  close("rect", tip);
}

void Canvas::path(std::string_view style, std::string_view outline, std::span<const std::string> tip) {
  if (outline.empty()) return;
  body_ += fmt::format(R"(<path class="{}" d="{}")", style, outline);
  close("path", tip);
}

void Canvas::close(std::string_view element, std::span<const std::string> tip) {
  std::string lines;
  for (const std::string& line : tip)
    lines.append(lines.empty() ? "" : "\n").append(escaped(shortened(line, 1400)));
  body_ += tip.empty() ? "/>\n" : fmt::format("><title>{}</title></{}>\n", lines, element);
}

void Canvas::grid(double top, double height) {
  std::string outline;
  for (int i = 0; i * tick_ <= length_ * 1.000001; ++i) {
    outline += fmt::format("M{:.1f} {:g}v{:g}", x_of(i * tick_), top, height);
  }
  path("grid", outline);
}

void Canvas::time_axis(std::string_view heading) {
  text(margin, y + 14, "heading", heading);
  for (int i = 0; i * tick_ <= length_ * 1.000001; ++i) {
    const Seconds time = i * tick_;
    text(x_of(time), y + 14, "note middle",
         tick_ >= Seconds(1800) ? fmt::format("{:g} h", time.count() / 3600)
         : tick_ >= Seconds(10) ? clock_time(time, 0)
                                : fmt::format("{:g} s", time.count()));
  }
  y += 26;
}

std::string Canvas::finish(std::string_view title) const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n"
      "<desc>{2}</desc>\n{3}<rect class=\"page\" width=\"{0}\" height=\"{1}\"/>\n{4}</svg>\n",
      width, std::ceil(y + margin / 2), escaped(title), style_sheet, body_);
}

}  // namespace mixtide::cli
