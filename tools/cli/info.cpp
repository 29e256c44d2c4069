#include <fmt/core.h>

#include <cmath>

#include <mixtide/inspect.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/json_output.hpp"

namespace mixtide::cli {
namespace {

Seconds time_of(Frames frames, const AudioInfo& info) {
  return Seconds(static_cast<double>(frames) / info.format.rate);
}

Json as_json(const std::string& file, const AudioInfo& info) {
  auto rounded = [](double db) { return std::round(db * 1000) / 1000; };
  const auto& loop = info.format.loop;
  return {{"file", file},
          {"format", info.encoding.container},
          {"codec", info.encoding.codec},
          {"rate", info.format.rate},
          {"channels", info.format.channels},
          {"frames", info.frames},
          {"duration", time_of(info.frames, info).count()},
          {"loopStartFrame", loop ? Json(loop->start) : Json()},
          {"loopEndFrame", loop ? Json(loop->end) : Json()},
          {"peakDb", rounded(info.loudness.peak_db)},
          {"truePeakDb", rounded(info.loudness.true_peak_db.value_or(NAN))},
          {"lufs", rounded(info.loudness.lufs)},
          {"warnings", info.warnings}};
}

void describe(const std::string& file, const AudioInfo& info) {
  const auto& [peak, true_peak, lufs] = info.loudness;
  print(file);
  print(fmt::format("  format    {}, {}, {} Hz, {}", info.encoding.container, info.encoding.codec,
                    info.format.rate, counted(info.format.channels, "channel", "channels")));
  print(fmt::format("  length    {} ({} frames)", clock_time(time_of(info.frames, info)), info.frames));
  if (const auto& loop = info.format.loop) {
    print(fmt::format("  loop      {} to {} (frames {} to {})", clock_time(time_of(loop->start, info)),
                      clock_time(time_of(loop->end, info)), loop->start, loop->end));
  }
  print(std::isfinite(peak)
            ? fmt::format("  peak      {:.1f} dBFS (true peak {:.1f})", peak, true_peak.value_or(peak))
            : "  peak      silent");
  print(std::isfinite(lufs) ? fmt::format("  loudness  {:.1f} LUFS", lufs)
                            : "  loudness  too short or too quiet to measure");
}

}  // namespace

Status run(const Info& info) {
  Status status = Status::done;
  Json list = Json::array();
  for (const std::string& file : info.files) {
    Progress progress;
    auto found =
        inspect_audio(path_of(file), {.progress = [&](double done) { return progress.show(file, done); }});
    if (!found) {
      status = fail(found.error());
      continue;
    }
    for (const std::string& warning : found->warnings) warn(warning);
    info.json ? list.push_back(as_json(file, *found)) : describe(file, *found);
  }
  if (info.json) print_json(list, 2);
  return status;
}

}  // namespace mixtide::cli
