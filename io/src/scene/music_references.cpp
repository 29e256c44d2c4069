#include "io/src/scene/music_references.hpp"

#include <fmt/core.h>

#include "core/src/internal/drive_rules.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/timeline.hpp"
#include "io/src/scene/values.hpp"

namespace mixtide::detail::scene {
namespace {

std::string place_in_mix(const std::string& mix, const DriveProblem& problem) {
  std::string place = member_place(mix, problem.list);
  if (problem.list != "links") place = member_place(place, problem.name);
  if (problem.list != "parameters") place += fmt::format("[{}]", problem.index);
  return problem.key.empty() ? place : place + "." + problem.key;
}

/// Walks the events in the order that they run.
class MusicChecker {
 public:
  MusicChecker(const Scene& scene, Problems& problems, const CuesOf* cues_of)
      : scene_(scene), problems_(problems), cues_of_(cues_of), drives_(&scene.mix) {}

  void check_all() {
    for (const std::size_t index : running_order(scene_.events)) {
      index_ = index;
      const SceneEvent& event = scene_.events[index];
      if (!event.sync.empty()) check_sync(event);
      std::visit([&](const auto& what) { visit(what, event); }, event.what);
    }
  }

 private:
  struct Played {
    const std::string* sound;
    const PlayOptions* options;
    const SoundDefinition* definition;  // Null for a file.
  };

  void report(std::string_view key, std::string_view cause, std::string_view name = {}) {
    const std::string place = fmt::format("events[{}].{}", index_, key);
    problems_.add(name.empty() ? place : member_place(place, name), cause, ErrorCode::not_found);
  }

  const SoundDefinition* definition_of(const std::string& sound) const {
    const auto found = scene_.mix.sounds.find(sound);
    return found != scene_.mix.sounds.end() ? &found->second : nullptr;
  }

  template <class What>
  void visit(const What& what, const SceneEvent& event) {
    if constexpr (OneOf<What, action::Play, action::Music>) {
      const Played played{&what.sound, &what.options,
                          what.recorded.parts ? &*what.recorded.parts : definition_of(what.sound)};
      if (!what.id.empty()) ids_.insert_or_assign(what.id, played);
      // Until a synced track has started, the one before it is still the current one.
      if (std::same_as<What, action::Music> && event.sync.empty()) tracks_.clear();
      if (std::same_as<What, action::Music>) tracks_.push_back(played);
      check_layers(what.options, played.definition);
      for (const auto& [name, value] : what.options.parameters.value_or(std::map<std::string, float>()))
        check_name("parameter", name, drives_->parameters, "parameters", name);
    } else if constexpr (std::same_as<What, action::Set>) {
      const auto played = ids_.find(what.id);
      if (played != ids_.end() || what.id.empty())
        check_layers(what.to, what.id.empty() ? definition_of(what.sound) : played->second.definition);
    } else if constexpr (std::same_as<What, action::SetParameter>) {
      check_name("parameter", what.name, drives_->parameters, "name");
    } else if constexpr (std::same_as<What, action::Snapshot>) {
      check_name("snapshot", what.name, drives_->snapshots, "name");
    } else if constexpr (std::same_as<What, action::Links>) {
      drives_ = &what.mix;
    } else if (std::same_as<What, action::StopMusic> && event.sync.empty()) {
      tracks_.clear();
    }
  }

  void check_name(std::string_view kind, const std::string& name, const auto& defined, std::string_view key,
                  std::string_view member = {}) {
    if (cues_of_ != nullptr || name.empty() || defined.contains(name)) return;
    if (kind == "parameter" && name == distance_parameter)
      return report(key, quote(name) + " is measured, and cannot be set", member);
    std::vector<std::string_view> known;
    for (auto each = defined.begin(); each != defined.end() && !problems_.many(); ++each)
      known.emplace_back(each->first);
    report(key, unknown(kind, name, known), member);
  }

  void check_layers(const PlayOptions& options, const SoundDefinition* definition) {
    if (!options.layers) return;
    std::map<std::string, bool> layers;
    for (std::size_t i = 0; definition != nullptr && i < definition->layers.size(); ++i)
      layers[definition->layers[i].name];
    for (const auto& [name, volume] : *options.layers) check_name("layer", name, layers, "layers", name);
  }

