#include "io/src/capture/scene_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <mixtide/limits.hpp>
#include <mixtide/scene_json.hpp>
#include "core/src/params/settings.hpp"
#include "io/src/scene/json.hpp"
#include "io/src/scene/read_scene.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail {
namespace {

constexpr std::size_t most_gaps = 100;
// Leaves room for what follows the events.
constexpr std::size_t most_bytes = limits::scene_bytes - (8U << 20U);

/// The members of a one-line JSON object.
std::string members(const Result<std::string>& object) {
  return object ? object->substr(1, object->size() - 2) : "";
}

/// Every steal is in the scene as a stop, so its pool must never fill.
SceneSettings replay_settings(const MixerOptions& options) {
  SceneSettings settings{.voices = std::clamp(2 * options.voices + 8, 1024, limits::voices),
                         .steal = StealPolicy::none};
  fill_empty(mixer_settings, settings, options);
  return settings;
}

}  // namespace

std::string* sound_played(Change& change) {
  if (!change.what) return nullptr;
  if (auto* music = std::get_if<action::Music>(&*change.what)) return &music->sound;
  auto* play = std::get_if<action::Play>(&*change.what);
  return play != nullptr ? &play->sound : nullptr;
}

SceneWriter::SceneWriter(AtomicFile file, std::filesystem::path folder, const MixerOptions& options)
    : file_(std::move(file)), folder_(std::move(folder)), rate_(options.rate) {
  // The listener's first event changes nothing. It keeps a replay from warning that there is none.
  text_ = fmt::format(
      "// A captured run. `mixtide render` plays it again, bit for bit.\n{{\n  \"version\": 1, {},\n"
      "  \"events\": [\n    {}",
      members(to_json(replay_settings(options))),
      *to_json(SceneEvent{.what = action::Listen{.position = Position{}}}));
}

void SceneWriter::add(Change change) {
  if (cut_) return;
  frame_ = change.frame;
  if (file_.size() + text_.size() > most_bytes || time_of(frame_) >= limits::scene_time) {
    cut_ = frame_;
    gaps_.emplace("the capture ends here, at a scene's limit of 256 MiB or 7 days", frame_);
    return;
  }
  if (!change.what) return note_gap(std::move(change.gap));
  if (left_out_.contains(change.voice)) return;
  std::string* sound = sound_played(change);
  const bool has_file = sound != nullptr && !sound->empty();
  if (has_file) *sound = relative(*sound);
  if ((sound == nullptr || has_file) && event(*change.what)) return;

  // The rest of the scene must not miss what was left out.
  if (sound != nullptr) left_out_.insert(change.voice);
  if (const auto* music = std::get_if<action::Music>(&*change.what))
    event(action::StopMusic{music->options.cross_fade});
  if (auto* buses = std::get_if<action::Buses>(&*change.what)) {
    for (BusSettings& edit : buses->edits)
      edit = {.name = edit.name, .parent = edit.parent, .sends = edit.sends, .remove = edit.remove};
    event(*buses);
  }
}

void SceneWriter::note_gap(std::string cause) {
  if (gaps_.size() < most_gaps) gaps_.emplace(std::move(cause), frame_);
}

bool SceneWriter::event(Action action) {
  const auto text = to_json(SceneEvent{time_of(frame_), std::move(action)});
  if (text) text_ += ",\n    " + *text;
  if (!text) note_gap("an event was left out: " + text.error().message());
  return static_cast<bool>(text);
}

const std::string& SceneWriter::relative(const std::string& file) {
  const auto [entry, added] = paths_.try_emplace(file);
  if (added) {
    const std::filesystem::path real = scene::folder_of(file, {}) / std::filesystem::path(file).filename();
    entry->second = real.lexically_proximate(folder_).generic_string();
  }
  return entry->second;
}

Seconds SceneWriter::time_of(Frames frame) const {
  return std::min(scene::time_at(frame, rate_), limits::scene_time);
}

Result<> SceneWriter::flush() {
  Result<> written = text_.empty() ? Result<>{} : file_.write(text_);
  text_.clear();
  return written;
}

Result<> SceneWriter::finish(Frames frame) {
  text_ += "\n  ],\n";
  std::multimap<Frames, std::string_view> in_order;
  for (const auto& [cause, at] : gaps_) in_order.emplace(at, cause);
  for (const char* before = "  \"gaps\": ["; const auto& [at, cause] : in_order) {
    text_ += fmt::format("{}\n    {{\"at\": {}, \"cause\": {}}}", std::exchange(before, ","),
                         time_of(at).count(), scene::json_string(cause));
  }
  if (!gaps_.empty()) text_ += "\n  ],\n";
  text_ += fmt::format("  \"duration\": {}\n}}\n", time_of(cut_.value_or(frame)).count());
  if (auto written = flush(); !written) return written;
  return file_.commit();
}

}  // namespace mixtide::detail
