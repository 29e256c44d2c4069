#pragma once

#include <array>
#include <span>

#include <mixtide/limits.hpp>

#include "core/src/link/graph.hpp"
#include "core/src/render/stereo_buffer.hpp"

namespace mixtide::detail {

/// A bus's effects, and the crossfade from one list of them to the next. Effects that stay are run once;
/// between them, what leaves and what arrives run side by side. One crossfade runs at a time, and the next
/// waits.
class InsertChain {
 public:
  /// Takes a graph's list. Effects that stay ramp to their parameters over `frames`; the rest crossfade.
  void adopt(std::span<const InsertPlan> inserts, std::uint64_t epoch, int frames, int glide) noexcept;
  void process(dsp::Block block, StereoBuffer<>& scratch) noexcept;
  void reset() noexcept;

  dsp::Activity activity() const noexcept;
  float reduction_db() const noexcept;
  /// The oldest graph that holds an effect still in use.
  std::uint64_t oldest_epoch() const noexcept { return crossfading() ? previous_.epoch : current_.epoch; }

 private:
  struct List {
    std::array<const InsertPlan*, limits::effects_per_bus> inserts{};
    std::size_t size = 0;
    std::uint64_t epoch = 0;  // Of the graph that `inserts` point into.

    dsp::Effect& operator[](std::size_t i) const noexcept { return *inserts[i]->effect; }
    /// The index of an effect, or `size`.
    std::size_t find(const dsp::Effect& effect) const noexcept;
    bool same_effects(const List& other) const noexcept;
  };

  bool crossfading() const noexcept { return share_.moving(); }
  void start_crossfade() noexcept;

  List previous_;
  List current_;
  List wanted_;
  int wanted_frames_ = 0;
  dsp::Ramp share_{1.0f};  // Of `current_`.
};

}  // namespace mixtide::detail
