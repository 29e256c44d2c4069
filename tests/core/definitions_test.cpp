// What the designer's definitions and the game's own values make together, and whom a newcomer may displace.
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

/// "ramp" rises by 2^-16 a frame. Any other name is 1 throughout.
struct OnesAndRamp : SoundLibrary {
  Clip clip(std::string_view name) override { return name == "ramp" ? ramp : ones; }
  Clip ones = dc_clip(1, 48000);
  Clip ramp = stereo_clip(counting(48000, 65536));
};

struct DefinedRig : Rig {
  explicit DefinedRig(SoundDefinition definition, MixerOptions options = {})
      : Rig(std::move(options), std::make_unique<OnesAndRamp>()) {
    if (definition.files.empty()) definition.files = {"ones"};
    must(define_sound("s", std::move(definition)));
  }
  float level() { return run(1920).back(); }
};

constexpr Position far_away{5000, 0};

TEST(Designs, TheGamesVolumeMultipliesTheDesigners) {
  const std::vector<std::function<void(Rig&)>> ways{
      [](Rig& rig) { rig.play("s", {.volume = 0.9f}); },
      [](Rig& rig) { rig.play_music("s", {.bus = "sfx", .volume = 0.9f}); },
      [](Rig& rig) { rig.play("s").set_volume(0.9f); },
      [](Rig& rig) { rig.play("s"), rig.set_sound_volume("s", 0.9f); },
      [](Rig& rig) { rig.play("s"), rig.at(500, [&] { rig.set_sound_volume("s", 0.9f); }); },
      [](Rig& rig) {
        const Voice voice = rig.play("s", {.volume = 0.9f});
        voice.set_volume(voice.volume());
      },
  };
  for (const auto& way : ways) {
    for (const SoundDefinition& definition :
         {SoundDefinition{.defaults = {.volume = 0.2f}}, {.volume = Range{0.2f, 0.2f}}}) {
      DefinedRig rig(definition);
      way(rig);
      EXPECT_FLOAT_EQ(rig.level(), 0.18f) << &way - ways.data();
    }
  }
}

TEST(Designs, TheGamesPitchMultipliesTheDesigners) {
  DefinedRig rig({.files = {"ramp"}, .defaults = {.pitch = 0.5f}}, {.resampler = Resampler::linear});
  const auto speed = [&] {
    const Samples heard = rig.run(1920);
    return (heard[1900] - heard[900]) * 65.536;
  };
  const Voice voice = rig.play("s", {.pitch = 3});
  EXPECT_NEAR(speed(), 1.5, 1e-3);
  voice.set_pitch(4);
  EXPECT_NEAR(speed(), 2, 1e-3);
}

TEST(Designs, VoicesFollowTheirDefinitionToItsNewBus) {
  DefinedRig rig({.defaults = {.bus = "ui"}});
  must(rig.apply({{{"old", "master", 0.02f}}, {{"s", {.files = {"ones"}, .defaults = {.bus = "old"}}}}}));
  rig.play("s");
  const Voice moved = rig.play("s", {.volume = 0});
  moved.set_bus("voice");
  EXPECT_FLOAT_EQ(rig.level(), 0.02f);
  must(rig.apply({{{"new", "master", 0.02f}, {.name = "old", .remove = true}},
                  {{"s", {.files = {"ones"}, .defaults = {.bus = "new"}}}}}));
  for (const float sample : rig.run(4800)) ASSERT_NEAR(sample, 0.02, 1e-6);
  EXPECT_EQ(rig.voices()[0].bus, "new");
  EXPECT_EQ(rig.voices()[1].bus, "voice");
}

