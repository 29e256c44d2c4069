#include "tools/cli/play_extras.hpp"

#include <algorithm>
#include <fstream>

#include <mixtide/audio_reader.hpp>
#include <mixtide/device.hpp>
#include "tools/cli/console.hpp"

namespace mixtide::cli {

namespace fs = std::filesystem;

Result<> watch_and_capture(const Play& play, Programme& programme) {
  EngineOptions& options = programme.engine;
  if (play.watch) {
    if (programme.scenes.size() != 1) {
      return Error(ErrorCode::invalid_argument,
                   R"(--watch needs exactly one scene or mix, which may include others with "mix")");
    }
    options.mix = programme.scenes.front();
    options.watch = true;
    options.on_event = [](const Event& event) {
      if (event.kind == EventKind::mix_reloaded) say(event.message);
    };
  }
  if (play.capture.empty()) return {};
  std::error_code missing;
  const auto is_capture = [&](const fs::path& file) {
    return fs::equivalent(file, path_of(play.capture), missing);
  };
  if (std::ranges::any_of(programme.scene.files, is_capture) ||
      (fs::is_regular_file(path_of(play.capture), missing) && AudioReader::open(path_of(play.capture)))) {
    return Error(ErrorCode::invalid_argument,
                 play.capture + ": the capture would replace a sound, or a scene that is being played");
  }
  // An engine with no device would run, and replace an earlier capture with an empty one.
  if (const auto devices = list_devices(); devices && !devices->empty())
    options.capture = path_of(play.capture);
  return options.capture.empty()
             ? Error(ErrorCode::device, "there is no sound device, and so no run to capture")
             : Result<>();
}

bool confirm_capture(const fs::path& path) {
  if (path.empty()) return true;
  std::error_code missing;
  // Only a finished capture ends in a new line.
  const bool written = is_device(path) || fs::is_other(path, missing) ||
                       std::ifstream(path, std::ios::binary).seekg(-1, std::ios::end).get() == '\n';
  say(written ? "captured the run in " + text_of(path)
              : text_of(path) + ": the capture could not be written to its end");
  return written;
}

}  // namespace mixtide::cli
