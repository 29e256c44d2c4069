#include "core/src/render/buses/routing.hpp"

#include <algorithm>
#include "core/src/params/bus_params.hpp"

namespace mixtide::detail {

void Routing::add(RenderBus& bus) noexcept {
  bus.birth = ++births_;
  buses_.push_back(&bus);
  stale_ = true;
}

void Routing::erase(RenderBus& bus) noexcept {
  std::erase(buses_, &bus);
  for (RenderBus* other : buses_) {
    if (std::exchange(other->route_to(bus), {}).state != Route::State::none) std::erase(other->targets, &bus);
    if (std::exchange(bus.route_to(*other), {}).state == Route::State::open) std::erase(other->sources, &bus);
  }
  bus.sends_to.reset();
  bus.targets.clear();
  bus.sources.clear();
  stale_ = true;
}

void Routing::steer(RenderBus& from, RenderBus& to, int frames) noexcept {
  Route& route = from.route_to(to);
  const float target =
      (from.parent == to.id ? 1.0f : 0.0f) + route.drive.of(std::get<0>(send_params), route.sends);
  // A ramp that is heading there already is left alone, so that saying the same again changes no sample.
  if (route.gain.target() == target) return;
  route.gain.move_to(target, frames);
  to.awake = true;
  if (route.state == Route::State::none) {
    route.state = Route::State::fresh;
    from.targets.push_back(&to);
  }
  stale_ |= route.state != Route::State::open || route.highest() == 0;
}

void Routing::update() noexcept {
  if (!std::exchange(stale_, false)) return;
  for (RenderBus* from : buses_) {
    std::erase_if(from->targets, [&](RenderBus* to) {
      Route& route = from->route_to(*to);
      if ((route.state == Route::State::blocked ? route.gain.target() : route.highest()) > 0) return false;
      route.gain = {};
      if (std::exchange(route.state, Route::State::none) == Route::State::open) std::erase(to->sources, from);
      return true;
    });
  }
  // There is a cycle only while a route that has been reversed still fades, or after dated edits that clash.
  const bool cycle = !sort(true);
  for (RenderBus* from : buses_) {
    for (RenderBus* to : from->targets) {
      Route& route = from->route_to(*to);
      if (route.state == Route::State::open) continue;
      if (cycle && reaches(*to, *from)) {
        route.state = Route::State::blocked;
      } else {
        open(*from, *to);
      }
    }
  }
  if (cycle) sort(false);
}

void Routing::open(RenderBus& from, RenderBus& to) const noexcept {
  Route& route = from.route_to(to);
  if (std::exchange(route.state, Route::State::open) == Route::State::blocked && from.sounding) {
    const dsp::Ramp wanted = std::exchange(route.gain, {});
    route.gain.move_to(wanted.target(), std::max(wanted.frames_left(), glide_));
  }
  to.sources.insert(std::ranges::upper_bound(to.sources, from.birth, {}, &RenderBus::birth), &from);
  to.awake = true;
}

/// Orders the buses by all routes, or by the open ones. False if they have a cycle.
bool Routing::sort(bool all_routes) noexcept {
  const auto for_each_target = [&](RenderBus& from, auto act) {
    for (RenderBus* to : from.targets) {
      if (all_routes || from.route_to(*to).state == Route::State::open) act(*to);
    }
  };
  for (RenderBus* bus : buses_) bus->mark = 0;
  for (RenderBus* bus : buses_) for_each_target(*bus, [](RenderBus& to) { ++to.mark; });
  order_.clear();
  for (RenderBus* bus : buses_) {
    if (bus->mark == 0) order_.push_back(bus);
  }
  for (std::size_t done = 0; done < order_.size();) {
    for_each_target(*order_[done++], [&](RenderBus& to) {
      if (--to.mark == 0) order_.push_back(&to);
    });
  }
  return order_.size() == buses_.size();
}

/// By open routes. It uses `order_` as scratch.
bool Routing::reaches(RenderBus& from, const RenderBus& to) noexcept {
  for (RenderBus* bus : buses_) bus->mark = static_cast<int>(bus == &from);
  order_.assign(1, &from);
  for (std::size_t done = 0; done < order_.size() && to.mark == 0;) {
    RenderBus& bus = *order_[done++];
    for (RenderBus* next : bus.targets) {
      if (bus.route_to(*next).state == Route::State::open && std::exchange(next->mark, 1) == 0)
        order_.push_back(next);
    }
  }
  return to.mark != 0;
}

}  // namespace mixtide::detail
