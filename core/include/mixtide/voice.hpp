#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <mixtide/bus_name.hpp>
#include <mixtide/music.hpp>
#include <mixtide/parameters.hpp>
#include <mixtide/result.hpp>
#include <mixtide/send.hpp>
#include <mixtide/spatial.hpp>
#include <mixtide/units.hpp>

namespace mixtide {
namespace detail {
struct Access;
}  // namespace detail

/// Names one play for the life of its mixer. Never reused, rising with each play, and never 0.
using VoiceId = std::uint64_t;

/// Where a voice is in its life.
enum class VoiceState {
  loading,   ///< Waiting for its clip or stream.
  playing,   ///< Mixed or virtual, or about to be on its start frame.
  paused,    ///< By itself or by a bus.
  stopping,  ///< Fading out for good.
  ended,     ///< Also the state of a rejected play, and of an empty handle.
};

/// One playing of a sound: a small copyable handle. Once the voice has ended, or its mixer has gone, it does
/// nothing. Dropping it never stops the voice.
///
/// Setters neither lock nor allocate. They clamp, and ramp over 15 ms unless told otherwise. They give false
/// if the value is NaN or infinite, or once update() has learnt that the voice has ended.
class MIXTIDE_API Voice {
 public:
  /// A handle onto nothing.
  Voice() = default;

  /// The id that this voice's events carry; 0 for an empty handle.
  VoiceId id() const noexcept { return id_; }

  /// Ends the voice as `stopped`, after a fade of at least 5 ms.
  bool stop(Over over = {}) const;
  /// Holds the voice in place, after a fade of at least 5 ms. A music track takes every other track with it.
  bool pause(Over over = {}) const;
  /// Undoes pause(). A paused bus still holds the voice.
  bool resume(Over over = {}) const;
  /// Moves to an exact place in the sound, with a 5 ms crossfade.
  bool seek(Seconds to) const;

  /// 0..1. It multiplies a sound definition's volume, as the pitch does its pitch.
  bool set_volume(float volume, Over over = {}) const;
  /// -1..1.
  bool set_pan(float pan, Over over = {}) const;
  /// 1/64..8.
  bool set_pitch(float pitch, Over over = {}) const;
  /// Moves the fade stage, which multiplies the volume, to 0..1. The voice lives on at 0.
  bool fade_to(float gain, Over over = {}, FadeCurve curve = FadeCurve::linear) const;
  /// Switching looping off plays on to the end.
  bool set_loop(bool loop) const;
  /// Set a cutoff in Hz, or with std::nullopt take the filter out.
  bool set_lowpass(std::optional<float> frequency, Over over = {}) const;
  bool set_highpass(std::optional<float> frequency, Over over = {}) const;
  /// -60..24 dB. A stage of its own, for levels that the volume cannot reach.
  bool set_gain_db(float gain_db, Over over = {}) const;
  /// Moves the voice, and makes it spatial if it was not.
  bool set_position(Position position, Over over = {}) const;
  /// Makes it a plain voice again.
  bool clear_position(Over over = {}) const;
  /// Changes the distance curve.
  bool set_falloff(const Falloff& falloff, Over over = {}) const;
  /// In units a second. It bends the pitch, and moves nothing.
  bool set_velocity(Position velocity, Over over = {}) const;
  /// This voice's scale on doppler, from 0.
  bool set_doppler(float scale, Over over = {}) const;
  /// Points its cone. With std::nullopt or a zero vector it sounds alike all round.
  bool set_direction(std::optional<Position> direction, Over over = {}) const;
  /// Shapes that cone, or takes it away.
  bool set_cone(std::optional<Cone> cone, Over over = {}) const;
  /// From 0, a point, to 1, all round.
  bool set_spread(float spread, Over over = {}) const;
  /// The distance within which it spreads out by itself.
  bool set_radius(float radius, Over over = {}) const;
  /// Whether its position, velocity and direction are in the listener's frame.
  bool set_relative(bool relative, Over over = {}) const;
  /// Pins it to one listener, or with std::nullopt leaves it to the nearest.
  bool set_listener(std::optional<int> index) const;
  /// Replaces its sends. False too if there are more than four, or one names no bus.
  bool set_sends(const Sends& sends, Over over = {}) const;
  /// 0..1, for one of its definition's layers. The error says why not; a voice that has ended is one.
  Result<> set_layer(std::string_view layer, float volume, Over over = {}) const;
  /// Gives it a value of its own for a parameter, which it then keeps whatever the global one does.
  Result<> set_parameter(std::string_view parameter, float value, Over over = {}) const;
  /// Changes the rank for stealing and for being mixed.
  bool set_priority(int priority) const;
  /// Crossfades to another bus. False if there is none of that name.
  bool set_bus(std::string_view bus, Over over = {}) const;

