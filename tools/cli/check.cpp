#include <fmt/core.h>

#include "core/src/internal/bus_model.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/open_scene.hpp"

namespace mixtide::cli {

Status run(const Check& check) {
  Status status = Status::done;
  for (const std::string& file : check.scenes) {
    auto scene = open_scene(file, true);
    if (!scene) {
      status = Status::bad_input;
      continue;
    }
    print(fmt::format("{}: OK: {}, {}, {}, {}", file,
                      counted(detail::BusModel(scene->mix.buses).size(), "bus", "buses"),
                      counted(scene->mix.sounds.size(), "sound definition", "sound definitions"),
                      counted(scene->events.size(), "event", "events"),
                      counted(scene->expectations.size(), "expectation", "expectations")));
  }
  return status;
}

}  // namespace mixtide::cli
