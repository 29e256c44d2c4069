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
};

/// Callbacks that update() makes on its caller's thread. They may call the mixer freely.
struct Observer {
  std::function<void(const Event&)> on_event{};  ///< For each event, in order.
  std::function<void()> on_update{};             ///< Once, after those.
};

}  // namespace mixtide
