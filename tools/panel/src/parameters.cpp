#include "tools/panel/src/parameters.hpp"

#include <fmt/core.h>

#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"

namespace mixtide::detail::panel {
namespace {

template <class T>
nlohmann::json value_json(const T& value) {
  if constexpr (is_optional<T>) {
    return value ? value_json(*value) : nlohmann::json();
  } else if constexpr (std::same_as<T, Position>) {
    return {value_json(value.x), value_json(value.y), value_json(value.z)};
  } else if constexpr (std::same_as<T, Cone>) {
    return {{"inner", value_json(value.inner)},
            {"outer", value_json(value.outer)},
            {"outerGain", value_json(value.outer_gain)}};
  } else if constexpr (std::same_as<T, Seconds>) {
    return value.count();
  } else if constexpr (std::is_enum_v<T>) {
    return names(value)[static_cast<std::size_t>(value)];
  } else if constexpr (std::same_as<T, float>) {
    // By way of its own shortest digits, or 0.3 would be written as 0.30000001192092896.
    return nlohmann::json::parse(fmt::format("{}", value));
  } else {
    return value;
  }
}

const char* unit_name(Unit unit) {
  switch (unit) {
    case Unit::gain: return "gain";
    case Unit::decibels: return "decibels";
    case Unit::hertz: return "hertz";
    case Unit::seconds: return "seconds";
    case Unit::none: break;
  }
  return "none";
}

// An infinite end of a range is written as null.
nlohmann::json rows_json(const auto& table, const auto& defaults) {
  auto rows = nlohmann::json::array();
  for_each_row(table, [&](const auto& param) {
    const auto& usual = param.field(defaults);
    nlohmann::json entry = {{"key", param.key},
                            {"label", param.label.empty() ? param.key : param.label},
                            {"unit", unit_name(param.unit)},
                            {"low", param.low},
                            {"high", param.high},
                            {"default", value_json(usual)}};
    if (const auto& [low, high, logarithmic] = param.slider; low < high) {
      entry["slider"] = {{"low", low}, {"high", high}, {"logarithmic", logarithmic}};
    }
    if constexpr (requires { names(usual); }) entry["words"] = names(usual);
    rows.push_back(std::move(entry));
  });
  return rows;
}

}  // namespace

nlohmann::json describe_parameters() {
  auto effects = nlohmann::json::array();
  for_each_effect_kind([&](const auto& kind, const auto& defaults) {
    effects.push_back({{"type", kind.name}, {"parameters", rows_json(kind.params, defaults)}});
  });
  return {{"effects", effects},
          {"duck", rows_json(duck_params, DuckRule{})},
          {"send", rows_json(send_params, Send{})},
          {"voice", rows_json(voice_params, VoiceValues{})}};
}

nlohmann::json changed_values(const VoiceValues& values) {
  const VoiceValues usual;
  auto changed = nlohmann::json::object();
  for_each_row(voice_params, [&](const auto& param) {
    if (param.field(values) == param.field(usual)) return;
    changed[std::string(param.key)] = value_json(param.field(values));
  });
  return changed;
}

}  // namespace mixtide::detail::panel
