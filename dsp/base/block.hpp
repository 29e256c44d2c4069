#pragma once

#include <algorithm>

namespace mixtide::dsp {

/// The widest vector any kernel uses, in floats.
inline constexpr int max_lanes = 8;
/// The shortest and longest quantum. Every quantum is a multiple of the shortest.
inline constexpr int min_quantum = 32;
inline constexpr int max_quantum = 1024;

/// A view of planar stereo frames.
struct Block {
  float* left;
  float* right;
  int frames;

  void clear() const noexcept {
    std::fill_n(left, frames, 0.0f);
    std::fill_n(right, frames, 0.0f);
  }
  void copy_from(const Block& source) const noexcept {
    std::copy_n(source.left, frames, left);
    std::copy_n(source.right, frames, right);
  }
};

}  // namespace mixtide::dsp
