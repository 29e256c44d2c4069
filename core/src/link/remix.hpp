#pragma once

#include <array>
#include <cstdint>

#include <mixtide/limits.hpp>

namespace mixtide::detail {

/// A gain from each channel of a sound to each channel of a layout.
using Remix = std::array<std::array<float, limits::channels>, limits::channels>;

/// Each channel goes to its own speaker, or else to the nearest that the layout of `outputs` channels (2, 4,
/// 6 or 8) has. `speakers` is as in AudioFormat.
Remix remix(int channels, std::uint32_t speakers, int outputs) noexcept;

}  // namespace mixtide::detail
