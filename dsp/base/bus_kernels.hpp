// Whole-quantum arithmetic on buses. A kernel that takes a Ramp advances it by the block's frames, and
// needs an even number of channels.
#pragma once

#include "dsp/base/block.hpp"
#include "dsp/base/ramp.hpp"

namespace mixtide::dsp {

/// How loud a block is.
struct Level {
  float peak = 0;
  float energy = 0;  ///< The sum of squares of all channels; not finite if any sample is not.
};

/// Multiplies by a gain. A steady 1 touches nothing.
void scale(Block block, Ramp& gain) noexcept;
/// Multiplies each frame by its own gain.
void scale(Block block, const float* gains) noexcept;
/// into += gain * from.
void accumulate(Block into, Block from, Ramp& gain) noexcept;
/// into = from + share * (into - from), and exactly `into` where the share is 1.
void crossfade(Block into, Block from, Ramp& share_of_into) noexcept;
Level measure(Block block) noexcept;
/// Takes any count of frames, at any alignment.
void interleave(Block block, float* out) noexcept;

/// The most channels that distribute() takes.
inline constexpr int most_outputs = 16;
/// Adds `source` to each channel of `into`, at a gain that goes from first[channel] toward last[channel]. It
/// takes any count of frames: `source` is silent from there to the end of a vector, and `into` has that room.
void distribute(const float* source, Block into, const float* first, const float* last) noexcept;

}  // namespace mixtide::dsp
