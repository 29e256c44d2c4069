#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <mixtide/event.hpp>

namespace mixtide {

/// Which of several equally ranked voices a newcomer takes when the pool is full.
enum class StealPolicy { oldest, quietest, none };

/// How voices are resampled. At a ratio of exactly 1, all three pass samples through unchanged.
enum class Resampler {
  sinc,    ///< 16 taps, widened when pitched up so that it stays band-limited.
  cubic,   ///< 4 taps: the cubic through the nearest frames.
  linear,  ///< 2 taps.
};

/// What the mix is made for. Channels are in WAV order.
enum class Speakers {
  stereo,
  headphones,    ///< Two channels, with spatial voices heard through a head.
  quad,          ///< L R BL BR.
  surround_5_1,  ///< L R C LFE BL BR.
  surround_7_1,  ///< L R C LFE BL BR SL SR.
  automatic,     ///< The layout of the engine's device when it opens, or else stereo.
};

/// How many channels a layout has.
constexpr int channels_of(Speakers speakers) noexcept {
  return speakers == Speakers::quad           ? 4
         : speakers == Speakers::surround_5_1 ? 6
         : speakers == Speakers::surround_7_1 ? 8
                                              : 2;
}

/// What is fixed for a mixer's life.
struct MixerOptions {
  int rate = 48000;          ///< Hz.
  int quantum = 128;         ///< Frames rendered at a time: a power of two, 32..1024.
  int voices = 1024;         ///< How many may be alive.
  int audible_voices = 256;  ///< How many are mixed. The rest are virtual.
  StealPolicy steal = StealPolicy::oldest;
  Seconds steal_after{0};  ///< How old a one-shot must be to yield to a play of equal priority.
  Resampler resampler = Resampler::sinc;
  bool limiter = true;                           ///< Holds the output at or below -1 dBFS.
  std::uint64_t seed = 1;                        ///< For sound definitions' random picks.
  bool thread_safe = false;                      ///< Lets several game threads call at once.
  std::function<void(std::string_view)> log{};   ///< Takes warnings, from update().
  std::function<void(const Event&)> on_event{};  ///< Takes every event, from update().
  Speakers speakers = Speakers::stereo;          ///< Mixer::set_speakers() can switch between the first two.
  Space space{};                                 ///< Distance defaults, doppler and handedness.
};

/// Callbacks that update() makes on its caller's thread. They may call the mixer freely.
struct Observer {
  std::function<void(const Event&)> on_event{};  ///< For each event, in order.
  std::function<void()> on_update{};             ///< Once, after those.
};

}  // namespace mixtide
