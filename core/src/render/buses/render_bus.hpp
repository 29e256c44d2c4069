#pragma once

#include <bitset>
#include "core/src/render/bus_input.hpp"
#include "core/src/render/buses/duck_stage.hpp"
#include "core/src/render/buses/insert_chain.hpp"
#include "dsp/base/level_window.hpp"

namespace mixtide::detail {

/// One bus's way into another: to its parent, as sends, or both.
struct Route {
  /// A `fresh` route has yet to be put in the order. A `blocked` one would close a cycle, and waits.
  enum class State : std::uint8_t { none, fresh, blocked, open };

  dsp::Ramp gain;
  float sends = 0;  ///< As set.
  Drive drive{};
  Drive wanted{};  ///< The same, while it is being worked out.
  State state = State::none;

  float highest() const noexcept { return std::max(gain.value(), gain.target()); }
};

/// One bus on the audio thread. It works in place in its input buffer, which then is its output.
struct RenderBus : BusInput {
  explicit RenderBus(const Dimensions& size)
      : detector(size.rate, size.quantum, 0.01f), meter(size.rate, size.quantum, 0.1f) {
    buffer = dsp::Planar(size.channels, size.quantum);
  }

  Route& route_to(const RenderBus& target) noexcept { return routes[index_of(target.id)]; }

  bool awake = false;     ///< It has work even without input: a tail, a ramp, a meter to let fall.
  bool live = false;      ///< Sound went through it in the last quantum, so changes must ramp.
  bool sounding = false;  ///< Its output is not silence.
  bool ringing = false;
  bool field_live = false;    ///< Its field was fed in the last quantum.
  bool field_passes = false;  ///< Its field is part of its output.
  bool decoding = false;      ///< Its decoder holds a tail.
  bool triggers = false;      ///< A duck rule listens to it.
  DuckStage duck;
  std::vector<RenderBus*> targets = room_for<RenderBus*>(bus_indices);  ///< Those that it has a route to.
  /// Those with an open route to it, oldest first, so that the sum does not depend on the order of edits.
  std::vector<RenderBus*> sources = room_for<RenderBus*>(bus_indices);
  dsp::LevelWindow detector;  ///< What duck rules on other buses hear.
  dsp::LevelWindow meter;
  InsertChain chain;

  std::bitset<bus_indices> sends_to;  ///< By the index of their target, even at a gain of 0.
  // While links and snapshots are being worked out: the frames that they take, or -1, and two factors.
  int drive_frames = -1;
  float wanted_volume = 1;
  float wanted_pitch = 1;

  std::uint64_t birth = 0;  ///< Counts buses.
  std::uint64_t edit = 0;   ///< Counts edits: the one that made it.
  int mark = 0;             ///< Scratch for Routing.
  /// After its removal: frames until its sound has moved out, and then the length of its own fade.
  Frames moving_out = 0;
  int fade_out = 0;
  std::array<Route, bus_indices> routes{};  ///< By the index of their target.
};

}  // namespace mixtide::detail
