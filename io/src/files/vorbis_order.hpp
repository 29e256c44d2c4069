// The channel order of Vorbis and Opus, which put the centre between the fronts and the LFE last.
#pragma once

#include <array>

#include <mixtide/limits.hpp>

namespace mixtide::detail {

/// The place in a Vorbis or Opus frame of what WAV calls `channel`.
inline int vorbis_channel(int channels, int channel) {
  static constexpr std::array<std::array<int, limits::channels>, limits::channels> places{{
      {0},
      {0, 1},
      {0, 2, 1},
      {0, 1, 2, 3},
      {0, 2, 1, 3, 4},
      {0, 2, 1, 5, 3, 4},
      {0, 2, 1, 6, 5, 3, 4},
      {0, 2, 1, 7, 5, 6, 3, 4},
  }};
  return places[channels - 1][channel];
}

}  // namespace mixtide::detail
