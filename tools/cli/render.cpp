#include <fmt/core.h>

#include <mixtide/scene_render.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/open_scene.hpp"

namespace mixtide::cli {

Status run(const Render& render) {
  if (render.output.empty()) return fail(Error(ErrorCode::invalid_argument, "the output's name is empty"));
  auto scene = open_scene(render.scene);
  if (!scene) return Status::bad_input;
  const std::optional<Seconds> duration = scene->duration;
  const std::size_t expectations = scene->expectations.size();

  Progress progress;
  const RenderOptions options{
      .output = render.output,
      .bits = render.bits,
      .stems = render.stems,
      .report = render.report,
      .block = render.block,
      .on_progress = [&](Seconds done) {
        if (duration > Seconds(0)) return progress.show(render.output, done / *duration);
        return progress.show(fmt::format("{} {}", clock_time(done, 0), render.output));
      }};
  catch_interrupts();
  auto report = render_scene(std::move(*scene), options);
  if (!report) return fail(report.error());

  for (const std::string& warning : report->warnings) warn(warning);
  for (const std::string& failure : report->failures) say(fmt::format("{}: {}", render.scene, failure));
  std::string summary = fmt::format("wrote {}: {} at {} Hz, {}", render.output,
                                    clock_time(Seconds(static_cast<double>(report->frames) / report->rate)),
                                    report->rate, counted(report->voices.size(), "voice", "voices"));
  if (!report->failures.empty()) {
    summary += fmt::format(", {} failed", counted(report->failures.size(), "expectation", "expectations"));
  } else if (expectations > 0) {
    summary += fmt::format(", {} met", counted(expectations, "expectation", "expectations"));
  }
  // With the report there, standard output holds nothing else.
  render.report == "/dev/stdout" ? say(summary) : print(summary);
  return report->failures.empty() ? Status::done : Status::unmet;
}

}  // namespace mixtide::cli
