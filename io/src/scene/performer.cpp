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

void Performer::perform(const Action& what, Frames frame) {
  frame_ = frame;
  engine_->at(frame, [&] { std::visit([this](const auto& verb) { run(verb); }, what); });
  settle(*engine_);
}

template <class Start>
PlayOptions Performer::options_of(const Start& play) const {
  PlayOptions options = play.options;
  options.start =
      play.start ? std::optional(origin_ + frame_at(*play.start, engine_->options().rate)) : std::nullopt;
  if (play.late) options.start = frame_ - frame_at(*play.late, engine_->options().rate);
  options.on_end = nullptr;
  return options;
}

void Performer::run(const action::Play& play) {
  follow(engine_->play(name_of(play.sound), options_of(play)),
         {.id = play.id, .sound = play.sound, .bus = std::string(play.options.bus.view())});
}

void Performer::run(const action::Music& music) {
  const std::string bus(music.options.bus.empty() ? "music" : music.options.bus.view());
  follow(engine_->play_music(name_of(music.sound), options_of(music)),
         {.id = music.id, .sound = music.sound, .bus = bus});
}

void Performer::run(const action::Set& set) {
  const std::string bus(set.to.bus.view());
  if (!bus.empty() && !bus_named(bus)) return;
  for (const Voice voice :
       set.id.empty() ? engine_->voices_of(name_of(set.sound)) : std::vector{voice_named(set.id)}) {
    set_values(voice, set);
    if (!bus.empty()) voice.set_bus(bus, set.over);
  }
}

void Performer::run(const action::Fade& fade) {
  voice_named(fade.id).fade_to(fade.to, fade.over);
}

void Performer::run(const action::Seek& seek) {
  voice_named(seek.id).seek(seek.to);
}

template <class Group>
void Performer::run_on_group(const Group& group, auto on_voice, auto on_sound, auto on_bus, auto on_all) {
  if (!group.id.empty()) {
    std::invoke(on_voice, voice_named(group.id), group.over);
  } else if (!group.sound.empty()) {
    std::invoke(on_sound, *engine_, name_of(group.sound), group.over);
  } else if (!group.bus.empty()) {
    std::invoke(on_bus, bus_named(group.bus), group.over);
  } else {
    std::invoke(on_all, *engine_, group.over);
  }
}

void Performer::run(const action::Stop& stop) {
  run_on_group(stop, &Voice::stop, &Mixer::stop_sound, &Bus::stop, &Mixer::stop_all);
}

void Performer::run(const action::Pause& pause) {
  const auto on_voice = [&](const Voice& voice, Over over) { set_paused(voice, true, over, pause.alone); };
  run_on_group(pause, on_voice, &Mixer::pause_sound, &Bus::pause, &Mixer::pause_all);
}

void Performer::run(const action::Resume& resume) {
  const auto on_voice = [&](const Voice& voice, Over over) { set_paused(voice, false, over, resume.alone); };
  run_on_group(resume, on_voice, &Mixer::resume_sound, &Bus::resume, &Mixer::resume_all);
}

void Performer::run(const action::StopMusic& stop) {
  engine_->stop_music(stop.over);
}

void Performer::run(const action::Buses& buses) {
  if (auto applied = engine_->apply({.buses = buses.edits}, buses.over); !applied) report(applied.error());
}

void Performer::run(const action::Listen& listen) {
  move_listener(*engine_, listen);
}

void Performer::run(const action::Preload& preload) {
  engine_->preload(name_of(preload.sound));
}

void Performer::run(const action::Unload& unload) {
  engine_->unload(name_of(unload.sound));
}

void Performer::follow(Voice voice, SceneVoice record) {
  record.voice = voice.id();
  record.at = time_of(frame_);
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

Bus Performer::bus_named(const std::string& name) const {
  if (Bus bus = engine_->bus(name)) return bus;
  std::vector<std::string> names;
  for (const Bus& bus : engine_->buses()) names.push_back(bus.name());
  report(Error(ErrorCode::not_found,
               unknown("bus", name, std::vector<std::string_view>(names.begin(), names.end()))));
  return {};
}

void Performer::report(const Error& error) const {
  if (options_.on_error) options_.on_error(error);
}

}  // namespace mixtide::detail::scene
