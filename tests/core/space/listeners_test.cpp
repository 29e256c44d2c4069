// Turning, focus, split screens, and moving without a click.
#include "tests/core/space/world.hpp"

namespace mixtide::test {
namespace {

Listener player(int index, float x) {
  return {.position = {x, 0, 0}, .forward = ahead, .index = index};
}

TEST(Listeners, MeasureDistanceFromTheirFocusAndDirectionFromThemselves) {
  World world(Speakers::stereo, {.min_distance = 1});
  world.set_listener({.forward = ahead, .focus = toward(30, 8)});
  world.hold({.position = toward(30, 10)});
  EXPECT_THAT(world.gains(), are_near(stereo_at(30, 0.5)));
  world.set_listener({.forward = ahead}, 128ms);
  EXPECT_THAT(world.gains(3072), are_near(stereo_at(30, 1.0 / 6), 1e-3));
  EXPECT_THAT(world.gains(3200), are_near(stereo_at(30, 0.1)));
}

TEST(Listeners, ALongTurnTakesTheShortWayAtAnEvenPace) {
  for (const bool left_handed : {false, true}) {
    World world(Speakers::stereo, {.left_handed = left_handed});
    world.set_listener({.forward = toward(100)});
    world.hold({.position = toward(180)});
    world.render(1024);
    world.set_listener({.forward = toward(-100)}, 128ms);
    for (const double azimuth : {40, 0, -40, -80})
      EXPECT_THAT(world.gains(1536), are_near(stereo_at(left_handed ? -azimuth : azimuth), 1e-3));
  }
}

TEST(Listeners, ALongRollAndAHalfTurnKeepTheirAxesSquare) {
  World world;
  world.hold({.position = toward(90)});
  world.render(128);
  world.set_listener({.forward = ahead, .up = {1, 0, 0}}, 96ms);
  EXPECT_THAT(world.gains(1536), are_near(stereo_at(45), 1e-3)) << "30 degrees up";
  world.set_listener({.forward = ahead});
  world.render(1024);
  world.set_listener({.forward = toward(180)}, 128ms);
  for (const double azimuth : {45, 0, -45, -90})
    EXPECT_THAT(world.gains(1536), are_near(stereo_at(azimuth), 1e-3));
}

TEST(Listeners, ALongMoveFollowsItsPath) {
  World world;
  world.set_listener(player(0, -10));
  world.hold({.position = toward(0)});
  world.render(1024);
  world.set_listener(player(0, 30), 128ms);
  for (const double x : {0, 10, 20, 30})
    EXPECT_THAT(world.gains(1536), are_near(stereo_at(-std::atan(x / 10) / radians(1)), 1e-3));
}

TEST(Listeners, TheNearestOfFourHearsAVoiceUnlessItIsPinned) {
  World world(Speakers::stereo, {.min_distance = 1});
  for (int index = 0; index < 4; ++index) world.set_listener(player(index, 20.0f * index));
  for (int index = 0; index < 4; ++index)
    EXPECT_THAT(world.gains_of({.position = Position{20.0f * index + 4}}), are_near({0, 0.25}));
  const PlayOptions pinned{.position = Position{4}, .listener = 1};
  EXPECT_THAT(world.gains_of(pinned), are_near({1.0 / 16, 0}));
  world.set_listener({.index = 1, .enabled = false});
  EXPECT_THAT(world.gains_of(pinned), are_near({0, 0.25}));
  EXPECT_FALSE(world.listener(1).enabled);
  EXPECT_EQ(world.listener(3), player(3, 60));
}

TEST(Listeners, HandAVoiceOverIn200MillisecondsOnceAnotherIsAFifthNearer) {
  World world(Speakers::stereo, {.min_distance = 1});
  Listener second = player(1, 18);
  second.velocity = {-34.3f, 0, 0};
  world.set_listener(second);
  const Voice voice = world.hold({.position = Position{8}});
  world.render(128);
  voice.set_position({9.9f});
  EXPECT_THAT(world.gains(), are_near({0, 1 / 9.9}));
  voice.set_position({10.1f});
  // A game that goes on placing it does not hurry the glide.
  for (int frame = 0; frame < 6; ++frame, voice.set_position({10.1f})) world.render(800);
  EXPECT_THAT(world.gains(1), are_near(stereo_at(0, (1 / 9.9 + 1 / 7.9) / 2), 2e-3));
  EXPECT_THAT(world.gains(4927), are_near({1 / 7.9, 0}));
  EXPECT_EQ(world.voices()[0].listener, 1);
  voice.set_position({8.1f});
  EXPECT_THAT(world.gains(), are_near({1 / 9.9, 0}));
}

TEST(Listeners, WithNoneEnabledOnlyVoicesWithNoPositionAreHeard) {
  World world;
  world.hold({.position = toward(90)});
  world.hold({.volume = 0.5f, .position = toward(90), .relative = true});
  world.hold({.volume = 0.25f, .pan = -1});
  EXPECT_THAT(world.gains(), are_near({0.25, 1.5}));
  world.set_listener({.forward = ahead, .enabled = false});
  EXPECT_THAT(world.gains(9728), are_near({0.25, 0}));
  world.set_listener(player(2, 0));
  EXPECT_THAT(world.gains(9728), are_near({0.25, 1.5}));
  EXPECT_EQ(world.voices()[1].listener, 2);
  EXPECT_LT(world.largest_step(), 1e-3);
}

TEST(Listeners, AFullPoolJudgesAVoiceByTheListenerThatHearsIt) {
  World world(Speakers::stereo, {.min_distance = 1}, {.voices = 2, .steal = StealPolicy::quietest});
  world.set_listener(player(1, 500));
  const Voice by_second = world.play(dc_clip(), {.position = Position{501}});
  const Voice far = world.play(dc_clip(), {.position = Position{50}});
  world.play(dc_clip());
  world.render(512);
  EXPECT_EQ(world.end_of(far).outcome, Outcome::stolen);
  EXPECT_TRUE(by_second.playing());
}

class Motion : public testing::TestWithParam<Speakers> {
 protected:
  void TearDown() override {
    EXPECT_LT(world.largest_step(), click_free);
    EXPECT_GT(peak(world.all), 0.2);
  }
  World world{GetParam(), {}, {.quantum = 32}};
};

TEST_P(Motion, CirclingAndFlyingOverNeverClick) {
  const Voice voice = world.hum({.position = toward(0)});
  for (int step = 0; step < 16; ++step) {
    voice.set_position(step < 9 ? toward(47 * step) : toward(90, 10, 30 * (step - 9)));
    world.render(800);
  }
}

TEST_P(Motion, PassingThroughTheListenerNeverClicks) {
  const Voice voice = world.hum({.position = toward(-90, 3)});
  world.render(576);
  voice.set_position(toward(90, 3), 80ms);
  world.render(3904);
  voice.set_position(toward(-90, 3));
  world.render(896);
  // However fast it goes, and whenever in the wave.
  for (const double side : {90, -90}) {
    voice.set_position(toward(side, 90), 70ms);
    world.render(3488);
  }
}

TEST_P(Motion, AJumpThatALongMoveFollowsNeverClicks) {
  const Voice voice = world.hum({.position = toward(-90)});
  world.render(576);
  voice.set_position(toward(90));
  voice.set_position(toward(120), 1s);
  world.render(960);
  world.set_listener({.forward = toward(180)});
  world.set_listener({.forward = toward(170)}, 1s);
  world.render(960);
}

TEST_P(Motion, TheHardEdgeOfAConeNeverClicks) {
  const Voice voice = world.hum({.position = toward(0), .direction = toward(180), .cone = Cone{90, 90, 0}});
  world.render(576);
  for (const double azimuth : {90, 180, -100}) {
    voice.set_direction(toward(azimuth), 70ms);
    world.render(3456);
  }
}

TEST_P(Motion, BeingHandedOverNeverClicks) {
  world.set_listener(player(1, 20));
  const Voice voice = world.hum({.position = Position{5}});
  world.render(576);
  voice.set_position({15});
  world.render(4800);
  voice.set_listener(0);
  world.render(960);
  world.set_listener({.enabled = false});
  world.render(960);
}

INSTANTIATE_TEST_SUITE_P(Layouts, Motion, testing::ValuesIn(all_layouts));

}  // namespace
}  // namespace mixtide::test
