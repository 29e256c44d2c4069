#pragma once

#include <algorithm>
#include <vector>

#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// A clip's samples: one padded plane for each channel. They never change once the clip is ready.
struct ClipData final : Source {
  void copy(Frames first, int count, Planes out, int from) noexcept override {
    for (int c = 0; c < (from == folded ? format.channels : std::min(surround - from, 2)); ++c)
      std::copy_n(plane(from == folded ? c : 2 + from + c) + first, count, out[c]);
  }

  const float* plane(int index) const noexcept { return storage[index].data() + padding; }

  std::vector<std::vector<float>> storage;  ///< Its one or two channels, and then its `surround` ones.
};

}  // namespace mixtide::detail
