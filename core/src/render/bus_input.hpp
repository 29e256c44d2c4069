#pragma once

#include <vector>

#include <memory>
#include "core/src/link/ids.hpp"
#include "dsp/base/block.hpp"
#include "dsp/base/ramp.hpp"
#include "dsp/spatial/binaural.hpp"
#include "dsp/spatial/harmonics.hpp"

namespace mixtide::detail {

/// On headphones, the spatial voices of a bus, as ambisonics. They go up the tree like that as far as the
/// first bus that has effects, or else the master, so that few buses pay for a decoder.
struct Field {
  Field(dsp::BinauralFilters& filters, int quantum)
      : buffer(dsp::field_channels, quantum), decoder(filters) {}

  dsp::Planar buffer;
  dsp::BinauralDecoder decoder;
  dsp::Ramp decoded;  ///< The share that this bus decodes.
};

/// A bus as voices see it: where they add themselves, and what lies above it.
struct BusInput {
  bool fed = false;        ///< Something has been added in this quantum.
  bool field_fed = false;  ///< The same for its field, which then is there.
  bool paused = false;
  bool will_pause = false;  ///< The same, with the calls that wait for the next boundary.
  bool removed = false;
  BusId id = no_bus;      ///< The latest tenant of this index.
  BusId parent = no_bus;  ///< Of a removed bus, where its voices went.
  float path_gain = 1;    ///< Through the faders from here to the output, for ranking voices.
  float reach = 1;        ///< The same, to the output or to a duck rule that listens.
  dsp::Planar buffer;
  dsp::Ramp volume{1.0f};
  dsp::Ramp driven{1.0f};  ///< The volume stage of links and snapshots.
  dsp::Ramp mute{1.0f};
  dsp::Ramp pitch{1.0f};
  dsp::Ramp driven_pitch{1.0f};
  float last_pitch = 1;          ///< With those of the buses above it, as this quantum starts.
  float next_pitch = 1;          ///< The same, as it ends.
  std::unique_ptr<Field> field;  ///< Made on the game thread, once headphones are asked for.
};

/// An empty list that can grow to `capacity` on the audio thread, with no allocation or page fault.
template <class Item>
std::vector<Item> room_for(std::size_t capacity) {
  std::vector<Item> list(capacity);
  list.clear();
  return list;
}

}  // namespace mixtide::detail
