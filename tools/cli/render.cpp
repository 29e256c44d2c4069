#include <fmt/core.h>

#include <mixtide/atomic_file.hpp>
#include <mixtide/scene_render.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/open_scene.hpp"
#include "tools/cli/plot/plot.hpp"

namespace mixtide::cli {
namespace {

namespace fs = std::filesystem;

/// Its extension keeps a slip from replacing a scene or a sound.
Result<AtomicFile> open_plot(const Render& render) {
  if (fs::path(render.plot).extension() != ".svg" && fs::path(render.plot).extension() != ".SVG") {
    return Error(ErrorCode::invalid_argument, render.plot + ": a plot's name must end in .svg");
  }
  std::error_code unknown;
  if (!render.report.empty() &&
      fs::weakly_canonical(fs::absolute(render.plot), unknown) ==
          fs::weakly_canonical(fs::absolute(render.report), unknown) &&
      !unknown) {
    return Error(ErrorCode::invalid_argument, render.plot + ": the plot and the report have the same name");
  }
  return AtomicFile::create(render.plot);
}

}  // namespace

Status run(const Render& render) {
  if (render.output.empty()) return fail(Error(ErrorCode::invalid_argument, "the output's name is empty"));
  auto scene = open_scene(render.scene);
  if (!scene) return Status::bad_input;
  const std::optional<Seconds> duration = scene->duration;
  const std::size_t expectations = scene->expectations.size();

  Progress progress;
  RenderOptions options{.output = render.output,
                        .bits = render.bits,
                        .stems = render.stems,
                        .report = render.report,
                        .block = render.block,
                        .on_progress = [&](Seconds done) {
                          if (duration > Seconds(0)) return progress.show(render.output, done / *duration);
                          return progress.show(fmt::format("{} {}", clock_time(done, 0), render.output));
                        }};
  catch_interrupts();
  Trace trace;
  std::optional<AtomicFile> picture;
  if (!render.plot.empty()) {
    auto opened = open_plot(render);
    if (!opened) return fail(opened.error());
    picture = *std::move(opened);
    options.on_quantum = [&](Engine& engine, Frames first) { trace.add_quantum(engine, first); };
  }
  auto report = render_scene(std::move(*scene), options);
  if (!report) return fail(report.error());
  if (picture) {
    Result<> drawn = picture->write(plot(fs::path(render.scene).filename().native(), trace, *report));
    if (drawn) drawn = picture->commit();
    if (!drawn) return fail(drawn.error());
  }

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
