#include "io/src/capture/scene_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <mixtide/limits.hpp>
#include <mixtide/scene_json.hpp>
#include "core/src/params/settings.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/json.hpp"
#include "io/src/scene/read_scene.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail {
namespace {

// For the settings and the gaps. The rest of the head is left for those that say what is missing.
constexpr std::size_t listed_bytes = SceneFile::head_bytes - 768;
constexpr std::size_t most_paths = 1024;
// Leaves room for one more event.
constexpr std::size_t most_bytes = limits::scene_bytes - (8U << 20U);

/// The members of a one-line JSON object.
std::string members(const Result<std::string>& object) {
  return object ? object->substr(1, object->size() - 2) : "";
}

/// Every steal is in the scene as a stop, so its pool must never fill.
SceneSettings replay_settings(const MixerOptions& options) {
  SceneSettings settings{.voices = std::clamp(2 * options.voices + 8, 1024, limits::voices),
                         .steal = StealPolicy::none};
  fill_settings(mixer_settings, settings, options);
  return settings;
}

}  // namespace

std::vector<std::string*> files_played(Change& change) {
  std::vector<std::string*> files;
  if (!change.what) return files;
  if (SoundDefinition* parts = scene::parts_of(*change.what)) {
    for_each_file(*parts, [&](std::string& file) { files.push_back(&file); });
  } else if (auto* music = std::get_if<action::Music>(&*change.what)) {
    files.push_back(&music->sound);
  } else if (auto* play = std::get_if<action::Play>(&*change.what)) {
    files.push_back(&play->sound);
  }
  return files;
}

SceneWriter::SceneWriter(AtomicFile file, std::filesystem::path folder, const CapturedOptions& options)
    : file_(std::move(file)), folder_(std::move(folder)), rate_(options.mixer.rate) {
  SceneSettings settings = replay_settings(options.mixer);
  settings_ = members(to_json(settings));
  if (!options.hrtf) return;
  settings.hrtf = path_of(relative(text_of(*options.hrtf)));
  const std::string with_hrtf = members(to_json(settings));
  if (with_hrtf.empty() || with_hrtf.size() > listed_bytes) {
    list_gap("the path of the SOFA file could not be written");
  } else {
    settings_ = with_hrtf;
  }
}

std::string SceneWriter::head(Frames end) const {
  return fmt::format(
      "// A captured run. `mixtide render` plays it again, bit for bit.\n{{\n  \"version\": 1, {},\n{}"
      "  \"duration\": {},",
      settings_, gaps_.empty() ? "" : "  \"gaps\": [" + gaps_ + "\n  ],\n", time_of(end).count());
}

Result<> SceneWriter::start() {
  // The listener's first event changes nothing. It keeps a replay from warning that there is none.
  return file_.start(head(0), *to_json(SceneEvent{.what = action::Listen{.position = Position{}}}));
}

void SceneWriter::cut(Frames frame, std::string_view cause) {
  if (cut_) return;
  cut_ = frame_ = frame;
  list_gap(cause);
}

void SceneWriter::add(Change change) {
  if (bytes_ > most_bytes || time_of(change.frame) >= limits::scene_time)
    cut(change.frame, "the capture ends here, at a scene's limit of 256 MiB or 7 days");
  if (cut_) return;
  frame_ = change.frame;
  if (!change.what) return note_gap(change.gap);
  if (left_out_.contains(change.voice)) return;
  const std::vector<std::string*> played = files_played(change);
  if (std::ranges::none_of(played, &std::string::empty)) {
    for (std::string* file : played) *file = relative(*file);
    if (played.empty()) scene::for_each_file(*change.what, [&](std::string& file) { file = relative(file); });
    if (event(*change.what)) return;
  }

  // The rest of the scene must not miss what was left out.
  if (!played.empty()) left_out_.insert(change.voice);
  if (const auto* music = std::get_if<action::Music>(&*change.what))
    event(action::StopMusic{music->options.cross_fade});
  if (auto* buses = std::get_if<action::Buses>(&*change.what)) {
    for (BusSettings& edit : buses->edits)
      edit = {.name = edit.name, .parent = edit.parent, .sends = edit.sends, .remove = edit.remove};
    event(*buses);
  }
}

void SceneWriter::note_gap(std::string_view cause) {
  const std::string quoted = scene::json_string(cause);
  if (gaps_.find(quoted) != std::string::npos) return;
  list_gap(settings_.size() + gaps_.size() + quoted.size() <= listed_bytes
               ? cause
               : "there were further causes, too many to list");
}

void SceneWriter::list_gap(std::string_view cause) {
  const std::string quoted = scene::json_string(cause);
  if (gaps_.find(quoted) != std::string::npos) return;
  gaps_ += fmt::format("{}\n    {{\"at\": {}, \"cause\": {}}}", gaps_.empty() ? "" : ",",
                       time_of(frame_).count(), quoted);
}

bool SceneWriter::event(Action action) {
  const auto text = to_json(SceneEvent{time_of(frame_), std::move(action)});
  if (text) bytes_ += events_.emplace_back(*text).size() + 10;  // With what separates them.
  if (!text) note_gap("an event was left out: " + text.error().message());
  return static_cast<bool>(text);
}

const std::string& SceneWriter::relative(const std::string& file) {
  if (paths_.size() > most_paths) paths_.clear();
  const auto [entry, added] = paths_.try_emplace(file);
  if (added) {
    const std::filesystem::path real = scene::folder_of(path_of(file), {}) / path_of(file).filename();
    entry->second = text_of(real.lexically_proximate(folder_));
  }
  return entry->second;
}

Seconds SceneWriter::time_of(Frames frame) const {
  return std::min(scene::time_at(frame, rate_), limits::scene_time);
}

Result<> SceneWriter::flush(Frames frame) {
  // The events go first, so that the file never claims more time than it holds.
  if (auto appended = file_.append(std::exchange(events_, {})); !appended) return appended;
  return file_.set_head(head(cut_.value_or(frame)));
}

}  // namespace mixtide::detail
