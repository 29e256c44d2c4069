#include "io/src/scene/performer.hpp"

#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/scene/problems.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail::scene {

Performer::Performer(Engine& engine, const Scene& scene, const ScenePlayerOptions& options, Frames origin)
    : engine_(engine),
      scene_(scene),
      options_(options),
      origin_(origin),
      subscription_(engine.observe({.on_event = [this](const Event& event) { note_end(event); }})) {}

void Performer::perform(const SceneEvent& event, Frames frame) {
  frame_ = frame;
  engine_->at(frame, [&] { act(event); });
  settle(*engine_);
}

std::optional<Frames> Performer::start_of(std::optional<Seconds> start, std::optional<Seconds> late) const {
  if (late) return frame_ - frame_at(*late, engine_->options().rate);
  return start ? std::optional(origin_ + frame_at(*start, engine_->options().rate)) : std::nullopt;
}

void Performer::played(Voice voice, const std::string& id, const std::string& sound, std::string_view bus) {
  SceneVoice record{voice.id(), id, sound, std::string(bus), time_of(frame_)};
  if (!record.id.empty()) ids_[record.id] = voice;
  const auto live = live_.emplace_hint(live_.end(), voice.id(), std::move(record));
  if (options_.on_play) options_.on_play(live->second);
}

void Performer::note_end(const Event& event) {
  if (event.kind != EventKind::voice_ended) return;
  auto live = live_.extract(event.voice.id());
  if (live.empty() || !options_.on_end) return;
  SceneVoice& record = live.mapped();
  if (!event.bus.empty()) record.bus = event.bus;
  if (event.start) record.start = time_of(*event.start);
  record.end = std::max(record.at, time_of(event.frame));
  record.outcome = event.outcome;
  record.reason = event.reason;
  record.message = event.message;
  options_.on_end(record);
}

std::vector<SceneVoice> Performer::voices() const {
  std::vector<SceneVoice> records;
  for (const VoiceInfo& info : engine_->voices()) {
    auto live = live_.find(info.voice.id());
    if (live == live_.end()) continue;
    SceneVoice& record = records.emplace_back(live->second);
    record.bus = info.bus;
    if (info.start) record.start = time_of(*info.start);
  }
  return records;
}

// The engine may know definitions that the scene does not, from a mix that was reloaded since.
std::string Performer::name_of(const std::string& sound) const {
  return scene_.mix.sounds.contains(sound) || engine_->sound_definition(sound) ? sound
                                                                               : resolve_sound(scene_, sound);
}

Seconds Performer::time_of(Frames frame) const {
  return time_at(frame - origin_, engine_->options().rate);
}

Voice Performer::voice_named(const std::string& id) const {
  if (auto found = ids_.find(id); found != ids_.end()) return found->second;
  std::vector<std::string_view> known;
  for (auto live = live_.begin(); live != live_.end() && known.size() < 256; ++live) {
    if (!live->second.id.empty()) known.emplace_back(live->second.id);
  }
  report(Error(ErrorCode::not_found, unknown("id", id, known)));
  return {};
}

void Performer::report(const Error& error) const {
  if (options_.on_error) options_.on_error(error);
}

}  // namespace mixtide::detail::scene