  /// Null where only its files can tell.
  static const std::vector<Marker>* given_markers(const Played& played) {
    const auto& markers = played.options->markers || played.definition == nullptr
                              ? played.options->markers
                              : played.definition->defaults.markers;
    return markers ? &*markers : nullptr;
  }

  void check_sync(const SceneEvent& event) {
    const auto named = ids_.find(event.sync_to);
    const std::span<const Played> references = event.sync_to.empty() ? std::span(tracks_)
                                               : named != ids_.end() ? std::span(&named->second, 1)
                                                                     : std::span<Played>();
    if (references.empty() || event.sync == "end") return;
    if (event.sync != "beat" && event.sync != "bar") return check_marker(event.sync, references);
    const bool timed = std::ranges::any_of(references, [](const Played& played) {
      return played.options->bpm || (played.definition != nullptr && played.definition->defaults.bpm);
    });
    if (!timed && cues_of_ == nullptr)
      report("sync", fmt::format(R"(there is no {} to sync to, since {} has no "bpm")", event.sync,
                                 quote(*references.back().sound)));
  }

  void check_marker(const std::string& name, std::span<const Played> references) {
    if (std::ranges::all_of(references, given_markers) == (cues_of_ != nullptr)) return;
    std::vector<std::string_view> known;
    bool complete = true;
    const auto add = [&](const std::vector<Marker>* markers) {
      complete &= markers != nullptr;
      for (std::size_t i = 0; markers != nullptr && i < markers->size(); ++i)
        known.emplace_back((*markers)[i].name);
    };
    for (const Played& played : references) {
      if (given_markers(played) != nullptr) {
        add(given_markers(played));
      } else if (played.definition != nullptr) {
        for_each_file(*played.definition, [&](const std::string& file) { add((*cues_of_)(file)); });
      } else {
        add((*cues_of_)(resolve_sound(scene_, *played.sound)));
      }
    }
    if (!complete || std::ranges::count(known, name) > 0) return;
    known.insert(known.end(), {"beat", "bar", "end"});
    report("sync", unknown("marker", name, known));
  }

  const Scene& scene_;
  Problems& problems_;
  const CuesOf* cues_of_;
  const Mix* drives_;
  std::size_t index_ = 0;
  std::map<std::string_view, Played> ids_;
  std::vector<Played> tracks_;  // Those that may be the current one.
};

}  // namespace

void check_mix_drives(const Mix& mix, Mix& whole, const std::string& place, Problems& problems) {
  for (const auto& [name, sound] : mix.sounds) whole.sounds[name] = sound;
  Mix inherited = drives_of(whole);
  whole.parameters.insert(mix.parameters.begin(), mix.parameters.end());
  whole.links.clear();
  whole.snapshots.clear();
  const std::size_t before = problems.errors.size();
  for (const DriveProblem& problem : check_drives(mix, whole, quote))
    problems.add(place_in_mix(place, problem), problem.error.message(), problem.error.code());
  lay_drives(inherited, mix);
  for (const DriveProblem& problem : before == 0 && problems.errors.empty()
                                         ? check_drives(inherited, whole, quote)
                                         : std::vector<DriveProblem>()) {
    problems.add("mix",
                 fmt::format("this file takes away what the included {} needs: {}", place_in_mix("", problem),
                             problem.error.message()),
                 problem.error.code());
  }
  lay_drives(whole, inherited);
  if (has_drives(mix) && whole.parameters.size() + whole.snapshots.size() > limits::parameters)
    problems.add(member_place(place, "parameters"),
                 fmt::format("past the limit of {} parameters and snapshots", limits::parameters),
                 ErrorCode::limit);
}

void check_music_events(const Scene& scene, Problems& problems) {
  MusicChecker(scene, problems, nullptr).check_all();
}

void check_cue_points(const Scene& scene, Problems& problems, const CuesOf& cues_of) {
  MusicChecker(scene, problems, &cues_of).check_all();
}

}  // namespace mixtide::detail::scene
