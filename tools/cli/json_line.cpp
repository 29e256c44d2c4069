#include "tools/cli/json_line.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/cli/console.hpp"

namespace mixtide::cli {
namespace {

std::string dump(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonLine& JsonLine::add(std::string_view key, std::string_view json) {
  members_ += fmt::format("{}\"{}\": {}", members_.empty() ? "" : ", ", key, json);
  return *this;
}

JsonLine& JsonLine::text(std::string_view key, std::string_view value) {
  return add(key, dump(value));
}

JsonLine& JsonLine::texts(std::string_view key, const std::vector<std::string>& values) {
  return add(key, dump(values));
}

JsonLine& JsonLine::number(std::string_view key, std::optional<double> value) {
  return value && std::isfinite(*value) ? add(key, fmt::format("{}", *value)) : null(key);
}

JsonLine& JsonLine::flag(std::string_view key, bool value) {
  return add(key, value ? "true" : "false");
}

JsonLine& JsonLine::objects(std::string_view key, const std::vector<JsonLine>& values) {
  std::string list;
  for (const JsonLine& value : values) list += (list.empty() ? "" : ", ") + value.str();
  return add(key, '[' + list + ']');
}

JsonLine& JsonLine::null(std::string_view key) {
  return add(key, "null");
}

void print_list(const std::vector<JsonLine>& objects) {
  if (objects.empty()) return print("[]");
  print("[");
  for (const JsonLine& object : objects) print("  " + object.str() + (&object == &objects.back() ? "" : ","));
  print("]");
}

}  // namespace mixtide::cli
