#pragma once

#include <mixtide/scene.hpp>

namespace mixtide::detail::scene {

/// Release 1.0 captured some tracks through a definition named "track <id>", whose volume and pitch the
/// track's events then replaced. Events now multiply those, so they move to the event that plays the track.
inline void migrate_captured_tracks(Scene& scene) {
  for (SceneEvent& event : scene.events) {
    auto* music = std::get_if<action::Music>(&event.what);
    if (music == nullptr || music->sound != "track " + music->id) continue;
    const auto track = scene.mix.sounds.find(music->sound);
    if (track == scene.mix.sounds.end()) continue;
    for (const auto key : {&PlayOptions::volume, &PlayOptions::pitch}) {
      const std::optional<float> defined = std::exchange(track->second.defaults.*key, {});
      if (!(music->options.*key)) music->options.*key = defined;
    }
  }
}

}  // namespace mixtide::detail::scene
