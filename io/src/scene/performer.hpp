// Carries out single events on an engine, and follows the voices that they start.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <mixtide/scene_player.hpp>
#include "io/src/internal/engine_ref.hpp"
#include "io/src/scene/verbs.hpp"

namespace mixtide::detail::scene {

class Performer final : private Verbs {
 public:
  /// `scene` gives meaning to sound names. Both it and `options` must outlive the performer.
  Performer(Engine& engine, const Scene& scene, const ScenePlayerOptions& options, Frames origin);

  /// Makes the event's calls, dated `frame` of the engine's clock.
  void perform(const SceneEvent& event, Frames frame);
  std::vector<SceneVoice> voices() const;

 private:
  Mixer& mixer() const override { return *engine_; }
  std::string name_of(const std::string& sound) const override;
  Voice voice_named(const std::string& id) const override;
  std::optional<Frames> start_of(std::optional<Seconds> start, std::optional<Seconds> late) const override;
  void played(Voice voice, const std::string& id, const std::string& sound, std::string_view bus) override;
  void preload(const std::string& name) override { engine_->preload(name); }
  void unload(const std::string& name) override { engine_->unload(name); }
  void report(const Error& error) const override;

  void note_end(const Event& event);
  Seconds time_of(Frames frame) const;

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
