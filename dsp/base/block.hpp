#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace mixtide::dsp {

/// The widest vector any kernel uses, in floats.
inline constexpr int max_lanes = 8;
/// The shortest and longest quantum. Every quantum is a multiple of the shortest.
inline constexpr int min_quantum = 32;
inline constexpr int max_quantum = 1024;

/// The most channels that a bus has.
inline constexpr int max_speakers = 8;

/// A view of planar frames, whose channels lie `stride` floats apart.
struct Block {
  float* first;
  int stride;
  int channels;
  int frames;

  float* operator[](int channel) const noexcept { return first + std::ptrdiff_t{channel} * stride; }

  /// Some of its frames.
  Block part(int from, int count) const noexcept { return {first + from, stride, channels, count}; }
  /// Some of its channels.
  Block planes(int from, int count) const noexcept { return {(*this)[from], stride, count, frames}; }

  void clear() const noexcept {
    for (int c = 0; c < channels; ++c) std::fill_n((*this)[c], frames, 0.0f);
  }

  void copy_from(const Block& source) const noexcept {
    for (int c = 0; c < channels; ++c) std::copy_n(source[c], frames, (*this)[c]);
  }
};

/// The memory behind a Block: silent at first, and aligned for any vector.
class Planar {
 public:
  Planar() = default;
  /// The spare frames take a kernel's last whole vector. They also keep channels from falling a multiple of
  /// 4 KiB apart, which would make loads wait on unrelated stores.
  Planar(int channels, int capacity)
      : stride_((capacity + 159) / 16 * 16), channels_(channels), lines_(channels * stride_ / 16) {}

  Block block(int frames) noexcept {
    return {reinterpret_cast<float*>(lines_.data()), stride_, channels_, frames};
  }
  /// The first two channels, from a frame on.
  std::array<float*, 2> pair(int at = 0) noexcept { return {block(0)[0] + at, block(0)[1] + at}; }

 private:
  struct alignas(64) Line {
    float samples[16];
  };

  int stride_ = 0;
  int channels_ = 0;
  std::vector<Line> lines_;
};

}  // namespace mixtide::dsp