  /// Where the voice is in its life.
  VoiceState state() const;
  /// True while loading or playing.
  bool playing() const;
  /// True while the voice keeps time without being mixed.
  bool is_virtual() const;
  /// How far into the sound the voice is.
  Seconds position() const;
  /// The place that is reaching the ears now, for rhythm games. It moves smoothly, leaves out the limiter's
  /// and the device's delay, counts on across loops, and never steps back but for a seek.
  Seconds heard_position() const;
  /// What links and snapshots are doing to this voice. Those on its buses are in Mixer::driven().
  std::vector<Driven> driven() const;
  /// The sound's length; 0 while unknown.
  Seconds duration() const;
  /// The values last set, whatever their ramps have reached; a dated one counts from its frame. 0 once the
  /// voice has ended.
  float volume() const;
  float pan() const;
  float pitch() const;
  bool looping() const;

  bool operator==(const Voice&) const = default;

 private:
  friend struct detail::Access;
  std::uint64_t mixer_ = 0;
  VoiceId id_ = 0;
};

/// A voice as it stood when Mixer::voices() was called.
struct VoiceInfo {
  Voice voice{};
  std::string sound{};  ///< The name played; empty for a bare clip, stream or source.
  std::string bus{};
  VoiceState state = VoiceState::ended;
  bool begun = false;       ///< Its first frame has been rendered.
  bool is_virtual = false;  ///< It keeps time without being mixed.
  bool music = false;
  bool loop = false;
  int priority = 0;
  Seconds position{0};
  Seconds duration{0};
  float volume = 0;                 ///< As last set, times its definition's. So is the pitch.
  float fade = 0;                   ///< Where the fade stage stands, a stop's fade included.
  float distance_gain = 1;          ///< 1 for a voice that is not spatial.
  std::optional<float> distance{};  ///< From the listener, for a spatial voice.
  float pan = 0;                    ///< With the spatial pan added.
  float pitch = 1;
  float gain_db = 0;              ///< As last set.
  std::optional<Frames> start{};  ///< Its first frame, once it has begun.
  std::optional<int> listener{};  ///< The one that hears a spatial voice.
  std::optional<float>
      azimuth{};  ///< Degrees to the right of ahead, -180..180, if it is panned by direction.
  std::optional<float> elevation{};  ///< Degrees upward, likewise.
  float spread = 0;                  ///< Its own, or what its radius makes it.
  float cone_gain = 1;               ///< 1 for a voice with no cone.
  float doppler = 1;                 ///< What doppler multiplies its pitch by.
  float driven_volume = 1;           ///< What links and snapshots multiply its volume by.
  float driven_pitch = 1;            ///< The same for its pitch, with its buses' pitch.
  std::optional<double> beat{};      ///< `position` in beats, if it has a `bpm`.
  int beats_per_bar = 4;

  /// One of its definition's layers.
  struct Layer {
    std::string name{};
    float volume = 1;  ///< As last set, times its definition's.
    float driven = 1;  ///< What links and snapshots multiply that by.
  };
  std::vector<Layer> layers{};
};

}  // namespace mixtide
