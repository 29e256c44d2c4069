#include "core/src/render/buses/bus_tree.hpp"

#include <cmath>
#include <utility>

#include "dsp/base/bus_kernels.hpp"

namespace mixtide::detail {
namespace {

constexpr float detector_seconds = 0.01f;
constexpr float meter_seconds = 0.1f;

/// Leaves a ramp alone if it is heading there already, so that sending the same value changes no sample.
void steer(dsp::Ramp& ramp, float target, int frames) noexcept {
  if (ramp.target() != target) ramp.move_to(target, frames);
}

float highest(const dsp::Ramp& ramp) noexcept {
  return std::max(ramp.value(), ramp.target());
}

}  // namespace

BusTree::RenderBus::RenderBus(const Dimensions& size)
    : detector(size.rate, size.quantum, detector_seconds), meter(size.rate, size.quantum, meter_seconds) {}

BusTree::BusTree(RenderContext& context, bool limiter)
    : context_(context), buses_(limits::buses, RenderBus(context.size)) {
  if (limiter) limiter_.emplace(context.size.rate);
}

void BusTree::apply(const Command& command) noexcept {
  context_.ranks_stale = true;
  if (command.op == Op::graph) {
    const auto* graph = command.payload<const Graph*>();
    adopt(*graph, command.ramp);
    return context_.record(command.with(graph->epoch));
  }
  RenderBus& bus = buses_[command.target];
  const int frames = context_.ramp_frames(command.ramp, bus.live);
  if (command.op == Op::bus_volume) bus.volume.move_to(command.payload<float>(), frames);
  if (command.op == Op::bus_mute) bus.mute.move_to(command.payload<bool>() ? 0.0f : 1.0f, frames);
  bus.awake = true;
  context_.record(command);
}

void BusTree::adopt(const Graph& graph, int ramp) noexcept {
  const auto frames_for = [&](std::size_t index, bool sounding) {
    return context_.buses[index].exists ? context_.ramp_frames(ramp, sounding) : 0;
  };
  for (std::size_t index = 0; index < graph.buses.size(); ++index) {
    const BusPlan& plan = graph.buses[index];
    RenderBus& bus = buses_[index];
    bus.chain.adopt(plan.inserts, graph.epoch, frames_for(index, bus.live), context_.size.glide);
    for (const RoutePlan& route : plan.inputs) {
      steer(route.state->gain, route.gain, frames_for(route.from, buses_[route.from].sounding));
    }
    for (const DuckPlan& rule : plan.ducks) {
      if (!rule.leaving) rule.state->ducker.set(rule.params);
      if (rule.leaving && !std::exchange(rule.state->dismissed, true))
        rule.state->ducker.dismiss(context_.size.glide);
    }
    bus.awake = true;
  }
  for (std::size_t index = 0; index < graph.buses.size(); ++index) context_.buses[index].exists = true;
  graph_ = &graph;
  epoch_behind_ = true;
}

void BusTree::publish_epoch() noexcept {
  if (!epoch_behind_) return;
  std::uint64_t oldest = graph_->epoch;
  for (const int index : graph_->order) oldest = std::min(oldest, buses_[index].chain.oldest_epoch());
  epoch_behind_ = oldest != graph_->epoch;
  context_.link.oldest_epoch.store(oldest, std::memory_order_release);
}

void BusTree::open_quantum() noexcept {
  for (const int index : graph_->order) {
    BusInput& input = context_.buses[index];
    if (std::exchange(input.fed, false)) input.buffer.block(context_.size.quantum).clear();
    // Every rule listens before any bus runs, so each hears the last quantum whatever the order.
    for (const DuckPlan& rule : graph_->buses[index].ducks) {
      rule.state->ducker.listen(buses_[rule.trigger].detector.rms(), context_.size.quantum);
      buses_[index].awake |= !rule.state->ducker.idle();
    }
  }
}

void BusTree::trace_path_gains() noexcept {
  for (std::size_t place = graph_->order.size(); place-- > 0;) {
    const int index = graph_->order[place];
    float onward = index == master_bus ? 1.0f : 0.0f;
    for (const RoutePlan* route : graph_->buses[index].outputs) {
      onward = std::max(onward, highest(route->state->gain) * context_.buses[route->to].path_gain);
    }
    const RenderBus& bus = buses_[index];
    const float gain = std::min(highest(bus.volume) * highest(bus.mute) * onward, 1e6f);
    context_.ranks_stale |= std::exchange(context_.buses[index].path_gain, gain) != gain;
  }
}

void BusTree::render() noexcept {
  bool ringing = false;
  for (const int index : graph_->order) {
    if (buses_[index].awake || context_.buses[index].fed) render_bus(index);
    ringing |= buses_[index].ringing;
  }
  context_.link.ringing.set(ringing);
  publish_epoch();
}

bool BusTree::sum_inputs(const BusPlan& plan, dsp::Block block) noexcept {
  bool moving = false;
  for (const RoutePlan& route : plan.inputs) {
    dsp::Ramp& gain = route.state->gain;
    if (buses_[route.from].sounding && highest(gain) > 0) {
      dsp::accumulate(block, context_.buses[route.from].buffer.block(block.frames), gain);
    } else {
      gain.advance(block.frames);
    }
    moving |= gain.moving();
    if (route.leaving && !gain.moving()) route.state->gone.store(true, std::memory_order_relaxed);
  }
  return moving;
}

bool BusTree::duck(int index, std::optional<dsp::Block> block) noexcept {
  const int frames = context_.size.quantum;
  float* gains = scratch_.left.data();
  float lowest = 1;
  bool ducking = false;
  for (const DuckPlan& rule : graph_->buses[index].ducks) {
    dsp::Ducker& ducker = rule.state->ducker;
    if (ducker.idle()) {
      if (rule.leaving) rule.state->gone.store(true, std::memory_order_relaxed);
      continue;
    }
    if (block && !ducking) std::fill_n(gains, frames, 1.0f);
    if (block) ducker.lower(gains, frames);
    if (!block) ducker.skip(frames);
    lowest = std::min(lowest, ducker.gain());
    ducking = true;
  }
  if (block && ducking) dsp::scale(*block, gains);
  context_.link.buses[index].duck_gain.set(lowest);
  return ducking;
}

void BusTree::render_bus(int index) noexcept {
  RenderBus& bus = buses_[index];
  BusInput& input = context_.buses[index];
  const BusPlan& plan = graph_->buses[index];
  const dsp::Block block = input.buffer.block(context_.size.quantum);
  const bool limited = index == master_bus && limiter_;

  const bool routes_moving = sum_inputs(plan, block);
  const bool has_input = input.fed;
  dsp::Activity activity = bus.chain.activity();
  dsp::Level level{};
  if (has_input || activity != dsp::Activity::idle) {
    input.fed = true;
    bus.chain.process(block, scratch_);
    dsp::scale(block, bus.volume);
    dsp::scale(block, bus.mute);
    level = dsp::measure(block);
    if (!std::isfinite(level.energy)) {
      block.clear();
      bus.chain.reset();
      level = {};
    }
    activity = bus.chain.activity();
  } else {
    bus.volume.advance(block.frames);
    bus.mute.advance(block.frames);
  }
  bus.detector.add(level);

  const bool ducking = duck(index, level.peak > 0 ? std::optional(block) : std::nullopt);
  const bool limiting = limited && (level.peak > 0 || !limiter_->idle());
  if (limiting) limiter_->process(block);
  if (limiting || (ducking && level.peak > 0)) level = dsp::measure(block);
  bus.meter.add(level);

  input.fed |= limiting;
  bus.sounding = level.peak > 0;
  bus.ringing = activity == dsp::Activity::ringing || (limited && limiter_->ringing());
  bus.live = has_input || activity == dsp::Activity::ringing;
  bus.awake = bus.live || activity != dsp::Activity::idle || routes_moving || ducking || limiting ||
              bus.volume.moving() || bus.mute.moving() || !bus.meter.silent() || !bus.detector.silent();
  if (bus.sounding) {
    for (const RoutePlan* route : plan.outputs)
      context_.buses[route->to].fed |= highest(route->state->gain) > 0;
  }

  BusStatus& status = context_.link.buses[index];
  status.peak.set(bus.meter.peak());
  status.rms.set(bus.meter.rms());
  status.reduction_db.set(bus.chain.reduction_db());
}

}  // namespace mixtide::detail
