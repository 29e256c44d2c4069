#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include "tools/cli/console.hpp"

namespace mixtide::cli {

using Json = nlohmann::ordered_json;

/// On standard output: indented, or by default as one line. A number that is not finite is null.
inline void print_json(const Json& value, int indent = -1) {
  std::istringstream text(value.dump(indent, ' ', false, Json::error_handler_t::replace));
  for (std::string line; std::getline(text, line);) print(line);
}

}  // namespace mixtide::cli
