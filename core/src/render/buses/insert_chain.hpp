#pragma once

#include <array>
#include <utility>

#include <mixtide/limits.hpp>

#include "core/src/link/bus_edit.hpp"
#include "dsp/base/block.hpp"
#include "dsp/base/ramp.hpp"

namespace mixtide::detail {

/// A bus's effects, and the crossfade from one list of them to the next. Effects that stay are run once;
/// between them, what leaves and what arrives run side by side. One crossfade runs at a time, and the next
/// waits. An effect cannot run twice, so one that changes place or comes from another bus
/// first fades out where it is.
class InsertChain {
 public:
  /// Effects that stay ramp to their values over `frames`; the rest crossfade. `chain` may be null.
  /// `inherited` is as in BusChange.
  void adopt(const Chain* chain, int frames, Link& link, std::uint32_t inherited = 0) noexcept;
  /// The built-in effect with this id in the latest chain, and its place there; null if there is none.
  std::pair<Insert*, std::size_t> find(std::uint64_t id) const noexcept;
  void process(dsp::Block block, dsp::Block scratch) noexcept;
  /// The effects of the latest chain, and what it says of them.
  std::span<Insert* const> latest() const noexcept { return std::span(wanted_.inserts).first(wanted_.size); }
  std::span<const Effect> latest_values() const noexcept {
    return wanted_.chain != nullptr ? wanted_.chain->values : std::span<const Effect>();
  }

  bool empty() const noexcept { return current_.size == 0 && !crossfading() && !pending_; }
  void reset() noexcept;

  dsp::Activity activity() const noexcept;
  float reduction_db() const noexcept;
  /// Gives control the chains that are no longer in use.
  void hand_back(Link& link) noexcept;

 private:
  friend class Probe;
  struct List {
    std::array<Insert*, limits::effects_per_bus> inserts{};
    std::size_t size = 0;
    const Chain* chain = nullptr;  // Keeps `inserts` alive.

    dsp::Effect& operator[](std::size_t i) const noexcept { return *inserts[i]->processor; }
    /// The index of an effect, or `size`.
    std::size_t find(const dsp::Effect& effect) const noexcept;
    bool same_effects(const List& other) const noexcept;
  };

  bool crossfading() const noexcept { return share_.moving(); }
  List next_list() const noexcept;
  void switch_to(const List& list, int frames) noexcept;
  void end_crossfade() noexcept;
  void jump() noexcept;

  List previous_;
  List current_;
  List wanted_;
  std::array<const Chain*, 4> borrowed_{};  // One for each list, and one that has just been replaced.
  std::size_t borrowed_count_ = 0;
  bool pending_ = false;  // `current_` has yet to become `wanted_`.
  int wanted_frames_ = 0;
  int glide_ = 0;
  dsp::Ramp share_{1.0f};  // Of `current_`.
};

}  // namespace mixtide::detail
