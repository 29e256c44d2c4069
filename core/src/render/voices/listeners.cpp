#include "core/src/render/voices/listeners.hpp"

#include <numbers>

namespace mixtide::detail {

RenderListeners::RenderListeners(const SpaceValues& space, int channels, bool headphones) noexcept
    : target(headphones), space_(space), channels_(channels) {
  for (const Listener& listener : target.listeners) start(listener, 0, 0);
  now.follow(target, space_, channels_);
}

bool RenderListeners::take(const Command& command, int frames, int longest_jump) noexcept {
  target.store(command);
  if (command.op == Op::listener_vector) return true;
  if (command.op == Op::speakers) {
    if (target.headphones == now.headphones) return false;
    switch_frames = frames;
    note_move(std::min(frames, longest_jump));
    return true;
  }
  const Listener& to = target.listeners[command.target];
  const Path& path = paths_[command.target];
  if (to == path.to && command.ramp == default_ramp) return false;
  // One that comes or goes has nowhere to travel from, or to.
  if (!to.enabled || !path.to.enabled) frames = std::min(frames, longest_jump);
  start(to, frames, longest_jump);
  moving_ = std::ranges::any_of(paths_, [](const Path& each) { return each.place.moving(); });
  path.place.moving() ? now.follow(target, space_, channels_) : note_move(frames);
  return true;
}

void RenderListeners::note_move(int frames) noexcept {
  now.follow(target, space_, channels_);
  ++moves;
  move_frames = frames;
  if (frames != 0) return;
  last_jump = now;
  jumped_at = moves;
}

void RenderListeners::start(const Listener& to, int frames, int longest_jump) noexcept {
  Path& path = paths_[to.index];
  Pose& pose = now.poses[to.index];
  const bool from_above = !path.to.forward && !to.forward && !(path.turn && path.place.moving());
  const double from = path.place.angle();
  float angle = to.angle;
  // It turns the short way.
  if (frames > longest_jump && std::abs(angle - from) > std::numbers::pi)
    angle = static_cast<float>(from + std::remainder(angle - from, 2 * std::numbers::pi));
  path.place.move_to(to.position, frames, longest_jump, angle);
  path.to = to;
  if (!path.place.moving()) {
    pose = pose_of(to, space_, pose.axes);
    return;
  }
  path.from = pose;
  path.end = pose_of(to, space_, pose.axes);
  path.turn = from_above ? std::nullopt : std::optional(Turn(pose.axes, path.end.axes));
  path.share.jump_to(0);
  path.share.move_to(1, frames);
}

void RenderListeners::advance(int frames) noexcept {
  moving_ = false;
  for (Path& path : paths_) {
    if (!path.place.moving()) continue;
    path.place.advance(frames);
    path.share.advance(frames);
    moving_ |= path.place.moving();
    const double share = path.share.value();
    const auto between = [&](Vector from, Vector to) { return from * (1 - share) + to * share; };
    const auto& [position, focus, velocity, axes, enabled] = path.from;
    Pose& pose = now.poses[path.to.index];
    pose = pose_of({path.place.position(), path.place.angle()}, space_);
    pose.focus = pose.position + between(focus - position, path.end.focus - path.end.position);
    pose.velocity = between(velocity, path.end.velocity);
    if (path.turn)
      pose.axes = {path.turn->of(axes.right, share), path.turn->of(axes.up, share),
                   path.turn->of(axes.front, share)};
  }
  now.follow(target, space_, channels_);
}

}  // namespace mixtide::detail
