#include "core/src/internal/probe.hpp"

#include <map>

#include "core/src/access.hpp"
#include "core/src/control/buses/inserts.hpp"
#include "core/src/control/control.hpp"
#include "core/src/params/effect_params.hpp"
#include "core/src/probe/ears.hpp"
#include "core/src/render/render_core.hpp"
#include "dsp/base/bus_kernels.hpp"
#include "dsp/base/denormals.hpp"
#include "dsp/dynamics/compressor.hpp"

namespace mixtide::detail {

class Probe::State {
 public:
  void advance(RenderCore& core) {
    std::erase_if(paths_, [&](const auto& entry) {
      if (entry.second.read_at + core.context_.size.quantum >= core.context_.clock) return false;
      if (RenderVoice* voice = find(core, entry.first)) voice->tap_ = nullptr;
      return true;
    });
    std::map<std::uint64_t, Sweep> present;
    for (const RenderBus* bus : core.buses_.routing_.order()) {
      for (const Insert* insert : inserts(*bus)) {
        auto known = sweeps_.extract(insert->id);
        Sweep sweep = known ? std::move(known.mapped()) : Sweep{insert->heard, insert->heard};
        if (sweep.to != insert->heard) sweep = {sweep.to, insert->heard, insert->ramp};
        sweep.done += core.context_.size.quantum;
        present.emplace(insert->id, std::move(sweep));
      }
    }
    sweeps_ = std::move(present);
  }

  Reading read(RenderCore& core, const BusTable& names, VoiceId id) {
    RenderVoice* voice = find(core, id);
    if (voice == nullptr || voice->bus_ == nullptr) return {};
    const dsp::FlushToZero flush_to_zero;
    const int frames = core.context_.size.quantum;
    Path& path = paths_.try_emplace(id, core.context_.size).first->second;
    path.read_at = core.context_.clock;
    voice->tap_ = &path.tap;
    voice->steady_quanta_ = 0;

    bool forked = false;
    Reading reading{std::exchange(path.tap.source, 0), std::exchange(path.tap.filtered, 0)};
    for (std::size_t i = 0; i < path.tap.shares.size(); ++i) {
      auto& [bus, speakers, field] = path.tap.shares[i];
      if (bus == no_bus) continue;
      const dsp::Block block = speakers.block(frames), spatial = field.block(frames);
      path.ears[i].add(core, &spatial, block);
      if (i == 0) reading.placed = energy(block);
      dsp::Ramp whole(1);
      dsp::accumulate(path.input(std::exchange(bus, no_bus)), block, whole);
      forked |= i > 0;
      block.clear();
      spatial.clear();
    }

    BusId next = voice->bus_->id;  // On the way up through the parents.
    for (RenderBus* bus : core.buses_.routing_.order()) {
      if (bus->id != next && !path.inputs.contains(bus->id)) continue;
      const dsp::Block block = path.input(bus->id);
      const std::string name = bus->id == next ? names.name_of(bus->id) + ": " : "";
      const auto note = [&](std::string_view stage, double gain) {
        if (bus->id == next) reading.buses.push_back({name + std::string(stage), gain, energy(block)});
      };
      if (forked) note("with sends", 1);
      run_bus(core, path, *bus, block, note);
      for (const RenderBus* to : bus->targets) {
        const Route& route = bus->route_to(*to);
        if (route.state != Route::State::open) continue;
        dsp::Ramp gain = path.ramp(&route, route.gain.value(), frames);
        dsp::accumulate(path.input(to->id), block, gain);
        forked |= route.sends > 0;
      }
      block.clear();
      if (bus->id == next) next = bus->parent;
    }
    return reading;
  }

 private:
  /// An effect's latest change of values, which may still be under way.
  struct Sweep {
    Effect from;
    Effect to;
    int frames = 0;
    Frames done = 0;
  };

  /// One voice's own copy of all that it goes through.
  struct Path {
    explicit Path(const Dimensions& given) : size(given), tap(size.channels, size.quantum) {}

