#pragma once

#include "core/src/link/link.hpp"
#include "core/src/render/bus_input.hpp"
#include "core/src/render/drives/inputs.hpp"
#include "core/src/render/voices/listeners.hpp"
#include "core/src/render/voices/placement.hpp"
#include "core/src/render/voices/voice_filters.hpp"
#include "core/src/render/voices/voice_sends.hpp"
#include "dsp/voice/voice_kernels.hpp"

namespace mixtide::detail {

/// What every voice works with: the buses' inputs, the listener, the kernels and scratch memory.
struct RenderContext {
  /// The most source frames that are gathered for one run.
  static constexpr int gather_frames = 4096;

  RenderContext(Link& shared, Resampler resampler, bool headphones)
      : link(shared),
        size(shared.size),
        interpolation(resampler == Resampler::linear  ? dsp::Interpolation::linear
                      : resampler == Resampler::cubic ? dsp::Interpolation::cubic
                                                      : dsp::Interpolation::sinc),
        listeners(shared.space, size.channels, headphones) {}

  /// Notes in the journal, if there is one, that a command took effect in this quantum.
  void record(const Command& command) const noexcept {
    if (link.journal && !link.journal->push({clock, command})) link.journal_overflowed.set(true);
  }
  /// A command's ramp in frames, for something that is or is not sounding.
  int ramp_frames(int ramp, bool sounding) const noexcept {
    return ramp != default_ramp ? ramp : sounding ? size.glide : 0;
  }

  /// A move of more frames than this follows its path.
  int longest_jump() const noexcept { return 4 * size.glide; }

  /// The bus that a voice sent to `id` is on: that one, or where its voices went when it was removed. Null
  /// until it has been made.
  BusInput* home(BusId id) const noexcept {
    if (comes_after(id, buses[index_of(id)]->id)) return nullptr;
    for (BusInput* bus = buses[index_of(id)]; bus->id == id; bus = buses[index_of(id)]) {
      if (!bus->removed) return bus;
      id = bus->parent;
    }
    return buses[index_of(master_bus)];
  }
  /// Whether `test(bus)` holds for that home or any bus above it.
  template <class Test>
  bool on_way_up(BusId id, Test test) const noexcept {
    const BusInput* bus = home(id);
    while (bus != nullptr && !test(*bus))
      bus = bus->parent != no_bus ? buses[index_of(bus->parent)] : nullptr;
    return bus != nullptr;
  }

  /// What a bus and those above it will multiply pitch by, some frames into the quantum.
  float pitch_of(const BusInput& bus, int frame) const noexcept {
    float product = 1;
    for (const BusInput* each = &bus; each != nullptr;
         each = each->parent != no_bus ? buses[index_of(each->parent)] : nullptr) {
      for (dsp::Ramp stage : {each->pitch, each->driven_pitch}) {
        stage.advance(frame);
        product *= stage.value();
      }
    }
    return product;
  }

  Link& link;
  const Dimensions size;
  const dsp::Interpolation interpolation;
  const dsp::VoiceKernels& kernels = dsp::voice_kernels();
  const dsp::SincTables& sinc_tables = dsp::SincTables::get();
  Frames clock = 0;          ///< The first frame of the quantum being rendered.
  bool ranks_stale = false;  ///< Something has changed that decides which voices are mixed.
  RenderListeners listeners;
  float omni_share = 1;                        ///< Of the decoder, once there is one.
  Line<SharedVoice> retired;                   ///< Slots to hand back, all at once.
  std::array<BusInput*, bus_indices> buses{};  ///< By index; there before any command names it.
  Paged<VoiceFilters::Bank> filters;
  Paged<Placement> placements;
  Paged<VoiceSends> sends;
  Paged<VoiceDrives> drives;
  Inputs inputs{link};
  /// The frames over which voices are to reach BusInput::next_pitch; -1 if no bus has a new one.
  int bus_pitch_frames = -1;
  dsp::Planar gathered{2, gather_frames};
  dsp::Planar resampled{dsp::max_speakers, size.quantum};
  dsp::Planar before_seek{2, size.quantum};
};

}  // namespace mixtide::detail
