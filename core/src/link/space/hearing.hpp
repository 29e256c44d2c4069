// Who is listening, as it was last set.
#pragma once

#include "core/src/link/command.hpp"
#include "core/src/link/space/vector.hpp"

namespace mixtide::detail {

/// Its right-handed axes. Empty if `forward` and `up` are zero or parallel.
std::optional<Axes> axes_of(const Listener& listener) noexcept;

/// One of a listener's vectors that has a command of its own.
std::optional<Position> vector_of(const Listener& listener, std::uint32_t which) noexcept;

struct Hearing {
  explicit Hearing(bool with_headphones = false) noexcept;

  /// Takes a command for which for_hearing() holds.
  void store(const Command& command) noexcept;

  /// To the listener that would hear a voice; infinite if there is none.
  float distance(Position position, bool relative, std::optional<int> pinned) const noexcept;

  std::array<Listener, limits::listeners> listeners;
  bool headphones;
};

/// The last command of a move: the one that says where the listener is.
inline Command place_command(const Listener& listener, int ramp,
                             std::uint32_t parts = listener_position | listener_angle) noexcept {
  return Command{Op::listener, static_cast<std::uint32_t>(listener.index),
                 parts | (listener.enabled ? 0U : listener_disabled), ramp}
      .with(ListenerPlace{listener.position, listener.angle});
}

inline Command vector_command(const Listener& listener, std::uint32_t which) noexcept {
  return Command{Op::listener_vector, static_cast<std::uint32_t>(listener.index), which}.with(
      vector_of(listener, which));
}

}  // namespace mixtide::detail
