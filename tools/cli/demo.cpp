#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <mixtide/atomic_file.hpp>
#include <mixtide/audio_writer.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/demo/scene.hpp"
#include "tools/cli/demo/sounds.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/system.hpp"

namespace mixtide::cli {
namespace {

namespace fs = std::filesystem;

Result<> write_sound(const fs::path& file, const demo::Sound& sound) {
  auto writer = AudioWriter::create(file, {.rate = demo::rate, .channels = sound.channels, .bits = 24});
  if (!writer) return writer.error();
  if (auto written = writer->write(sound.samples); !written) return written;
  return writer->commit();
}

const char* scene_name(const Demo& demo) {
  return demo.space ? "space.json" : "demo.json";
}

std::vector<std::pair<const char*, demo::Sound>> demo_sounds(const Demo& demo) {
  if (demo.space) return {{"drone.wav", demo::drone()}};
  return {{"theme.wav", demo::theme()}, {"drums.wav", demo::drums()}, {"finale.wav", demo::finale()},
          {"hello.wav", demo::hello()}, {"away.wav", demo::away()},   {"chime.wav", demo::chime()},
          {"hum.wav", demo::hum()},     {"blip.wav", demo::blip()},   {"step1.wav", demo::step(1)},
          {"step2.wav", demo::step(2)}, {"step3.wav", demo::step(3)}};
}

Result<> write_demo(const Demo& demo, const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder / "sounds", error);
  if (error) return Error(ErrorCode::output, fmt::format("{}: {}", text_of(folder), error.message()));
  for (const auto& [name, sound] : demo_sounds(demo)) {
    if (auto written = write_sound(folder / "sounds" / name, sound); !written) return written;
  }
  return write_file_atomically(folder / scene_name(demo),
                               demo.space ? demo::space_scene() : std::string(demo::scene));
}

std::string bytes_of(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

// Adds the files that are missing. One that is there is either the same already, or somebody's work.
Status export_demo(const Demo& demo, const fs::path& folder) {
  const fs::path target = path_of(demo.export_to);
  std::error_code error;
  fs::create_directories(target / "sounds", error);
  if (error) return fail(Error(ErrorCode::output, fmt::format("{}: {}", demo.export_to, error.message())));
  std::size_t kept = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    const fs::path file = target / entry.path().lexically_relative(folder);
    const std::string bytes = bytes_of(entry.path());
    if (!fs::is_regular_file(file, error)) {
      if (auto written = write_file_atomically(file, bytes); !written) return fail(written.error());
    } else if (bytes_of(file) != bytes) {
      warn(text_of(file) + ": it differs from the demo's, so it is kept; delete it to get the demo's");
      ++kept;
    }
  }
  const std::string scene = text_of(target / scene_name(demo));
  print(kept == 0 ? fmt::format("wrote {} and its sounds", scene)
                  : fmt::format("wrote what {} lacked, and kept {}", demo.export_to,
                                counted(kept, "edited file", "edited files")));
  return demo.output.empty() ? Status::done
                             : run(Render{.scene = scene, .output = demo.output, .flags = demo.flags});
}

Status use_demo(const Demo& demo, const fs::path& folder) {
  if (auto written = write_demo(demo, folder); !written) return fail(written.error());
  if (!demo.export_to.empty()) return export_demo(demo, folder);
  const std::string scene = text_of(folder / scene_name(demo));
  if (!demo.output.empty()) return run(Render{.scene = scene, .output = demo.output, .flags = demo.flags});
  print(demo.space ? "A drone circles you, turns away, leaves to the left and races past. It is mixed for "
                     "headphones, unless --speakers says otherwise."
                   : "Music ducks under a voice and gains drums, effects cross into a reverb, a pause menu "
                     "muffles it all, and the finale comes in on a bar.");
  return run(Play{.sources = {scene}, .flags = demo.flags, .without_device = [&] {
                    print("There is no sound device, so the demo goes to a file.");
                    return run(Render{.scene = scene, .output = "mixtide-demo.wav", .flags = demo.flags});
                  }});
}

}  // namespace

Status run(const Demo& demo) {
  catch_interrupts();
  // The demo is an ordinary scene with ordinary files, which live only as long as it runs.
  std::error_code error;
  const fs::path folder = make_private_folder(fs::temp_directory_path(), "mixtide-demo-", error);
  if (error) return fail(Error(ErrorCode::output, fmt::format("{}: {}", text_of(folder), error.message())));
  const Status status = use_demo(demo, folder);
  fs::remove_all(folder, error);
  return status;
}

}  // namespace mixtide::cli
