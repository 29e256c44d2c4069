// Walks the tables of parameters. Each row must be heard, and reach scenes, captures, mix files and C.
#include <fmt/core.h>
#include <mixtide/mixtide.h>

#include <mixtide/scene_json.hpp>
#include "core/src/params/effect_params.hpp"
#include "core/src/params/voice_params.hpp"
#include "io/src/watch/mix_difference.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

/// As JSON, a value that is not the default.
template <class Value>
std::string other_value(const detail::Param& param, const Value& usual) {
  if constexpr (detail::is_optional<Value>) {
    return other_value(param, usual.value_or(typename Value::value_type{}));
  } else if constexpr (std::same_as<Value, Position>) {
    return "[-250, 100]";
  } else if constexpr (std::same_as<Value, Cone>) {
    return R"({"inner": 10, "outer": 350, "outerGain": 0.1})";
  } else if constexpr (std::is_enum_v<Value>) {
    const auto words = detail::names(usual);
    return fmt::format("\"{}\"", words[(static_cast<std::size_t>(usual) + words.size() - 1) % words.size()]);
  } else if constexpr (std::is_integral_v<Value>) {
    return std::same_as<Value, bool> ? (usual ? "false" : "true") : param.low == 0 ? "1" : "-1";
  } else {
    const double number = detail::to_number(usual);
    if (param.key == "radius") return "900";
    return fmt::format("{}", number != 0                         ? number / 2
                             : param.unit == detail::Unit::hertz ? 1000
                                                                 : std::min(param.high / 16, 0.5));
  }
}

class Tables : public testing::Test {
 protected:
  Tables() { folder.add("noise.wav", noise(4800, 1, 0.2f)); }

  /// Renders a scene, and requires its capture to sound the same.
  Samples hear(const std::string& members) const {
    const std::string scene = R"({"duration": 0.56, "limiter": false, "audibleVoices": 2, )" + members + "}";
    Samples heard = folder.hear(scene, {.engine = {.capture = folder / "run.json"}});
    const Samples again = folder.hear(read_bytes(folder / "run.json"));
    EXPECT_EQ(max_difference(heard, slice(again, 0, heard.size())), 0) << members;
    return heard;
  }

  SceneFolder folder;
};

TEST_F(Tables, EachVoiceParameterIsHeardAsAnOptionADefaultAndASetting) {
  // Two more voices make the priority matter, and a place makes the curve matter.
  const auto scene = [&](std::string_view key, const std::string& defined, const std::string& played,
                         const std::string& set) {
    std::string others;
    const auto with = [&](std::string_view other, std::string_view value) {
      if (key != other) others += fmt::format(R"(, "{}": {})", other, value);
    };
    with("position", "[300, 0, -200]");
    with("velocity", "[30, 0]");
    with("direction", "[0, 1]");
    with("cone", R"({"inner": 9, "outer": 270, "outerGain": 0.5})");
    return hear(fmt::format(
        R"("sounds": {{"s": {{"files": "noise.wav" {} {}}}}}, "events": [
             {{"do": "listener", "position": [20, 0] {}}}, {{"do": "listener", "index": 1, "position": [700, 0]}},
             {{"do": "play", "sound": "s", "id": "a" {}}}, {{"do": "set", "id": "a" {}}},
             {{"do": "play", "sound": "tone.wav", "volume": 0.02}}, {{"do": "play", "sound": "dc.wav", "volume": 0.01}}])",
        others, defined, key == "radius" ? R"(, "forward": [0, 0, -1])" : "", played, set));
  };
  detail::for_each_row(detail::voice_params, [&](const auto& param) {
    const detail::VoiceValues usual;
    const std::string member =
        fmt::format(R"(, "{}": {})", param.key, other_value(param, param.field(usual)));
    const Samples played = scene(param.key, "", member, "");
    EXPECT_GT(max_difference(played, scene(param.key, "", "", "")), 1e-3) << member;
    EXPECT_EQ(max_difference(played, scene(param.key, member, "", "")), 0) << member;
    EXPECT_EQ(max_difference(played, scene(param.key, "", "", member)), 0) << member;
  });
}

