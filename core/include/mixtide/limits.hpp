#pragma once

#include <cstddef>

/// What Mixtide refuses to go past. The error names the limit.
namespace mixtide::limits {

inline constexpr int mixers = 4095;                      ///< Alive at once in a process, engines included.
inline constexpr int voices = 65536;                     ///< Alive at once.
inline constexpr int buses = 256;                        ///< The five built-in ones included.
inline constexpr int effects_per_bus = 16;               ///< In one insert chain.
inline constexpr int layers = 16;                        ///< Of one sound definition.
inline constexpr int parameters = 1024;                  ///< And snapshots, together.
inline constexpr int parameters_per_voice = 8;           ///< That one voice has its own value for.
inline constexpr int listeners = 4;                      ///< For split screens.
inline constexpr int sends_per_voice = 4;                ///< A bus may have one to every other.
inline constexpr int response_seconds = 20;              ///< Of a convolution's impulse response.
inline constexpr int channels = 8;                       ///< In a file or in raw samples.
inline constexpr int min_rate = 8000;                    ///< Hz, for the engine, devices and custom sources.
inline constexpr int min_sound_rate = 1000;              ///< Hz, for files, clips and streams.
inline constexpr int max_rate = 384000;                  ///< Hz, for all of them.
inline constexpr std::size_t clip_bytes = 512U << 20U;   ///< One decoded clip; stream anything longer.
inline constexpr std::size_t sofa_bytes = 256U << 20U;   ///< Of an HRTF's file.
inline constexpr std::size_t scene_bytes = 256U << 20U;  ///< One scene or mix file.
inline constexpr int scene_depth = 32;                   ///< Levels of nesting in one.
inline constexpr std::size_t spectrum_bins = 16384;      ///< Bytes that one spectrum fills.

}  // namespace mixtide::limits
