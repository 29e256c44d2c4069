#include "io/src/scene/outputs.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/src/files/encode/formats.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/json.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail::scene {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> inputs_of(const Scene& scene) {
  std::set<std::string> names;
  for (const SceneEvent& event : scene.events) {
    names.insert(sound_of(event));
    for_each_file(event.what, [&](const std::string& file) { names.insert(file); });
  }
  std::set<fs::path> files;
  for (const std::string& name : names) {
    if (!name.empty() && !scene.mix.sounds.contains(name))
      files.insert(real_path(path_of(resolve_sound(scene, name))));
  }
  for_each_file(scene.mix, [&](const std::string& file) { files.insert(real_path(path_of(file))); });
  if (scene.settings.hrtf) files.insert(real_path(*scene.settings.hrtf));
  for (const fs::path& file : scene.files) files.insert(real_path(file));
  return files;
}

// A name that stays inside the folder and is visible there, on any common file system.
std::string safe_name(const std::string& bus) {
  std::size_t length = std::min<std::size_t>(bus.size(), 200);
  while (length > 0 && length < bus.size() && (bus[length] & 0xC0) == 0x80) --length;
  std::string name = bus.substr(0, length);
  for (char& c : name) {
    if (static_cast<unsigned char>(c) < ' ' ||
        std::string_view("/\\:*?\"<>|\x7f").find(c) != std::string::npos)
      c = '_';
  }
  if (name.starts_with('.')) name[0] = '_';
  return name;
}

// Bus name to file name. Buses whose names are safe as they are keep them.
std::map<std::string, std::string> stem_names(const std::vector<std::string>& buses) {
  std::set<std::string> taken(buses.begin(), buses.end());
  std::map<std::string, std::string> names;
  for (const std::string& bus : buses) {
    const std::string safe = safe_name(bus);
    std::string name = safe;
    for (int n = 2; name != bus && !taken.insert(name).second; ++n) name = fmt::format("{}-{}", safe, n);
    names[bus] = name + ".wav";
  }
  return names;
}

std::string level_json(double db) {
  return std::isfinite(db) ? fmt::format("{:.3f}", db) : "null";
}

std::string time_json(std::optional<Seconds> time) {
  return time ? fmt::format("{}", time->count()) : "null";
}

std::string list_json(const auto& items, const auto& item_json) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "[\n    " : ",\n    ") + item_json(item);
  return text.empty() ? "[]" : text + "\n  ]";
}

std::string voice_json(const SceneVoice& voice) {
  return fmt::format(
      R"({{"id": {}, "sound": {}, "bus": {}, "start": {}, "end": {}, "outcome": "{}", "reason": {}}})",
      voice.id.empty() ? "null" : json_string(voice.id), json_string(voice.sound), json_string(voice.bus),
      time_json(voice.start), time_json(voice.end), voice.outcome ? to_string(*voice.outcome) : "playing",
      json_string(voice.message));
}

std::string report_json(const RenderReport& report) {
  const Loudness loudness = report.loudness.value_or(Loudness{});
  return fmt::format(R"({{
  "frames": {},
  "rate": {},
  "channels": {},
  "peakDb": {},
  "truePeakDb": {},
  "lufs": {},
  "warnings": {},
  "failures": {},
  "voices": {}
}}
)",
                     report.frames, report.rate, report.channels, level_json(loudness.peak_db),
                     level_json(loudness.true_peak_db.value_or(loudness.peak_db)), level_json(loudness.lufs),
                     list_json(report.warnings, json_string), list_json(report.failures, json_string),
                     list_json(report.voices, voice_json));
}

}  // namespace

Outputs::~Outputs() {
  writers_.clear();
  report_.reset();
  std::error_code not_empty;
  for (const fs::path& folder : made_folders_) fs::remove(folder, not_empty);
}

Result<> Outputs::claim(const fs::path& file) {
  if (is_device(file)) return {};
  const fs::path real = real_path(file);
  const bool input = inputs_.contains(real);
  if (!input && claimed_.insert(real).second) return {};
  return Error(ErrorCode::invalid_argument,
               fmt::format("{}: writing it would replace {}", text_of(file),
                           input ? "a file that the scene reads" : "another of the outputs"));
}

Result<> Outputs::add(const std::string& bus, const fs::path& file, const WriteOptions& format,
                      bool is_stem) {
  if (auto claimed = claim(file); !claimed) return claimed;
  auto writer = AudioWriter::create(file, format);
  if (!writer) return writer.error();
  writers_.emplace(bus, Sound{file, *std::move(writer), is_stem});
  return {};
}

Result<> Outputs::make_folder(const fs::path& folder) {
  std::error_code error;
  for (fs::path part = folder; part.has_relative_path() && !fs::exists(fs::symlink_status(part, error));
       part = part.parent_path()) {
    made_folders_.push_back(part);
  }
  fs::create_directories(folder, error);
  if (!error) return {};
  return Error(ErrorCode::output,
               fmt::format("{}: cannot make the folder: {}", text_of(folder), error.message()));
}

Result<> Outputs::open(const Scene& scene, const RenderOptions& options,
                       const std::vector<std::string>& buses, int rate, int channels) {
  inputs_ = inputs_of(scene);
  const WriteOptions format{.rate = rate, .channels = channels, .bits = options.bits};
  if (!options.stems.empty()) {
    if (auto made = make_folder(options.stems); !made) return made;
    for (const auto& [bus, name] : stem_names(buses)) {
      // Asking for the master where its stem goes is asking for the same file twice.
      if (bus == "master" && real_path(options.stems / path_of(name)) == real_path(options.output)) continue;
      if (auto added = add(bus, options.stems / path_of(name), format, true); !added) return added;
    }
  }
  if (!options.output.empty()) {
    if (auto added = add("master", options.output, format, false); !added) return added;
  }
  if (options.report.empty()) return {};
  if (auto claimed = claim(options.report); !claimed) return claimed;
  auto report = AtomicFile::create(options.report);
  if (!report) return report.error();
  report_ = *std::move(report);
  return {};
}

Result<> Outputs::write(const std::string& bus, std::span<const float> samples) {
  for (auto [writer, end] = writers_.equal_range(bus); writer != end; ++writer) {
    if (auto written = writer->second.writer.write(samples); !written) return written;
  }
  return {};
}

Result<> Outputs::commit(RenderReport& report, const ProgressCallback& progress) {
  // Stems are turned down alike, so that they still add up to the mix.
  double stems_db = 0;
  for (const auto& [bus, sound] : writers_)
    stems_db = std::max(stems_db, sound.is_stem ? sound.writer.excess_db() : 0);
  bool stems_told = false;
  for (auto& [bus, sound] : writers_) {
    const double db = sound.is_stem ? stems_db : sound.writer.excess_db();
    if (auto finished = sound.writer.finish(db, progress); !finished) return finished;
    if (db == 0 || (sound.is_stem && std::exchange(stems_told, true))) continue;
    report.warnings.push_back(sound.is_stem ? fmt::format("{}: every stem is {}",
                                                          text_of(sound.file.parent_path()), turned_down(db))
                                            : fmt::format("{}: {}", text_of(sound.file), turned_down(db)));
  }
  if (report_) {
    if (auto written = report_->write(report_json(report)); !written) return written;
  }
  for (auto& [bus, sound] : writers_) {
    if (auto committed = sound.writer.commit(); !committed) return committed;
  }
  made_folders_.clear();
  return report_ ? report_->commit() : Result<>();
}

}  // namespace mixtide::detail::scene
