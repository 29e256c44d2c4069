// The spatial calls themselves: bad input, dates, a full queue and the heap.
#include "tests/core/space/world.hpp"
#include "tests/support/allocations.hpp"

namespace mixtide::test {
namespace {

using testing::HasSubstr;

TEST(SpatialCalls, ABadListenerIsRefusedWithItsCauseAndChangesNothing) {
  World world;
  world.hold({.position = toward(30)});
  const std::vector<std::pair<Listener, std::string>> cases{
      {{.position = {5}, .forward = Position{}}, "zero"},
      {{.forward = ahead, .up = {}}, "zero"},
      {{.forward = Position{1e-40f}}, "zero"},
      {{.forward = Position{0, -3, 0}}, "parallel"},
      {{.forward = Position{0.1f, 0.2f, 0.3f}, .up = {0.3f, 0.6f, 0.9f}}, "parallel"},
      {{.forward = Position{NAN, 0, 1}}, "NaN"},
      {{.velocity = {INFINITY}}, "infinite"},
      {{.focus = Position{NAN}}, "NaN"},
      {{.index = 4}, "0 to 3"},
      {{.index = -1}, "0 to 3"},
  };
  for (const auto& [listener, cause] : cases) {
    EXPECT_FALSE(world.set_listener(listener));
    EXPECT_THAT(world.gains(), are_near(stereo_at(30)));
    ASSERT_FALSE(world.events.empty());
    EXPECT_THAT(std::exchange(world.events, {}).back().message, HasSubstr(cause));
  }
  EXPECT_EQ(world.listener(), Listener{.forward = ahead});
  for (const float size : {1e-25f, 3e38f}) {
    EXPECT_TRUE(world.set_listener({.forward = Position{size, 0, 0}, .up = {0, size, 0}}));
    EXPECT_THAT(world.gains(), are_near(stereo_at(-60)));
  }
}

TEST(SpatialCalls, ABadValueOfAVoiceChangesNothing) {
  World world;
  const Voice voice = world.hold({.position = toward(30), .sends = {{"ui", 1}}});
  const Sends five = std::vector<Send>(5, {"ui", 1});
  for (const bool taken :
       {voice.set_velocity({NAN}), voice.set_doppler(INFINITY), voice.set_direction(Position{NAN}),
        voice.set_cone(Cone{0, 0, NAN}), voice.set_spread(NAN), voice.set_radius(INFINITY),
        voice.set_spread(1, Seconds(NAN)), voice.set_sends({{"ui", NAN}}),
        voice.set_sends({{"ui", 3}, {"nowhere", 1}}), voice.set_sends(five)})
    EXPECT_FALSE(taken);
  const Voice lost = world.hold({.sends = {{"nowhere", 1}}}), crowded = world.hold({.sends = five}),
              wild = world.hold({.velocity = Position{NAN}});
  EXPECT_THAT(world.gains(), are_near(stereo_at(30, 2)));
  EXPECT_THAT(world.end_of(lost).message, HasSubstr("no bus 'nowhere'"));
  EXPECT_THAT(world.end_of(crowded).message, HasSubstr("4 sends"));
  EXPECT_EQ(world.end_of(wild).reason, Reason::invalid_option);
  EXPECT_THAT(failure(world.define_sound("a", {.files = {"a"}, .defaults = {.sends = {{"nowhere", 1}}}})),
              HasSubstr("no bus 'nowhere'"));
}

TEST(SpatialCalls, BadSpeakersAndSpacesAreRefused) {
  EXPECT_THAT(failure(Mixer::create({.speakers = static_cast<Speakers>(9)})), HasSubstr("speakers"));
  EXPECT_THAT(failure(Mixer::create({.space = {.speed_of_sound = 0}})), HasSubstr("speedOfSound"));
  EXPECT_THAT(failure(Mixer::create({.space = {.radius = NAN}})), HasSubstr("radius"));
  EXPECT_THAT(failure(Mixer::create({.space = {.doppler = -1}})), HasSubstr("doppler"));
  World stereo, quad(Speakers::quad);
  EXPECT_THAT(failure(stereo.set_speakers(Speakers::quad)), HasSubstr("only between"));
  EXPECT_THAT(failure(quad.set_speakers(Speakers::headphones)), HasSubstr("only between"));
  EXPECT_EQ(stereo.speakers(), Speakers::stereo);
  EXPECT_EQ(quad.speakers(), Speakers::quad);
}

TEST(SpatialCalls, CanBeDatedAndCancelled) {
  World world;
  const Voice voice = world.hold({.position = toward(30)});
  world.at(1024, [&] { world.set_listener({.forward = toward(90)}), voice.set_sends({{"ui", 1}}); });
  world.at(512, [&] { must(world.set_speakers(Speakers::headphones)), voice.set_spread(1); }).cancel();
  EXPECT_EQ(world.listener().forward, ahead);
  EXPECT_THAT(world.gains(1024), are_near(stereo_at(30)));
  EXPECT_THAT(world.gains(), are_near(stereo_at(-60, 2)));
}

TEST(SpatialCalls, AllocateNothingAndOutlastAFullQueue) {
  World stalled(Speakers::stereo, {}, {.voices = 8}), calm;
  const Sends sends{{"a bus whose name is rather long", 0.5f}, {"ui", 1}, {"music", 1}, {"voice", 0.25f}};
  const PlayOptions options{.loop = true, .position = toward(40), .spread = 0.1f, .sends = sends};
  const Clip clip = levels_clip({0.1});
  const auto perform = [&](World& world, int first) {
    must(world.create_bus(sends.begin()->to));
    must(world.set_speakers(Speakers::headphones));
    const Voice voice = world.hold({.position = toward(0)});
    world.render(128);
    const HeapUse use = heap_use_of([&] {
      for (int i = first; i <= 10000; ++i) {
        const float share = static_cast<float>(i) / 10000;
        voice.set_velocity(toward(i)), voice.set_doppler(share), voice.set_direction(toward(i));
        voice.set_cone(Cone{0, 360, share / 2}), voice.set_spread(share / 4), voice.set_radius(12 * share);
        voice.set_relative(i % 2 == 1), voice.set_listener(i % 3), voice.set_sends(sends);
        world.set_listener({toward(i, 2), 0, toward(i), {0, 1, share}, toward(i), toward(-i), i % 3});
        world.set_speakers(i % 2 == 0 ? Speakers::stereo : Speakers::headphones);
      }
      world.play(clip, options);
    });
    EXPECT_EQ(use.allocations, 0U);
    for (int i = 0; i < 11; ++i) world.render(1024);
    return world.gains();
  };
  const Gains wanted = perform(calm, 9998);
  EXPECT_THAT(perform(stalled, 0), are_near(wanted));
  EXPECT_GT(length_of(wanted), 1);
  EXPECT_EQ(stalled.voices()[0].doppler, calm.voices()[0].doppler);
}

}  // namespace
}  // namespace mixtide::test
