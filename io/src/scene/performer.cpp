#include "io/src/scene/performer.hpp"

#include "io/src/scene/problems.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide::detail::scene {
namespace {

Falloff with_curve(Falloff falloff, const auto& given) {
  return {.min_distance = given.min_distance.value_or(falloff.min_distance),
          .max_distance = given.max_distance.value_or(falloff.max_distance),
          .attenuation = given.attenuation.value_or(falloff.attenuation),
          .rolloff = given.rolloff.value_or(falloff.rolloff)};
}

}  // namespace

Performer::Performer(Engine& engine, const Scene& scene, const ScenePlayerOptions& options, Frames origin)
    : engine_(engine),
      scene_(scene),
      options_(options),
      origin_(origin),
      subscription_(engine.observe({.on_event = [this](const Event& event) { note_end(event); }})) {}

void Performer::perform(const Action& what, Frames frame) {
  frame_ = frame;
  engine_.schedule_at(frame);
  std::visit([this](const auto& verb) { run(verb); }, what);
}

void Performer::run(const action::Play& play) {
  PlayOptions options = play.options;
  options.start = start_frame(play.start);
  options.on_end = nullptr;
  auto sound = scene_.mix.sounds.find(play.sound);
  Falloff defaults = sound == scene_.mix.sounds.end() ? Falloff{} : with_curve({}, sound->second.defaults);
  follow(engine_.play(name_of(play.sound), options),
         {.id = play.id, .sound = play.sound, .bus = std::string(options.bus.view())}, options.start,
         with_curve(defaults, options));
}

void Performer::run(const action::Music& music) {
  MusicOptions options = music.options;
  options.start = start_frame(music.start);
  options.on_end = nullptr;
  follow(engine_.play_music(name_of(music.sound), options),
         {.id = music.id, .sound = music.sound, .bus = "music"}, options.start, {});
}

void Performer::run(const action::Set& set) {
  if (!set.bus.empty() && !bus_named(set.bus)) return;
  if (!set.id.empty()) return change(voice_named(set.id), set);
  for (Voice voice : engine_.voices_of(name_of(set.sound))) change(voice, set);
}

void Performer::change(Voice voice, const action::Set& set) {
  if (set.volume) voice.set_volume(*set.volume, set.over);
  if (set.pan) voice.set_pan(*set.pan, set.over);
  if (set.pitch) voice.set_pitch(*set.pitch, set.over);
  if (set.loop) voice.set_loop(*set.loop);
  if (set.lowpass) voice.set_lowpass(*set.lowpass, set.over);
  if (set.min_distance || set.max_distance || set.attenuation || set.rolloff) {
    auto live = live_.find(voice.id());
    Falloff falloff = with_curve(live == live_.end() ? Falloff{} : live->second.falloff, set);
    if (live != live_.end()) live->second.falloff = falloff;
    voice.set_falloff(falloff, set.over);
  }
  if (set.position) voice.set_position(*set.position, set.over);
  if (set.priority) voice.set_priority(*set.priority);
  if (!set.bus.empty()) voice.set_bus(set.bus, set.over);
}

void Performer::run(const action::Fade& fade) {
  voice_named(fade.id).fade_to(fade.to, fade.over);
}

void Performer::run(const action::Seek& seek) {
  voice_named(seek.id).seek(seek.to);
}

void Performer::run(const action::Stop& stop) {
  if (!stop.id.empty()) {
    voice_named(stop.id).stop(stop.over);
  } else if (!stop.sound.empty()) {
    engine_.stop_sound(name_of(stop.sound), stop.over);
  } else if (!stop.bus.empty()) {
    bus_named(stop.bus).stop(stop.over);
  } else {
    engine_.stop_all(stop.over);
  }
}

void Performer::run(const action::Pause& pause) {
  if (!pause.id.empty()) {
    voice_named(pause.id).pause(pause.over);
  } else if (!pause.sound.empty()) {
    engine_.pause_sound(name_of(pause.sound), pause.over);
  } else if (!pause.bus.empty()) {
    bus_named(pause.bus).pause(pause.over);
  } else {
    engine_.pause_all(pause.over);
  }
}

