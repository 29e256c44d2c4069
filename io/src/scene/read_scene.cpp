#include "io/src/scene/read_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <mixtide/limits.hpp>
#include "core/src/internal/drive_rules.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/migrate.hpp"
#include "io/src/scene/read_parts.hpp"
#include "io/src/scene/references.hpp"
#include "io/src/scene/schema.hpp"

namespace mixtide {
namespace detail::scene {
namespace {

namespace fs = std::filesystem;

std::string resolve(const fs::path& folder, const std::string& name) {
  return text_of((folder / path_of(name)).lexically_normal());
}

// Makes `scene` what it is with `base` applied first.
void lay_over(Scene& scene, Scene base) {
  fill_settings(engine_settings, scene.settings, base.settings);
  scene.mix.sounds.merge(base.mix.sounds);
  lay_drives(base.mix, scene.mix);
  scene.mix.parameters = std::move(base.mix.parameters);
  scene.mix.links = std::move(base.mix.links);
  scene.mix.snapshots = std::move(base.mix.snapshots);
  std::vector<BusSettings>& buses = base.mix.buses;
  for (BusSettings& bus : scene.mix.buses) {
    auto old =
        std::find_if(buses.begin(), buses.end(), [&](const auto& other) { return other.name == bus.name; });
    if (old == buses.end()) {
      buses.push_back(std::move(bus));
      continue;
    }
    fill_empty(bus_keys, bus, *old);
    *old = std::move(bus);
  }
  scene.mix.buses = std::move(buses);
}

class Loader {
 public:
  Loader(const FileReader& reader, bool numbered, SceneTexts* texts)
      : reader_(reader), numbered_(numbered), texts_(texts) {}

  LoadedScene load(const fs::path& file) {
    if (auto scene = load_file(file, {})) {
      loaded_.scene = std::move(*scene);
      references_.check_timeline(loaded_.scene);
    }
    loaded_.scene.files = files_;
    return std::move(loaded_);
  }

 private:
  // Gives nothing if a whole file is missing or unreadable: checking what refers to it would only mislead.
  std::optional<Scene> load_file(const fs::path& file, const std::string& named_at) {
    files_.push_back(file);
    Scene scene{.folder = folder_of(file, reader_)};
    seen_.push_back(scene.folder / file.filename());
    std::string include;
    if (!parse(file, named_at, scene, include)) return {};
    if (!named_at.empty() && (!scene.events.empty() || !scene.expectations.empty() || scene.duration)) {
      problems_.add(Error(ErrorCode::invalid_argument,
                          fmt::format(R"({}: {} is a scene; a mix has no "events", "expect" or "duration")",
                                      named_at, text_of(file))));
    }
    std::optional<Scene> base = include.empty() ? Scene{} : load_include(file, scene.folder, include);
    problems_.file = text_of(file);
    if (!base) return {};

    std::string place = is_project(file) ? "features.audio" : "";
    references_.check_mix(scene.mix, place);
    for (auto& [name, sound] : scene.mix.sounds) {
      loaded_.definition_places[name] = problems_.locate(member_place(member_place(place, "sounds"), name));
    }
    for_each_file(scene.mix,
                  [&](std::string& path) { path = path.empty() ? path : resolve(scene.folder, path); });
    if (auto& hrtf = scene.settings.hrtf) hrtf = (scene.folder / *hrtf).lexically_normal();
    lay_over(scene, std::move(*base));
    return scene;
  }

  std::optional<Scene> load_include(const fs::path& from, const fs::path& folder, const std::string& name) {
    // Messages use the short form of the path, unless a link gives ".." another meaning in it.
    fs::path file = path_of(resolve(from.parent_path(), name));
    fs::path exact = path_of(resolve(folder, name));
    if (folder_of(file, reader_) != folder_of(exact, reader_)) file = exact;
    if (std::find(seen_.begin(), seen_.end(), folder_of(file, reader_) / file.filename()) != seen_.end()) {
      std::string chain;
      for (const fs::path& link : files_) chain += text_of(link) + " -> ";
      problems_.add("mix",
                    fmt::format("the mixes include each other in a cycle: {}{}", chain, text_of(file)));
      return {};
    }
    if (files_.size() >= limits::scene_depth) {
      problems_.add("mix", fmt::format("past the limit of {} nested mixes", limits::scene_depth),
                    ErrorCode::limit);
      return {};
    }
    return load_file(file, problems_.locate("mix"));
  }

  Result<std::string> content_of(const fs::path& file) {
    if (texts_ != nullptr && texts_->contains(full_path(file))) return texts_->at(full_path(file));
    auto text = read_text(file, reader_);
    if (text && texts_ != nullptr) texts_->emplace(full_path(file), *text);
    return text;
  }

  bool parse(const fs::path& file, const std::string& named_at, Scene& scene, std::string& include) {
    auto text = content_of(file);
    if (!text) {
      const Error& error = text.error();
      problems_.add(named_at.empty() ? error : Error(error.code(), named_at + ": " + error.message()));
      return false;
    }
    problems_.file = text_of(file);
    if (numbered_) problems_.number_lines(*text);
    const Json list{.kind = Json::Kind::list, .key = "events"};
    Problems in_events{.file = problems_.file, .line_ends = problems_.line_ends};
    const Node events{list, in_events};
    auto json = parse_json(*text, [&](const Json& event) {
      if (!is_project(file)) scene.events.push_back(read_event(events.child(event, scene.events.size())));
    });
    if (!json) {
      problems_.add({}, json.error().message(), json.error().code());
      return false;
    }
    const Node root{*json, problems_};
    if (is_project(file)) {
      read_project(root, scene.mix);
      return true;
    }
    if (!check_version(root)) return false;
    read_document(root, scene, include);
    migrate_captured_tracks(scene);
    problems_.lines.merge(in_events.lines);
    for (Error& error : in_events.errors) problems_.add(std::move(error));
    problems_.warnings.insert(problems_.warnings.end(), in_events.warnings.begin(), in_events.warnings.end());
    return true;
  }

  const FileReader& reader_;
  bool numbered_;
  SceneTexts* texts_;
  LoadedScene loaded_;
  Problems& problems_ = loaded_.problems;
  References references_{problems_};
  std::vector<fs::path> files_;
  std::vector<fs::path> seen_;  // The same files, spelled so that they can be compared.
};

}  // namespace

fs::path folder_of(const fs::path& file, const FileReader& reader) {
  if (reader) return file.parent_path().lexically_normal();
  std::error_code error;
  return real_path(fs::absolute(file, error).parent_path());
}

fs::path full_path(const fs::path& file) {
  return folder_of(file, {}) / file.filename();
}

Result<LoadedScene> load_scene(const fs::path& file, const FileReader& reader, bool numbered,
                               SceneTexts* texts) {
  return within_memory(text_of(file),
                       [&]() -> Result<LoadedScene> { return Loader(reader, numbered, texts).load(file); });
}

}  // namespace detail::scene

Result<Scene> read_scene(const std::filesystem::path& file, const FileReader& reader) {
  auto loaded = detail::scene::load_scene(file, reader);
  if (!loaded) return loaded.error();
  if (!loaded->problems.errors.empty()) return loaded->problems.summary();
  return std::move(loaded->scene);
}

std::string resolve_sound(const Scene& scene, const std::string& sound) {
  return sound.empty() || scene.mix.sounds.contains(sound) ? sound
                                                           : detail::scene::resolve(scene.folder, sound);
}

EngineOptions with_settings(EngineOptions options, const SceneSettings& settings) {
  detail::fill_settings(detail::engine_settings, options, settings);
  return options;
}

}  // namespace mixtide
