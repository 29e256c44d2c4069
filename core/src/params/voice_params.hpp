// The parameters of a voice.
#pragma once

#include <mixtide/play_options.hpp>
#include "core/src/params/param.hpp"

namespace mixtide::detail {

/// A send, with the id of its bus; 0 for none.
struct SendGain {
  std::uint32_t to = 0;
  float gain = 0;
};
using VoiceSendGains = std::array<SendGain, limits::sends_per_voice>;

/// In order of time.
using Markers = std::vector<Marker>;

/// The beats and markers that a play gives its sound.
struct Timing {
  double beat = 0;   ///< Seconds from one to the next; 0 for none.
  double first = 0;  ///< Seconds.
  int per_bar = 4;
  const Markers* markers = nullptr;  ///< In place of the sound's own.
  double bpm = 0;                    ///< As it was given.
};

/// A voice's values, at their defaults.
struct VoiceValues {
  float volume = 1;
  float pan = 0;
  float pitch = 1;
  float gain_db = 0;
  int priority = 0;
  bool loop = false;
  std::optional<float> lowpass{};
  std::optional<float> highpass{};
  std::optional<Position> position{};
  float min_distance = Falloff{}.min_distance;
  float max_distance = Falloff{}.max_distance;
  Attenuation attenuation = Falloff{}.attenuation;
  float rolloff = Falloff{}.rolloff;

  bool extended = false;  ///< Any of the rest may have been given.
  bool relative = false;
  Position velocity{};
  float doppler = 1;
  std::optional<Position> direction{};
  std::optional<Cone> cone{};
  float spread = 0;
  std::optional<float> radius{};  ///< The mixer's.
  std::optional<int> listener{};
  VoiceSendGains sends{};
  Timing timing{};

  Falloff falloff() const noexcept { return {min_distance, max_distance, attenuation, rolloff}; }
};

/// Keeps coordinates where their differences cannot overflow.
inline constexpr Param coordinate{
    .key = "position", .low = -1e30, .high = 1e30, .ranks = true, .clearable = true};

/// The curve, which Falloff holds as a whole.
inline constexpr std::tuple falloff_params{
    row(MIXTIDE_FIELD(min_distance), {.key = "minDistance", .low = 0, .ranks = true}),
    row(MIXTIDE_FIELD(max_distance), {.key = "maxDistance", .low = 0, .ranks = true}),
    row(MIXTIDE_FIELD(attenuation), {.key = "attenuation", .ranks = true}),
    row(MIXTIDE_FIELD(rolloff), {.key = "rolloff", .low = 0, .ranks = true}),
};

/// What a voice in a 3D world has beside its position and curve. Each is a field of an emitter too.
inline constexpr std::tuple space_params{
    row(MIXTIDE_FIELD(velocity),
        {.key = "velocity", .low = coordinate.low, .high = coordinate.high, .rare = true}),
    row(MIXTIDE_FIELD(doppler), {.key = "doppler", .low = 0, .rare = true}),
    row(MIXTIDE_FIELD(direction), {.key = "direction",
                                   .low = coordinate.low,
                                   .high = coordinate.high,
                                   .clearable = true,
                                   .rare = true}),
    row(MIXTIDE_FIELD(cone), {.key = "cone", .low = 0, .high = 360, .clearable = true, .rare = true}),
    row(MIXTIDE_FIELD(spread), {.key = "spread", .low = 0, .high = 1, .rare = true}),
    row(MIXTIDE_FIELD(radius), {.key = "radius", .low = 0, .rare = true}),
    row(MIXTIDE_FIELD(relative), {.key = "relative", .ranks = true, .rare = true}),
    row(MIXTIDE_FIELD(listener), {.key = "listener",
                                  .low = 0,
                                  .high = limits::listeners - 1,
                                  .ramps = false,
                                  .ranks = true,
                                  .clearable = true,
                                  .rare = true}),
};

/// What can be set while a voice plays. Each is a field of VoiceValues, PlayOptions and
/// mixtide_play_options. Changes that are made together are made in this order.
inline constexpr auto voice_params = std::tuple_cat(
    std::tuple{
        row(MIXTIDE_FIELD(volume),
            {.key = "volume", .unit = Unit::gain, .low = 0, .high = 1, .ranks = true, .scaled = true}),
        row(MIXTIDE_FIELD(pan), {.key = "pan", .low = -1, .high = 1}),
        row(MIXTIDE_FIELD(pitch), {.key = "pitch", .low = 1.0 / 64, .high = 8, .scaled = true}),
        row(MIXTIDE_FIELD(gain_db),
            {.key = "gainDb", .unit = Unit::decibels, .low = -60, .high = 24, .ranks = true}),
        row(MIXTIDE_FIELD(loop), {.key = "loop", .ramps = false, .ranks = true}),
        row(MIXTIDE_FIELD(lowpass), {.key = "lowpass", .unit = Unit::hertz, .low = 10, .clearable = true}),
        row(MIXTIDE_FIELD(highpass), {.key = "highpass", .unit = Unit::hertz, .low = 10, .clearable = true}),
    },
    falloff_params, space_params,
    std::tuple{
        row(MIXTIDE_FIELD(position), coordinate),
        row(MIXTIDE_FIELD(priority), {.key = "priority", .ramps = false, .ranks = true}),
    });

/// Its beats.
inline constexpr std::tuple tempo_params{
    row(MIXTIDE_FIELD(bpm), {"bpm", Unit::none, 1, 10000}),
    row(MIXTIDE_FIELD(beats_per_bar), {"beatsPerBar", Unit::none, 1, 1000}),
    row(MIXTIDE_FIELD(first_beat), {"firstBeat", Unit::seconds, 0, 1e9}),
};

/// What else only a play can give.
inline constexpr std::tuple start_params{
    row(MIXTIDE_FIELD(curve), {"curve"}),
    row(MIXTIDE_FIELD(loop_start), {"loopStart", Unit::seconds, 0}),
    row(MIXTIDE_FIELD(loop_end), {"loopEnd", Unit::seconds, 0}),
    row(MIXTIDE_FIELD(offset), {"offset", Unit::seconds, 0}),
    row(MIXTIDE_FIELD(fade_in), {"fadeIn", Unit::seconds, 0}),
    row(MIXTIDE_FIELD(stream), {"stream"}),
    row(MIXTIDE_FIELD(compressed), {"compressed"}),
};

inline constexpr auto play_params = std::tuple_cat(voice_params, tempo_params, start_params);

/// The fade stage, which has a verb of its own and no play option.
inline constexpr Param fade_param{"to", Unit::gain, 0, 1};

inline constexpr int voice_param_count = std::tuple_size_v<decltype(voice_params)>;

/// The index of a row of `voice_params`; -1 if no row has that key.
constexpr int find_voice_param(std::string_view key) {
  int found = -1;
  for_each_numbered_row(voice_params, [&](const Param& param, int index) {
    if (param.key == key) found = index;
  });
  return found;
}

/// The same for a key in the code, where a slip fails to compile.
consteval int voice_param(std::string_view key) {
  return find_voice_param(key) >= 0 ? find_voice_param(key) : throw "no voice parameter has this key";
}

/// The designer's volume and pitch, from a sound definition. The game's own multiply them.
struct Design {
  float volume = 1;
  float pitch = 1;

  float heard_pitch(float given) const noexcept {
    return clamped(std::get<voice_param("pitch")>(voice_params), pitch * given);
  }
  VoiceValues heard(VoiceValues given) const noexcept {
    given.volume *= volume;
    given.pitch = heard_pitch(given.pitch);
    return given;
  }
};

}  // namespace mixtide::detail
