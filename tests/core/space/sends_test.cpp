// A voice's sends, and the faders that they follow.
#include "tests/core/space/world.hpp"

namespace mixtide::test {
namespace {

/// Has the buses "hall", and "steps" under "sfx". Its voices are hard right, so that level() is their gain.
class VoiceSending : public testing::Test, protected World {
 protected:
  VoiceSending() { must(apply({{{.name = "hall"}, {.name = "steps", .parent = "sfx"}}})); }
  Voice step(const Sends& sends) { return hold({.bus = "steps", .pan = 1, .sends = sends}); }
  double level(std::size_t frames = 1792) { return gains(frames)[1]; }
};

TEST_F(VoiceSending, IsTakenAfterTheGainsAndFiltersInEveryLayout) {
  for (const Speakers speakers : all_layouts) {
    const auto heard = [&](float volume, const Sends& sends) {
      World world(speakers, {.min_distance = 5});
      world.play(mono_clip(noise(400, 1)),
                 {.volume = volume, .lowpass = 3000, .position = toward(120), .sends = sends});
      return world.render(512);
    };
    EXPECT_LT(max_difference(heard(0.25f, {{"ui", 1}, {"music", 0.5f}, {"ui", 0.25f}, {"master", 0.35f}}),
                             heard(0.75f, {})),
              1e-6);
  }
}

TEST_F(VoiceSending, FollowsEachFaderAboveTheVoiceOnce) {
  step({{"hall", 0.5f}});
  EXPECT_NEAR(level(), 1.5, 1e-6);
  must(bus("steps").set_volume(0.5f));
  must(bus("sfx").set_volume(0.5f));
  must(bus("master").set_volume(0.5f));
  EXPECT_NEAR(level(), 1.5 / 8, 1e-6);
  must(bus("hall").set_parent("sfx"));
  EXPECT_NEAR(level(), 1.5 / 8, 1e-6);
  must(bus("hall").set_parent("steps"));
  EXPECT_NEAR(level(), 1.5 / 8, 1e-6);
  must(bus("hall").set_parent("master"));
  must(bus("sfx").set_muted(true));
  EXPECT_EQ(level(), 0);
  EXPECT_LT(largest_step(), 0.005);
}

TEST_F(VoiceSending, KeepsStepWithAFadersRampAndPassesItsBussEffects) {
  must(bus("steps").set_effects({Gain{-200}}));
  step({{"hall", 1}});
  render(128);
  must(bus("sfx").set_volume(0, 80ms));
  for (const double wanted : {2.0 / 3, 1.0 / 3, 0.0}) EXPECT_NEAR(level(1280), wanted, 2e-3);
}

TEST_F(VoiceSending, RampsToNewSendsAndFollowsAVoiceToAnotherBus) {
  must(bus("hall").set_volume(0.5f));
  const Voice voice = step({});
  render(128);
  EXPECT_TRUE(voice.set_sends({{"hall", 2}}, 80ms));
  EXPECT_NEAR(level(1920), 1.5, 1e-3);
  EXPECT_NEAR(level(2048), 2, 1e-6);
  voice.set_bus("music");
  EXPECT_NEAR(level(), 2 * 0.8, 1e-6);
  voice.set_sends({{"ui", 0.25f}});
  EXPECT_NEAR(level(), 1.25 * 0.8, 1e-6);
  voice.set_sends({});
  EXPECT_NEAR(level(), 0.8, 1e-6);
  EXPECT_LT(largest_step(), 0.005);
}

TEST_F(VoiceSending, FindsRoomHoweverManyOldSendsStillFade) {
  const Voice voice = step({});
  render(128);
  for (int index = 0; index < 12; ++index) {
    const std::string name = "room" + std::to_string(index);
    must(create_bus(name));
    voice.set_sends({{name, 1}}, index < 11 ? Over(10s) : Over());
    render(128);
  }
  EXPECT_NEAR(level(), 2, 1e-6);
  EXPECT_LT(largest_step(), 0.005);
}

TEST_F(VoiceSending, EndsWithItsBusAndIsNotInheritedByANamesake) {
  step({{"hall", 1}});
  EXPECT_NEAR(level(), 2, 1e-6);
  must(bus("hall").remove());
  EXPECT_NEAR(level(3072), 1, 1e-6);
  must(create_bus("hall"));
  EXPECT_NEAR(level(), 1, 1e-6);
  EXPECT_LT(largest_step(), 0.005);
}

TEST_F(VoiceSending, IsNotLeftToTheNextVoiceOfASlot) {
  hold({.position = toward(90), .spread = 1, .relative = true, .sends = {{"hall", 1}}}).stop();
  render(512);
  EXPECT_THAT(gains_of({.position = toward(90)}), are_near({0, 1}));
}

class AnyName : public SoundLibrary {
  Clip clip(std::string_view /*name*/) override { return levels_clip({1}); }
};

TEST(SpatialDefinitions, GiveAPlayWhatItLeavesEmpty) {
  World world(Speakers::stereo, {}, {}, false, std::make_unique<AnyName>());
  must(world.create_bus("hall"));
  must(world.define_sound("car", {.files = {"a"}, .defaults = {.spread = 1, .sends = {{"hall", 1}}}}));
  const auto gains_for = [&](const PlayOptions& options) {
    world.stop_all();
    world.play("car", options);
    return world.gains();
  };
  EXPECT_THAT(gains_for({.position = toward(90)}), are_near(stereo_at(0, 2)));
  EXPECT_THAT(gains_for({.position = toward(90), .spread = 0, .sends = std::vector<Send>()}),
              are_near({0, 1}));
  must(world.bus("hall").remove());
  EXPECT_THAT(gains_for({.position = toward(90)}), are_near(stereo_at(0)));
  EXPECT_EQ(world.sound_definition("car")->defaults.sends.size(), 0U);
}

TEST(SpatialEmitters, FollowEachFieldAndGoBackToTheDefaults) {
  World world(Speakers::stereo, {.min_distance = 5}, {}, false, std::make_unique<AnyName>());
  world.set_listener({.position = {30}, .forward = ahead, .index = 1});
  const EmitterSettings plain{
      .sound = "a", .loop = true, .play_on_awake = true, .spatial = true, .position = toward(90)};
  const std::vector<std::pair<std::function<void(EmitterSettings&)>, Gains>> cases{
      {[](auto& to) { to.spread = 0.5f; }, stereo_at(45, 0.5)},
      {[](auto& to) { to.radius = 20; }, stereo_at(45, 0.5)},
      {[](auto& to) { to.min_distance = 1; }, {0, 0.1}},
      {[](auto& to) { to.direction = ahead, to.cone = Cone{0, 360, 0}; }, {0, 0.25}},
      {[](auto& to) { to.sends = {{"ui", 1}}; }, {0, 1}},
      {[](auto& to) { to.listener = 1; }, {0.25, 0}},
      {[](auto& to) { to.listener = 1, to.relative = true; }, {0, 0.5}},
      {[](auto& to) { to.velocity = Position{NAN}, to.sends = {{"none", 1}}, to.spread = 1; },
       stereo_at(0, 0.5)},
  };
  Emitter emitter(world);
  emitter.set(plain);
  for (const auto& [change, wanted] : cases) {
    EmitterSettings settings = plain;
    change(settings);
    emitter.set(settings);
    EXPECT_THAT(world.gains(settings.listener ? 9728 : 896), are_near(wanted, 1e-3));
    emitter.set(plain);
    EXPECT_THAT(world.gains(settings.listener ? 9728 : 896), are_near({0, 0.5}));
  }
  EmitterSettings moving = plain;
  moving.velocity = Position{-343};
  moving.doppler = 0.5f;
  emitter.set(moving);
  world.render(128);
  EXPECT_FLOAT_EQ(world.voices()[0].doppler, 2);
  emitter.play();
  world.render(512);
  EXPECT_FLOAT_EQ(world.voices()[0].doppler, 2);
}

}  // namespace
}  // namespace mixtide::test
