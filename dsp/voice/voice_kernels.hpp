// The loops that resample a voice, ramp its gains and add it to a bus, all in one pass.
#pragma once

#include <array>
#include <cstdint>

#include "dsp/base/block.hpp"
#include "dsp/spatial/pan.hpp"
#include "dsp/voice/sinc_table.hpp"

namespace mixtide::dsp {

/// How a kernel finds the value between frames. `none` needs a step of 1 and no fraction.
enum class Interpolation : std::uint8_t { none, linear, cubic, sinc };

/// How a source's samples are held.
enum class SampleType : std::uint8_t { float32, int16 };

/// A stretch of output frames over which step and gains each follow a straight line.
struct Run {
  std::array<const void*, 2> source{};  ///< Each channel's frame under the playhead. Mono uses the first.
  std::array<float*, 2> out{};          ///< Padded by max_lanes, as whole vectors are written.
  /// What the next run will read, which is fetched into the cache meanwhile. Any address will do.
  std::array<const void*, 2> upcoming{};
  Step step = unit_step;
  Step glide = 0;                    ///< Added to the step after each frame.
  const SincTable* table = nullptr;  ///< For `sinc`. One with a cycle comes from settle().
  std::uint32_t fraction = 0;        ///< How far past that frame the playhead is, in 2^-32.
  int frames = 0;
  PanGains gain{};   ///< On the first frame.
  PanGains slope{};  ///< Per frame.
  float scale = 1;   ///< What a 16-bit sample of 1 stands for.
  SampleType type = SampleType::float32;
};

/// The source frames that a kernel may read, counted from the playhead's. They must exist and be finite. With
/// that promise the loops need no edge test.
struct Reach {
  int before;
  std::int64_t after;  ///< Exclusive.
};

/// `step` is the larger of the run's first and last.
inline Reach reach(Interpolation interpolation, const SincTable* table, Step step, int frames) noexcept {
  const int whole_vectors = (frames + max_lanes - 1) & -max_lanes;
  if (interpolation == Interpolation::none) return {0, whole_vectors};
  const int half = interpolation == Interpolation::sinc ? table->taps / 2 : 2 * max_lanes + 4;
  return {half, ((step * whole_vectors) >> fraction_bits) + half + 2};
}

using Kernel = void (*)(const Run&) noexcept;

/// The kernels for one interpolation and channel count.
struct KernelPair {
  Kernel mix;   ///< Applies the gains and adds to a stereo bus.
  Kernel copy;  ///< Writes each source channel as it is, for further work before it is mixed.
};

/// Indexed by Interpolation, then by 0 for mono and 1 for stereo.
using VoiceKernels = std::array<std::array<KernelPair, 2>, 4>;

/// The kernels for the SIMD target in use.
const VoiceKernels& voice_kernels() noexcept;

}  // namespace mixtide::dsp
