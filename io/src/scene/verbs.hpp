// What each verb of a scene does to a mixer. Scenes and the browser's calls both come through here.
#pragma once

#include <string>

#include <mixtide/mixer.hpp>
#include <mixtide/scene_event.hpp>

namespace mixtide::detail::scene {

class Verbs {
 public:
  Verbs() = default;
  Verbs(const Verbs&) = delete;
  Verbs& operator=(const Verbs&) = delete;
  virtual ~Verbs() = default;

 protected:
  /// Makes the event's calls, synced if it says so, with whatever date the mixer has in force.
  void act(const SceneEvent& event);
  /// Reports a name that is unknown.
  Bus bus_named(const std::string& name) const;

  virtual Mixer& mixer() const = 0;
  /// What the mixer calls an action's `sound`.
  virtual std::string name_of(const std::string& sound) const = 0;
  virtual Voice voice_named(const std::string& id) const = 0;
  /// The frame that a play's `start` or `late` stands for.
  virtual std::optional<Frames> start_of(std::optional<Seconds> start, std::optional<Seconds> late) const = 0;
  virtual void played(Voice voice, const std::string& id, const std::string& sound, std::string_view bus) = 0;
  virtual void preload(const std::string& name) = 0;
  virtual void unload(const std::string& name) = 0;
  virtual void report(const Error& error) const = 0;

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
  void run(const action::Switch& change);
  void run(const action::SetParameter& set);
  void run(const action::Snapshot& snapshot);
  void run(const action::Links& links);
  void run(const action::Preload& load);
  void run(const action::Unload& load);

  template <class Start>
  void start(const Start& play, std::string_view usual_bus);
  template <class Group>
  void run_on_group(const Group& group, auto on_voice, auto on_sound, auto on_bus, auto on_all);
};

}  // namespace mixtide::detail::scene
