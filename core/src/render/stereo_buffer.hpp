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

}  // namespace mixtide::detail
