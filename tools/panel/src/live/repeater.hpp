#pragma once

#include <mixtide/scene_player.hpp>
#include "tools/panel/src/live/live_mix.hpp"

namespace mixtide::detail::panel {

/// Plays the document's events over and over. Each pass, and the silence after a stop, starts from the
/// document's values. Game thread.
class Repeater {
 public:
  explicit Repeater(EngineRef engine) : engine_(engine) {}

  /// Takes the document as it now stands. With `new_events`, a pass that is under way starts again.
  void follow(Scene scene, bool new_events);
  void follow(const MixUpdate& update);
  void play();
  void stop();
  /// For each update().
  void update();
  /// A file has changed, which may have been what kept the scene from playing.
  void retry();

  bool has_events() const { return !scene_.events.empty(); }
  /// Time 0 of the pass that is playing, if one is.
  std::optional<Frames> origin() const;
  /// Why the scene does not play; empty unless it should.
  const std::string& problem() const { return problem_; }
  /// The files that events play by path, as their first play has them.
  const std::map<std::string, SoundDefinition>& sounds() const { return sounds_; }

 private:
  void end_pass();
  void rewind();

  EngineRef engine_;
  Scene scene_;
  std::map<std::string, SoundDefinition> sounds_;
  std::optional<ScenePlayer> player_;
  std::optional<Frames> rewind_at_ = 0;  // By when all that a pass has posted has happened.
  bool wanted_ = true;
  std::string problem_;
};

}  // namespace mixtide::detail::panel
