// Music through pauses and quick changes, and the listener's turns.
#include <cmath>

#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

const MusicOptions on_sfx{.bus = "sfx"};

/// A level of 0.5 crossfades to the same over 1 s, and is a quarter of the way through.
void start_crossfade(Rig& rig) {
  rig.play_music(dc_clip(), on_sfx);
  rig.run(1280);
  rig.play_music(dc_clip(), {.bus = "sfx", .cross_fade = 1s});
  rig.run(12032);
}

TEST(Crossfades, GoOnAfterAnyKindOfPause) {
  using Way = std::pair<std::function<void(Rig&)>, std::function<void(Rig&)>>;
  const std::vector<Way> ways{
      {[](Rig& rig) { rig.music().pause(); }, [](Rig& rig) { rig.music().resume(); }},
      {[](Rig& rig) { rig.pause_all(); }, [](Rig& rig) { rig.resume_all(); }},
      {[](Rig& rig) { rig.bus("sfx").pause(); }, [](Rig& rig) { rig.bus("sfx").resume(); }},
  };
  for (const auto& [pause, resume] : ways) {
    Rig rig;
    start_crossfade(rig);
    pause(rig);
    EXPECT_EQ(peak(slice(rig.run(96000), 240)), 0);
    resume(rig);
    for (const float sample : slice(rig.run(48000), 240)) ASSERT_NEAR(sample, 0.5, 1e-4);
    EXPECT_EQ(rig.stats().voices, 1);
  }
}

TEST(Crossfades, PausingTheMusicHoldsATrackThatIsBookedAndTheOneBeforeIt) {
  for (const bool dated : {false, true}) {
    Rig rig;
    rig.play_music(dc_clip(), on_sfx);
    rig.run(1280);
    rig.at(dated ? 9600 : 0, [&] { rig.play_music(dc_clip(0.25f), {.bus = "sfx", .start = 9600}); });
    rig.music().pause();
    EXPECT_EQ(peak(slice(rig.run(24000), 240)), 0);
    rig.music().resume();
    EXPECT_EQ(rig.run(1280).back(), 0.25f);
  }
}

TEST(Crossfades, APausedTrackEndsWithTheOneThatWasReplacingIt) {
  Rig rig;
  start_crossfade(rig);
  rig.pause_all();
  rig.run(1280);
  rig.music().stop();
  rig.run(1280);
  EXPECT_EQ(rig.stats().voices, 0);
}

TEST(Crossfades, EveryEarlierTrackFollowsTheNewestFade) {
  for (const bool stopped : {false, true}) {
    Rig rig;
    start_crossfade(rig);
    if (stopped) rig.stop_music(4s);
    rig.play_music(dc_clip(0), {.cross_fade = 100ms});
    const Samples heard = rig.run(9600);
    EXPECT_NEAR(heard[2400], 0.5 * 0.5 * (0.75 + 0.3), 1e-3) << "the second track goes on fading in";
    EXPECT_EQ(peak(slice(heard, 4800)), 0);
    EXPECT_LT(max_step(heard), 0.001);
  }
}

TEST(Listeners, TurnTheShortWay) {
  constexpr float degree = std::numbers::pi_v<float> / 180;
  Rig rig;
  rig.set_listener({.angle = 170 * degree});
  rig.play(dc_clip(), {.loop = true, .position = Position{500, 0}, .min_distance = 600});
  const float before = rig.run(1280).back();
  rig.set_listener({.angle = -170 * degree}, 1s);
  // The long way would bring the sound across to the other ear.
  for (const float sample : rig.run(50000)) ASSERT_NEAR(sample, before, 0.01);
  EXPECT_EQ(rig.listener().angle, -170 * degree);
}

}  // namespace
}  // namespace mixtide::test
