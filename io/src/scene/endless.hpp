// Tells whether a scene with no duration would ever end.
#pragma once

#include <mixtide/scene_player.hpp>

namespace mixtide::detail::scene {

/// Fails on a loop that no later event could end. It errs toward passing: the rest shows in check_settled().
Result<> check_loops(const Scene& scene, int pool_size);

/// When the last event has run and its pause or late start has taken hold.
Seconds settling_time(const Scene& scene);

/// From settling_time() on: fails if a voice is paused or looping.
Result<> check_settled(const Engine& engine, const ScenePlayer& player);

/// How long a synced call could still have to wait for its point, if that is ever to come.
Seconds longest_sync(const Engine& engine);

}  // namespace mixtide::detail::scene
