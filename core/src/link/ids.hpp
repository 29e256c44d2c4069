// How voices and buses are numbered. An id is a count above an index, so a stale one matches nothing.
#pragma once

#include <cstdint>

#include <mixtide/limits.hpp>
#include <mixtide/voice.hpp>

namespace mixtide::detail {

/// The index of a play that never had a slot. Every real one is lower.
inline constexpr std::uint32_t no_slot = (1U << 20U) - 1;

constexpr VoiceId make_id(std::uint64_t serial, std::uint32_t slot) noexcept {
  return serial << 20U | slot;
}
constexpr std::uint32_t slot_of(VoiceId id) noexcept {
  return id & no_slot;
}
constexpr std::uint64_t serial_of(VoiceId id) noexcept {
  return id >> 20U;
}
constexpr std::uint32_t generation_of(VoiceId id) noexcept {
  return static_cast<std::uint32_t>(serial_of(id));
}

using BusId = std::uint32_t;

/// A removed bus keeps its index while it fades, so there are more indices than buses.
inline constexpr int bus_indices = 2 * limits::buses;

constexpr BusId make_bus_id(std::uint32_t serial, int index) noexcept {
  return serial * bus_indices + index;
}
constexpr int index_of(BusId id) noexcept {
  return static_cast<int>(id % bus_indices);
}

/// Whether `id` is yet to come, to an index whose latest tenant is `latest`. The count may wrap.
constexpr bool comes_after(BusId id, BusId latest) noexcept {
  return latest == 0 || static_cast<std::int32_t>(id - latest) > 0;
}

inline constexpr BusId no_bus = 0;
// The first of the default buses, which are made in this order.
inline constexpr BusId master_bus = make_bus_id(1, 0);
inline constexpr BusId music_bus = make_bus_id(2, 1);
inline constexpr BusId sfx_bus = make_bus_id(3, 2);

}  // namespace mixtide::detail
