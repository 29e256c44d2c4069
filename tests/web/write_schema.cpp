// Prints io/web/src/schema.js: the keys of scenes as types, by the same walk that reads and writes them.
#include <fmt/core.h>

#include <map>

#include "io/src/scene/schema.hpp"

namespace mixtide::detail::scene {
namespace {

// The name of the type that stands for each C++ one.
template <class T>
std::string type_of(const T& value) {
  if constexpr (is_optional<T>) {
    return type_of(typename T::value_type{});
  } else if constexpr (std::same_as<T, Follow>) {
    return R"(boolean | "beat")";
  } else if constexpr (std::is_enum_v<T>) {
    std::string choices;
    for (const std::string_view name : names(value))
      choices += fmt::format("{}\"{}\"", choices.empty() ? "" : " | ", name);
    return choices;
  } else if constexpr (std::same_as<T, bool>) {
    return "boolean";
  } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, Seconds>) {
    return "number";
  } else if constexpr (OneOf<T, std::string, BusName, EffectId, std::filesystem::path>) {
    return "string";
  } else if constexpr (std::same_as<T, Position>) {
    return "Position";
  } else if constexpr (std::same_as<T, Cone>) {
    return "Cone";
  } else if constexpr (std::same_as<T, Space>) {
    return "Space";
  } else if constexpr (std::same_as<T, std::vector<std::string>>) {
    return "string | string[]";
  } else if constexpr (std::same_as<T, std::vector<DuckRule>>) {
    return "DuckRule | DuckRule[] | null";
  } else if constexpr (std::same_as<T, std::vector<Effect>>) {
    return "Effect[]";
  } else if constexpr (OneOf<T, std::vector<Send>, Sends>) {
    return "Send[]";
  } else if constexpr (std::same_as<T, std::vector<BusSettings>>) {
    return "BusSettings[]";
  } else if constexpr (std::same_as<T, std::vector<Marker>>) {
    return "Record<string, number | number[]>";
  } else if constexpr (std::same_as<T, std::map<std::string, float>>) {
    return "Record<string, number>";
  } else if constexpr (std::same_as<T, std::vector<SoundLayer>>) {
    return "Record<string, string | SoundLayer>";
  } else if constexpr (std::same_as<T, decltype(MixTarget::effect)>) {
    return "number | string";
  } else if constexpr (std::same_as<T, std::vector<LinkPoint>>) {
    return "(readonly number[])[]";
  } else if constexpr (std::same_as<T, std::map<std::string, Parameter>>) {
    return "Record<string, Parameter>";
  } else if constexpr (std::same_as<T, std::vector<ParameterLink>>) {
    return "ParameterLink[]";
  } else if constexpr (std::same_as<T, decltype(Mix::snapshots)>) {
    return "Record<string, SnapshotValue[]>";
  } else if constexpr (std::same_as<T, std::vector<int>>) {
    return "number[]";
  } else if constexpr (std::same_as<T, SoundDefinition>) {
    return "SoundDefinition";
  } else {
    static_assert(std::same_as<T, std::map<std::string, SoundDefinition>>, "name this type's counterpart");
    return "Record<string, SoundDefinition>";
  }
}

std::string unit_and_range(const Param& param) {
  constexpr auto units = words("", " Amplitude.", " dB.", " Hz.", " Seconds.");
  std::string text(units[static_cast<int>(param.unit)]);
  if (param.low > -1e9)
    text += param.high < 1e9 ? fmt::format(" {} to {}.", param.low, param.high)
                             : fmt::format(" {} or more.", param.low);
  return text;
}

struct Properties {
  bool nullable = false;

