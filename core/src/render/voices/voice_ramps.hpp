#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include <mixtide/music.hpp>

#include "dsp/base/ramp.hpp"
#include "dsp/spatial/direction.hpp"
#include "dsp/spatial/pan.hpp"

namespace mixtide::detail {

/// All that can be on a ramp in one voice. The stages are independent: none ever writes to another.
class VoiceRamps {
 public:
  enum Stage {
    // These multiply into the voice's gain.
    volume,
    fade,
    distance,
    boost,     ///< From `gainDb`.
    pause,     ///< 0 holds the voice.
    presence,  ///< 0 makes it virtual.
    release,   ///< 0 ends it.
    // These add up to its pan.
    pan,
    spatial_pan,
    // The share of the new bus after a move, and of the new place after a seek.
    move,
    seek,
    pitch,
    // The rest never move in most voices.
    cone,          ///< Multiplies into its gain.
    doppler,       ///< Multiplies into its pitch.
    driven,        ///< Multiplies into its gain, for links and snapshots.
    driven_pitch,  ///< Likewise into its pitch, as does the next.
    bus_pitch,
    // The share that is panned by direction, and the share of that which goes through a head.
    directed,
    binaural,
    // Its Bearing.
    right,
    up,
    front,
    count,
  };

  VoiceRamps() noexcept {
    for (int stage = 0; stage < count; ++stage)
      set(Stage(stage), stage == pan || stage == spatial_pan || stage >= directed ? 0 : 1, 0);
  }

  float operator[](Stage stage) const noexcept { return values_[stage]; }
  const dsp::Ramp& ramp(Stage stage) const noexcept { return ramps_[stage]; }
  bool moving() const noexcept { return moving_ != 0; }
  bool moving(Stage stage) const noexcept { return (moving_ >> stage & 1U) != 0; }
  /// Whether nothing moves but the voice's own gain and pan.
  bool only_gains_moving() const noexcept {
    return (moving_ & ~(1U << volume | 1U << fade | 1U << distance | 1U << boost | 1U << cone | 1U << driven |
                        pans)) == 0;
  }
  bool rests_at_zero(Stage stage) const noexcept { return values_[stage] == 0 && !moving(stage); }

  void set(Stage stage, float target, int frames) noexcept {
    if (curved_ != 0) [[unlikely]]
      straighten(stage);
    ramps_[stage].move_to(target, frames);
    if (!ramps_[stage].moving() && std::exchange(values_[stage], target) != target) gains_kept_ = false;
    moving_ = (moving_ & ~(1U << stage)) | static_cast<unsigned>(ramps_[stage].moving()) << stage;
  }
  /// For a gain of 0..1. On a curve, its ramp is that of the angle whose sine it is.
  void set(Stage stage, float target, int frames, FadeCurve curve) noexcept {
    set(stage, target, frames);
    if (curve == FadeCurve::linear || !moving(stage)) return;
    constexpr float right_angles = 2 / std::numbers::pi_v<float>;
    ramps_[stage].jump_to(std::asin(std::min(values_[stage], 1.0f)) * right_angles);
    ramps_[stage].move_to(target == 1 ? 1 : std::asin(target) * right_angles, frames);
    curved_ |= 1U << stage;
  }

  float target(Stage stage) const noexcept {
    return curved(stage) ? dsp::quarter_sine(ramps_[stage].target()) : ramps_[stage].target();
  }

  /// Whether the pitch moves within a run.
  bool pitch_glides() const noexcept { return (moving_ & pitches) != 0; }
  /// What the stages beside its own multiply its pitch by: now, and at the most on their present ramps.
  float bend() const noexcept { return values_[doppler] * values_[driven_pitch] * values_[bus_pitch]; }
  float highest_bend() const noexcept {
    return highest(doppler) * highest(driven_pitch) * highest(bus_pitch);
  }

  /// Starts again from 0.
  void rise(Stage stage, int frames) noexcept {
    set(stage, 0, 0);
    set(stage, 1, frames);
  }
  /// Makes a ramp end within `frames`.
  void hasten(Stage stage, int frames) noexcept {
    if (ramps_[stage].frames_left() > frames)
      set(stage, target(stage), frames, curved(stage) ? FadeCurve::equal_power : FadeCurve::linear);
  }

