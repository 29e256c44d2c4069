#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include <mixtide/music.hpp>

namespace mixtide::detail {

/// By time, and then by name.
inline std::vector<Marker> in_order(std::vector<Marker> markers) {
  std::ranges::sort(markers, {}, [](const Marker& marker) { return std::tie(marker.time, marker.name); });
  return markers;
}

}  // namespace mixtide::detail
