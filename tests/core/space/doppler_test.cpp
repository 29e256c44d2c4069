// Doppler, measured as the frequency of a rendered tone.
#include "tests/core/space/world.hpp"

namespace mixtide::test {
namespace {

Clip kilohertz() {
  return mono_clip(sine(1000, 0.5, 4800));
}

/// What the next frames multiply 1 kHz by, from their first and last upward crossings.
double pitch_heard(World& world, std::size_t frames = 1024) {
  const Samples left = channel(world.render(frames), 0, world.channels());
  std::vector<double> crossings;
  for (std::size_t i = 1; i < left.size(); ++i) {
    if (left[i - 1] < 0 && left[i] >= 0) crossings.push_back(i - left[i] / double{left[i] - left[i - 1]});
  }
  return crossings.size() < 2 ? 0 : 48.0 * (crossings.size() - 1) / (crossings.back() - crossings.front());
}

double settled_pitch(World& world, std::size_t frames = 1024) {
  world.render(1024);
  return pitch_heard(world, frames);
}

TEST(Doppler, FollowsItsFormulaForASourceAListenerAndBoth) {
  // From the source to the listener is (0.6, 0, 0.8).
  const Position place{-6, 0, -8};
  struct Case {
    Position source, listener;
    double wanted;
  };
  const std::vector<Case> cases{
      {{30, 0, 40}, {}, 343.0 / 293}, {{0, 9, -100}, {}, 343.0 / 423},        {{}, {-50, 0, 0}, 373.0 / 343},
      {{}, {0, 0, 50}, 303.0 / 343},  {{50, 0, 0}, {0, 0, -25}, 363.0 / 313}, {{40, 70, -30}, {}, 1},
      {{20, 5, 20}, {20, 5, 20}, 1},
  };
  for (const Speakers speakers : {Speakers::stereo, Speakers::headphones, Speakers::surround_5_1}) {
    World world(speakers);
    const Voice voice = world.loop(kilohertz(), {.position = place});
    for (const auto& [source, listener, wanted] : cases) {
      voice.set_velocity(source);
      world.set_listener({.forward = ahead, .velocity = listener});
      EXPECT_NEAR(settled_pitch(world, 512) / wanted, 1, 1e-4) << wanted;
      EXPECT_NEAR(world.voices()[0].doppler / wanted, 1, 1e-6);
    }
  }
}

TEST(Doppler, ReachesAVoiceOfA2dGameFromItsFirstFrame) {
  World world;
  world.set_listener({.velocity = {34.3f, 0}});
  world.loop(kilohertz(), {.position = Position{50, 0}});
  EXPECT_NEAR(pitch_heard(world, 256), 1.1, 1e-4);
  world.set_listener({});
  EXPECT_NEAR(settled_pitch(world), 1, 1e-4);
}

TEST(Doppler, TakesBothScalesTheSpeedOfSoundAndThePitch) {
  World world(Speakers::stereo, {.speed_of_sound = 1000, .doppler = 4});
  const Voice voice = world.loop(
      kilohertz(), {.pitch = 0.5f, .position = toward(0), .velocity = Position{0, 0, 100}, .doppler = 0.5f});
  EXPECT_NEAR(pitch_heard(world), 0.5 * 1000 / 800, 1e-4);
  voice.set_doppler(0);
  EXPECT_NEAR(settled_pitch(world), 0.5, 1e-4);
}

TEST(Doppler, IgnoresMovesNoDistanceAndARelativeVoicesListener) {
  World world;
  const Voice voice = world.loop(kilohertz(), {.position = toward(0, 90)});
  voice.set_position(toward(0, 5), 100ms);
  EXPECT_NEAR(pitch_heard(world, 4800), 1, 1e-4);
  voice.set_position({});
  voice.set_velocity({0, 0, 100});
  EXPECT_NEAR(settled_pitch(world), 1, 1e-4);
  voice.set_position(toward(0));
  voice.set_relative(true);
  world.set_listener({.forward = toward(90), .velocity = {100, 0, -100}});
  EXPECT_NEAR(settled_pitch(world), 343.0 / 243, 1e-4);
  voice.clear_position();
  EXPECT_NEAR(settled_pitch(world), 1, 1e-4);
}

TEST(Doppler, StaysFiniteAndAudibleAtAnySpeed) {
  const std::vector<std::array<float, 3>> cases{{343, 0, 4},     {3e38f, 0, 4},     {-3e38f, 0, 0.25f},
                                                {0, 343, 0.25f}, {0, 3e38f, 0.25f}, {0, -3e38f, 4},
                                                {343, 343, 1},   {3e38f, 3e38f, 1}, {-3e38f, -3e38f, 1}};
  World world;
  const Voice voice = world.loop(kilohertz(), {.position = toward(0)});
  for (const auto& [source, listener, wanted] : cases) {
    voice.set_velocity({0, 0, source});
    world.set_listener({.forward = ahead, .velocity = {0, 0, listener}});
    EXPECT_NEAR(settled_pitch(world) / wanted, 1, 1e-3) << source << ", " << listener;
    EXPECT_NEAR(peak(world.render(512)), 0.5 * half_power, 0.02);
  }
  EXPECT_TRUE(all_finite(world.all));
}

TEST(Doppler, AllPitchTogetherIsHeldWithinItsRange) {
  for (const auto& [pitch, speed, wanted] :
       {std::array{4.0f, 343.0f, 8.0f}, {1.0f / 32, -9000.0f, 1.0f / 64}}) {
    World world;
    const Voice voice =
        world.play(mono_clip(Samples(48000, 1)),
                   {.pitch = pitch, .position = toward(0), .velocity = Position{0, 0, speed}});
    world.render(1024);
    EXPECT_NEAR(voice.position().count() * 48000, 1024 * wanted, 1);
  }
}

TEST(Doppler, BendsAlongALongMoveAndALongChangeOfSpeed) {
  World world;
  const Voice voice =
      world.loop(kilohertz(), {.position = Position{-8, 0, -3}, .velocity = Position{50, 0, 0}});
  world.render(128);
  voice.set_position({8, 0, -3}, 320ms);
  // Each window is centred on a quarter of the way.
  world.render(3840 - 128);
  for (const double along : {0.8, 0.0, -0.8}) {
    EXPECT_NEAR(pitch_heard(world, 256), 343 / (343 - 50 * along), 0.008);
    world.render(3840 - 256);
  }
  voice.set_position(toward(0));
  world.render(1152);
  voice.set_velocity({0, 0, 200}, 160ms);
  world.render(3840 - 128);
  EXPECT_NEAR(pitch_heard(world, 256), 343.0 / 243, 0.015);
}

TEST(Doppler, AVirtualVoiceKeepsItsBentTime) {
  World world;
  const Voice voice = world.play(mono_clip(Samples(48000, 1)),
                                 {.position = toward(0, 2000), .velocity = Position{0, 0, 171.5f}});
  world.render(4096);
  EXPECT_TRUE(voice.is_virtual());
  EXPECT_NEAR(voice.position().count() * 48000, 8192, 1);
}

}  // namespace
}  // namespace mixtide::test
