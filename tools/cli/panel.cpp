#include "tools/cli/panel.hpp"

#include "tools/cli/console.hpp"

#ifdef MIXTIDE_HAS_PANEL

#include <thread>

#include <mixtide/panel.hpp>
#include "tools/cli/interrupt.hpp"
#include "tools/cli/open_scene.hpp"

namespace mixtide::cli {

Status run(const OpenPanel& open) {
  using namespace std::chrono_literals;
  if (!open_scene(open.scene)) return Status::bad_input;
  // The panel does the watching, so that a scene's mix and its events change together.
  auto engine = Engine::open({.mix = path_of(open.scene), .device = open.device, .log = warn});
  if (!engine) return fail(engine.error());
  const auto panel = Panel::open(*engine, {.port = open.port, .watch = open.watch, .play_scene = true});
  if (!panel) return fail(panel.error());

  catch_interrupts();
  say("open this address in a browser; Ctrl-C closes the panel");
  print(panel->url());
  while (!interrupted() && output_works()) {
    engine->update();
    std::this_thread::sleep_for(4ms);
  }
  engine->stop_all(50ms);
  engine->bus("master").set_muted(true, 50ms);
  std::this_thread::sleep_for(150ms + 3 * engine->device_status().latency);
  return Status::done;
}

}  // namespace mixtide::cli

#else

mixtide::cli::Status mixtide::cli::run(const OpenPanel& /*open*/) {
  return fail(Error(ErrorCode::invalid_argument, "this mixtide was built with MIXTIDE_BUILD_PANEL off"));
}

#endif
