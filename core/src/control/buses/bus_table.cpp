#include "core/src/control/buses/bus_table.hpp"

#include <utility>

namespace mixtide::detail {
namespace {

// While the renderer holds this much in graphs, further edits are merged into one that waits.
constexpr std::size_t graph_budget = 32U << 20U;

bool same_graph(const BusSettings& a, const BusSettings& b) {
  return a.parent == b.parent && a.effects == b.effects && a.duck == b.duck && a.sends == b.sends;
}

}  // namespace

BusTable::BusTable(Link& link, Outbox& outbox, Journal* journal)
    : link_(link), outbox_(outbox), journal_(journal), compiler_(link.size) {
  edit(default_buses(), 0);
}

Result<> BusTable::edit(std::span<const BusSettings> edits, int ramp) {
  if (const auto problems = check_buses(settings_, edits); !problems.empty()) return problems.front().error;
  const std::vector<BusSettings> before = std::exchange(settings_, merge_buses(settings_, edits));
  for (std::size_t bus = before.size(); bus < settings_.size(); ++bus)
    index_.emplace(settings_[bus].name, bus);
  parents_.clear();
  for (const BusSettings& bus : settings_) parents_.push_back(bus.parent ? find(*bus.parent) : -1);

  if (!std::ranges::equal(before, settings_, same_graph)) {
    dirty_ = true;
    ramp_ = ramp;
    flush();
  }
  for (int bus = 0; bus < std::ssize(settings_); ++bus) {
    const bool is_new = bus >= std::ssize(before);
    const BusSettings& now = settings_[bus];
    if (*now.volume != (is_new ? 1.0f : *before[bus].volume)) set_volume(bus, *now.volume, is_new ? 0 : ramp);
    if (*now.muted != (!is_new && *before[bus].muted)) set_muted(bus, *now.muted, is_new ? 0 : ramp);
  }
  return {};
}

void BusTable::set_volume(int bus, float volume, int ramp) noexcept {
  settings_[bus].volume = volume;
  outbox_.post(Command{Op::bus_volume, static_cast<std::uint32_t>(bus), 0, ramp}.with(volume));
}

void BusTable::set_muted(int bus, bool muted, int ramp) noexcept {
  settings_[bus].muted = muted;
  outbox_.post(Command{Op::bus_mute, static_cast<std::uint32_t>(bus), 0, ramp}.with(muted));
}

void BusTable::drop_tails(int top) {
  for (int bus = 0; bus < std::ssize(settings_); ++bus) {
    if (!under(bus, top) || settings_[bus].effects->empty()) continue;
    compiler_.drop_tails(bus);
    if (journal_ != nullptr) journal_->note_cleared(bus);
    dirty_ = true;
    ramp_ = default_ramp;
  }
  flush();
}

void BusTable::free_old_graphs() {
  const std::uint64_t oldest = link_.oldest_epoch.load(std::memory_order_acquire);
  while (!graphs_.empty() && graphs_.front().graph->epoch < oldest) {
    graph_bytes_ -= graphs_.front().bytes;
    graphs_.pop_front();
  }
}

void BusTable::flush() {
  const auto send_newest = [&] {
    const Command command =
        Command{.op = Op::graph, .ramp = ramp_}.with<const Graph*>(graphs_.back().graph.get());
    unsent_ = !outbox_.send(command) && !(outbox_.drain() && outbox_.send(command));
  };
  if (graph_bytes_ > graph_budget) outbox_.drain();
  free_old_graphs();
  if (unsent_) send_newest();
  if (!graphs_.empty() && !graphs_.back().complete && !compiler_.routes_fading()) dirty_ = true;
  if (!dirty_ || unsent_ || (graph_bytes_ > graph_budget && graphs_.size() > 2)) return;

  graphs_.push_back(compiler_.compile(settings_, index_));
  graph_bytes_ += graphs_.back().bytes;
  if (journal_ != nullptr) journal_->note_graph(settings_, graphs_.back().complete);
  dirty_ = false;
  send_newest();
}

bool BusTable::under(int bus, int top) const noexcept {
  while (bus >= 0 && bus != top) bus = parents_[bus];
  return bus == top;
}

}  // namespace mixtide::detail
