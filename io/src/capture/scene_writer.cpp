#include "io/src/capture/scene_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <mixtide/limits.hpp>
#include <mixtide/scene_json.hpp>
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
  return {.rate = options.rate,
          .quantum = options.quantum,
          .voices = std::clamp(2 * options.voices + 8, 1024, limits::voices),
          .audible_voices = options.audible_voices,
          .steal = StealPolicy::none,
          .resampler = options.resampler,
          .limiter = options.limiter};
}

std::string id_of(VoiceId voice) {
  return std::to_string(voice);
}

/// Whether a track has options that only a sound definition can give to music.
bool needs_definition(const PlayOptions& options) {
  return options.pan || options.pitch || options.loop_start || options.loop_end || options.priority ||
         options.offset || !options.stream || options.lowpass || options.position || options.min_distance;
}

}  // namespace

SceneWriter::SceneWriter(AtomicFile file, std::filesystem::path folder, const MixerOptions& options)
    : file_(std::move(file)), folder_(std::move(folder)), rate_(options.rate) {
  // The listener's first event changes nothing. It keeps a replay from warning that there is none.
  text_ = fmt::format(
      "// A captured run. `mixtide render` plays it again, bit for bit.\n{{\n  \"version\": 1, {},\n"
      "  \"events\": [\n    {}",
      members(to_json(replay_settings(options))),
      *to_json(SceneEvent{.what = action::Listen{.position = Position{}}}));
}

void SceneWriter::add(const Change& change) {
  if (cut_) return;
  frame_ = change.frame;
  if (file_.size() + text_.size() > most_bytes || time_of(frame_) >= limits::scene_time) {
    cut_ = frame_;
    gaps_.emplace("the capture ends here, at a scene's limit of 256 MiB or 7 days", frame_);
    return;
  }
  std::visit(
      [this](const auto& what) {
        if constexpr (requires { what.voice; }) {
          if (left_out_.contains(what.voice)) return;
        }
        write(what);
      },
      change.what);
}

void SceneWriter::write(const change::Play& play) {
  std::optional<Seconds> start;
  if (play.options.start > frame_) start = time_of(*play.options.start);
  if (!play.file.empty()) {
    action::Play written{relative(play.file), id_of(play.voice), play.options, start};
    if (written.options.loop == false) written.options.loop.reset();
    if (play.music ? write_music(play, written.sound, start) : event(std::move(written))) return;
  }
  left_out_.insert(play.voice);
  if (play.music) event(action::StopMusic{play.cross_fade});
}

bool SceneWriter::write_music(const change::Play& play, const std::string& path,
                              std::optional<Seconds> start) {
  const PlayOptions& options = play.options;
  action::Music music{
      path, id_of(play.voice), {options.volume, options.loop, options.fade_in, play.cross_fade}, start};
  if (needs_definition(options)) {
    SoundDefinition track{.files = {path}, .defaults = options};
    track.defaults.bus = {};
    track.defaults.stream = options.stream.value_or(false);
    music.sound = "track " + music.id;
    if (auto text = to_json(Mix{.sounds = {{music.sound, track}}}); !text) {
      write(change::Gap{"a track was left out: " + text.error().message()});
      return false;
    }
    tracks_.emplace(music.sound, std::move(track));
  }
  if (!event(std::move(music))) return false;
  // A definition could name only a bus that is there from the start. A voice yet to begin moves at once.
  if (options.bus != BusName("music"))
    event(action::Set{.id = id_of(play.voice), .bus = std::string(options.bus.view())});
  return true;
}

void SceneWriter::write(const change::Set& set) {
  action::Set written{.id = id_of(set.voice),
                      .volume = set.volume,
                      .pan = set.pan,
                      .pitch = set.pitch,
                      .loop = set.loop,
                      .lowpass = set.lowpass,
                      .position = set.position,
                      .priority = set.priority,
                      .bus = set.bus.value_or(""),
                      .over = set.over};
  if (set.falloff) {
    written.min_distance = set.falloff->min_distance;
    written.max_distance = set.falloff->max_distance;
    written.attenuation = set.falloff->attenuation;
    written.rolloff = set.falloff->rolloff;
  }
  event(std::move(written));
}

void SceneWriter::write(const change::Fade& fade) {
  event(action::Fade{id_of(fade.voice), fade.to, fade.over});
}

void SceneWriter::write(const change::Seek& seek) {
  event(action::Seek{id_of(seek.voice), seek.to});
}

void SceneWriter::write(const change::Stop& stop) {
  event(action::Stop{.id = id_of(stop.voice), .over = stop.over});
}

void SceneWriter::write(const change::Pause& pause) {
  if (pause.paused) event(action::Pause{.id = id_of(pause.voice), .over = pause.over});
  if (!pause.paused) event(action::Resume{.id = id_of(pause.voice), .over = pause.over});
}

void SceneWriter::write(change::Buses buses) {
  // The first change makes the default buses, which every scene has.
  if (!std::exchange(has_buses_, true)) return;
  for (BusSettings& edit : buses.edits) {
    if (!edit.effects) continue;
    std::erase_if(*edit.effects, [](const Effect& effect) {
      return std::holds_alternative<std::shared_ptr<CustomEffect>>(effect);
    });
  }
  if (event(action::Buses{buses.edits, buses.over})) return;
  // Later events may need the buses to be there.
  for (BusSettings& edit : buses.edits)
    edit = {.name = edit.name, .parent = edit.parent, .sends = edit.sends};
  event(action::Buses{std::move(buses.edits), buses.over});
}

void SceneWriter::write(const change::Listen& listen) {
  event(action::Listen{listen.listener.position, listen.listener.angle, listen.over});
}

void SceneWriter::write(const change::Gap& gap) {
  if (gaps_.size() < most_gaps) gaps_.emplace(gap.cause, frame_);
}

bool SceneWriter::event(Action action) {
  const auto text = to_json(SceneEvent{time_of(frame_), std::move(action)});
  if (text) text_ += ",\n    " + *text;
  if (!text) write(change::Gap{"an event was left out: " + text.error().message()});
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
  if (!tracks_.empty()) text_ += fmt::format("  {},\n", members(to_json(Mix{.sounds = tracks_})));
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
