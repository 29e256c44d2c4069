#include "core/src/link/space/heard.hpp"

#include <numbers>

#include "core/src/params/settings.hpp"

namespace mixtide::detail {
namespace {

/// `cosine` is of the angle between where the voice points and the way to the listener.
float cone_gain(const Cone& cone, double cosine) noexcept {
  const double width = std::acos(std::clamp(cosine, -1.0, 1.0)) * (360 / std::numbers::pi);
  if (width <= cone.inner) return 1;
  if (width >= cone.outer) return cone.outer_gain;
  return static_cast<float>(
      std::lerp(1.0, double{cone.outer_gain}, (width - cone.inner) / (cone.outer - cone.inner)));
}

/// The speeds are along the way from the voice to the listener.
float doppler_ratio(double sound, double listener, double voice) noexcept {
  return static_cast<float>(std::clamp(
      std::max(sound - listener, sound / 1000) / std::max(sound - voice, sound / 1000), 0.25, 4.0));
}

}  // namespace

SpaceValues::SpaceValues(const Space& given) noexcept {
  for_each_row(space_settings, [&](const auto& setting) {
    // NOLINTNEXTLINE(bugprone-optional-value-conversion): most of these are not optional here
    if (setting.field(given)) setting.field(*this) = *setting.field(given);
  });
}

Pose pose_of(const Listener& listener, const SpaceValues& space, const Axes& otherwise) noexcept {
  std::optional<Axes> axes = axes_of(listener);
  if (axes && space.left_handed) axes->right = axes->right * -1;
  return {listener.position, listener.focus.value_or(listener.position), listener.velocity,
          axes.value_or(otherwise), listener.enabled};
}

void Audience::follow(const Hearing& hearing, const SpaceValues& space, int channels) noexcept {
  bool looks = false;
  plain = true;
  for (const Listener& listener : hearing.listeners) {
    looks |= listener.enabled && listener.forward;
    plain &= listener.enabled == (listener.index == 0) && poses[listener.index].velocity == Vector();
  }
  headphones = hearing.headphones;
  by_direction = headphones || channels > 2 || (space.panning ? *space.panning == Panning::direction : looks);
  plain &= !by_direction;
}

int Audience::choose(Vector position, const VoiceValues& values, int present) const noexcept {
  if (values.listener && poses[*values.listener].enabled) return *values.listener;
  // A relative voice sounds the same to each.
  if (values.relative && present >= 0 && poses[present].enabled) return present;
  int nearest = -1;
  double least = unbounded;
  for (int index = 0; index < limits::listeners; ++index) {
    if (!poses[index].enabled) continue;
    const Vector way = position - poses[index].focus;
    const double square = dot(way, way) * (index == present ? 0.8 * 0.8 : 1);
    if (square > least || (square == least && index != present)) continue;
    least = square;
    nearest = index;
  }
  return nearest;
}

Heard hear(const Emission& voice, const VoiceValues& values, const Audience& audience, int listener,
           const SpaceValues& space) noexcept {
  static constexpr std::array<Pose, 2> own_frames{Pose{}, Pose{.axes = {.front = {0, 0, 1}}}};
  if (listener < 0) return {};
  const Pose& pose =
      values.relative ? own_frames[static_cast<int>(space.left_handed)] : audience.poses[listener];
  const Vector offset = voice.position - pose.position;
  const double length = offset.length();
  const Vector toward = offset * (length > 0 ? 1 / length : 0);

  Heard heard{.listener = listener, .spread = voice.spread};
  heard.distance =
      static_cast<float>(pose.focus == pose.position ? length : (voice.position - pose.focus).length());
  heard.distance_gain = distance_gain(heard.distance, values.falloff());
  if (values.cone && length > 0 && voice.direction != Vector())
    heard.cone_gain = cone_gain(*values.cone, -dot(voice.direction, toward));
  const double scale = double{space.doppler} * values.doppler;
  heard.doppler = doppler_ratio(space.speed_of_sound, -scale * dot(toward, pose.velocity),
                                -scale * dot(toward, voice.velocity));
  if (!audience.by_direction) {
    heard.pan = offset_pan(offset, pose.axes.right, values.max_distance) * (1 - heard.spread);
    return heard;
  }
  if (const float radius = values.radius.value_or(space.radius); length < radius)
    heard.spread = std::max(heard.spread, static_cast<float>(1 - length / radius));
  heard.direction = {static_cast<float>(dot(toward, pose.axes.right)),
                     static_cast<float>(dot(toward, pose.axes.up)),
                     static_cast<float>(dot(toward, pose.axes.front))};
  return heard;
}

}  // namespace mixtide::detail
