// Carries out single events on an engine, and follows the voices that they start.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <mixtide/scene_player.hpp>
#include "io/src/internal/engine_ref.hpp"

namespace mixtide::detail::scene {

class Performer {
 public:
  /// `scene` gives meaning to sound names. Both it and `options` must outlive the performer.
  Performer(Engine& engine, const Scene& scene, const ScenePlayerOptions& options, Frames origin);
  Performer(const Performer&) = delete;
  Performer& operator=(const Performer&) = delete;

  /// Makes the event's calls, dated `frame` of the engine's clock.
  void perform(const Action& what, Frames frame);
  std::vector<SceneVoice> voices() const;

 private:
  void run(const action::Play& play);
  void run(const action::Music& music);
  void run(const action::Set& set);
  void run(const action::Fade& fade);
  void run(const action::Seek& seek);
  void run(const action::Stop& stop);
  void run(const action::Pause& pause);
  void run(const action::Resume& resume);
  void run(const action::StopMusic& stop);
  void run(const action::Buses& buses);
  void run(const action::Listen& listen);
  void run(const action::Preload& preload);
  void run(const action::Unload& unload);

  template <class Start>
  PlayOptions options_of(const Start& play) const;
  void follow(Voice voice, SceneVoice record);
  template <class Group>
  void run_on_group(const Group& group, auto on_voice, auto on_sound, auto on_bus, auto on_all);
  void note_end(const Event& event);
  std::string name_of(const std::string& sound) const;
  Seconds time_of(Frames frame) const;
  Voice voice_named(const std::string& id) const;
  Bus bus_named(const std::string& name) const;
  void report(const Error& error) const;

  EngineRef engine_;
  const Scene& scene_;
  const ScenePlayerOptions& options_;
  Frames origin_;
  Frames frame_ = 0;  // Of the event being carried out.
  std::map<VoiceId, SceneVoice> live_;
  std::unordered_map<std::string, Voice> ids_;
  Subscription subscription_;
};

}  // namespace mixtide::detail::scene
