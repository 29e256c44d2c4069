// What links and snapshots do to the buses, and the buses' pitch.
#include "core/src/render/buses/bus_tree.hpp"

namespace mixtide::detail {

void BusTree::drive(std::span<const DriveTarget> targets, int all) noexcept {
  for (RenderBus* bus : routing_.buses()) bus->drive_frames = -1;
  for (const DriveTarget& target : targets) {
    if (RenderBus* bus = find(target.bus)) bus->drive_frames = std::max(bus->drive_frames, target.frames);
  }
  for (RenderBus* bus : routing_.buses()) {
    if (bus->drive_frames < 0 && !bus->removed) bus->drive_frames = all;
    if (bus->drive_frames < 0) continue;
    bus->wanted_volume = bus->wanted_pitch = 1;
    for (Insert* insert : bus->chain.latest()) insert->wanted = {};
    for_each_send(*bus, [](Route& route, RenderBus&) { route.wanted = {}; });
  }
  for (const DriveTarget& target : targets) {
    if (RenderBus* bus = find(target.bus); bus != nullptr && bus->drive_frames >= 0) want(*bus, target);
  }
  for (RenderBus* bus : routing_.buses()) {
    if (bus->drive_frames >= 0) commit_drives(*bus, bus->drive_frames);
  }
}

void BusTree::want(RenderBus& bus, const DriveTarget& target) noexcept {
  if (target.kind == DriveTarget::Kind::bus) {
    (target.octaves ? bus.wanted_pitch : bus.wanted_volume) = target.now.keep;
  } else if (target.kind == DriveTarget::Kind::send) {
    if (find(target.send) != nullptr) bus.routes[index_of(target.send)].wanted = target.now;
  } else if (const int place = find_effect(target.said, bus.chain.latest_values()); place >= 0) {
    // One target may name it by its id, and another by its index.
    Insert& insert = *bus.chain.latest()[place];
    describe(insert.values, [&](const auto& kind, const auto&) {
      for_each_numbered_row(kind.params, [&](const Param& param, int row) {
        if (param.key == target.said.key) insert.wanted[row] = insert.wanted[row].then(target.now);
      });
    });
  }
}

void BusTree::commit_drives(RenderBus& bus, int frames) noexcept {
  // A long ramp never comes here, so a silent bus can simply have its values.
  const int audible = bus.live ? frames : 0;
  if (bus.driven.target() != bus.wanted_volume) {
    bus.driven.move_to(bus.wanted_volume, audible);
    bus.awake = context_.ranks_stale = true;
  }
  if (bus.driven_pitch.target() != bus.wanted_pitch) set_pitch(bus.driven_pitch, bus.wanted_pitch, frames);
  for (Insert* insert : bus.chain.latest()) {
    if (insert->steer == nullptr || insert->drives == insert->wanted) continue;
    insert->drives = insert->wanted;
    insert->tune(insert->runner != nullptr ? audible : 0);
    bus.awake = true;
  }
  for_each_send(bus, [&](Route& route, RenderBus& to) {
    if (std::exchange(route.drive, route.wanted) == route.wanted) return;
    routing_.steer(bus, to, bus.sounding ? frames : 0);
    context_.ranks_stale = true;
  });
}

void BusTree::set_pitch(dsp::Ramp& stage, float pitch, int frames) noexcept {
  stage.move_to(pitch, frames);
  pitched_ = true;
  pitch_frames_ = std::max(pitch_frames_, 0);
}

/// Voices follow in straight lines from one quantum to the next.
void BusTree::follow_pitches() noexcept {
  const int quantum = context_.size.quantum;
  int longest = 0;
  for (RenderBus* bus : routing_.buses()) {
    bus->last_pitch = context_.pitch_of(*bus, 0);
    bus->next_pitch = context_.pitch_of(*bus, quantum);
    longest = std::max({longest, bus->pitch.frames_left(), bus->driven_pitch.frames_left()});
  }
  for (RenderBus* bus : routing_.buses()) {
    bus->pitch.advance(quantum);
    bus->driven_pitch.advance(quantum);
  }
  context_.bus_pitch_frames = longest > 0 ? std::min(longest, quantum) : pitch_frames_;
  pitch_frames_ = longest > quantum ? 0 : -1;
}

}  // namespace mixtide::detail
