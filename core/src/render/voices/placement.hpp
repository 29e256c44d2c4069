#pragma once

#include "core/src/link/space/heard.hpp"
#include "core/src/render/voices/moving_point.hpp"

namespace mixtide::detail {

/// What a voice in a 3D world has beside its position. It is kept apart from the voice, and touched only once
/// it is needed. As with the position, a long change follows its path, and a short one is left to the gains.
class Placement {
 public:
  /// Heads for the velocity, the direction or the spread in `values`. 0 frames is a jump.
  void move_velocity(const VoiceValues& values, int frames) noexcept {
    velocity_.move_to(values.velocity, frames, 0);
  }
  void move_spread(const VoiceValues& values, int frames) noexcept { spread_.move_to(values.spread, frames); }
  void turn(const VoiceValues& values, int frames) noexcept {
    const Vector to = Vector(values.direction.value_or(Position{})).unit();
    const bool turns = frames > 0 && to != Vector() && direction() != Vector();
    direction_ = turns ? direction() : to;
    turn_ = turns ? std::optional(Turn(direction_, to)) : std::nullopt;
    turned_.jump_to(0);
    turned_.move_to(1, turns ? frames : 0);
  }

  bool moving() const noexcept { return velocity_.moving() || spread_.moving() || turned_.moving(); }

  void advance(int frames) noexcept {
    velocity_.advance(frames);
    spread_.advance(frames);
    turned_.advance(frames);
    if (!turn_ || turned_.moving()) return;
    direction_ = direction();
    turn_.reset();
  }

  Emission emission(Position position) const noexcept {
    return {position, velocity_.position(), direction(), spread_.value()};
  }

  /// The gains for a bearing, on surround speakers or else as a field. It keeps the last, since a run starts
  /// where the one before ended.
  const dsp::MidSide& gains(dsp::Bearing bearing, int channels, float omni_share) noexcept {
    if (bearing_ == bearing) return gains_;
    bearing_ = bearing;
    channels > 2 ? dsp::surround_gains(bearing, channels, gains_)
                 : dsp::field_gains(bearing, omni_share, gains_);
    return gains_;
  }

  bool heard = false;  ///< It has had a listener chosen, so that another takes a glide.
  int listener = -1;
  std::int64_t handed_over_by = 0;  ///< The frame on which its glide to that listener ends.

 private:
  Vector direction() const noexcept { return turn_ ? turn_->of(direction_, turned_.value()) : direction_; }

  std::optional<dsp::Bearing> bearing_;
  dsp::MidSide gains_;
  MovingPoint velocity_;
  dsp::Ramp spread_;
  dsp::Ramp turned_;
  Vector direction_;  // Before the turn.
  std::optional<Turn> turn_;
};

}  // namespace mixtide::detail
