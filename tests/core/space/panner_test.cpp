// Direction, distance, cones and spread, in stereo.
#include "tests/core/space/world.hpp"

namespace mixtide::test {
namespace {

// The rows come from tests/dsp/record_panner.html.
TEST(Panner, AgreesWithChromium) {
  using enum Attenuation;
  struct Row {
    int listener;
    std::array<double, 3> position;
    Attenuation attenuation;
    double rolloff;
    std::array<double, 3> direction, cone;
    double left, right;
  };
  const std::vector<Row> rows{
      {0, {0, 0, -1.5}, inverse, 1, {-1.5, -1, -2}, {360, 360, 0}, 0.70711, 0.70711},
      {1, {3.418, 1.7, 0.971}, linear, 0.8, {-0.5, 0, -1}, {60, 300, 0.2}, 0.43687, 0.87606},
      {2, {3.643, 1.111, 6.532}, exponential, 1.5, {0.5, 1, 0}, {0, 360, 0}, 0.01949, 0.13866},
      {0, {5.601, 0, 2.15}, inverse, 0.3, {1.5, -1, 1}, {90, 180, 0.5}, 0.05695, 0.30728},
      {1, {-4.308, 1.7, -3.687}, inverse, 1, {-1.5, 0, 2}, {30, 330, 0.1}, 0.05259, 0.09487},
      {2, {-5.66, -4.02, 2.36}, linear, 0.8, {-0.5, 1, 3}, {360, 360, 0}, 0.62860, 0.57605},
      {0, {-7.026, 0, 7.803}, exponential, 1.5, {0.5, -1, -2}, {60, 300, 0.2}, 0.07221, 0.03215},
      {1, {3.839, 1.7, -3.244}, inverse, 0.3, {1.5, 0, -1}, {0, 360, 0}, 0.12339, 0.01188},
      {2, {0.829, 4.031, 0.798}, inverse, 1, {-1.5, 1, 0}, {90, 180, 0.5}, 0.32474, 0.07496},
      {0, {-2.043, 0, -4.01}, linear, 0.8, {-0.5, -1, 1}, {30, 330, 0.1}, 0.57161, 0.35030},
      {1, {6.441, 1.7, 2.915}, exponential, 1.5, {0.5, 0, 2}, {360, 360, 0}, 0.12371, 0.14744},
      {2, {6.856, 3.378, 7.479}, inverse, 0.3, {1.5, 1, 3}, {60, 300, 0.2}, 0.04016, 0.10196},
      {0, {8.951, 0, -0.941}, inverse, 1, {-1.5, -1, -2}, {0, 360, 0}, 0.00765, 0.14603},
      {1, {-7.188, 1.7, 0.54}, linear, 0.8, {-0.5, 0, -1}, {90, 180, 0.5}, 0.10971, 0.39560},
      {2, {0.246, 0.787, 3.459}, exponential, 1.5, {0.5, 1, 0}, {30, 330, 0.1}, 0.54719, 0.81135},
      {0, {-0.776, 0, 2.898}, inverse, 0.3, {1.5, -1, 1}, {360, 360, 0}, 0.68982, 0.52941},
      {1, {3.548, 1.7, -6.466}, inverse, 1, {-1.5, 0, 2}, {60, 300, 0.2}, 0.42027, 0.14473},
      {2, {-1.523, 4.375, -1.898}, linear, 0.8, {-0.5, 1, 3}, {0, 360, 0}, 0.63669, 0.00555},
      {0, {-6.068, 0, -4.408}, exponential, 1.5, {0.5, -1, -2}, {90, 180, 0.5}, 0.06548, 0.02127},
      {1, {10.947, 1.7, 2.225}, inverse, 0.3, {1.5, 0, -1}, {30, 330, 0.1}, 0.14906, 0.11029},
      {2, {9.443, 7.511, 5.932}, inverse, 1, {-1.5, 1, 0}, {360, 360, 0}, 0.10925, 0.15603},
      {0, {1.258, 0, -0.817}, linear, 0.8, {-0.5, -1, 1}, {60, 300, 0.2}, 0.24614, 0.83091},
      {1, {0.736, 1.7, -0.032}, exponential, 1.5, {0.5, 0, 2}, {0, 360, 0}, 0.00666, 0.19053},
      {2, {0.299, -1.474, 5.773}, inverse, 0.3, {1.5, 1, 3}, {90, 180, 0.5}, 0.12735, 0.34061},
      {0, {1.247, 0, 5.869}, inverse, 1, {-1.5, -1, -2}, {30, 330, 0.1}, 0.18762, 0.23167},
      {1, {0.435, 1.7, -9.048}, linear, 0.8, {-0.5, 0, -1}, {360, 360, 0}, 0.74574, 0.47507},
      {2, {-5.232, 2.256, -3.488}, exponential, 1.5, {0.5, 1, 0}, {60, 300, 0.2}, 0.07218, 0.01800},
      {0, {-10.371, 0, -1.643}, inverse, 0.3, {1.5, -1, 1}, {0, 360, 0}, 0.34718, 0.02733},
      {1, {4.5, 1.7, -1.974}, inverse, 1, {-1.5, 0, 2}, {90, 180, 0.5}, 0.82722, 0.35107},
      {2, {2.956, 4.255, 2.701}, linear, 0.8, {-0.5, 1, 3}, {30, 330, 0.1}, 0.39331, 0.34790},
  };
  const std::array<Listener, 3> listeners{{
      {.forward = ahead},
      {.position = {3, 1.7f, -2}, .forward = Position{2, 0, 2}, .up = {0, 5, 0}},
      {.position = {1, 2, 3}, .forward = Position{1, 1, 0}, .up = {-1, 1, 1}},
  }};
  const auto floats = [](const std::array<double, 3>& v) {
    return Position{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
  };
  World world(Speakers::stereo, {.min_distance = 2, .max_distance = 40});
  for (const Row& row : rows) {
    world.set_listener(listeners[row.listener]);
    const auto [inner, outer, outer_gain] = floats(row.cone);
    EXPECT_THAT(world.gains_of({.position = floats(row.position),
                                .attenuation = row.attenuation,
                                .rolloff = static_cast<float>(row.rolloff),
                                .direction = floats(row.direction),
                                .cone = Cone{inner, outer, outer_gain}}),
                are_near({row.left, row.right}, 5e-4))
        << "row " << &row - rows.data();
  }
}

TEST(Panner, PansByDirectionOnceAListenerLooksUnlessTheSpaceSaysOtherwise) {
  const Position right{500, 0, 0};
  const Gains by_offset = stereo_at(45, 0.2), by_direction{0, 0.2};
  World world;
  world.set_listener({});
  world.hold({.position = right});
  EXPECT_THAT(world.gains(), are_near(by_offset));
  world.set_listener({.forward = ahead});
  EXPECT_THAT(world.gains(), are_near(by_direction));
  world.set_listener({});
  EXPECT_THAT(world.gains(), are_near(by_offset));
  EXPECT_LT(world.largest_step(), 5e-4);

  EXPECT_THAT(World(Speakers::stereo, {.panning = Panning::offset}).gains_of({.position = right}),
              are_near(by_offset));
  World from_above(Speakers::stereo, {.panning = Panning::direction});
  from_above.set_listener({.angle = static_cast<float>(radians(30))});
  EXPECT_THAT(from_above.gains_of({.position = Position{0, 10}}), are_near(stereo_at(30)));
}

TEST(Panner, AVoicesOwnPanAddsToItsDirection) {
  World world;
  EXPECT_THAT(world.gains_of({.pan = 0.5f, .position = toward(-15)}), are_near(stereo_at(30)));
  EXPECT_THAT(world.gains_of({.pan = 1, .position = toward(60)}), are_near(stereo_at(90)));
}

TEST(Panner, LeftHandedAxesAreMirrored) {
  World world(Speakers::quad, {.left_handed = true});
  world.set_listener({.forward = Position{0, 0, 1}});  // Unity's.
  EXPECT_THAT(world.gains_of({.position = Position{5, 0, 5}}), are_near({0, 1, 0, 0}));
  world.set_listener({.forward = Position{1, 0, 0}, .up = {0, 0, 1}});  // Unreal's.
  EXPECT_THAT(world.gains_of({.position = Position{-5, 5, 0}}), are_near({0, 0, 0, 1}));
  EXPECT_THAT(world.gains_of({.position = Position{5, 0, 5}, .relative = true}), are_near({0, 1, 0, 0}));
}

TEST(Panner, TheSpaceGivesEveryVoiceItsDefaults) {
  World world(Speakers::stereo, {.min_distance = 2,
                                 .max_distance = 22,
                                 .attenuation = Attenuation::linear,
                                 .rolloff = 0.5f,
                                 .radius = 20});
  EXPECT_THAT(world.gains_of({.position = toward(90, 10)}), are_near(stereo_at(45, 0.8), 1e-3));
  EXPECT_THAT(world.gains_of({.position = toward(90, 10), .rolloff = 1, .radius = 1}), are_near({0, 0.6}));
  EXPECT_THAT(world.gains_of({.position = toward(90, 23)}), are_near({0, 0}));
}

TEST(Spread, DrawsAVoiceToTheMiddleAsDoHeightAndNearness) {
  World world;
  const auto is_at = [](double azimuth) { return are_near(stereo_at(azimuth), 1e-3); };
  EXPECT_THAT(world.gains_of({.position = toward(90), .spread = 0.25f}), is_at(67.5));
  EXPECT_THAT(world.gains_of({.position = toward(90), .spread = 1}), is_at(0));
  EXPECT_THAT(world.gains_of({.position = toward(90, 10, 30)}), is_at(45));
  EXPECT_THAT(world.gains_of({.position = toward(90, 10, -30), .spread = 0.25f}), is_at(45));
  EXPECT_THAT(world.gains_of({.position = toward(90, 10, 90)}), is_at(0));
  EXPECT_THAT(world.gains_of({.position = toward(-90, 0.25)}), is_at(-22.5));
  EXPECT_THAT(world.gains_of({.position = toward(-90, 3), .radius = 4}), is_at(-67.5));
  EXPECT_THAT(world.gains_of({.position = Position{}, .radius = 0}), is_at(0));
}

TEST(Spread, OpensAStereoClipIntoItsChannels) {
  World world;
  const Clip clip = levels_clip({0.6, 0.2});
  EXPECT_THAT(world.gains_of({.position = toward(30)}, clip), are_near(stereo_at(30, 0.4)));
  EXPECT_THAT(world.gains_of({.position = toward(30), .spread = 1}, clip),
              are_near({0.6 * half_power, 0.2 * half_power}));
}

TEST(Cones, NeedADirectionAndFollowTheirSetters) {
  World world;
  const Voice voice = world.hold({.position = toward(0), .cone = Cone{60, 180, 0.25f}});
  EXPECT_NEAR(world.gain(), 1, 1e-4);
  voice.set_direction(toward(120));  // 60 degrees from the listener, and so half way out.
  EXPECT_NEAR(world.gain(), 0.625, 1e-4);
  EXPECT_NEAR(world.voices()[0].cone_gain, 0.625, 1e-4);
  voice.set_cone(Cone{0, 90, 0});
  EXPECT_EQ(world.gain(1280), 0);
  EXPECT_TRUE(voice.is_virtual());
  voice.set_direction(Position{});
  EXPECT_NEAR(world.gain(), 1, 1e-4);
  voice.set_direction(ahead);
  voice.set_cone(std::nullopt);
  EXPECT_NEAR(world.gain(), 1, 1e-4);
  EXPECT_LT(world.largest_step(), 2e-3);
}

TEST(Cones, ALongTurnSweepsPastTheListener) {
  World world;
  const Voice voice = world.hold({.position = toward(0), .direction = toward(100), .cone = Cone{0, 160, 0}});
  EXPECT_NEAR(world.gain(128), 0, 1e-4);
  voice.set_direction(toward(-100), 128ms);
  for (const double wanted : {0.5, 1.0, 0.5, 0.0}) EXPECT_NEAR(world.gain(1536), wanted, 2e-3);
}

TEST(Cones, ASlowChangeDoesNotHoldUpAMove) {
  World world;
  const Voice voice = world.hold({.position = Position{-10, 0, -10}, .direction = Position{0, 1, 0}});
  world.render(128);
  voice.set_cone(Cone{0, 90, 0}, 256ms);
  voice.set_position({10, 0, -10}, 128ms);
  EXPECT_THAT(world.gains(6144), are_near(stereo_at(45, 0.5), 1e-3));
}

TEST(RelativeVoices, GoWhereverTheListenerDoes) {
  World world(Speakers::stereo, {.min_distance = 5});
  const Voice voice = world.hold(
      {.position = toward(30), .direction = toward(120), .cone = Cone{0, 360, 0}, .relative = true});
  EXPECT_THAT(world.gains(), are_near(stereo_at(30, 0.25)));
  world.set_listener({.position = {50, 0, 0}, .forward = Position{0, 1, 0}, .up = {1, 0, 0}, .focus = ahead});
  EXPECT_THAT(world.gains(), are_near(stereo_at(30, 0.25)));
  world.set_listener({.forward = toward(90)});
  voice.set_relative(false);
  EXPECT_THAT(world.gains(), are_near(stereo_at(-60, 0.25)));
}

TEST(Panner, AVoiceThatLosesItsPositionIsPlainAgain) {
  for (const Speakers speakers : all_layouts) {
    World world(speakers, {.min_distance = 5});
    const Voice voice = world.hum({.position = toward(120), .direction = ahead, .cone = Cone{0, 360, 0.5f}});
    world.render(640);
    voice.clear_position();
    world.render(1024);
    const Samples out = world.render(480);
    for (int c = 0; c < world.channels(); ++c)
      EXPECT_NEAR(peak(channel(out, c, world.channels())), c < 2 ? 0.5 * half_power : 0, 1e-4);
    voice.set_position(toward(-100));
    world.render(1024);
    EXPECT_LT(world.largest_step(), click_free);
  }
}

TEST(Panner, TheVoiceListSaysWhereAVoiceIsHeard) {
  World world;
  world.hold({.position = toward(-120, 10, 20), .radius = 40});
  for (int round = 0; round < 2; ++round, world.render(128)) {
    const VoiceInfo info = world.voices()[0];
    EXPECT_EQ(info.listener, 0);
    EXPECT_NEAR(info.azimuth.value_or(0), -120, 1e-3);
    EXPECT_NEAR(info.elevation.value_or(0), 20, 1e-3);
    EXPECT_NEAR(info.distance.value_or(0), 10, 1e-4);
    EXPECT_NEAR(info.spread, 0.75, 1e-5);
    EXPECT_NEAR(info.pan, -60.0 / 90 * 0.25, 1e-3);
  }
}

}  // namespace
}  // namespace mixtide::test
