#pragma once

#include <span>

#include "core/src/render/buses/render_bus.hpp"

namespace mixtide::detail {

/// The routes between buses, and an order to render them in. However many edits there are, the order is
/// worked out once a quantum.
class Routing {
 public:
  explicit Routing(int glide) : glide_(glide) {}

  void add(RenderBus& bus) noexcept;
  /// Cuts every route to and from it.
  void erase(RenderBus& bus) noexcept;
  /// Makes a route head for what `from`'s parent and sends add up to.
  void steer(RenderBus& from, RenderBus& to, int frames) noexcept;
  /// A route has faded to nothing.
  void note_spent() noexcept { stale_ = true; }

  /// In order of creation.
  std::span<RenderBus* const> buses() const noexcept { return buses_; }
  /// Brings order() up to date.
  void update() noexcept;
  /// Every bus, each before those that it feeds.
  std::span<RenderBus* const> order() const noexcept { return order_; }

 private:
  bool sort(bool all_routes) noexcept;
  bool reaches(RenderBus& from, const RenderBus& to) noexcept;
  void open(RenderBus& from, RenderBus& to) const noexcept;

  int glide_;
  std::vector<RenderBus*> buses_ = room_for<RenderBus*>(bus_indices);
  std::vector<RenderBus*> order_ = room_for<RenderBus*>(bus_indices);
  std::uint64_t births_ = 0;
  bool stale_ = false;
};

}  // namespace mixtide::detail
