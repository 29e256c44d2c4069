#include "io/src/scene/verbs.hpp"

#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/internal/scene_files.hpp"
#include "io/src/scene/problems.hpp"

namespace mixtide::detail::scene {

void Verbs::act(const SceneEvent& event) {
  const auto calls = [&] { std::visit([this](const auto& verb) { run(verb); }, event.what); };
  if (event.sync.empty()) return calls();
  const Voice reference = event.sync_to.empty() ? Voice() : voice_named(event.sync_to);
  if (const auto cue = mixer().sync(event.sync, calls, reference); !cue) report(cue.error());
}

template <class Start>
void Verbs::start(const Start& play, std::string_view usual_bus) {
  constexpr bool music = std::same_as<Start, action::Music>;
  PlayOptions options = play.options;
  options.start = start_of(play.start, play.late);
  options.on_end = nullptr;
  action::Recorded recorded = play.recorded;
  if (recorded.parts) for_each_file(*recorded.parts, [&](std::string& file) { file = name_of(file); });
  const std::string sound = name_of(play.sound);
  const Voice voice = recorded.parts || recorded.lead || !recorded.as.empty()
                          ? replay(mixer(), sound, options, music, recorded)
                      : music ? mixer().play_music(sound, options)
                              : mixer().play(sound, options);
  played(voice, play.id, recorded.parts ? recorded.as : play.sound,
         options.bus.empty() ? usual_bus : options.bus.view());
}

void Verbs::run(const action::Play& play) {
  start(play, "");
}

void Verbs::run(const action::Music& music) {
  start(music, "music");
}

void Verbs::run(const action::Set& set) {
  const std::string bus(set.to.bus.view());
  if (!bus.empty() && !bus_named(bus)) return;
  if (!std::ranges::all_of(set.to.sends,
                           [&](const Send& send) { return static_cast<bool>(bus_named(send.to)); }))
    return;
  for (const Voice voice :
       set.id.empty() ? mixer().voices_of(name_of(set.sound)) : std::vector{voice_named(set.id)}) {
    set_values(voice, set);
    if (!bus.empty()) voice.set_bus(bus, set.over);
  }
}

void Verbs::run(const action::Fade& fade) {
  voice_named(fade.id).fade_to(fade.to, fade.over, fade.curve.value_or(FadeCurve::linear));
}

void Verbs::run(const action::Seek& seek) {
  voice_named(seek.id).seek(seek.to);
}

template <class Group>
void Verbs::run_on_group(const Group& group, auto on_voice, auto on_sound, auto on_bus, auto on_all) {
  if (!group.id.empty()) {
    std::invoke(on_voice, voice_named(group.id), group.over);
  } else if (!group.sound.empty()) {
    std::invoke(on_sound, mixer(), name_of(group.sound), group.over);
  } else if (!group.bus.empty()) {
    std::invoke(on_bus, bus_named(group.bus), group.over);
  } else {
    std::invoke(on_all, mixer(), group.over);
  }
}

void Verbs::run(const action::Stop& stop) {
  if (stop.start || stop.join)
    return replay_stop(voice_named(stop.id), stop.over, start_of(stop.start, {}).value_or(0), stop.join);
  run_on_group(stop, &Voice::stop, &Mixer::stop_sound, &Bus::stop, &Mixer::stop_all);
}

void Verbs::run(const action::Pause& pause) {
  const auto on_voice = [&](const Voice& voice, Over over) { set_paused(voice, true, over, pause.alone); };
  run_on_group(pause, on_voice, &Mixer::pause_sound, &Bus::pause, &Mixer::pause_all);
}

void Verbs::run(const action::Resume& resume) {
  const auto on_voice = [&](const Voice& voice, Over over) { set_paused(voice, false, over, resume.alone); };
  run_on_group(resume, on_voice, &Mixer::resume_sound, &Bus::resume, &Mixer::resume_all);
}

void Verbs::run(const action::StopMusic& stop) {
  mixer().stop_music(stop.over);
}

void Verbs::run(const action::Buses& buses) {
  Mix edits{buses.edits};
  for_each_file(edits, [&](std::string& file) { file = name_of(file); });
  if (auto applied = mixer().apply(edits, buses.over); !applied) report(applied.error());
}

void Verbs::run(const action::Listen& listen) {
  if (auto moved = move_listener(mixer(), listen); !moved) report(moved.error());
}

void Verbs::run(const action::Switch& change) {
  if (auto switched = mixer().set_speakers(change.to, change.over); !switched) report(switched.error());
}

void Verbs::run(const action::SetParameter& set) {
  const Voice voice = set.id.empty() ? Voice() : voice_named(set.id);
  const Result<> done = set.id.empty() ? mixer().set_parameter(set.name, set.to, set.over)
                                       : voice.set_parameter(set.name, set.to, set.over);
  if (!done && (set.id.empty() || voice.state() != VoiceState::ended)) report(done.error());
}

void Verbs::run(const action::Snapshot& snapshot) {
  if (auto moved = mixer().set_snapshot(snapshot.name, snapshot.to, snapshot.over); !moved)
    report(moved.error());
}

void Verbs::run(const action::Links& links) {
  replay_links(mixer(), links);
}

void Verbs::run(const action::Preload& load) {
  preload(name_of(load.sound));
}

void Verbs::run(const action::Unload& load) {
  unload(name_of(load.sound));
}

Bus Verbs::bus_named(const std::string& name) const {
  if (Bus bus = mixer().bus(name)) return bus;
  std::vector<std::string> names;
  for (const Bus& bus : mixer().buses()) names.push_back(bus.name());
  report(Error(ErrorCode::not_found,
               unknown("bus", name, std::vector<std::string_view>(names.begin(), names.end()))));
  return {};
}

}  // namespace mixtide::detail::scene
