#pragma once

#include <algorithm>
#include <vector>

#include "core/src/link/source.hpp"

namespace mixtide::detail {

/// A clip's samples: one padded plane for each channel. They never change once the clip is ready.
struct ClipData final : Source {
  void copy(Frames first, int count, Planes out) noexcept override {
    for (int c = 0; c < format.channels; ++c) std::copy_n(planes[c] + first, count, out[c]);
  }

  std::array<std::vector<float>, 2> storage;
};

}  // namespace mixtide::detail
