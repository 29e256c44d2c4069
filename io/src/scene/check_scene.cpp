// Opens every sound that a scene names.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <mixtide/audio_reader.hpp>
#include <mixtide/limits.hpp>
#include "io/src/files/response.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/internal/sofa.hpp"
#include "io/src/scene/json.hpp"
#include "io/src/scene/music_references.hpp"
#include "io/src/scene/read_scene.hpp"
#include "io/src/scene/timeline.hpp"
#include "io/src/scene/values.hpp"

namespace mixtide {
namespace detail::scene {
namespace {

namespace fs = std::filesystem;

class SoundChecker {
 public:
  SoundChecker(LoadedScene& loaded, const SceneCheckOptions& options)
      : loaded_(loaded), scene_(loaded.scene), problems_(loaded.problems), options_(options) {}

  void check_all() {
    for (const auto& [name, sound] : scene_.mix.sounds) {
      for (std::size_t i = 0; i < sound.files.size(); ++i) {
        check(sound.files[i], fmt::format("{}.files[{}]", loaded_.definition_places[name], i), {});
      }
      check(sound.intro, loaded_.definition_places[name] + ".intro", {});
      check_layers(sound.layers, loaded_.definition_places[name] + ".layers");
    }
    for (const BusSettings& bus : scene_.mix.buses) {
      for_each_file(bus, [&](const std::string& file) {
        check(file, problems_.locate(member_place("buses", bus.name) + ".effects"), {}, true);
      });
    }
    if (const auto& file = scene_.settings.hrtf) {
      if (auto read = read_sofa(*file, options_.file_reader); !read)
        problems_.add("hrtf", read.error().message(), read.error().code());
    }
    std::set<std::string_view> names{""};
    for (std::size_t i = 0; i < scene_.events.size(); ++i) {
      for_each_file(scene_.events[i].what, [&](const std::string& file) {
        const bool response = parts_of(scene_.events[i].what) == nullptr;
        check(resolve_sound(scene_, file),
              problems_.locate(fmt::format("events[{}].{}", i, response ? "effects" : "parts")), {},
              response);
      });
      const std::string& sound = sound_of(scene_.events[i]);
      if (scene_.mix.sounds.contains(sound) || !names.insert(sound).second) continue;
      check(resolve_sound(scene_, sound), problems_.locate(fmt::format("events[{}].sound", i)), sound);
    }
    check_cue_points(scene_, problems_, [&](const std::string& path) {
      return opened_.contains(path) ? &opened_.at(path).markers : nullptr;
    });
  }

 private:
  struct Opened {
    int rate;
    std::vector<Marker> markers;
  };

  void check_layers(std::span<const SoundLayer> layers, const std::string& place) {
    for (const SoundLayer& layer : layers) {
      check(layer.file, member_place(place, layer.name), {});
      const auto first = opened_.find(layers.front().file), own = opened_.find(layer.file);
      if (first == opened_.end() || own == opened_.end() || own->second.rate == first->second.rate) continue;
      problems_.add(Error(ErrorCode::bad_file,
                          fmt::format("{}: layers must be of one rate, but this is at {} Hz and {} at {} Hz",
                                      member_place(place, layer.name), own->second.rate,
                                      quote(layers.front().name), first->second.rate)));
    }
  }

  // `written` is an event's own spelling, which may have been meant as a definition's name.
  void check(const std::string& path, const std::string& place, std::string_view written,
             bool response = false) {
    if (path.empty() || !checked_.emplace(path, response).second) return;
    auto read = read_sound(path, place, response);
    if (read) return;
    const Error& error = read.error();
    std::string hint =
        error.code() == ErrorCode::not_found && !problems_.many() ? hint_for(path_of(path), written) : "";
    problems_.add(Error(error.code(), fmt::format("{}: {}{}", place, error.message(), hint)));
  }

  Result<> read_sound(const std::string& path, const std::string& place, bool response) {
    auto file = options_.file_reader ? options_.file_reader(path_of(path)) : open_file(path_of(path));
    if (!file) return file.error();
    auto reader = AudioReader::open(std::move(*file), path);
    if (!reader) return reader.error();
    if (auto fits = response ? check_response(reader->format(), reader->frames()) : Result<>(); !fits)
      return Error(fits.error().code(), path + ": " + fits.error().message());
    opened_[path] = {reader->format().rate, reader->markers()};
    Frames total = 0;
    for (Frames count = 1; count > 0 && (options_.decode || total == 0); total += count) {
      auto read = reader->read(std::span(buffer_).first(reader->format().channels * chunk));
      if (!read) return read.error();
      count = *read;
    }
    if (total == 0) return Error(ErrorCode::bad_file, path + ": it holds no sound");
    // Otherwise the engine gives these when it loads the file.
    if (!options_.decode) return {};
    for (const std::string& warning : reader->take_warnings()) {
      problems_.warnings.push_back(fmt::format("{}: {}", place, warning));
    }
    return {};
  }

  std::string hint_for(const fs::path& path, std::string_view written) const {
    // "sfx\tada.wav" is valid JSON, with a tab in it.
    if (text_of(path).find_first_of("\\\b\f\n\r\t") != std::string::npos) {
      return "; write paths with '/', not a backslash";
    }
    std::vector<std::string> names;
    if (!written.empty()) {
      for (const auto& definition : scene_.mix.sounds) names.push_back(definition.first);
    }
    std::error_code error;
    auto entry =
        options_.file_reader ? fs::directory_iterator() : fs::directory_iterator(path.parent_path(), error);
    for (; entry != fs::directory_iterator() && names.size() < 10'000; entry.increment(error)) {
      if (entry->path().extension() != ".json") names.push_back(text_of(entry->path().filename()));
    }
    std::sort(names.begin(), names.end());
    auto close = nearest(text_of(path.filename()), std::vector<std::string_view>(names.begin(), names.end()));
    return close.empty() ? "" : fmt::format("; did you mean {}?", quote(close));
  }

  static constexpr std::size_t chunk = 1024;
  LoadedScene& loaded_;
  const Scene& scene_;
  Problems& problems_;
  const SceneCheckOptions& options_;
  std::set<std::pair<std::string, bool>> checked_;
  std::map<std::string, Opened> opened_;
  std::vector<float> buffer_ = std::vector<float>(chunk * limits::channels);
};

}  // namespace
}  // namespace detail::scene

SceneCheck check_scene(const std::filesystem::path& file, const SceneCheckOptions& options) {
  auto checked = detail::scene::within_memory(detail::text_of(file), [&]() -> Result<SceneCheck> {
    auto loaded = detail::scene::load_scene(file, options.file_reader);
    if (!loaded) return loaded.error();
    detail::scene::SoundChecker(*loaded, options).check_all();
    return SceneCheck{std::move(loaded->scene), std::move(loaded->problems.errors),
                      std::move(loaded->problems.warnings)};
  });
  return checked ? *std::move(checked) : SceneCheck{.problems = {checked.error()}};
}

}  // namespace mixtide
