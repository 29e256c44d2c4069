// The Mixer's verbs for who is listening, and on what.
#include "core/src/control/control.hpp"

namespace mixtide {

using detail::Command;
using detail::Op;

Listener detail::moved(Listener listener, const action::Listen& move) noexcept {
  listener.position = move.position.value_or(listener.position);
  listener.angle = move.angle.value_or(listener.angle);
  if (move.forward || move.no_forward) listener.forward = move.forward;
  if (move.focus || move.no_focus) listener.focus = move.focus;
  listener.up = move.up.value_or(listener.up);
  listener.velocity = move.velocity.value_or(listener.velocity);
  listener.index = move.index.value_or(0);
  listener.enabled = move.enabled.value_or(true);
  return listener;
}

Result<> detail::move_listener(Mixer& mixer, const action::Listen& move) {
  Control& control = Access::control(mixer);
  const auto held = control.enter();
  const Listener& present =
      control.voices.pool.hearing().listeners[std::clamp(move.index.value_or(0), 0, limits::listeners - 1)];
  const bool dated = control.timeline.books();
  Listener to = moved(present, move);
  // By then it may look another way, so one vector alone cannot be held against the other as it is now.
  if (dated && !move.up && move.forward)
    to.up = std::abs(move.forward->x) > std::abs(move.forward->y) ? Position{0, 1, 0} : Position{1, 0, 0};
  if (dated && !move.forward) to.forward.reset();
  if (auto checked = check_listener(to); !checked) return checked;
  if (!valid(move.over))
    return Error(ErrorCode::invalid_argument, "the time for the listener's move is NaN or infinite");
  clamp_all(std::tuple{row(MIXTIDE_FIELD(position), coordinate), row(MIXTIDE_FIELD(angle), coordinate),
                       row(MIXTIDE_FIELD(focus), coordinate), row(MIXTIDE_FIELD(velocity), coordinate)},
            to);

  control.listener_set = true;
  // Games set it every frame, and a listener who stands still should cost the renderer nothing.
  if (!move.over && !dated && to == present) return {};
  const std::array<bool, listener_vectors> given{move.forward || move.no_forward, move.up.has_value(),
                                                 move.velocity.has_value(), move.focus || move.no_focus};
  control.as_one([&] {
    for (std::uint32_t which = 0; which < listener_vectors; ++which) {
      if (given[which] && (dated || vector_of(to, which) != vector_of(present, which)))
        control.call(vector_command(to, which));
    }
    control.call(
        place_command(to, control.ramp(move.over),
                      (move.position ? listener_position : 0U) | (move.angle ? listener_angle : 0U)));
  });
  return {};
}

bool Mixer::set_listener(const Listener& to, Over over) {
  const auto held = control_->lock();
  const Result<> moved =
      detail::move_listener(*this, {to.position, to.angle, over, to.forward, to.up, to.velocity, to.focus,
                                    !to.forward, !to.focus, to.index, to.enabled});
  if (!moved) control_->warn(moved.error().message());
  return static_cast<bool>(moved);
}

Listener Mixer::listener(int index) const {
  const auto held = control_->enter();
  if (index < 0 || index >= limits::listeners) return {.index = index, .enabled = false};
  return control_->voices.pool.hearing().listeners[index];
}

Result<> Mixer::set_speakers(Speakers speakers, Over over) {
  const auto held = control_->enter();
  if (speakers == options().speakers && channels_of(speakers) > 2) return {};
  if (channels_of(options().speakers) > 2 ||
      (speakers != Speakers::stereo && speakers != Speakers::headphones))
    return Error(
        ErrorCode::invalid_argument,
        "speakers can be switched only between stereo and headphones; other layouts are chosen on opening");
  if (!detail::valid(over))
    return Error(ErrorCode::invalid_argument, "the time for the switch is NaN or infinite");
  if (speakers == Speakers::headphones) control_->renderer.add_headphones();
  control_->call(
      Command{.op = Op::speakers, .ramp = control_->ramp(over)}.with(speakers == Speakers::headphones));
  return {};
}

Speakers Mixer::speakers() const {
  const auto held = control_->enter();
  if (channels_of(options().speakers) > 2) return options().speakers;
  return control_->voices.pool.hearing().headphones ? Speakers::headphones : Speakers::stereo;
}

}  // namespace mixtide
