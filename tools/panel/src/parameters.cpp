#include "tools/panel/src/parameters.hpp"

#include <fmt/core.h>

#include <mixtide/scene.hpp>
#include "core/src/internal/drive_rules.hpp"
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"
#include "io/src/internal/editing.hpp"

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
  } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
    return value;
  } else {
    return nullptr;
  }
}

// What sort of control a value takes.
template <class T>
const char* kind_name(const T& value) {
  if constexpr (is_optional<T>) return kind_name(typename T::value_type{});
  if constexpr (requires { names(value); }) return "word";
  if (std::same_as<T, bool>) return "flag";
  if (std::same_as<T, std::string>) return "text";
  if (std::is_integral_v<T>) return "whole";
  return OneOf<T, float, double, Seconds> ? "number" : "other";
}

template <class T>
nlohmann::json words_json(const T& value) {
  if constexpr (is_optional<T>) return words_json(typename T::value_type{});
  if constexpr (requires { names(value); }) return names(value);
  return nullptr;
}

/// What a definition has beside its play options.
constexpr std::tuple definition_params{
    row(MIXTIDE_FIELD(order), {"order"}),
    row(MIXTIDE_FIELD(playlist), {"playlist"}),
    row(MIXTIDE_FIELD(max_instances), {"maxInstances", Unit::none, 0, 65536, "Instances", {0, 32}}),
    row(MIXTIDE_FIELD(cooldown),
        {"cooldown", Unit::seconds, 0, limits::scene_time.count(), "Cooldown", {0, 2}}),
};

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
nlohmann::json rows_json(const auto& table, const auto& defaults, const std::vector<Param>& drivable = {}) {
  auto rows = nlohmann::json::array();
  for_each_row(table, [&](const auto& param) {
    const auto& usual = param.field(defaults);
    nlohmann::json entry = {{"key", param.key},
                            {"label", param.label.empty() ? param.key : param.label},
                            {"kind", kind_name(usual)},
                            {"drivable", std::ranges::count(drivable, param.key, &Param::key) > 0},
                            {"unit", unit_name(param.unit)},
                            {"low", param.low},
                            {"high", param.high},
                            {"default", value_json(usual)}};
    if (const auto& [low, high, logarithmic] = param.slider; low < high) {
      entry["slider"] = {{"low", low}, {"high", high}, {"logarithmic", logarithmic}};
    }
    if (auto choices = words_json(usual); !choices.is_null()) entry["words"] = std::move(choices);
    rows.push_back(std::move(entry));
  });
  return rows;
}

// For a key that is in no table.
nlohmann::json other_row(const char* key, const char* kind) {
  return {{"key", key},     {"label", key},   {"kind", kind},    {"drivable", false},
          {"unit", "none"}, {"low", nullptr}, {"high", nullptr}, {"default", nullptr}};
}

}  // namespace

nlohmann::json describe_parameters() {
  auto effects = nlohmann::json::array();
  for_each_effect_kind([&](const auto& kind, const auto& defaults) {
    const Effect effect = defaults;
    auto rows = rows_json(kind.params, defaults, drivable_keys({.bus = "any", .effect = 0}, &effect));
    if constexpr (requires { defaults.file; }) rows.insert(rows.begin(), other_row("file", "text"));
    effects.push_back({{"type", kind.name}, {"parameters", rows}});
  });
  auto sound = rows_json(definition_params, SoundDefinition{});
  for (auto& option : rows_json(play_params, PlayOptions{})) sound.push_back(std::move(option));
  for (const char* key : {"sends", "markers"}) sound.push_back(other_row(key, "other"));
  return {{"effects", effects},
          {"sound", sound},
          {"bus", rows_json(bus_keys, scene::usual_bus("sfx"), drivable_keys({.bus = "any"}))},
          {"duck", rows_json(duck_params, DuckRule{})},
          {"send", rows_json(send_params, Send{}, drivable_keys({.bus = "any", .send = "any"}))},
          {"voice", rows_json(voice_params, VoiceValues{}, drivable_keys({.sound = "any"}))}};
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
