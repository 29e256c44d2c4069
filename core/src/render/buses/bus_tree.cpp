#include "core/src/render/buses/bus_tree.hpp"

#include <cmath>
#include <utility>

#include "dsp/base/bus_kernels.hpp"
#include "dsp/spatial/speakers.hpp"

namespace mixtide::detail {
namespace {

float highest(const dsp::Ramp& ramp) noexcept {
  return std::max(ramp.value(), ramp.target());
}

/// Of a bus's output. A field counts for about what it will be at the ears.
dsp::Level level_of(RenderBus& bus, dsp::Block block, const RenderContext& context) noexcept {
  dsp::Level level = dsp::measure(block);
  if (!bus.field_passes) return level;
  const dsp::Block field = bus.field->buffer.block(block.frames);
  const dsp::Level omni = dsp::measure(field.planes(0, 1));
  const float energy = std::lerp(dsp::measure(field.planes(1, 3)).energy, omni.energy, context.omni_share);
  level.energy += energy;
  if (omni.energy > 0)
    level.peak += dsp::half_power * omni.peak * std::sqrt(std::min(energy / omni.energy, 1.0f));
  return level;
}

}  // namespace

BusTree::BusTree(RenderContext& context, VoicePool& voices, bool limiter,
                 std::shared_ptr<const dsp::Hrtf> hrtf)
    : context_(context),
      voices_(voices),
      routing_(context.size.glide),
      scratch_(context.size.channels, context.size.quantum),
      hrtf_(std::move(hrtf)) {
  if (limiter) limiter_.emplace(context.size.rate);
}

void BusTree::add_bus(int index) {
  buses_[index] = std::make_unique<RenderBus>(context_.size);
  context_.buses[index] = buses_[index].get();
  if (filters_) buses_[index]->field = std::make_unique<Field>(*filters_, context_.size.quantum);
}

void BusTree::add_headphones() {
  if (filters_) return;
  auto filters = std::make_unique<dsp::BinauralFilters>(*(hrtf_ ? hrtf_ : dsp::built_in_hrtf()),
                                                        context_.size.rate, context_.size.quantum);
  field_scratch_ = dsp::Planar(dsp::field_channels, context_.size.quantum);
  for (const auto& bus : buses_) {
    if (bus) bus->field = std::make_unique<Field>(*filters, context_.size.quantum);
  }
  context_.omni_share = filters->omni_share();
  filters_ = std::move(filters);
}

/// Once a removed bus's voices and children have moved out, its tail fades, and then it goes.
void BusTree::fade_removed() noexcept {
  for (std::size_t i = routing_.buses().size(); i-- > 0;) {
    RenderBus& bus = *routing_.buses()[i];
    if (!bus.removed) continue;
    bus.awake = true;
    bus.moving_out -= context_.size.quantum;
    if (bus.moving_out >= 0) continue;
    if (bus.fade_out > 0) bus.mute.move_to(0, std::exchange(bus.fade_out, 0));
    if (!bus.mute.moving()) vacate(bus);
  }
}

void BusTree::open_quantum() noexcept {
  if (removed_ > 0) fade_removed();
  routing_.update();
  context_.bus_pitch_frames = -1;
  if (pitch_frames_ >= 0) follow_pitches();
  const auto level = [&](BusId trigger) {
    RenderBus* bus = find(trigger);
    if (bus != nullptr) bus->triggers = true;
    return bus != nullptr ? bus->detector.rms() : 0.0f;
  };
  for (RenderBus* bus : routing_.order()) {
    if (std::exchange(bus->fed, false)) bus->buffer.block(context_.size.quantum).clear();
    bus->field_live = std::exchange(bus->field_fed, false);
    if (bus->field_live) bus->field->buffer.block(context_.size.quantum).clear();
    // Every rule listens before any bus runs, so each hears the last quantum whatever the order.
    bus->duck.listen(level, context_.size.quantum);
    bus->awake = bus->awake || !bus->duck.idle();
  }
}

void BusTree::trace_path_gains() noexcept {
  for (std::size_t place = routing_.order().size(); place-- > 0;) {
    RenderBus& bus = *routing_.order()[place];
    float onward = bus.id == master_bus ? 1.0f : 0.0f;
    float reach = std::exchange(bus.triggers, false) ? 1.0f : onward;
    for (const RenderBus* to : bus.targets) {
      const Route& route = bus.route_to(*to);
      if (route.state != Route::State::open) continue;
      onward = std::max(onward, route.highest() * to->path_gain);
      reach = std::max(reach, route.highest() * to->reach);
    }
    const float fader = highest(bus.volume) * highest(bus.driven) * highest(bus.mute);
    const float gain = std::min(fader * onward, 1e6f);
    bus.reach = std::min(fader * reach, 1e6f);
    context_.ranks_stale |= std::exchange(bus.path_gain, gain) != gain;
  }
}

void BusTree::render() noexcept {
  bool ringing = false;
  for (RenderBus* bus : routing_.order()) {
    if (bus->awake || bus->fed) render_bus(*bus);
    ringing |= bus->ringing;
  }
  context_.link.ringing.set(ringing);
}

bool BusTree::sum_sources(RenderBus& bus, dsp::Block block) noexcept {
  bool moving = false;
  for (RenderBus* source : bus.sources) {
    dsp::Ramp& gain = source->route_to(bus).gain;
    if (source->sounding && highest(gain) > 0) {
      if (dsp::Ramp same = gain; source->field_passes) {
        dsp::accumulate(bus.field->buffer.block(block.frames), source->field->buffer.block(block.frames),
                        same);
        bus.field_fed = true;
      }
      dsp::accumulate(block, source->buffer.block(block.frames), gain);
    } else {
      gain.advance(block.frames);
    }
    moving |= gain.moving();
    if (highest(gain) == 0) routing_.note_spent();
  }
  return moving;
}

void BusTree::decode(RenderBus& bus, dsp::Block block) noexcept {
  auto& [buffer, decoder, decoded] = *bus.field;
  const float wanted = bus.id == master_bus || !bus.chain.empty() ? 1 : 0;
  if (!bus.field_live || decoded.target() != wanted)
    decoded.move_to(wanted, bus.field_live ? context_.size.declick : 0);
  const dsp::Block field = buffer.block(block.frames);
  dsp::Block heard = field;
  const bool decodes = bus.field_fed && highest(decoded) > 0;
  bus.field_passes = bus.field_fed && (decoded.moving() || wanted == 0) &&
                     highest(bus.volume) * highest(bus.driven) * highest(bus.mute) > 0;
  if (bus.field_fed && decoded.moving()) {
    // Two decoders that share a sound add up to one, so all that has to fade is the split.
    heard = field_scratch_.block(block.frames);
    heard.copy_from(field);
    dsp::scale(heard, decoded);
    dsp::Ramp less(-1);
    dsp::accumulate(field, heard, less);
  }
  if (decodes || bus.decoding) decoder.process(decodes ? &heard : nullptr, block);
  bus.decoding = decoder.ringing();
  bus.fed = true;
  if (!bus.field_passes) return;
  for (dsp::Ramp fader : {bus.volume, bus.driven, bus.mute}) dsp::scale(field, fader);
}

void BusTree::render_bus(RenderBus& bus) noexcept {
  const dsp::Block block = bus.buffer.block(context_.size.quantum);
  const bool limited = bus.id == master_bus && limiter_;

  const bool routes_moving = sum_sources(bus, block);
  bus.field_passes = false;
  if (bus.field_fed || bus.decoding) decode(bus, block);
  const bool has_input = bus.fed;
  dsp::Activity activity = bus.chain.activity();
  dsp::Level level{};
  if (has_input || activity != dsp::Activity::idle) {
    bus.fed = true;
    bus.chain.process(block, scratch_.block(block.frames));
    dsp::scale(block, bus.volume);
    dsp::scale(block, bus.driven);
    dsp::scale(block, bus.mute);
    level = level_of(bus, block, context_);
    if (!std::isfinite(level.energy)) {
      block.clear();
      bus.chain.reset();
      level = {};
    }
    bus.chain.hand_back(context_.link);
    activity = bus.chain.activity();
  } else {
    bus.volume.advance(block.frames);
    bus.driven.advance(block.frames);
    bus.mute.advance(block.frames);
  }
  bus.detector.add(level);

  const bool ducking = !bus.duck.idle();
  const bool sounds = level.peak > 0 || bus.field_passes;
  float* const gains = scratch_.pair()[0];
  const float duck_gain =
      ducking ? bus.duck.process(sounds ? std::optional(block) : std::nullopt, block.frames, gains) : 1;
  if (ducking && bus.field_passes) dsp::scale(bus.field->buffer.block(block.frames), gains);
  const bool limiting = limited && (level.peak > 0 || !limiter_->idle());
  if (limiting) limiter_->process(block);
  if (limiting || (ducking && sounds)) level = level_of(bus, block, context_);
  bus.meter.add(level);

  bus.fed |= limiting;
  bus.sounding = level.peak > 0 || bus.field_passes;
  bus.ringing = activity == dsp::Activity::ringing || bus.decoding || (limited && limiter_->ringing());
  bus.live = has_input || activity == dsp::Activity::ringing;
  bus.awake = bus.live || activity != dsp::Activity::idle || routes_moving || ducking || limiting ||
              bus.volume.moving() || bus.driven.moving() || bus.mute.moving() || !bus.meter.silent() ||
              !bus.detector.silent();
  if (bus.sounding) {
    for (RenderBus* to : bus.targets) {
      const Route& route = bus.route_to(*to);
      to->fed |= route.state == Route::State::open && route.highest() > 0;
    }
  }

  BusStatus& status = context_.link.buses[index_of(bus.id)];
  status.peak.set(bus.meter.peak());
  status.rms.set(bus.meter.rms());
  status.duck_gain.set(duck_gain);
  status.reduction_db.set(bus.chain.reduction_db());
  status.id.set(bus.id);
}

}  // namespace mixtide::detail
