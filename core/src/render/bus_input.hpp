#pragma once

#include <vector>

#include "core/src/link/ids.hpp"
#include "core/src/render/stereo_buffer.hpp"

namespace mixtide::detail {

/// A bus as voices see it: where they add themselves, and what lies above it.
struct BusInput {
  bool fed = false;  ///< Something has been added in this quantum.
  bool paused = false;
  bool will_pause = false;  ///< The same, with the calls that wait for the next boundary.
  bool removed = false;
  BusId id = no_bus;      ///< The latest tenant of this index.
  BusId parent = no_bus;  ///< Of a removed bus, where its voices went.
  float path_gain = 1;    ///< Through the faders from here to the output, for ranking voices.
  float reach = 1;        ///< The same, to the output or to a duck rule that listens.
  StereoBuffer<> buffer;
};

/// An empty list that can grow to `capacity` on the audio thread, with no allocation or page fault.
template <class Item>
std::vector<Item> room_for(std::size_t capacity) {
  std::vector<Item> list(capacity);
  list.clear();
  return list;
}

}  // namespace mixtide::detail
