#pragma once

#include <cmath>
#include <numbers>

#include "core/src/link/command.hpp"
#include "core/src/render/voices/moving_point.hpp"

namespace mixtide::detail {

/// The listener on the audio thread. A move does no work for the voices: each finds out once a quantum, or
/// before a move of its own, what it has missed. Of all that, only the last jump and the last move count.
struct RenderListener {
  struct Move {
    std::uint64_t serial = 0;
    Listener pose{};
    int frames = 0;
  };

  void move_to(const Listener& to, int frames, int longest_jump) noexcept {
    target = to;
    Listener end = to;
    // It turns the short way.
    const double from = path.pose().angle;
    if (frames > longest_jump && std::abs(to.angle - from) > std::numbers::pi)
      end.angle = static_cast<float>(from + std::remainder(to.angle - from, 2 * std::numbers::pi));
    path.move_to(end, frames, longest_jump);
    if (path.moving()) return;
    last = {last.serial + 1, to, frames};
    if (frames == 0) last_jump = last;
  }

  Listener target{};
  MovingPoint path;
  Move last;
  Move last_jump;
};

}  // namespace mixtide::detail