TEST_F(Tables, EachEffectParameterIsHeardWhenMadeAndWhenRetuned) {
  detail::for_each_effect_kind([&](const auto& kind, const auto& usual) {
    detail::for_each_row(kind.params, [&](const auto& param) {
      // Of the filters, only the peaking one takes every parameter.
      const std::string others = kind.name == "convolution"                       ? R"(, "file": "noise.wav")"
                                 : kind.name != "filter" || param.key == "filter" ? ""
                                 : param.key == "gainDb" ? R"(, "filter": "peaking")"
                                                         : R"(, "filter": "peaking", "gainDb": 9)";
      const auto bus = [&](const std::string& member) {
        return fmt::format(R"("name": "sfx", "effects": [{{"type": "{}" {} {}}}])", kind.name, others,
                           member);
      };
      const auto scene = [&](const std::string& made, const std::string& retuned) {
        return hear(fmt::format(R"("buses": [{{{}}}], "events": [{{"at": 0.008, "do": "bus", {}}},
            {{"at": 0.016, "do": "play", "sound": "noise.wav"}}, {{"at": 0.2, "do": "play", "sound": "noise.wav", "volume": 0.2}}])",
                                bus(made), bus(retuned)));
      };
      const std::string member =
          fmt::format(R"(, "{}": {})", param.key, other_value(param, param.field(usual)));
      const Samples made = scene(member, member);
      EXPECT_GT(max_difference(made, scene("", "")), 1e-5) << kind.name << member;
      EXPECT_EQ(max_difference(made, scene("", member)), 0) << kind.name << member;

      const Mix before = must(parse_mix(R"({"buses": [{)" + bus("") + "}]}"));
      const Mix after =
          must(parse_mix(must(to_json(must(parse_mix(R"({"buses": [{)" + bus(member) + "}]}"))))));
      EXPECT_EQ(detail::mix_difference(before, after).edits.buses, after.buses) << "a reload must see it";
    });
  });
}

TEST_F(Tables, EachEffectHasItsOwnConstantAndDefaultsInC) {
  mixtide_engine_options options;
  mixtide_engine_options_init(&options, sizeof options);
  options.output = MIXTIDE_OUTPUT_OFFLINE;
  mixtide_engine* engine = nullptr;
  ASSERT_EQ(mixtide_open(&options, &engine), MIXTIDE_OK);
  detail::for_each_effect_kind([&](const auto& kind, const auto& usual) {
    if (kind.name == "convolution") return;  // It has no default file.
    mixtide_effect effect;
    mixtide_effect_init(&effect, sizeof effect);
    effect.type = kind.c_type;
    EXPECT_EQ(mixtide_bus_set_effects(engine, "sfx", &effect, 1, 0), MIXTIDE_OK) << kind.name;
    EXPECT_EQ(engine_of(engine)->bus("sfx").settings().effects, std::vector<Effect>{usual}) << kind.name;
  });
  mixtide_close(engine);
}

TEST_F(Tables, GainDbIsAStageOfItsOwn) {
  const Samples heard = channel(hear(R"("events": [
      {"do": "play", "sound": "dc.wav", "id": "a", "volume": 0.1, "gainDb": 12},
      {"at": 0.104, "do": "set", "id": "a", "volume": 0.05}, {"at": 0.2, "do": "set", "id": "a", "gainDb": 100}])"),
                                0);
  EXPECT_NEAR(heard[0], 0.05 * std::pow(10, 12 / 20.0), 1e-6);
  EXPECT_NEAR(heard[9000], 0.025 * std::pow(10, 12 / 20.0), 1e-6);
  EXPECT_NEAR(heard.back(), 0.025 * std::pow(10, 24 / 20.0), 1e-6);
  EXPECT_LT(max_step(heard), 0.001);
}

}  // namespace
}  // namespace mixtide::test