  void advance(int frames) noexcept {
    if (moving_ != 0) gains_kept_ = false;
    for (unsigned rest = moving_; rest != 0; rest &= rest - 1) {
      const int stage = std::countr_zero(rest);
      ramps_[stage].advance(frames);
      values_[stage] =
          curved(Stage(stage)) ? dsp::quarter_sine(ramps_[stage].value()) : ramps_[stage].value();
      if (!ramps_[stage].moving()) moving_ &= ~(1U << stage);
    }
  }

  /// How many of the next `most` frames one straight line can stand for. That ends where any ramp does. And a
  /// product of ramps, or the pan law along one, is a curve, whose pieces are kept within 0.25% of full
  /// scale.
  int straight_frames(int most) const noexcept {
    constexpr unsigned gains = ((1U << pan) - 1) | 1U << cone | 1U << driven | 1U << binaural;
    float speed = 0;
    for (unsigned rest = moving_; rest != 0; rest &= rest - 1) {
      const int stage = std::countr_zero(rest);
      most = std::min(most, ramps_[stage].frames_left());
      if ((pitches >> stage & 1U) == 0 && stage != doppler) speed += std::abs(ramps_[stage].slope());
    }
    const unsigned factors = moving_ & (gains | 1U << move);
    const bool curved = (moving_ & (pans | curved_)) != 0 || (factors & (factors - 1)) != 0;
    if (!curved || speed * static_cast<float>(most) <= 0.14f) return most;
    return std::min(most, std::max(16, static_cast<int>(0.14f / speed) & -8));
  }

  /// All the stages that multiply.
  float gain() const noexcept {
    return (values_[volume] * values_[fade]) * (values_[distance] * values_[pause]) *
           (values_[presence] * values_[release] * values_[boost]) * (values_[cone] * values_[driven]);
  }

  dsp::Bearing bearing() const noexcept {
    const dsp::Bearing own{values_[right], values_[up], values_[front]};
    return values_[pan] == 0 ? own : dsp::panned(own, values_[pan]);
  }

  /// To the front pair. That takes the share which is panned by direction only on `two_speakers`.
  dsp::PanGains gains(bool stereo, bool two_speakers = true) const noexcept {
    const float both_pans = std::clamp(values_[pan] + values_[spatial_pan], -1.0f, 1.0f);
    if (values_[directed] == 0) return dsp::pan_gains(both_pans, gain(), stereo);
    dsp::PanGains sum{};
    if (const float share = values_[directed] * (1 - values_[binaural]); two_speakers && share > 0)
      sum = dsp::stereo_gains(bearing(), gain() * share, stereo);
    if (values_[directed] == 1) return sum;
    const dsp::PanGains plain = dsp::pan_gains(both_pans, gain() * (1 - values_[directed]), stereo);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += plain[i];
    return sum;
  }

  /// gains() on two speakers, worked out once for the end of one run and the start of the next.
  dsp::PanGains kept_gains(bool stereo) noexcept {
    if (std::exchange(gains_kept_, true)) return gains_;
    const dsp::PanGains now = gains(stereo);
    gains_ = now;
    return now;
  }

  /// The voice's own gain now.
  float level() const noexcept {
    return values_[volume] * values_[fade] * values_[distance] * values_[boost] *
           (values_[cone] * values_[driven]);
  }
  /// The most that its own gain can reach on the present ramps, so that a fade-in is mixed from its start.
  float loudness() const noexcept {
    return highest(volume) * highest(fade) * highest(distance) * highest(boost) * highest(cone) *
           highest(driven);
  }

  float highest(Stage stage) const noexcept { return std::max(values_[stage], target(stage)); }

 private:
  static constexpr unsigned pans =
      1U << pan | 1U << spatial_pan | 1U << directed | 1U << right | 1U << up | 1U << front;

  static constexpr unsigned pitches = 1U << pitch | 1U << driven_pitch | 1U << bus_pitch;

  bool curved(Stage stage) const noexcept { return (curved_ >> stage & 1U) != 0; }
  void straighten(Stage stage) noexcept {
    if (curved(stage)) ramps_[stage].jump_to(values_[stage]);
    curved_ &= ~(1U << stage);
  }

  unsigned moving_ = 0;
  unsigned curved_ = 0;
  bool gains_kept_ = false;
  dsp::PanGains gains_{};
  std::array<float, count> values_{};
  std::array<dsp::Ramp, count> ramps_{};
};

}  // namespace mixtide::detail