  void add(std::string_view key, const std::string& type, std::string_view about = {}) {
    fmt::print(" * @property {{{}{}}} [{}]{}\n", type, std::exchange(nullable, false) ? " | null" : "", key,
               about);
  }
  void operator()(std::string_view key, const auto& field) { add(key, type_of(field)); }
  static void needs(std::string_view key, const auto& field) {
    fmt::print(" * @property {{{}}} {}\n", type_of(field), key);
  }
  void clamped(const Param& param, const auto& field) {
    add(param.key, type_of(field), unit_and_range(param));
  }
  void within(const Param& param, const auto& field) { clamped(param, field); }
  void ranged(const Param& param, const auto& /*one*/, const auto& /*range*/) {
    add(param.key, "number | [number, number]", unit_and_range(param));
  }
  void flag(std::string_view key, bool field) { (*this)(key, field); }
  template <class T>
  void unless(std::string_view key, const T& field, const T& /*usual*/) {
    (*this)(key, field);
  }
  bool null(std::string_view /*key*/, const auto& /*nulls*/) { return !(nullable = true); }
  static bool lists(std::string_view /*key*/, const auto& /*items*/) { return true; }
  static void refuse(std::string_view /*cause*/) {}
};

void print_type(std::string_view name, auto value, std::string_view first = {}) {
  fmt::print("\n/**\n * @typedef {{object}} {}\n{}", name, first);
  Properties properties;
  keys(properties, value);
  if (SceneEvent event; name.ends_with("Action")) sync_keys(properties, event);
  fmt::print(" */\n");
}

/// A type that is told from the others in a union by one key. Gives its place in the union.
std::string print_alternative(std::string_view key, std::string_view tag, std::string_view suffix,
                              auto value) {
  const std::string name = static_cast<char>(tag[0] - 'a' + 'A') + std::string(tag.substr(1)).append(suffix);
  print_type(name, std::move(value), fmt::format(" * @property {{\"{}\"}} {}\n", tag, key));
  return "\n *   | " + name;
}

template <std::size_t... Index>
std::string print_actions(std::index_sequence<Index...> /*indices*/) {
  std::string all;
  ((all += print_alternative("do", verbs[Index], "Action", std::variant_alternative_t<Index, Action>{})),
   ...);
  return all;
}

std::string literal(double number) {
  return std::isinf(number) ? (number < 0 ? "-Infinity" : "Infinity") : fmt::format("{}", number);
}

void print_voice_params() {
  fmt::print("\n/** What can be set while a voice plays. A default of null takes the parameter out. */\n");
  fmt::print("export const voiceParams = {{\n");
  for_each_row(voice_params, [](const auto& param) {
    const VoiceValues defaults;
    const auto& usual = param.field(defaults);
    using T = std::remove_cvref_t<decltype(usual)>;
    std::string text = "null";
    if constexpr (std::is_enum_v<T>) {
      text = fmt::format("\"{}\"", names(usual)[static_cast<int>(usual)]);
    } else if constexpr (std::same_as<T, Seconds>) {
      text = literal(usual.count());
    } else if constexpr (std::same_as<T, Position>) {
      text = fmt::format("[{}, {}, {}]", usual.x, usual.y, usual.z);
    } else if constexpr (!is_optional<T>) {
      text = fmt::format("{}", usual);
    }
    fmt::print("  {}: {{ usual: {}, low: {}, high: {}, scaled: {} }},\n", param.key, text, literal(param.low),
               literal(param.high), param.scaled);
  });
  fmt::print("}};\n");
}

void print_schema() {
  fmt::print(
      "// Written by tests/web/write_schema.cpp, from the engine's parameter tables. Do not edit it.\n\n");
  fmt::print("/** @typedef {{readonly number[] | {{x?: number, y?: number, z?: number}}}} Position */\n");
  print_type("Cone", Cone{});
  print_type("Space", Space{});
  print_type("Settings", SceneSettings{});
  print_type("PlayKeys", PlayOptions{});
  print_type("SoundLayer", SoundLayer{});
  // With layers it needs no files.
  print_type("SoundDefinition", SoundDefinition{.layers = {{}}});
  print_type("Parameter", Parameter{});
  print_type("MixTarget", MixTarget{});
  print_type("ParameterLink", ParameterLink{});
  print_type("SnapshotValue", SnapshotValue{});
  print_type("DuckRule", DuckRule{});
  print_type("Send", Send{});
  print_type("BusSettings", BusSettings{});
  print_type("Mix", Mix{});
  std::string effects;
  for_each_effect_kind([&](const auto& kind, const auto& values) {
    effects += print_alternative("type", kind.name, "Effect", Effect(values));
  });
  fmt::print("\n/**\n * @typedef {{({}\n * )}} Effect\n */\n", effects);
  const std::string actions = print_actions(std::make_index_sequence<std::variant_size_v<Action>>());
  fmt::print("\n/**\n * @typedef {{({}\n * )}} Action\n */\n", actions);
  print_voice_params();
}

}  // namespace
}  // namespace mixtide::detail::scene

int main() {
  mixtide::detail::scene::print_schema();
}
