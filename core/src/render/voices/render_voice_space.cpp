// How a voice follows its own place and the listeners'.
#include "core/src/render/voices/render_voice.hpp"

namespace mixtide::detail {
namespace {

constexpr double handover_seconds = 0.2;

}  // namespace

Placement& RenderVoice::placement(RenderContext& context) noexcept {
  if (placement_ != nullptr) return *placement_;
  placement_ = new (&context.placements[slot_of(spec_.id)]) Placement;
  placement_->move_velocity(spec_.values, 0);
  placement_->move_spread(spec_.values, 0);
  placement_->turn(spec_.values, 0);
  if (spec_.values.position && mode_ != VoiceStatus::Mode::waiting) {
    placement_->listener = 0;
    placement_->heard = true;
  }
  return *placement_;
}

void RenderVoice::catch_up_with_listener(RenderContext& context) noexcept {
  const RenderListeners& listeners = context.listeners;
  if (listeners.jumped_at > listener_seen_) relocate(context, listeners.last_jump, 0);
  if (listeners.moves > listeners.jumped_at) relocate(context, listeners.now, listeners.move_frames);
  listener_seen_ = listeners.moves;
}

void RenderVoice::relocate(RenderContext& context, const Audience& audience, int frames,
                           bool travels) noexcept {
  if (!spec_.values.position || phase_ != Phase::begun) return;
  if (mode_ == VoiceStatus::Mode::held) frames = 0;
  if (placement_ != nullptr || !audience.plain || by_distance_)
    return place_in_space(context, audience, frames, travels);
  const Pose& pose = audience.poses[0];
  const Vector position = place_.position();
  const Falloff falloff = spec_.values.falloff();
  steer_gain(Ramps::distance, distance_gain(static_cast<float>((position - pose.focus).length()), falloff),
             frames);
  steer_gain(Ramps::spatial_pan, offset_pan(position - pose.position, pose.axes.right, falloff.max_distance),
             frames);
}

void RenderVoice::place_in_space(RenderContext& context, const Audience& audience, int frames,
                                 bool travels) noexcept {
  Placement& place = placement(context);
  const Emission emission = place.emission(place_.position());
  const bool running = mode_ == VoiceStatus::Mode::mixed || mode_ == VoiceStatus::Mode::unmixed;
  const int listener = audience.choose(emission.position, spec_.values, place.listener);
  if (std::exchange(place.listener, listener) != listener && place.heard && running)
    place.handed_over_by = context.clock + to_frames(handover_seconds, context.size.rate);
  place.heard = true;
  if (running) frames = static_cast<int>(std::max<Frames>(frames, place.handed_over_by - context.clock));

  const Heard heard = hear(emission, spec_.values, audience, listener, context.link.space);
  context.link.places[slot_of(spec_.id)].set(heard);
  status_->placed.set(true);
  // A path neither cuts a ramp short, nor changes anything faster than a jump would.
  const auto time_for = [&](Ramps::Stage stage, float change) {
    if (!travels || frames == 0) return frames;
    return std::max(
        {frames, ramps_.ramp(stage).frames_left(),
         static_cast<int>(std::min(std::abs(change), 1.0f) * static_cast<float>(context.size.glide))});
  };
  const auto steer = [&](Ramps::Stage stage, float target) {
    steer_gain(stage, target, time_for(stage, target - ramps_[stage]));
  };
  steer(Ramps::distance, heard.distance_gain);
  if (listener < 0) return;
  steer(Ramps::cone, heard.cone_gain);
  steer(Ramps::doppler, heard.doppler);

  // Whichever way of panning is not heard now takes its values at once.
  const float directed = ramps_[Ramps::directed];
  const auto switch_to = [&](Ramps::Stage stage, bool on, int over) {
    if (ramps_.ramp(stage).target() != static_cast<float>(on))
      steer_gain(stage, static_cast<float>(on), running ? over : 0);
  };
  const bool switched = ramps_.ramp(Ramps::binaural).target() != static_cast<float>(audience.headphones);
  const int switch_frames = switched && frames <= context.listeners.switch_frames
                                ? context.listeners.switch_frames
                                : std::max(frames, context.size.glide);
  switch_to(Ramps::directed, audience.by_direction, frames == 0 && !switched ? 0 : switch_frames);
  switch_to(Ramps::binaural, audience.headphones, directed == 0 ? 0 : switch_frames);
  if (audience.by_direction) {
    const float length = 1 - heard.spread;
    const std::array<std::pair<Ramps::Stage, float>, 3> bearing{
        {{Ramps::right, heard.direction.right * length},
         {Ramps::up, heard.direction.up * length},
         {Ramps::front, heard.direction.front * length}}};
    int over = frames;
    for (const auto& [stage, target] : bearing)
      over = std::max(over, time_for(stage, (target - ramps_[stage]) / 2));
    for (const auto& [stage, target] : bearing) steer_gain(stage, target, directed == 0 ? 0 : over);
  } else {
    steer_gain(Ramps::spatial_pan, heard.pan, directed == 1 ? 0 : time_for(Ramps::spatial_pan, 0));
  }
  if (!ramps_.only_gains_moving() || wide(context)) steady_quanta_ = 0;
  if (by_distance_) follow_distance(context, heard.distance, frames);
}

/// It has lost its position.
void RenderVoice::leave_space(int frames) noexcept {
  steer_gain(Ramps::distance, 1, frames);
  steer_gain(Ramps::spatial_pan, 0, ramps_[Ramps::directed] == 1 ? 0 : frames);
  if (placement_ == nullptr) return;
  ramps_.set(Ramps::cone, 1, frames);
  ramps_.set(Ramps::doppler, 1, frames);
  ramps_.set(Ramps::directed, 0, frames);
  placement_->listener = -1;
  placement_->heard = false;
  status_->placed.set(false);
  steady_quanta_ = 0;
}

void RenderVoice::follow_paths(RenderContext& context) noexcept {
  relocate(context, context.listeners.now, context.size.quantum, true);
}

void RenderVoice::advance_path(RenderContext& context) noexcept {
  if (mode_ == VoiceStatus::Mode::held) return;
  place_.advance(context.size.quantum);
  if (placement_ == nullptr)
    return relocate(context, context.listeners.now,
                    std::max(context.size.quantum, ramps_.ramp(Ramps::distance).frames_left()));
  placement_->advance(context.size.quantum);
  follow_paths(context);
}

}  // namespace mixtide::detail