void Performer::run(const action::Resume& resume) {
  if (!resume.id.empty()) {
    voice_named(resume.id).resume(resume.over);
  } else if (!resume.sound.empty()) {
    engine_.resume_sound(name_of(resume.sound), resume.over);
  } else if (!resume.bus.empty()) {
    bus_named(resume.bus).resume(resume.over);
  } else {
    engine_.resume_all(resume.over);
  }
  const Frames boundary = next_boundary(frame_, engine_.options().quantum);
  std::erase_if(held_, [&](Voice voice) {
    if (voice.state() == VoiceState::paused) return false;
    if (auto live = live_.find(voice.id()); live != live_.end()) {
      live->second.start = std::max(live->second.start, boundary);
    }
    return true;
  });
}

void Performer::run(const action::StopMusic& stop) {
  engine_.stop_music(stop.over);
}

void Performer::run(const action::Buses& buses) {
  // apply() passes over a value that is set already, while the setters give its ramp the new length.
  std::vector<BusSettings> repeated;
  for (const BusSettings& edit : buses.edits) {
    const Bus bus = engine_.bus(edit.name);
    if (bus && edit.volume == bus.volume()) repeated.push_back({.name = edit.name, .volume = edit.volume});
    if (bus && edit.muted == bus.muted()) repeated.push_back({.name = edit.name, .muted = edit.muted});
  }
  if (auto applied = engine_.apply({.buses = buses.edits}, buses.over); !applied)
    return report(applied.error());
  for (const BusSettings& edit : repeated) {
    const Bus bus = engine_.bus(edit.name);
    edit.volume ? bus.set_volume(*edit.volume, buses.over) : bus.set_muted(*edit.muted, buses.over);
  }
}

void Performer::run(const action::Listen& listen) {
  Listener old = engine_.listener();
  engine_.set_listener({listen.position.value_or(old.position), listen.angle.value_or(old.angle)},
                       listen.over);
}

void Performer::run(const action::Preload& preload) {
  engine_.preload(name_of(preload.sound));
}

void Performer::run(const action::Unload& unload) {
  engine_.unload(name_of(unload.sound));
}

void Performer::follow(Voice voice, SceneVoice record, std::optional<Frames> start, Falloff falloff) {
  record.voice = voice.id();
  record.at = time_of(frame_);
  if (!record.id.empty()) ids_[record.id] = voice;
  if (voice.state() == VoiceState::paused) held_.push_back(voice);
  auto live =
      live_.emplace_hint(live_.end(), voice.id(), Live{std::move(record), start.value_or(frame_), falloff});
  if (options_.on_play) options_.on_play(live->second.record);
}

void Performer::note_end(const Event& event) {
  if (event.kind != EventKind::voice_ended) return;
  auto live = live_.extract(event.voice.id());
  if (live.empty() || !options_.on_end) return;
  SceneVoice& record = live.mapped().record;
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
  for (const VoiceInfo& info : engine_.voices()) {
    auto live = live_.find(info.voice.id());
    if (live == live_.end()) continue;
    SceneVoice& record = records.emplace_back(live->second.record);
    record.bus = info.bus;
    if (info.begun) record.start = time_of(live->second.start);
  }
  return records;
}

// The engine may know definitions that the scene does not, from a mix that was reloaded since.
std::string Performer::name_of(const std::string& sound) const {
  return scene_.mix.sounds.contains(sound) || engine_.sound_definition(sound) ? sound
                                                                              : resolve_sound(scene_, sound);
}

std::optional<Frames> Performer::start_frame(std::optional<Seconds> start) const {
  if (!start) return {};
  return origin_ + frame_at(*start, engine_.options().rate);
}

Seconds Performer::time_of(Frames frame) const {
  return time_at(frame - origin_, engine_.options().rate);
}

Voice Performer::voice_named(const std::string& id) const {
  if (auto found = ids_.find(id); found != ids_.end()) return found->second;
  std::vector<std::string_view> known;
  for (auto live = live_.begin(); live != live_.end() && known.size() < 256; ++live) {
    if (!live->second.record.id.empty()) known.emplace_back(live->second.record.id);
  }
  report(Error(ErrorCode::not_found, unknown("id", id, known)));
  return {};
}

Bus Performer::bus_named(const std::string& name) const {
  if (Bus bus = engine_.bus(name)) return bus;
  std::vector<std::string> names;
  for (const Bus& bus : engine_.buses()) names.push_back(bus.name());
  report(Error(ErrorCode::not_found,
               unknown("bus", name, std::vector<std::string_view>(names.begin(), names.end()))));
  return {};
}

void Performer::report(const Error& error) const {
  if (options_.on_error) options_.on_error(error);
}

}  // namespace mixtide::detail::scene
