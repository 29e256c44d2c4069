// The voices that `mixtide bench` and the benchmarks mix. A Score says what to play in terms that any engine
// can follow, and a Rig is Mixtide playing it.
#pragma once

#include <vector>

#include <mixtide/engine.hpp>

namespace mixtide::bench {

inline constexpr int output_rate = 48000;
inline constexpr int callback_frames = 256;
inline constexpr int tick_frames = output_rate / 60;  ///< One frame of the game.
inline constexpr float lowpass_hz = 5000;

inline constexpr std::pair<const char*, Resampler> resamplers[] = {
    {"linear", Resampler::linear}, {"cubic", Resampler::cubic}, {"sinc", Resampler::sinc}};

/// Looping voices, all mixed, spread over one-second clips of noise.
struct Workload {
  int voices = 256;
  bool pitched = true;  ///< Pitches of 0.8..1.25, or else 1.
  Resampler resampler = Resampler::linear;
  bool moving = false;    ///< Every voice's gain and pan are set on every tick.
  bool filtered = false;  ///< Every voice has a lowpass.
  int channels = 1;       ///< Stereo clips stay in the centre, since engines disagree on how to pan them.
  int clips = 32;
  int clip_rate = pitched ? 44100 : output_rate;
  bool floats = false;  ///< The clips are given as floats, and not in 16 bits.
};

/// One voice's share of a score.
struct Part {
  int clip = 0;
  int offset = 0;  ///< In the clip's frames.
  float gain = 1;
  float pan = 0;
  float pitch = 1;
};

struct Score {
  Workload workload{};
  int clip_rate = output_rate;
  std::vector<std::vector<float>> clips{};  ///< Interleaved.
  std::vector<Part> parts{};

  /// A part with the gain and pan that it has on a tick. They swing smoothly, once in one to five seconds.
  Part part_at(std::size_t voice, Frames tick) const;
};

/// The same for the same workload. The mix stands at about -20 dBFS whatever the number of voices.
Score compose(const Workload& workload);

/// A clip as it is given to an engine in 16 bits.
std::vector<std::int16_t> to_pcm16(std::span<const float> samples);

struct Rig {
  Engine engine;
  std::vector<Clip> clips{};
  std::vector<Voice> voices{};  ///< One for each part.
};

/// Opens an engine with host output, and plays every part. Unless `options` says otherwise, the pool has room
/// for twice the parts and mixes all that it holds.
Result<Rig> open_rig(const Score& score, EngineOptions options = {});

/// How a part loops on a rig.
PlayOptions play_options(const Score& score, const Part& part);

}  // namespace mixtide::bench
