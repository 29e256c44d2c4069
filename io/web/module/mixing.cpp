// The worklet's half: what src/worklet.js calls.
#include <fmt/core.h>

#include <vector>

#include <mixtide/scene_json.hpp>
#include "io/src/engine/settings.hpp"
#include "io/src/scene/read_parts.hpp"
#include "io/web/module/reports.hpp"
#include "io/web/module/script.hpp"

MIXTIDE_FROM_SCRIPT(status) void script_status(const double* numbers, std::size_t count);

namespace mixtide::web {
namespace {

namespace scene = detail::scene;

Host host;
Status status;
std::vector<float> block;

/// Gives the settings in force, as JSON.
Result<std::string> open_host(const OutputFormat& output) {
  const auto json = scene::parse_json(received());
  if (!json) return json.error();
  scene::Problems problems;
  Scene given;
  std::string include;
  scene::read_document({*json, problems}, given, include);
  if (!problems.errors.empty()) return problems.summary();
  if (auto opened = host.open(given.settings, output); !opened) return opened.error();
  block.resize(128 * output.channels);
  detail::fill_empty(detail::mixer_settings, given.settings, host.mixer().options());
  return to_json(given.settings);
}

/// What cannot be done for lack of memory is left, and the sound goes on.
void guarded(const auto& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    tell(R"({"event":{"kind":"warning","message":"the memory is full, so calls may have been lost"}})");
  }
}

}  // namespace

/// Opens the mixer from the JSON of its settings, and tells the result under ticket 0.
MIXTIDE_TO_SCRIPT(openMixer) bool open_mixer(int rate, int channels) {
  const Result<std::string> settings =
      scene::within_memory("the mix", [&] { return open_host({rate, channels}); });
  tell(settings
           ? fmt::format(R"({{"ticket":0,"value":{{"settings":{},"latency":{}}}}})", *settings,
                         host.mixer().latency())
           : fmt::format(R"({{"ticket":0,"error":{}}})", scene::json_string(settings.error().message())));
  return static_cast<bool>(settings);
}

MIXTIDE_TO_SCRIPT(run) void run_calls() {
  guarded([] {
    std::string_view lines = received();
    host.run(lines);
  });
}

/// Takes what the worker has sent about a file.
MIXTIDE_TO_SCRIPT(answer) void take_answer(int file, RemoteFile::Answer kind) {
  guarded([&] {
    RemoteFile::answer(file, kind, received());
    host.library().pump();
  });
  RemoteFile::forget_answer(file);
}

MIXTIDE_TO_SCRIPT(update) void update_host() {
  guarded([] { host.update(); });
}

MIXTIDE_TO_SCRIPT(report) void report_status() {
  guarded([] {
    const std::span<const double> numbers = status.take(host);
    script_status(numbers.data(), numbers.size());
  });
}

/// Gives 128 interleaved frames.
MIXTIDE_TO_SCRIPT(render) const float* render_block() {
  host.mixer().renderer().render(block);
  return block.data();
}

}  // namespace mixtide::web
