#include "tools/cli/plot/trace.hpp"

#include <algorithm>
#include <cmath>
#include "core/src/internal/mixer_hooks.hpp"

namespace mixtide::cli {
namespace {

constexpr Frames most_columns = 1024;

}  // namespace

void Trace::Column::add(const Column& other) {
  peak = std::max(peak, other.peak);
  energy += other.energy;
  duck_gain = std::min(duck_gain, other.duck_gain);
  reduction_db = std::max(reduction_db, other.reduction_db);
}

void Trace::add_quantum(Engine& engine, Frames first) {
  const int quantum = engine.options().quantum;
  if (column_frames_ == 0) column_frames_ = quantum;
  if (first >= most_columns * column_frames_) widen_columns();
  if (auto now = engine.buses(); now != present_) {
    present_ = std::move(now);
    for (const Bus& bus : present_) follow(bus);
  }

  samples_.resize(channels_of(engine.speakers()) * quantum);
  for (BusTrace& trace : buses_) {
    const BusMeter meter = trace.bus.meter();
    Column column{.duck_gain = meter.duck_gain, .reduction_db = meter.reduction_db};
    // The meter's own levels trail by 100 ms, which would smear every attack.
    if (meter.peak > 0) trace.tap.read(engine, trace.bus, samples_);
    for (const float sample : std::span(samples_).first(meter.peak > 0 ? samples_.size() : 0)) {
      column.peak = std::max(column.peak, std::abs(sample));
      column.energy += sample * sample;
    }
    trace.columns.resize(first / column_frames_ + 1);
    trace.columns.back().add(column);
  }
  if (first % column_frames_ == 0) look_at_voices(engine, first);
}

/// A bus that is made again under a removed one's name carries on in its panel.
void Trace::follow(const Bus& bus) {
  const auto known = std::ranges::find(buses_, bus.name(), &BusTrace::name);
  if (known == buses_.end()) return buses_.push_back({bus, bus.name(), bus.settings().parent.value_or("")});
  known->bus = bus;
}

void Trace::widen_columns() {
  column_frames_ *= 2;
  for (BusTrace& trace : buses_) {
    std::vector<Column> wider((trace.columns.size() + 1) / 2);
    for (std::size_t i = 0; i < trace.columns.size(); ++i) wider[i / 2].add(trace.columns[i]);
    trace.columns = std::move(wider);
  }
}

void Trace::look_at_voices(const Engine& engine, Frames first) {
  for (const VoiceInfo& info : engine.voices()) {
    const bool paused = info.state == VoiceState::paused;
    if (!paused && !info.is_virtual) continue;
    std::vector<Stretch>& list = stretches_[info.voice.id()];
    if (list.empty() || list.back().to < first || list.back().paused != paused)
      list.push_back({first, 0, paused});
    list.back().to = first + column_frames_;
  }
}

std::span<const Trace::Stretch> Trace::stretches(VoiceId voice) const {
  const auto found = stretches_.find(voice);
  return found == stretches_.end() ? std::span<const Stretch>() : found->second;
}

}  // namespace mixtide::cli
