#pragma once

#include <bitset>
#include <deque>

#include "core/src/control/buses/graph_compiler.hpp"
#include "core/src/control/journal/journal.hpp"
#include "core/src/control/outbox.hpp"
#include "core/src/internal/bus_rules.hpp"

namespace mixtide::detail {

/// The buses as the game wants them, and the graphs that the renderer may still be using.
class BusTable {
 public:
  static constexpr int music = 1;
  static constexpr int sfx = 2;

  /// `journal` may be null.
  BusTable(Link& link, Outbox& outbox, Journal* journal);

  /// -1 for an unknown name.
  int find(std::string_view name) const noexcept {
    const auto found = index_.find(name);
    return found == index_.end() ? -1 : found->second;
  }
  std::span<const BusSettings> settings() const noexcept { return settings_; }

  /// All or nothing.
  Result<> edit(std::span<const BusSettings> edits, int ramp);
  void set_volume(int bus, float volume, int ramp) noexcept;
  void set_muted(int bus, bool muted, int ramp) noexcept;
  /// Starts afresh the built-in effects of a bus and those under it.
  void drop_tails(int top);
  /// Frees old graphs, and sends a new one if an edit is waiting and can go.
  void flush();
  bool edit_waiting() const noexcept { return dirty_ || unsent_; }

  /// Whether `bus` is `top` or lies under it.
  bool under(int bus, int top) const noexcept;
  void set_paused(int bus, bool paused) noexcept { paused_[bus] = paused; }
  void resume_all() noexcept { paused_.reset(); }
  bool paused(int bus) const noexcept { return paused_[bus]; }
  /// Whether it or a bus above it is paused.
  bool holds(int bus) const noexcept {
    while (bus >= 0 && !paused_[bus]) bus = parents_[bus];
    return bus >= 0;
  }

 private:
  void free_old_graphs();

  Link& link_;
  Outbox& outbox_;
  Journal* journal_;
  std::vector<BusSettings> settings_;
  NameMap<int> index_;
  std::vector<int> parents_;
  std::bitset<limits::buses> paused_;

  GraphCompiler compiler_;
  std::deque<GraphCompiler::Compiled> graphs_;  // Oldest first.
  std::size_t graph_bytes_ = 0;
  bool dirty_ = false;   // The settings are ahead of the newest graph.
  bool unsent_ = false;  // The newest graph has not fitted in the queue.
  int ramp_ = 0;
};

}  // namespace mixtide::detail
