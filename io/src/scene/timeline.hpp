// When a scene's events happen.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <mixtide/scene.hpp>

namespace mixtide::detail::scene {

/// The nearest frame. Times that no file could hold, from scenes built in code, are brought into range.
inline Frames frame_at(Seconds time, int rate) {
  return time > Seconds(0) ? std::llround(std::min(time, limits::scene_time).count() * rate) : 0;
}

inline Seconds time_at(Frames frame, int rate) {
  return Seconds(static_cast<double>(frame) / rate);
}

/// The first quantum boundary at or after `frame`.
inline Frames next_boundary(Frames frame, int quantum) {
  return (frame + quantum - 1) / quantum * quantum;
}

/// The events' indices in the order they run.
inline std::vector<std::size_t> running_order(const std::vector<SceneEvent>& events) {
  std::vector<std::size_t> order(events.size());
  std::iota(order.begin(), order.end(), 0);
  auto rank = [&](std::size_t index) {
    return std::pair(std::max(Seconds(0), events[index].at).count(), index);
  };
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
  return order;
}

inline bool starts_voice(const SceneEvent& event) {
  return std::holds_alternative<action::Play>(event.what) ||
         std::holds_alternative<action::Music>(event.what);
}

/// An event's `sound`; empty if it has none.
inline const std::string& sound_of(const SceneEvent& event) {
  static const std::string none;
  return std::visit(
      [](const auto& what) -> const std::string& {
        if constexpr (requires { what.sound; }) return what.sound;
        return none;
      },
      event.what);
}

}  // namespace mixtide::detail::scene
