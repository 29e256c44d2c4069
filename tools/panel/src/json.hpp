#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

namespace mixtide::detail::panel {

using Json = nlohmann::json;

/// Bytes that are not UTF-8 are replaced.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A float as a double takes 17 digits to write.
inline double rounded(double value) {
  return std::round(value * 1e6) / 1e6;
}

}  // namespace mixtide::detail::panel
