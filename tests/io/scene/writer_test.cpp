#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_model.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

using testing::HasSubstr;

const Mix quiet_music{.buses = {{.name = "music", .volume = 0.3f}}};

TEST(SceneText, EventsComeBackAsTheyWereWritten) {
  const char* full_play =
      R"({"at": 0.1, "do": "play", "sound": "音 \"a\".wav", "id": "a", "bus": "ui", "volume": 0.3, "pan": -1, )"
      R"("pitch": 1.1, "gainDb": 6, "loop": false, "lowpass": 800, "minDistance": 1, "maxDistance": 2, )"
      R"("attenuation": "linear", "rolloff": 3, "position": [1, 2, 3], "priority": -2, "loopStart": 0.1, )"
      R"("loopEnd": 0.2, "offset": 0.3, "fadeIn": 0.4, "stream": true, "start": 0.10002083333333334})";
  for (
      std::string line : {
          full_play,
          R"({"at": 0, "do": "music", "sound": "m", "volume": 1, "loop": false, "fadeIn": 1, "crossFade": 2})",
          R"({"at": 1, "do": "set", "id": "a", "lowpass": null, "over": 0})",
          R"({"at": 1, "do": "fade", "id": "a", "to": 0})",
          R"({"at": 1, "do": "seek", "id": "a", "to": 2.5})",
          R"({"at": 1, "do": "pause", "bus": "ui"})",
          R"({"at": 1, "do": "bus", "name": "a", "effects": [], "duck": null, "sends": []})",
          R"({"at": 1, "do": "bus", "buses": [{"name": "a"}, {"name": "b", "muted": true}], "over": 1})",
          R"({"at": 1, "do": "bus", "name": "a", "remove": true})",
          R"({"at": 1, "do": "listener", "position": [1, 2], "angle": 3.1415927, "over": 0.5})",
      }) {
    EXPECT_EQ(must(to_json(must(parse_event(line)))), line);
  }
  EXPECT_EQ(must(to_json(SceneSettings{.steal = StealPolicy::none, .seed = UINT64_MAX})),
            R"({"steal": "none", "seed": 18446744073709551615})");
}

TEST(SceneText, EveryNumberSurvivesExactly) {
  std::mt19937 random(1);
  // The first would come back one step off if it were read as a double and then rounded again.
  std::vector<float> values{7.038531e-26f, std::numeric_limits<float>::max(),
                            std::numeric_limits<float>::denorm_min(), 16777216.f, -1e10f};
  while (values.size() < 2000) {
    auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (std::isfinite(value)) values.push_back(value);
  }
  for (float value : values) {
    const Seconds at(static_cast<double>(random()) / 44100);
    SceneEvent event = must(parse_event(must(to_json(SceneEvent{at, action::Listen{.angle = value}}))));
    ASSERT_EQ(std::get<action::Listen>(event.what).angle, value);
    ASSERT_EQ(event.at, at);
  }
}

TEST(SceneText, AnEditHoldsOnlyItsOwnKeys) {
  const std::string edit = R"({"buses": [{"name": "music", "volume": 0.3}]})";
  EXPECT_EQ(must(parse_mix(edit)).buses, quiet_music.buses);
  EXPECT_EQ(must(to_json(quiet_music)), edit);
  EXPECT_THAT(failure(parse_mix(R"({"buses": [{"name": 1}]})")),
              testing::StartsWith("buses[0].name: expected"));
}

TEST(SceneText, RefusesWhatJsonCannotHold) {
  EXPECT_THAT(failure(to_json(Mix{.buses = {{.name = "a", .volume = NAN}}})),
              HasSubstr(R"(bus "a": volume: NaN)"));
  EXPECT_THAT(failure(to_json(SceneEvent{.what = action::Play{.sound = "caf\xE9"}})), HasSubstr("not UTF-8"));
}

TEST(SaveMix, ANewFileReadsBackTheSame) {
  TempDir folder;
  const auto root = std::filesystem::canonical(folder.path());
  std::filesystem::create_directory(root / "audio");
  Mix mix{.buses = detail::default_buses()};
  mix.buses.push_back({"hall \"1\"",
                       "sfx",
                       0.3f,
                       true,
                       {{Reverb{}, Compressor{}, Filter{}, Gain{-0.1f}}},
                       {{{"voice"}, {"ui", 0.7f}}},
                       {{{"music", 0.1f}}}});
  mix.sounds["step"] = {.files = {(root / "audio/a.wav").generic_string(), (root / "b.wav").generic_string()},
                        .pitch = Range{0.9f, 1.1f},
                        .max_instances = 2,
                        .defaults = {.bus = "ui", .volume = 0.7f}};
  must(save_mix_file(mix, root / "audio/mix.json"));
  const std::string text = read_bytes(root / "audio/mix.json");
  EXPECT_THAT(text, HasSubstr(R"("files": ["a.wav", "../b.wav"])"));
  EXPECT_THAT(text, HasSubstr(R"("volume": 0.3,)"));

  Mix back = must(read_scene(root / "audio/mix.json")).mix;
  EXPECT_EQ(back.buses, mix.buses);
  EXPECT_EQ(must(to_json(back)), must(to_json(mix)));
  must(save_mix_file(back, root / "audio/mix.json"));
  EXPECT_EQ(read_bytes(root / "audio/mix.json"), text);
}

TEST(SaveMix, LeavesTheFileAloneWhenItCannotSave) {
  struct Silence : CustomEffect {
    void process(AudioBlock /*block*/) noexcept override {}
  };
  const Mix custom{.buses = {{.name = "ui", .effects = {{std::make_shared<Silence>()}}}}};
  const std::vector<std::tuple<std::string, std::string, Mix, std::string>> cases{
      {"a.json", "{\"buses\": [\n", quiet_music, "a.json: line 2"},
      {"a.json", "[1]", quiet_music, "expected an object"},
      {"a.json", R"({"version": 2})", quiet_music, "newer Mixtide"},
      {"a.esproject", R"({"features": []})", quiet_music, "features: expected an object"},
      {"a.json", "{}", Mix{{{"ui", "ui"}}}, "cycle"},
      {"a.json", "{}", custom, R"(bus "ui": effects: a custom effect)"},
  };
  TempDir folder;
  for (const auto& [name, text, mix, message] : cases) {
    EXPECT_THAT(failure(save_mix_file(mix, folder.write(name, text))), HasSubstr(message));
    EXPECT_EQ(read_bytes(folder / name), text);
  }
}

}  // namespace
}  // namespace mixtide::test