TEST(Designs, WhatAnEmitterLeavesUnsetIsTheDefinitions) {
  DefinedRig rig({.defaults = {.bus = "music", .loop = true, .min_distance = 2, .max_distance = 200}});
  Emitter emitter(rig);
  EmitterSettings settings{.sound = "s", .play_on_awake = true, .spatial = true, .position = {0, 80}};
  const auto level_with = [&](auto change) {
    change();
    emitter.set(settings);
    return rig.level();
  };
  EXPECT_FLOAT_EQ(level_with([] {}), 0.8f / 40);
  EXPECT_FLOAT_EQ(level_with([&] { settings.min_distance = 100; }), 0.8f);
  EXPECT_FLOAT_EQ(level_with([&] { settings.min_distance.reset(); }), 0.8f / 40);
  EXPECT_FLOAT_EQ(level_with([&] { settings.bus = "ui"; }), 1.0f / 40);
  EXPECT_FLOAT_EQ(level_with([&] { settings.bus = {}; }), 0.8f / 40);
  const Voice voice = emitter.voice();
  voice.pause();
  EXPECT_EQ(level_with([&] { settings.spatial = false; }), 0);
  EXPECT_FLOAT_EQ(level_with([&] { voice.resume(); }), 0.8f);
  EXPECT_EQ(emitter.voice(), voice);
}

/// Runs `check` with plays made at once, and with dated ones, which the renderer admits.
void both_ways(const SoundDefinition& definition, const MixerOptions& options, const auto& check) {
  for (const bool dated : {false, true}) {
    SCOPED_TRACE(dated ? "dated" : "at once");
    DefinedRig rig(definition, options);
    check(rig, [&](const PlayOptions& play) {
      rig.schedule_at(dated ? rig.now() + 1 : 0);
      const Voice voice = rig.play("s", play);
      rig.run(640);
      return voice;
    });
  }
}

TEST(Newcomers, NeverDisplaceAMoreImportantOrAudibleVoice) {
  const auto check = [](Rig& rig, const auto& play) {
    const Voice near = play({.priority = 5, .position = Position{10, 0}});
    for (const PlayOptions& newcomer : {PlayOptions{.priority = 4}, {.priority = 5, .position = far_away}})
      EXPECT_EQ(rig.end_of(play(newcomer)).outcome, Outcome::rejected);
    EXPECT_TRUE(near.playing());
    EXPECT_TRUE(play({.priority = 5}).playing());
    EXPECT_EQ(rig.end_of(near).outcome, Outcome::stolen);
  };
  both_ways({.max_instances = 1}, {}, check);
  both_ways({}, {.voices = 1}, check);
}

TEST(Newcomers, OutOfEarshotTakeThePlaceOfAnotherThatIs) {
  const auto check = [](Rig& rig, const auto& play) {
    const Voice near = play({});
    const Voice unheard = play({.position = far_away});
    EXPECT_TRUE(play({.position = far_away}).playing());
    EXPECT_TRUE(near.playing());
    EXPECT_EQ(rig.end_of(unheard).outcome, Outcome::stolen);
  };
  both_ways({.max_instances = 2}, {}, check);
  both_ways({}, {.voices = 2}, check);
}

TEST(Newcomers, OutOfEarshotStartNoCooldown) {
  both_ways({.cooldown = 1s}, {}, [](Rig& rig, const auto& play) {
    play({.position = far_away});
    EXPECT_TRUE(play({}).playing());
    EXPECT_EQ(rig.end_of(play({})).reason, Reason::cooldown);
  });
}

TEST(Ranking, WhatCannotBeHeardTakesNoPlaceInTheMix) {
  for (const bool muted : {true, false}) {
    Rig rig;
    must(rig.create_bus("steps", "sfx"));
    must(muted ? rig.bus("sfx").set_muted(true) : rig.bus("sfx").set_volume(0));
    for (int i = 0; i < 256; ++i) rig.play(dc_clip(), {.bus = "steps", .loop = true, .priority = 9});
    rig.run(256);
    rig.play(dc_clip(0.25f), {.bus = "ui"});
    EXPECT_EQ(rig.run(256), Samples(256, 0.25f));
  }
}

TEST(Ranking, ABusThatOnlyADuckRuleHearsKeepsItsPlace) {
  Rig rig({.audible_voices = 2});
  must(rig.apply(
      {{{"hidden", "master", 0.0f}, {"key", "hidden"}, {.name = "sfx", .duck = {{{"key", 0.5f, 2ms}}}}}}));
  rig.play(dc_clip(), {.bus = "key", .loop = true, .priority = 1});
  rig.play(dc_clip(), {.loop = true});
  rig.play(dc_clip(0.001f), {.volume = 0.5f, .loop = true});
  EXPECT_FLOAT_EQ(rig.run(9600).back(), 0.25f);
}

}  // namespace
}  // namespace mixtide::test
