#pragma once

#include <array>

#include "core/src/link/source.hpp"
#include "dsp/base/block.hpp"

namespace mixtide::detail {

/// Two aligned planes, with room for a kernel's last whole vector. The extra cache lines also keep left and
/// right from falling a multiple of 4 KiB apart, which would make loads wait on unrelated stores.
template <int Capacity = dsp::max_quantum>
struct StereoBuffer {
  alignas(64) std::array<float, Capacity + 144> left{};
  alignas(64) std::array<float, Capacity + 144> right{};

  Planes planes(int at = 0) noexcept { return {left.data() + at, right.data() + at}; }
  dsp::Block block(int frames) noexcept { return {left.data(), right.data(), frames}; }
};

/// Where voices add themselves to a bus.
struct BusInput {
  bool fed = false;     ///< Something has been added in this quantum.
  bool exists = false;  ///< The renderer has had a graph with this bus in it.
  float path_gain = 1;  ///< Through the faders from here to the output, for ranking voices.
  StereoBuffer<> buffer;
};

}  // namespace mixtide::detail
