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
  if (path_of(render.plot).extension() != ".svg" && path_of(render.plot).extension() != ".SVG") {
    return Error(ErrorCode::invalid_argument, render.plot + ": a plot's name must end in .svg");
  }
  if (!render.report.empty() && real_path(path_of(render.plot)) == real_path(path_of(render.report))) {
    return Error(ErrorCode::invalid_argument, render.plot + ": the plot and the report have the same name");
  }
  return AtomicFile::create(path_of(render.plot));
}

}  // namespace

Status run(const Render& render) {
  if (render.output.empty()) return fail(Error(ErrorCode::invalid_argument, "the output's name is empty"));
  auto scene = open_scene(render.scene);
  if (!scene) return Status::bad_input;
  render.flags.apply_to(scene->settings);
  const std::optional<Seconds> duration = scene->duration;
  const std::size_t expectations = scene->expectations.size();

  Progress progress;
  RenderOptions options{.output = path_of(render.output),
                        .bits = render.bits,
                        .stems = path_of(render.stems),
                        .report = path_of(render.report),
                        .block = render.block,
                        .on_progress = [&](Seconds done) {
                          if (duration > Seconds(0)) return progress.show(render.output, done / *duration);
                          return progress.show(fmt::format("{} {}", clock_time(done, 0), render.output));
                        }};
  catch_interrupts();
  Trace trace(*scene);
  std::optional<AtomicFile> picture;
  if (!render.plot.empty()) {
    auto opened = open_plot(render);
    if (!opened) return fail(opened.error());
    picture = *std::move(opened);
    options.on_start = [&](Engine& engine) { trace.start(engine); };
    options.on_quantum = [&](Engine& engine, Frames first) { trace.add_quantum(engine, first); };
  }
  auto report = render_scene(std::move(*scene), options);
  if (!report) return fail(report.error());
  if (picture) {
    Result<> drawn = picture->write(plot(text_of(path_of(render.scene).filename()), trace, *report));
    if (drawn) drawn = picture->commit();
    if (!drawn) return fail(drawn.error());
  }

  for (const std::string& warning : report->warnings) warn(warning);
  for (const std::string& failure : report->failures) say(fmt::format("{}: {}", render.scene, failure));
  std::string summary = fmt::format("wrote {}: {} at {} Hz, {}", render.output,
                                    clock_time(Seconds(static_cast<double>(report->frames) / report->rate)),
                                    report->rate, counted(report->voices.size(), "voice", "voices"));
  if (report->channels > 2) summary += fmt::format(", {} channels", report->channels);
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
