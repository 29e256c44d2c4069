#include "io/src/scene/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include "io/src/internal/paths.hpp"

namespace mixtide::detail::scene {
namespace {

using Kind = Json::Kind;

std::string in_words(const Json& json) {
  switch (json.kind) {
    case Kind::boolean: return json.boolean ? "true" : "false";
    case Kind::number: return fmt::format("{}", json.number);
    case Kind::string: return "the text " + quote(json.text);
    case Kind::list: return fmt::format("a list of {}", json.items.size());
    case Kind::object: return "an object";
    default: return "null";
  }
}

bool is_whole(const Json& json) {
  return json.kind == Kind::number && json.number == std::floor(json.number);
}

bool is_pair(const Json& json) {
  return json.kind == Kind::list && json.items.size() == 2;
}

}  // namespace

std::string member_place(const std::string& object, std::string_view key) {
  std::string name = quote(key);
  bool plain = !key.empty() && name.size() == key.size() + 2 && key.find_first_of(". [") == key.npos;
  if (!plain) return fmt::format("{}[{}]", object, name);
  return fmt::format("{}{}{}", object, object.empty() ? "" : ".", key);
}

Node Node::child(const Json& item, std::size_t at) const {
  const Node node{item, problems, this, at};
  if (!problems.line_ends.empty())
    problems.note_place(node.place(), !item.key.empty() ? item.key_end
                                      : item.inside > 0 ? item.inside
                                                        : item.end);
  return node;
}

std::string Node::place() const {
  if (parent == nullptr) return json.key;
  if (parent->json.kind == Kind::list) return fmt::format("{}[{}]", parent->place(), index);
  return member_place(parent->place(), json.key);
}

bool Node::fail(std::string_view cause, ErrorCode code) const {
  problems.add(place(), cause, code);
  return false;
}

bool Node::expected(std::string_view wanted) const {
  return fail(fmt::format("expected {}, found {}", wanted, in_words(json)));
}

bool read(const Node& node, bool& value) {
  if (node.json.kind != Kind::boolean) return node.expected("true or false");
  value = node.json.boolean;
  return true;
}

bool read(const Node& node, double& value) {
  if (node.json.kind != Kind::number) return node.expected("a number");
  value = node.json.number;
  return true;
}

bool read(const Node& node, float& value) {
  if (node.json.kind != Kind::number) return node.expected("a number");
  // The largest float's shortest spelling is a little more than the float itself.
  if (std::abs(node.json.number) > 3.4028235e38) return node.expected("a number within 3.4e38 of 0");
  value = node.json.single;
  return true;
}

bool read(const Node& node, int& value) {
  if (!is_whole(node.json)) return node.expected("a whole number");
  if (node.json.number < std::numeric_limits<int>::min() ||
      node.json.number > std::numeric_limits<int>::max()) {
    return node.expected("a whole number that fits in 32 bits");
  }
  value = static_cast<int>(node.json.number);
  return true;
}

bool read(const Node& node, std::uint64_t& value) {
  const Json& json = node.json;
  if (!json.whole && !(is_whole(json) && json.number >= 0 && json.number < 0x1p64)) {
    return node.expected("a whole number from 0 to 2^64 - 1");
  }
  value = json.whole ? *json.whole : static_cast<std::uint64_t>(json.number);
  return true;
}

bool read(const Node& node, Seconds& value) {
  if (node.json.kind != Kind::number) return node.expected("a number of seconds");
  if (node.json.number < 0) return node.expected("0 seconds or more");
  if (node.json.number > limits::scene_time.count()) {
    return node.fail(
        fmt::format("{} s is past the limit of {} s (7 days)", node.json.number, limits::scene_time.count()),
        ErrorCode::limit);
  }
  value = Seconds(node.json.number);
  return true;
}

bool read(const Node& node, std::string& value) {
  if (node.json.kind != Kind::string) return node.expected("a name in double quotes");
  if (node.json.text.empty()) return node.fail("the name is empty");
  if (node.json.text.find('\0') != std::string::npos) return node.fail("the name holds a NUL character");
  value = node.json.text;
  return true;
}

bool read(const Node& node, BusName& value) {
  std::string name;
  if (!read(node, name)) return false;
  value = name;
  return true;
}

bool read(const Node& node, std::filesystem::path& value) {
  std::string name;
  if (!read(node, name)) return false;
  value = path_of(name);
  return true;
}

bool read(const Node& node, Position& value) {
  constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
  const auto& items = node.json.items;
  bool listed = node.json.kind == Kind::list && (items.size() == 2 || items.size() == 3);
  if (!listed && node.json.kind != Kind::object)
    return node.expected(R"([x, y], [x, y, z] or {"x", "y", "z"})");
  std::array<float, 3> place{};
  for (std::size_t i = 0; i < items.size(); ++i) {
    Node item = node.child(items[i], i);
    std::size_t axis = listed ? i : std::find(axes.begin(), axes.end(), items[i].key) - axes.begin();
    if (axis == axes.size()) return item.fail(unknown("key", items[i].key, axes));
    if (!read(item, place[axis])) return false;
  }
  value = {place[0], place[1], place[2]};
  return true;
}

bool read(const Node& node, Range& value) {
  if (!is_pair(node.json)) return node.expected("a number or [low, high]");
  const auto& ends = node.json.items;
  if (!read(node.child(ends[0], 0), value.low) || !read(node.child(ends[1], 1), value.high)) return false;
  return value.low <= value.high || node.fail("low is above high");
}

bool read(const Node& node, Bounds& value) {
  if (!is_pair(node.json)) return node.expected("[low, high]");
  value = {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  const auto& ends = node.json.items;
  if (ends[0].kind != Kind::null && !read(node.child(ends[0], 0), value.low)) return false;
  if (ends[1].kind != Kind::null && !read(node.child(ends[1], 1), value.high)) return false;
  return value.low <= value.high || node.fail("low is above high");
}

bool read(const Node& node, EffectId& value) {
  std::string name;
  if (!read(node, name)) return false;
  value = name;
  return name.size() <= EffectId::longest ||
         node.fail(fmt::format("past the limit of {} bytes", EffectId::longest), ErrorCode::limit);
}

bool read(const Node& node, decltype(MixTarget::effect)& value) {
  if (node.json.kind == Kind::string) return read(node, value.emplace<std::string>());
  return is_whole(node.json) ? read(node, value.emplace<int>())
                             : node.expected("an effect's id, or its index");
}

bool read(const Node& node, LinkPoint& value) {
  if (!is_pair(node.json)) return node.expected("[x, y]");
  return read(node.child(node.json.items[0], 0), value.x) && read(node.child(node.json.items[1], 1), value.y);
}

bool read(const Node& node, Follow& value) {
  if (node.json.kind != Kind::boolean && node.json.text != "beat")
    return node.expected(R"(true, false or "beat")");
  value = node.json.kind != Kind::boolean ? Follow::beat : node.json.boolean ? Follow::time : Follow::no;
  return true;
}

bool read(const Node& node, std::vector<Marker>& markers) {
  if (node.json.kind != Kind::object) return node.expected("an object in { }, of names and times");
  bool good = true;
  for (const Json& item : node.json.items) {
    const Node named = node.child(item);
    good &= !item.key.empty() || named.fail("the name is empty");
    if (item.kind != Kind::list) good &= read(named, markers.emplace_back(Marker{item.key}).time);
    for (std::size_t i = 0; item.kind == Kind::list && i < item.items.size(); ++i)
      good &= read(named.child(item.items[i], i), markers.emplace_back(Marker{item.key}).time);
  }
  return good;
}

bool read_choice(const Node& node, std::string_view kind, std::span<const std::string_view> choices,
                 std::size_t& index) {
  std::string name;
  if (!read(node, name)) return false;
  index = std::find(choices.begin(), choices.end(), name) - choices.begin();
  return index < choices.size() || node.fail(unknown(kind, name, choices));
}

}  // namespace mixtide::detail::scene
