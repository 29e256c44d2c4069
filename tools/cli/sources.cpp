#include "tools/cli/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include <mixtide/audio_reader.hpp>
#include "core/src/internal/bus_model.hpp"
#include "io/src/internal/scene_files.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/open_scene.hpp"

namespace mixtide::cli {
namespace {

namespace fs = std::filesystem;

std::optional<Scene> open_source(const std::string& file) {
  std::string extension = text_of(path_of(file).extension());
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (extension == ".json" || extension == ".jsonc" || extension == ".esproject") return open_scene(file);
  auto sound = AudioReader::open(path_of(file));
  if (sound) {
    const std::string path = text_of(real_path(path_of(file)));
    return Scene{
        .events = {{.what = action::Play{.sound = path, .options = {.bus = "master", .stream = true}}}}};
  }
  if (read_scene(path_of(file))) return open_scene(file);
  fail(sound.error());
  return {};
}

// Makes a scene's events mean the same beside those of `earlier` scenes. Gives the sounds that it names.
std::set<std::string> adopt(Scene& scene, const fs::path& folder, std::set<std::string>& earlier_ids,
                            std::size_t number) {
  std::set<std::string> ids;
  std::set<std::string> sounds;
  const auto relocate = [&](std::string& file) {
    file = text_of(path_of(resolve_sound(scene, file)).lexically_proximate(folder));
  };
  const auto renumber = [&](std::string& id) {
    if (earlier_ids.contains(id)) id += fmt::format("#{}", number);
  };
  for (SceneEvent& event : scene.events) {
    detail::scene::for_each_file(event.what, relocate);
    renumber(event.sync_to);
    std::visit(
        [&](auto& what) {
          if constexpr (requires { what.id; }) {
            renumber(what.id);
            if (!what.id.empty()) ids.insert(what.id);
          }
          if constexpr (requires { what.sound; }) {
            if (what.sound.empty()) return;
            if (!scene.mix.sounds.contains(what.sound)) relocate(what.sound);
            sounds.insert(what.sound);
          }
        },
        event.what);
  }
  earlier_ids.merge(ids);
  return sounds;
}

// Ends a scene by events, for when others go on after it.
void cut_short(Scene& scene, const std::set<std::string>& sounds) {
  std::erase_if(scene.events, [&](const SceneEvent& event) { return event.at >= *scene.duration; });
  for (const std::string& sound : sounds)
    scene.events.push_back({*scene.duration, action::Stop{.sound = sound}});
}

}  // namespace

std::optional<Programme> open_sources(const std::vector<std::string>& files) {
  std::vector<Scene> scenes;
  for (const std::string& file : files) {
    if (auto scene = open_source(file)) scenes.push_back(std::move(*scene));
  }
  if (scenes.size() < files.size()) return {};

  Programme programme{.scene = {.folder = fs::current_path()}, .engine = {}};
  Scene& all = programme.scene;
  auto open_ended = [](const Scene& scene) { return !scene.duration && !scene.events.empty(); };
  if (std::none_of(scenes.begin(), scenes.end(), open_ended)) {
    for (const Scene& scene : scenes) all.duration = std::max(all.duration, scene.duration);
  }
  std::set<std::string> ids;
  for (Scene& scene : scenes) {
    const auto sounds = adopt(scene, all.folder, ids, &scene - scenes.data() + 1);
    if (scene.duration && scene.duration != all.duration) cut_short(scene, sounds);
    programme.engine = with_settings(programme.engine, scene.settings);
    detail::BusModel buses(all.mix.buses);
    buses.merge(scene.mix.buses);
    all.mix.buses = all.mix.buses.empty() ? scene.mix.buses : buses.settings();
    for (const auto& [name, sound] : scene.mix.sounds) all.mix.sounds[name] = sound;
    for (const auto& [name, parameter] : scene.mix.parameters) all.mix.parameters[name] = parameter;
    for (const auto& [name, values] : scene.mix.snapshots) all.mix.snapshots[name] = values;
    // Two scenes may include one mix, and its links must not multiply twice.
    for (const ParameterLink& link : scene.mix.links) {
      std::erase_if(all.mix.links, [&](const ParameterLink& earlier) {
        return earlier.parameter == link.parameter && earlier.target == link.target;
      });
    }
    all.mix.links.insert(all.mix.links.end(), scene.mix.links.begin(), scene.mix.links.end());
    std::move(scene.events.begin(), scene.events.end(), std::back_inserter(all.events));
    if (!scene.files.empty()) programme.scenes.push_back(scene.files.front());
    all.files.insert(all.files.end(), scene.files.begin(), scene.files.end());
  }
  return programme;
}

}  // namespace mixtide::cli