    dsp::Block input(BusId bus) {
      return inputs.try_emplace(bus, size.channels, size.quantum).first->second.block(size.quantum);
    }

    /// From the value that `gain_of` had a quantum ago.
    dsp::Ramp ramp(const void* gain_of, float gain, int frames) {
      dsp::Ramp line(std::exchange(gains.try_emplace(gain_of, gain).first->second, gain));
      line.move_to(gain, frames);
      return line;
    }

    Dimensions size;
    VoiceTap tap;
    std::array<Ears, std::tuple_size_v<decltype(tap.shares)>> ears;
    std::map<BusId, dsp::Planar> inputs;
    std::map<std::uint64_t, std::shared_ptr<Insert>> effects;  // By the id of the real one.
    std::map<const void*, float> gains;
    Frames read_at = 0;
  };

  static RenderVoice* find(RenderCore& core, VoiceId id) {
    return core.voices_.find({Op::play, slot_of(id), generation_of(id)});
  }
  static std::span<Insert* const> inserts(const RenderBus& bus) {
    return std::span(bus.chain.current_.inserts).first(bus.chain.current_.size);
  }
  static double energy(dsp::Block block) { return dsp::measure(block).energy / 2; }

  template <class Note>
  void run_bus(RenderCore& core, Path& path, const RenderBus& bus, dsp::Block block, Note note) {
    const auto scale = [&](std::string_view stage, const void* gain_of, float gain) {
      dsp::Ramp line = path.ramp(gain_of, gain, block.frames);
      dsp::scale(block, line);
      note(stage, gain);
    };
    for (const Insert* insert : inserts(bus)) {
      if (insert->steer == nullptr) continue;  // A custom effect cannot be copied, and no scene has one.
      const auto name = describe(insert->values, [](const auto& kind, const auto&) { return kind.name; });
      if (std::holds_alternative<Compressor>(insert->values)) {
        scale(name, insert, static_cast<const dsp::Compressor&>(*insert->processor).gain());
      } else {
        copy_of(*insert, path, core.context_.size).process(block);
        note(name, 1);
      }
    }
    scale("duck", &bus.duck, core.context_.link.buses[index_of(bus.id)].duck_gain.get());
    scale("volume", &bus.volume, bus.volume.value());
    scale("driven", &bus.driven, bus.driven.value());
    scale("mute", &bus.mute, bus.mute.value());
    if (const auto& limiter = core.buses_.limiter_; limiter && bus.id == master_bus)
      scale("limiter", &limiter, limiter->gain());
  }

  dsp::Effect& copy_of(const Insert& real, Path& path, const Dimensions& size) {
    const Sweep& sweep = sweeps_.at(real.id);
    std::shared_ptr<Insert>& copy = path.effects[real.id];
    if (!copy) {
      BusChange change{.said = {.effects = {{sweep.done > sweep.frames ? sweep.to : sweep.from}}}};
      static_cast<void>(InsertFactory(size, nullptr).make_chain(change, nullptr));
      copy = change.chain->inserts.front();
    }
    if (copy->values == sweep.to) return *copy->processor;
    copy->values = sweep.to;
    copy->tune(sweep.frames);
    // A new copy joins a sweep where the real effect has got to.
    for (Frames done = size.quantum; done < sweep.done; done += size.quantum)
      copy->processor->process(dsp::Planar(size.channels, size.quantum).block(size.quantum));
    return *copy->processor;
  }

  std::map<VoiceId, Path> paths_;
  std::map<std::uint64_t, Sweep> sweeps_;  // By Insert::id.
};

Probe::Probe() : state_(std::make_unique<State>()) {}
Probe::~Probe() = default;

void Probe::advance(Mixer& mixer) {
  state_->advance(Access::core(mixer.renderer()));
}

Probe::Reading Probe::read(Mixer& mixer, VoiceId voice) {
  return state_->read(Access::core(mixer.renderer()), Access::control(mixer).buses, voice);
}

}  // namespace mixtide::detail
