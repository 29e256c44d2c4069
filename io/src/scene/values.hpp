// Reads plain values out of JSON, and reports those of the wrong kind with their place.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <mixtide/scene.hpp>
#include "io/src/scene/json.hpp"
#include "io/src/scene/problems.hpp"

namespace mixtide::detail::scene {

/// A value and the way to it. The place is only spelled out when there is something to report.
struct Node {
  const Json& json;
  Problems& problems;
  const Node* parent = nullptr;
  std::size_t index = 0;  ///< In a parent that is a list.

  Node child(const Json& item, std::size_t at = 0) const;
  /// "events[3].volume".
  std::string place() const;
  /// Reports a problem here, and gives false.
  bool fail(std::string_view cause, ErrorCode code = ErrorCode::invalid_argument) const;
  /// Reports that `wanted` should be here instead, and gives false.
  bool expected(std::string_view wanted) const;
};

/// The place of an object's member.
std::string member_place(const std::string& object, std::string_view key);

// Each gives false after reporting a problem.
bool read(const Node& node, bool& value);
bool read(const Node& node, double& value);
bool read(const Node& node, float& value);
bool read(const Node& node, int& value);
bool read(const Node& node, std::uint64_t& value);
bool read(const Node& node, Seconds& value);
bool read(const Node& node, std::string& value);
bool read(const Node& node, BusName& value);
bool read(const Node& node, std::filesystem::path& value);
bool read(const Node& node, Position& value);
bool read(const Node& node, Range& value);
bool read(const Node& node, Bounds& value);
bool read(const Node& node, EffectId& value);
bool read(const Node& node, decltype(MixTarget::effect)& value);
bool read(const Node& node, LinkPoint& value);
bool read(const Node& node, Follow& value);
bool read(const Node& node, std::vector<Marker>& markers);
/// Where std::size_t is a type of its own, a size past its range counts as the largest.
template <std::same_as<std::size_t> Size>
bool read(const Node& node, Size& value) {
  std::uint64_t wide = 0;
  if (!read(node, wide)) return false;
  value = static_cast<Size>(std::min<std::uint64_t>(wide, SIZE_MAX));
  return true;
}
/// Finds which of `choices` the value is.
bool read_choice(const Node& node, std::string_view kind, std::span<const std::string_view> choices,
                 std::size_t& index);

}  // namespace mixtide::detail::scene
