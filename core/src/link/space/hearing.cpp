#include "core/src/link/space/hearing.hpp"

namespace mixtide::detail {

std::optional<Axes> axes_of(const Listener& listener) noexcept {
  if (!listener.forward) {
    const float cosine = std::cos(listener.angle), sine = std::sin(listener.angle);
    return Axes{{cosine, sine, 0}, {0, 0, 1}, {-sine, cosine, 0}};
  }
  const Vector front = Vector(*listener.forward).unit();
  const Vector right = cross(front, Vector(listener.up).unit());
  // Below this, the angle between them is no more than a float's rounding.
  if (right.length() < 1e-6) return std::nullopt;
  return Axes{right.unit(), cross(right.unit(), front), front};
}

std::optional<Position> vector_of(const Listener& listener, std::uint32_t which) noexcept {
  if (which == listener_up) return listener.up;
  if (which == listener_velocity) return listener.velocity;
  return which == listener_forward ? listener.forward : listener.focus;
}

Hearing::Hearing(bool with_headphones) noexcept : headphones(with_headphones) {
  for (int index = 0; index < limits::listeners; ++index)
    listeners[index] = {.index = index, .enabled = index == 0};
}

void Hearing::store(const Command& command) noexcept {
  Listener& listener = listeners[command.target];
  if (command.op == Op::speakers) {
    headphones = command.payload<bool>();
  } else if (command.op == Op::listener) {
    const auto [position, angle] = command.payload<ListenerPlace>();
    if ((command.generation & listener_position) != 0) listener.position = position;
    if ((command.generation & listener_angle) != 0) listener.angle = angle;
    listener.enabled = (command.generation & listener_disabled) == 0;
  } else {
    const auto vector = command.payload<std::optional<Position>>();
    if (command.generation == listener_forward) listener.forward = vector;
    if (command.generation == listener_focus) listener.focus = vector;
    if (command.generation == listener_up) listener.up = vector.value_or(listener.up);
    if (command.generation == listener_velocity) listener.velocity = vector.value_or(listener.velocity);
  }
}

float Hearing::distance(Position position, bool relative, std::optional<int> pinned) const noexcept {
  if (relative && std::ranges::any_of(listeners, &Listener::enabled)) return mixtide::distance(position, {});
  if (pinned && !listeners[*pinned].enabled) pinned.reset();
  float nearest = std::numeric_limits<float>::infinity();
  for (const Listener& listener : listeners) {
    if (listener.enabled && pinned.value_or(listener.index) == listener.index)
      nearest = std::min(nearest, mixtide::distance(position, listener.focus.value_or(listener.position)));
  }
  return nearest;
}

}  // namespace mixtide::detail
