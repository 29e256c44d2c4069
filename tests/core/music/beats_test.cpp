// Beats and markers are places in a sound.
#include <gmock/gmock.h>

#include "tests/core/music/score_rig.hpp"

namespace mixtide::test {
namespace {

using testing::ElementsAre;

TEST(Beats, FallOnTheFramesOfTheArithmeticLoadedOrStreamed) {
  for (const bool stream : {false, true}) {
    ScoreRig rig;
    rig.add("track", Samples(88200, 0.1f), 44100);
    rig.play("track",
             {.pitch = 1.25f, .stream = stream, .bpm = 137, .beats_per_bar = 3, .first_beat = 100ms});
    rig.play_on(96000);
    ASSERT_EQ(rig.count(EventKind::beat), 5);
    for (int k = 0; k < 5; ++k) {
      const Event& beat = rig.events[k];
      EXPECT_NEAR(beat.frame, (0.1 + k * 60.0 / 137) / 1.25 * 48000, 0.51);
      EXPECT_EQ(std::tuple(beat.beat, beat.bar, beat.beat_in_bar), std::tuple(k, k / 3, k % 3));
    }
  }
}

TEST(Beats, StartAgainWithEachLoopAlsoWhileVirtual) {
  for (const float volume : {1.0f, 0.0f}) {
    ScoreRig rig;
    rig.add("track", Samples(60000, 0.1f));
    rig.play("track", {.volume = volume, .loop = true, .bpm = 120});
    rig.play_on(130000);
    EXPECT_THAT(rig.frames_of(EventKind::beat), ElementsAre(0, 24000, 48000, 60000, 84000, 108000, 120000));
  }
}

TEST(Beats, ABeatOnTheSeamIsToldOnce) {
  ScoreRig rig;
  // Two beats are 42,043.8 frames, which no file can hold.
  for (const std::size_t frames : {42043, 42044}) {
    rig.events.clear();
    rig.add("track", Samples(frames, 0.1f));
    const Voice voice = rig.play("track", {.loop = true, .bpm = 137});
    rig.play_on(128 * 1000);
    EXPECT_EQ(rig.count(EventKind::beat), 7);
    voice.stop();
  }
}

TEST(Beats, ASeekPassesOverThoseBetween) {
  ScoreRig rig;
  rig.add("track", Samples(200000, 0.1f));
  const Voice voice = rig.play("track", {.bpm = 120});
  rig.play_on(1280);
  voice.seek(2400ms);
  rig.play_on(12800);
  EXPECT_THAT(rig.frames_of(EventKind::beat), ElementsAre(0, 1280 + 4800));
  EXPECT_EQ(rig.events.back().beat, 5);
}

TEST(Markers, AreToldByNameOnTheirFrames) {
  ScoreRig rig;
  rig.add("track", Samples(48000, 0.1f));
  rig.play("track", {.pitch = 2.0f, .loop = true, .markers = {{{"chorus", 500ms}, {"verse", 100ms}}}});
  rig.play_on(30000);
  EXPECT_THAT(rig.frames_of(EventKind::marker), ElementsAre(2400, 12000, 26400));
  EXPECT_EQ(rig.events[0].marker, "verse");
  EXPECT_EQ(rig.events[1].marker, "chorus");
}

TEST(HeardPosition, CountsOnAcrossLoopsAndStepsBackOnlyForASeek) {
  ScoreRig rig;
  rig.add("track", Samples(4410, 0.1f), 44100);
  const Voice voice = rig.play("track", {.pitch = 1.5f, .loop = true});
  for (int block = 1; block <= 300; ++block) {
    rig.run(100);
    ASSERT_NEAR(voice.heard_position().count(), 1.5 * block * 100 / 48000, 1e-6) << block;
  }
  voice.pause();
  rig.run(2000);
  const Seconds paused = voice.heard_position();
  rig.run(2000);
  EXPECT_EQ(voice.heard_position(), paused);
  voice.seek(20ms);
  rig.run(256);
  EXPECT_NEAR(voice.heard_position().count(), 0.02, 1e-4);
}

TEST(HeardPosition, LeavesOutTheLimitersDelay) {
  Rig rig({}, {}, true);
  const Voice voice = rig.play(stereo_clip(counting(48000, 96000)));
  const float last = rig.run(9600).back();
  ASSERT_GT(rig.latency(), 0);
  EXPECT_NEAR(voice.heard_position().count() * 48000, last * 96000 + 1, 0.1);
}

}  // namespace
}  // namespace mixtide::test
