// Parameters, links, snapshots and bus pitch, as they are heard.
#include <gmock/gmock.h>

#include <random>

#include "tests/core/music/score_rig.hpp"
#include "tests/support/allocations.hpp"

namespace mixtide::test {
namespace {

using testing::HasSubstr;

struct Drives : testing::Test {
  Drives() {
    rig.add("level", Samples(4800, 0.5f));
    rig.add("tone", sine(1000, 0.5, 4800));
    must(rig.apply({.sounds = {{"hum", {.files = {"level"}, .defaults = {.loop = true}}},
                               {"whine", {.files = {"tone"}, .defaults = {.loop = true}}}},
                    .parameters = {{"danger", {}}}}));
  }
  /// What is heard once the parameter has come to a value.
  Samples settled(float danger) {
    must(rig.set_parameter("danger", danger));
    return slice(rig.play_on(9600), 4800);
  }
  ScoreRig rig;
};

TEST_F(Drives, ALinkFollowsItsPointsAndMultipliesTheSlider) {
  must(rig.apply(
      {.links = {{"danger", {.bus = "sfx", .key = "volume"}, {{1, 0}, {3, 1}, {4, 1}, {4, 0.5f}}}}}));
  must(rig.bus("sfx").set_volume(0.5f));
  rig.play("hum");
  for (const auto& [danger, gain] : {std::pair(0.0f, 0.0), {1.5f, 0.25}, {3.9f, 1}, {4.1f, 0.5}, {99, 0.5}})
    EXPECT_NEAR(settled(danger).back(), 0.25 * gain, 1e-6) << danger;
  EXPECT_EQ(rig.bus("sfx").settings().volume, 0.5f);
  EXPECT_LE(max_step(rig.heard), click_free);
}

TEST_F(Drives, AParameterTakesItsGlide) {
  must(rig.apply({.parameters = {{"danger", {.glide = 500ms}}},
                  .links = {{"danger", {.sound = "hum", .key = "volume"}, {{0, 0}, {1, 1}}}}}));
  rig.play("hum");
  rig.play_on(1280);
  must(rig.set_parameter("danger", 1));
  const Samples heard = rig.play_on(30000);
  EXPECT_NEAR(heard[12000], 0.25, 0.01);
  EXPECT_EQ(heard.back(), 0.5f);
}

TEST_F(Drives, PitchAndFrequencyMoveInOctaves) {
  must(rig.apply(
      {.buses = {{.name = "sfx", .effects = {{Filter{.q = -3.0103f, .id = "muffle"}}}}},
       .links = {
           {"danger", {.sound = "whine", .key = "pitch"}, {{0, 1}, {1, 4}}},
           {"danger", {.bus = "sfx", .effect = "muffle", .key = "frequency"}, {{0, 250}, {1, 16000}}}}}));
  rig.play("whine");
  // Halfway, the tone is at 2 kHz, and so is the corner.
  EXPECT_NEAR(to_db(fit_tone(settled(0.5f), 2000).amplitude / 0.5), -3.01, 0.02);
}

TEST_F(Drives, AVoiceKeepsToItsOwnValue) {
  must(rig.apply({.links = {{"danger", {.sound = "hum", .key = "volume"}, {{0, 0}, {1, 1}}}}}));
  const Voice own = rig.play("hum", {.parameters = {{{"danger", 0.25f}}}});
  rig.play("hum");
  EXPECT_NEAR(settled(0.5f).back(), 0.5 * (0.25 + 0.5), 1e-6);
  must(own.set_parameter("danger", 1));
  EXPECT_NEAR(settled(0).back(), 0.5, 1e-6);
}

TEST_F(Drives, DistanceIsEachVoicesOwn) {
  const PlayOptions ahead{.position = Position{0, 0, -30}, .rolloff = 0.0f};
  const Voice plain = rig.play("hum", ahead);
  const float full = rig.play_on(1280).back();
  plain.stop();
  must(rig.apply({.links = {{"distance", {.sound = "hum", .key = "volume"}, {{0, 1}, {40, 0}}}}}));
  const Voice voice = rig.play("hum", ahead);
  EXPECT_NEAR(rig.play_on(4800).back(), full * 0.25, 1e-5);
  voice.set_position({0, 0, -10});
  EXPECT_NEAR(rig.play_on(4800).back(), full * 0.75, 1e-5);
}

TEST_F(Drives, ALayerAndASendFollowTheirLinks) {
  must(rig.apply(
      {.buses = {{.name = "sfx", .sends = {{{"ui", 1}}}}},
       .sounds = {{"stems", {.defaults = {.loop = true}, .layers = {{"a", "level"}, {"b", "level"}}}}},
       .links = {{"danger", {.sound = "stems", .layer = "b", .key = "volume"}, {{0, 0}, {1, 1}}},
                 {"danger", {.bus = "sfx", .send = "ui", .key = "gain"}, {{0, 0}, {1, 0.4f}}}}}));
  rig.play("stems", {.volume = 0.5f});
  EXPECT_NEAR(settled(0.5f).back(), 0.25 * 1.5 * 1.2, 1e-6);
}

TEST_F(Drives, SnapshotsMultiplyVolumesAndPullOtherValuesInTheOrderRaised) {
  const MixTarget volume{.bus = "sfx", .key = "volume"}, gain{.bus = "sfx", .effect = 0, .key = "gainDb"};
  must(rig.apply({.buses = {{.name = "sfx", .effects = {{Gain{}}}}},
                  .snapshots = {{"a", {{volume, 0.5f}, {gain, -20}}}, {"b", {{volume, 0.2f}, {gain, -6}}}}}));
  rig.play("hum");
  must(rig.set_snapshot("b", 1));
  must(rig.set_snapshot("a", 0.5f));
  EXPECT_NEAR(to_db(rig.play_on(9600).back() / (0.5 * 0.2 * 0.75)), -13, 0.001);
}

TEST_F(Drives, SnapshotsInAnyOrderLeaveTheMixExactlyAsItWas) {
  const MixTarget gain{.bus = "sfx", .effect = 0, .key = "gainDb"};
  must(rig.apply(
      {.buses = {{.name = "sfx", .effects = {{Gain{-3}}}}},
       .snapshots = {{"0", {{{.bus = "sfx", .key = "volume"}, 0.3f}, {gain, -20}}},
                     {"1", {{{.sound = "hum", .key = "volume"}, 0.7f}, {{.sound = "hum", .key = "pan"}, 1}}},
                     {"2", {{{.bus = "master", .key = "volume"}, 0.1f}, {gain, 5}}}}}));
  rig.play("hum");
  const float before = rig.play_on(4800).back();
  std::mt19937 random(2);
  for (const float slider : {1.0f, 0.5f, 0.25f, 1.0f}) {
    for (int step = 0; step < 12; ++step) {
      must(rig.set_snapshot(std::to_string(random() % 3), static_cast<float>(1 + random() % 4) / 4, 30ms));
      if (step == 6) must(rig.bus("sfx").set_volume(slider));
      rig.play_on(random() % 2000);
    }
    EXPECT_NE(rig.heard.back(), before * slider);
    std::array<std::string, 3> names{"0", "1", "2"};
    std::ranges::shuffle(names, random);
    for (const std::string& name : names) must(rig.set_snapshot(name, 0, 1ms * (15 + random() % 50)));
    EXPECT_EQ(rig.play_on(9600).back(), before * slider);
    EXPECT_EQ(rig.bus("sfx").settings().volume, slider);
  }
  EXPECT_LE(max_step(rig.heard), click_free);
}

TEST_F(Drives, BusPitchMultipliesDownTheTree) {
  must(rig.create_bus("cars", "sfx"));
  rig.play("whine", {.bus = "cars", .pitch = 1.5f});
  must(rig.bus("sfx").set_pitch(0.5f));
  must(rig.bus("cars").set_pitch(0.8f));
  EXPECT_GT(fit_tone(settled(0), 600).sinad_db(), 70);
}

TEST_F(Drives, SettingAParameterOrAWeightAllocatesNothing) {
  must(rig.apply({.links = {{"danger", {.sound = "hum", .key = "volume"}, {{0, 0}, {1, 1}}}},
                  .snapshots = {{"paused", {{{.bus = "sfx", .key = "volume"}, 0.5f}}}}}));
  rig.play("hum");
  rig.play_on(256);
  Samples out(2 * 4800);
  EXPECT_EQ(heap_use_of([&] {
              static_cast<void>(rig.set_parameter("danger", 1));
              static_cast<void>(rig.set_snapshot("paused", 1));
              rig.renderer().render(out);
            }).allocations,
            0);
  EXPECT_EQ(out.back(), 0.25f);
}

TEST_F(Drives, BadInputNamesTheNearestAndChangesNothing) {
  const auto refusal = [&](ParameterLink link) {
    return rig.apply({.links = {std::move(link)}}).error().message();
  };
  const std::vector<LinkPoint> line{{0, 0}, {1, 1}};
  EXPECT_THAT(rig.set_parameter("dangr", 1).error().message(), HasSubstr("danger"));
  EXPECT_THAT(refusal({"dangr", {.bus = "sfx", .key = "volume"}, line}), HasSubstr("danger"));
  EXPECT_THAT(refusal({"danger", {.bus = "sfxx", .key = "volume"}, line}), HasSubstr("sfx"));
  EXPECT_THAT(refusal({"danger", {.sound = "hum", .key = "volme"}, line}), HasSubstr("volume"));
  EXPECT_THAT(refusal({"danger", {.bus = "sfx", .key = "volume"}, {{1, 0}, {0, 1}}}), HasSubstr("points"));
  EXPECT_FALSE(rig.set_parameter("danger", NAN));
  EXPECT_FALSE(rig.set_snapshot("none", 1));
  EXPECT_TRUE(rig.mix().links.empty());
  EXPECT_EQ(rig.parameter("danger"), 0);
}

}  // namespace
}  // namespace mixtide::test
