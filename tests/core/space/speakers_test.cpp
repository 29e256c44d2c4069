// Surround panning, surround sounds, folding down, and the switch to headphones.
#include "tests/core/space/world.hpp"

namespace mixtide::test {
namespace {

/// By channel. The LFE has none.
std::vector<double> azimuths_of(Speakers speakers) {
  if (speakers == Speakers::quad) return {-45, 45, -135, 135};
  if (speakers == Speakers::surround_5_1) return {-30, 30, 0, NAN, -110, 110};
  return {-30, 30, 0, NAN, -150, 150, -90, 90};
}

/// The nearest speaker on each side, in the shares whose vectors add up to the direction.
Gains pair_gains(Speakers speakers, double azimuth) {
  const std::vector<double> ring = azimuths_of(speakers);
  std::array<std::pair<double, std::size_t>, 2> nearest{{{360, 0}, {360, 0}}};
  for (std::size_t c = 0; c < ring.size(); ++c) {
    if (std::isnan(ring[c])) continue;
    const double clockwise = std::fmod(ring[c] - azimuth + 720, 360);
    nearest = {std::min(nearest[0], {clockwise, c}), std::min(nearest[1], {360 - clockwise, c})};
  }
  const double first = std::sin(radians(nearest[1].first)), second = std::sin(radians(nearest[0].first));
  Gains gains(ring.size());
  gains[nearest[0].second] = first / std::hypot(first, second);
  gains[nearest[1].second] = second / std::hypot(first, second);
  return gains;
}

TEST(Surround, APointIsOnItsTwoNearestSpeakers) {
  for (const Speakers speakers : surround_layouts) {
    World world(speakers);
    for (int azimuth = -180; azimuth < 180; azimuth += 15)
      EXPECT_THAT(world.gains_of({.position = toward(azimuth)}), are_near(pair_gains(speakers, azimuth)))
          << azimuth;
  }
}

TEST(Surround, SpreadAndHeightKeepThePowerAndSpareTheLfe) {
  for (const Speakers speakers : surround_layouts) {
    World world(speakers);
    Gains even = azimuths_of(speakers);
    const double count = std::ranges::count_if(even, [](double each) { return !std::isnan(each); });
    for (double& each : even) each = std::isnan(each) ? 0 : 1 / std::sqrt(count);
    EXPECT_THAT(world.gains_of({.position = toward(70), .spread = 1}), are_near(even));
    EXPECT_THAT(world.gains_of({.position = Position{0, 5, 0}}), are_near(even));
    EXPECT_THAT(world.gains_of({.position = Position{}}), are_near(even));
    const Gains half = world.gains_of({.position = toward(70), .spread = 0.5f});
    EXPECT_NEAR(length_of(half), 1, 1e-4);
    EXPECT_EQ(std::ranges::count(half, 0), std::ranges::count(even, 0));
    EXPECT_THAT(world.gains_of({.position = toward(70, 10, -30)}), are_near(half, 1e-3));
  }
}

TEST(Surround, PansByDirectionWhateverTheSpaceSays) {
  World world(Speakers::quad, {.panning = Panning::offset});
  world.set_listener({});
  EXPECT_THAT(world.gains_of({.position = Position{-5, -5}}), are_near({0, 0, 1, 0}));
}

TEST(Surround, AStereoClipIsAPointOrOpensToEachSide) {
  World world(Speakers::quad);
  const Clip clip = levels_clip({0.6, 0.2});
  EXPECT_THAT(world.gains_of({}, clip), are_near({0.6, 0.2, 0, 0}));
  EXPECT_THAT(world.gains_of({.position = toward(135)}, clip), are_near({0, 0, 0, 0.4}));
  EXPECT_THAT(world.gains_of({.position = toward(135), .spread = 1}, clip), are_near({0.3, 0.1, 0.3, 0.1}));
}

TEST(Surround, ASoundPlaysOnItsOwnSpeakersOrTheNearest) {
  constexpr double h = half_power;
  const Gains four{1, 2, 3, 4}, six{1, 2, 3, 4, 5, 6}, eight{1, 2, 3, 4, 5, 6, 7, 8};
  struct Case {
    Gains levels;
    std::uint32_t mask;
    Speakers speakers;
    Gains wanted;
  };
  using enum Speakers;
  const std::vector<Case> cases{
      {four, 0, quad, four},
      {six, 0, surround_5_1, six},
      {eight, 0, surround_7_1, eight},
      {four, 0, surround_7_1, {1, 2, 0, 0, 3, 4, 0, 0}},
      {six, 0x60f, surround_7_1, {1, 2, 3, 4, 0, 0, 5, 6}},
      {six, 0x60f, surround_5_1, six},
      {six, 0, quad, {1 + 3 * h, 2 + 3 * h, 5, 6}},
      {eight, 0, surround_5_1, {1, 2, 3, 4, 5 + 7 * h, 6 + 8 * h}},
      {{1, 2, 3}, 0, surround_5_1, {1, 2, 3, 0, 0, 0}},
      {{1, 2, 3}, 0xb, surround_5_1, {1, 2, 0, 3, 0, 0}},
      {four, 0x107, surround_5_1, {1, 2, 3, 0, 4 * h, 4 * h}},
      {six, 0, stereo, {1 + 8 * h, 2 + 9 * h}},
      {six, 0, headphones, {1 + 8 * h, 2 + 9 * h}},
  };
  for (const auto& [levels, mask, speakers, wanted] : cases)
    EXPECT_THAT(World(speakers).gains_of({}, levels_clip(levels, mask)), are_near(wanted)) << mask;
  EXPECT_THAT(World(surround_5_1).gains_of({.position = toward(110)}, levels_clip(six)),
              are_near({0, 0, 0, 0, 0, (3 + 17 * h) / 2}));
}

TEST(Surround, EachChannelOfASoundIsPitchedFilteredAndSoughtAsAStereoOneIs) {
  const auto perform = [](Speakers speakers, const Samples& samples) {
    World world(speakers);
    const Clip clip = must(Clip::from_samples(samples, {44100, world.channels()}));
    const Voice voice = world.loop(clip, {.volume = 0.5f, .pitch = 1.3f, .lowpass = 3000});
    world.render(1024);
    voice.seek(5ms);
    voice.set_highpass(500);
    voice.set_bus("music");
    world.render(1024);
    return world.all;
  };
  const Samples sound = noise(8 * 900, 1), heard = perform(Speakers::surround_7_1, sound);
  for (int c = 0; c < 8; c += 2) {
    EXPECT_LT(
        max_difference(interleave(channel(heard, c, 8), channel(heard, c + 1, 8)),
                       perform(Speakers::stereo, interleave(channel(sound, c, 8), channel(sound, c + 1, 8)))),
        1e-5);
  }
}

TEST(FoldDown, FitsTheMixToTheOutputsChannels) {
  constexpr double h = half_power;
  struct Case {
    Speakers speakers;
    Gains wanted;
  };
  using enum Speakers;
  const std::vector<Case> cases{
      {quad, {1 + 3 * h, 2 + 4 * h}},
      {quad, {1, 2, 0, 0, 3, 4}},
      {surround_5_1, {1.5 + 8.5 * h}},
      {surround_5_1, {1 + 8 * h, 2 + 9 * h}},
      {surround_5_1, {1 + 8 * h, 2 + 9 * h, 0}},
      {surround_5_1, {1 + 3 * h, 2 + 3 * h, 5, 6}},
      {surround_5_1, {1, 2, 3, 4, 5, 6, 0, 0}},
      {surround_7_1, {1 + 15 * h, 2 + 17 * h}},
      {surround_7_1, {1, 2, 3, 4, 5 + 7 * h, 6 + 8 * h}},
  };
  for (const auto& [speakers, wanted] : cases) {
    for (const int rate : {48000, 44100}) {
      World world(speakers);
      Gains levels{1, 2, 3, 4, 5, 6, 7, 8};
      levels.resize(world.channels());
      must(world.renderer().set_output({rate, static_cast<int>(wanted.size())}));
      world.loop(levels_clip(levels), {});
      EXPECT_THAT(world.gains(256), are_near(wanted, 2e-3)) << rate;
    }
  }
}

TEST(FoldDown, StaysUnderTheCeiling) {
  World world(Speakers::surround_7_1, {}, {}, true);
  must(world.renderer().set_output({48000, 2}));
  world.loop(levels_clip(Gains(8, 0.8)), {});
  EXPECT_THAT(world.gains(2048), are_near({0.89, 0.89}, 0.00125));
  EXPECT_LE(peak(world.all), 0.89126);
}

/// The left and right of a burst of noise.
std::array<Samples, 2> ears_for(const PlayOptions& options, const Clip& clip = mono_clip(noise(768, 1))) {
  World world(Speakers::headphones);
  world.play(clip, options);
  const Samples out = world.render(1024);
  return {channel(out, 0), channel(out, 1)};
}

TEST(OnHeadphones, AVoiceWithNoPositionBypassesTheHead) {
  const Samples sound = noise(1024, 1);
  EXPECT_EQ(ears_for({}, stereo_clip(sound))[1], sound);
}

TEST(OnHeadphones, TheFarEarIsQuieterAndSpreadEvensThemOut) {
  const auto lead_db = [](const std::array<Samples, 2>& ears) { return to_db(rms(ears[1]) / rms(ears[0])); };
  EXPECT_GT(lead_db(ears_for({.position = toward(90)})), 8);
  EXPECT_LT(lead_db(ears_for({.position = toward(-90)})), -8);
  EXPECT_NEAR(lead_db(ears_for({.position = toward(90), .spread = 1})), 0, 0.01);
  const Clip on_the_left = must(Clip::from_samples(interleave(noise(768, 1), Samples(768)), {48000, 2}));
  EXPECT_LT(lead_db(ears_for({.position = toward(0), .spread = 1}, on_the_left)), -3);
  EXPECT_GT(max_difference(ears_for({.position = toward(0)})[0], ears_for({.position = toward(180)})[0]),
            0.1);
}

TEST(OnHeadphones, ASwitchCrossfadesToWhatEitherWouldHavePlayed) {
  for (const Panning panning : {Panning::direction, Panning::offset}) {
    for (const Over over : {Over(), Over(80ms)}) {
      World switched(Speakers::stereo, {panning}), stereo(Speakers::stereo, {panning}),
          headphones(Speakers::headphones, {panning});
      for (World* world : {&switched, &stereo, &headphones}) world->hum({.position = toward(-70)});
      const std::size_t fade = over ? 3840 : 720;
      for (World* goal : {&stereo, &headphones, &stereo}) {
        must(switched.set_speakers(goal->speakers(), over));
        for (World* world : {&switched, &stereo, &headphones}) world->render(fade + 384);
        EXPECT_LT(max_difference(slice(switched.all, switched.all.size() - 64),
                                 slice(goal->all, goal->all.size() - 64)),
                  1e-5);
      }
      EXPECT_LT(switched.largest_step(), click_free);
    }
  }
}

TEST(OnHeadphones, ALongSwitchTakesItsTimeThoughTheGameGoesOnMoving) {
  World world, goal(Speakers::headphones);
  const Voice voice = world.hold({.position = toward(90)});
  goal.hold({.position = toward(90)});
  world.render(128);
  must(world.set_speakers(Speakers::headphones, 160ms));
  for (int frame = 0; frame < 5; ++frame) {
    voice.set_position(toward(90, 10 + frame));
    world.set_listener({.position = {-1.0f * frame}, .forward = ahead});
    world.render(768);
  }
  EXPECT_NEAR(world.gains(1)[0], goal.gains()[0] / 2, 0.02);
}

}  // namespace
}  // namespace mixtide::test
