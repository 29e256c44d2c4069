#pragma once

#include <memory>
#include <optional>

#include "core/src/render/buses/routing.hpp"
#include "core/src/render/voices/voice_pool.hpp"
#include "dsp/dynamics/limiter.hpp"

namespace mixtide::detail {

/// The buses on the audio thread. Their sound is in bus_tree.cpp, and their commands and edits are in
/// bus_tree_commands.cpp, and what links and snapshots do to them is in bus_tree_drives.cpp.
class BusTree {
 public:
  BusTree(RenderContext& context, VoicePool& voices, bool limiter, std::shared_ptr<const dsp::Hrtf> hrtf);
  /// Game thread.
  void add_bus(int index);
  void add_headphones();

  /// These three are as VoicePool's.
  void apply(const Command& command) noexcept;
  void take(Call& call, Frames frame) noexcept;
  void complete(const Call& call) noexcept;

  /// Makes what `targets` drive in them so. With `all` at 0 or more, every bus is seen to, over that many
  /// frames.
  void drive(std::span<const DriveTarget> targets, int all) noexcept;
  /// Counts them.
  std::uint64_t edits() const noexcept { return edits_; }

  /// Before the voices: clears the inputs.
  void open_quantum() noexcept;
  /// Works out each BusInput::path_gain.
  void trace_path_gains() noexcept;
  /// After the voices: runs every bus, children first.
  void render() noexcept;

  /// For the thread that renders, between quanta. Null until there have been headphones.
  dsp::BinauralFilters* filters() const noexcept { return filters_.get(); }
  RenderBus& at(BusId id) const noexcept { return *buses_[index_of(id)]; }

  int latency() const noexcept { return limiter_ ? limiter_->latency() : 0; }

 private:
  friend class Probe;
  /// Null unless it has been made, and not removed.
  RenderBus* find(BusId id) const noexcept {
    RenderBus* bus = buses_[index_of(id)].get();
    return bus->id == id && !bus->removed ? bus : nullptr;
  }
  /// A ramp's frames for a bus. One that the present edit made takes its values at once.
  int frames_for(const RenderBus& bus, int ramp, bool sounding) const noexcept {
    return bus.edit == edits_ ? 0 : context_.ramp_frames(ramp, sounding);
  }
  void set_paused(const Command& command, bool heard) noexcept;
  void edit(const Command& command, EditPart part) noexcept;
  void create(BusId id) noexcept;
  void change(RenderBus& bus, const BusChange& change, int ramp) noexcept;
  void reroute(RenderBus& bus, int ramp) noexcept;
  void remove(RenderBus& bus, int ramp) noexcept;
  void vacate(RenderBus& bus) noexcept;

  void fade_removed() noexcept;
  void want(RenderBus& bus, const DriveTarget& target) noexcept;
  void commit_drives(RenderBus& bus, int frames) noexcept;
  void set_pitch(dsp::Ramp& stage, float pitch, int frames) noexcept;
  void follow_pitches() noexcept;
  /// Calls `act(route, target)` for each send of a bus.
  template <class Act>
  void for_each_send(RenderBus& bus, Act act) noexcept {
    if (bus.sends_to.none()) return;
    for (int index = 0; index < bus_indices; ++index) {
      if (bus.sends_to[index]) act(bus.routes[index], *buses_[index]);
    }
  }
  void render_bus(RenderBus& bus) noexcept;
  /// Adds to `block` the share of the bus's field that is not to go further up.
  void decode(RenderBus& bus, dsp::Block block) noexcept;
  /// Gives whether any route is still moving.
  bool sum_sources(RenderBus& bus, dsp::Block block) noexcept;

  RenderContext& context_;
  VoicePool& voices_;
  std::array<std::unique_ptr<RenderBus>, bus_indices> buses_;
  Routing routing_;
  std::optional<dsp::Limiter> limiter_;
  dsp::Planar scratch_;
  std::shared_ptr<const dsp::Hrtf> hrtf_;  // Null for the built-in one.
  std::unique_ptr<dsp::BinauralFilters> filters_;
  dsp::Planar field_scratch_;
  std::uint64_t edits_ = 0;
  bool pitched_ = false;  // Some bus has had a pitch.
  int pitch_frames_ =
      -1;            // That a change to the pitches takes, besides their own ramps; -1 with none under way.
  int removed_ = 0;  // Those that still fade.
  int removals_put_off_ = 0;  // Edits that remove a bus, and wait for the next boundary.
};

}  // namespace mixtide::detail
