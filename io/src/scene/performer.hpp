// Carries out single events on an engine, and follows the voices that they start.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <mixtide/scene_player.hpp>

namespace mixtide::detail::scene {

class Performer {
 public:
  /// `scene` gives meaning to sound names. Both it and `options` must outlive the performer.
  Performer(Engine& engine, const Scene& scene, const ScenePlayerOptions& options, Frames origin);
  Performer(const Performer&) = delete;
  Performer& operator=(const Performer&) = delete;

  /// Makes the event's calls count as made on `frame` of the engine's clock.
  void perform(const Action& what, Frames frame);
  std::vector<SceneVoice> voices() const;

 private:
  struct Live {
    SceneVoice record;
    Frames start;     // Where it is due to begin.
    Falloff falloff;  // A voice takes its curve whole, while `set` may give part of one.
  };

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

  void follow(Voice voice, SceneVoice record, std::optional<Frames> start, Falloff falloff);
  void change(Voice voice, const action::Set& set);
  void note_end(const Event& event);
  std::string name_of(const std::string& sound) const;
  std::optional<Frames> start_frame(std::optional<Seconds> start) const;
  Seconds time_of(Frames frame) const;
  Voice voice_named(const std::string& id) const;
  Bus bus_named(const std::string& name) const;
  void report(const Error& error) const;

  Engine& engine_;
  const Scene& scene_;
  const ScenePlayerOptions& options_;
  Frames origin_;
  Frames frame_ = 0;  // Of the event being carried out.
  std::map<VoiceId, Live> live_;
  std::vector<Voice> held_;  // Played on a paused bus, and so yet to begin.
  std::unordered_map<std::string, Voice> ids_;
  Subscription subscription_;
};

}  // namespace mixtide::detail::scene
