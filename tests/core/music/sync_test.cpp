// Calls that wait for a point of the music.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tests/core/music/score_rig.hpp"

namespace mixtide::test {
namespace {

using testing::HasSubstr;

/// A silent track of two bars at 120 bpm, so that whatever is heard is the synced sound.
struct Sync : testing::Test {
  Sync() {
    rig.add("quiet", Samples(192000, 0));
    rig.add("hit", Samples(1000, 0.5f));
    rig.add("level", Samples(192000, 0.5f));
    track = rig.play_music("quiet", {.stream = false, .bpm = 120, .markers = {{{"drop", 1300ms}}}});
    rig.play_on(1280);
  }
  ScoreRig rig;
  Voice track;
};

TEST_F(Sync, AStartIsOnTheFrameOfItsPoint) {
  const std::array voices{rig.play_at("beat", "hit"), rig.play_at("drop", "hit"), rig.play_at("bar", "hit"),
                          rig.play_at("end", "hit")};
  EXPECT_EQ(rig.stats().synced, 4);
  rig.play_on(200000);
  const std::array<Frames, 4> frames{24000, 62400, 96000, 192000};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(rig.end_of(voices[i]).start, frames[i]);
    EXPECT_EQ(onset(slice(rig.heard, frames[i] - 500)), 500);
  }
  EXPECT_EQ(rig.stats().synced, 0);
}

TEST_F(Sync, AStopBeginsOnThePointAndAnotherChangeOnTheNextBoundary) {
  const Voice stopped = rig.play("level", {.pan = -1.0f});
  const Voice turned = rig.play("level", {.pan = 1.0f});
  must(rig.sync("beat", [&] {
    stopped.stop();
    turned.set_volume(0.5f, 0s);
  }));
  const Samples both = rig.stereo(30000);
  const Samples left = channel(both, 0), right = channel(both, 1);
  EXPECT_EQ(left[23999 - 1280], left[0]);
  EXPECT_LT(left[24002 - 1280], left[0]);
  EXPECT_EQ(right[24063 - 1280], right[0]);
  EXPECT_EQ(right[24064 - 1280], right[0] / 2);
}

TEST_F(Sync, ThePointMovesWithASeekAndAPitch) {
  rig.play_at("bar", "hit");
  rig.play_on(1280);
  track.seek(3s);
  track.set_pitch(2, 0s);
  EXPECT_EQ(onset(rig.play_on(48000)), 24000);
}

TEST_F(Sync, APausedReferenceHoldsTheCalls) {
  rig.play_at("beat", "hit");
  track.pause();
  EXPECT_EQ(peak(rig.play_on(128 * 500)), 0);
  const auto left = 24000 - std::llround(track.position().count() * 48000);
  track.resume();
  EXPECT_EQ(onset(rig.play_on(48000)), left);
}

TEST_F(Sync, WithItsReferenceStoppedItIsHeardAtOnce) {
  rig.play_at("bar", "hit");
  rig.play_on(1280);
  track.stop();
  EXPECT_LE(onset(rig.play_on(2560)), 128);
  rig.play_at("bar", "hit");
  EXPECT_EQ(onset(rig.play_on(128)), 0);
}

TEST_F(Sync, CancellingOrStoppingTheMusicStartsNothing) {
  Voice cancelled;
  const Cue cue = must(rig.sync("beat", [&] { cancelled = rig.play("hit"); }));
  const Voice battle = rig.music_at("bar", "level");
  rig.play_on(1280);
  EXPECT_TRUE(cue.cancel());
  rig.stop_music();
  EXPECT_EQ(peak(rig.play_on(100000)), 0);
  for (const Voice voice : {cancelled, battle}) EXPECT_EQ(rig.end_of(voice).outcome, Outcome::stopped);
  EXPECT_EQ(rig.stats().voices, 0);
}

TEST_F(Sync, ANewerTrackReplacesOneThatWaits) {
  const Voice first = rig.music_at("beat", "level", {.stream = false});
  rig.music_at("bar", "level", {.volume = 0.5f, .stream = false});
  rig.play_on(100000);
  EXPECT_FALSE(rig.end_of(first).start);
  EXPECT_EQ(onset(rig.heard), 96000);
  EXPECT_EQ(rig.heard.back(), 0.25f);
}

TEST_F(Sync, AStreamThatIsNotReadyTakesTheNextPointAndSaysSo) {
  rig.stalled = "level";
  rig.music_at("beat", "level", {.stream = true});
  rig.play_on(30000);
  rig.stalled = "";
  rig.play_on(30000);
  EXPECT_EQ(onset(rig.heard), 48000);
  const auto warning = std::ranges::find(rig.events, EventKind::warning, &Event::kind);
  ASSERT_NE(warning, rig.events.end());
  EXPECT_THAT(warning->message, HasSubstr("500"));
}

TEST_F(Sync, APointThatTheReferenceLacksIsRefusedAndNothingRuns) {
  bool ran = false;
  const auto misspelt = rig.sync("dorp", [&] { ran = true; });
  ASSERT_FALSE(misspelt);
  EXPECT_THAT(misspelt.error().message(), HasSubstr("drop"));
  const auto no_tempo = rig.sync("bar", [&] { ran = true; }, rig.play("level"));
  ASSERT_FALSE(no_tempo);
  EXPECT_THAT(no_tempo.error().message(), HasSubstr("bpm"));
  EXPECT_FALSE(ran);
}

TEST_F(Sync, ACrossfadeToTheEndFinishesThere) {
  rig.music_at("end", "level", {.stream = false, .cross_fade = 100ms});
  rig.play_on(200000);
  EXPECT_NEAR(onset(rig.heard), 192000 - 4800, 1);
  EXPECT_NEAR(rig.heard[192000 - 2400], 0.25, 1e-3);
  EXPECT_NEAR(rig.heard[192000], 0.5, 1e-5);
}

TEST_F(Sync, AFollowingTrackTakesUpTheTimeOrTheBeat) {
  rig.add("clock", counting(240000, 480000));  // Its samples are a tenth of their time.
  rig.music_at("drop", "clock", {.stream = false, .bpm = 120, .follow = Follow::time});
  EXPECT_NEAR(rig.play_on(70000).back() * 10, 71279.0 / 48000, 1e-5);
  // The next beat is the third, which at 60 bpm is 3 s in.
  rig.music_at("beat", "clock", {.stream = false, .bpm = 60, .follow = Follow::beat});
  EXPECT_NEAR(rig.play_on(10000).back() * 10, 3 + (81279.0 - 72000) / 48000, 1e-5);
}

TEST(Crossfades, EqualPowerDoesNotDipWhereLinearDoes) {
  for (const FadeCurve curve : {FadeCurve::linear, FadeCurve::equal_power}) {
    Rig rig;
    rig.play_music(stereo_clip(sine(1000, 0.5, 4800)));
    const double before = rms(rig.run(9600));
    rig.play_music(stereo_clip(sine(1500, 0.5, 4800)), {.cross_fade = 1s, .curve = curve});
    const double middle = rms(slice(rig.run(48000), 24000 - 480, 24000 + 480));
    EXPECT_NEAR(to_db(middle / before), curve == FadeCurve::linear ? -3.01 : 0, 0.05);
  }
}

TEST(Transitions, AskedForDuringOthersLeaveExactlyTheLastTrack) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    ScoreRig rig;
    rig.add("stem", Samples(9600, 0.25f));
    must(rig.define_sound("track", {.defaults = {.bpm = 1200}, .layers = {{"a", "stem"}, {"b", "stem"}}}));
    Voice last = rig.play_music("track");
    for (int call = 0; call < 12; ++call) {
      rig.play_on(random() % 5000);
      const MusicOptions options{.stream = random() % 2 == 0, .cross_fade = 1ms * (random() % 4 * 60)};
      const std::string_view point = std::array{"beat", "bar", "end", ""}[random() % 4];
      last = point.empty() ? rig.play_music("track", options) : rig.music_at(point, "track", options);
    }
    EXPECT_NEAR(rig.play_on(30000).back(), 0.5, 1e-6) << seed;
    EXPECT_EQ(rig.music(), last) << seed;
    EXPECT_EQ(rig.stats().voices, 1) << seed;
    EXPECT_GT(std::ranges::min(slice(rig.heard, 500)), 0.1) << seed;
  }
}

/// Gives how far a synced start is from the arithmetic, in frames, after ten minutes of a four-bar loop.
double error_after_ten_minutes(bool stream, std::size_t block) {
  constexpr double bar = 4 * 60.0 / 137 * 44100, length = 309022;
  ScoreRig rig;
  rig.add("quiet", Samples(static_cast<std::size_t>(length), 0), 44100);
  rig.add("hit", Samples(100, 0.5f));
  const Voice track = rig.play_music("quiet", {.stream = stream, .bpm = 137});
  Samples out(2 * block);
  Frames rendered = 0;
  const auto render = [&] {
    rig.refill();
    rig.renderer().render(out);
    rendered += static_cast<Frames>(block);
  };

  std::mt19937 random(137);
  double place = 0, speed = 44100.0 / 48000;  // In the file's frames, on the frame `then`.
  Frames then = 0;
  for (int change = 0; then < 600 * 48000; ++change) {
    const Frames frame = then + 128 * static_cast<Frames>(2000 + random() % 2000);
    place += speed * static_cast<double>(frame - then);
    then = frame;
    if (change % 3 == 0) {
      const float pitch = 0.5f + static_cast<float>(random() % 1000) / 1000;
      rig.at(frame, [&] { track.set_pitch(pitch, 0s); });
      speed = double{pitch} * 44100 / 48000;
    } else if (change % 3 == 1) {
      rig.at(frame, [&] { track.pause(5ms); });
      then += 128 * static_cast<Frames>(10 + random() % 100);
      rig.at(then, [&] { track.resume(); });
      place += speed * 240;  // It plays on while it fades.
    } else if (then < 300 * 48000) {
      place = static_cast<double>(random() % 300000);
      rig.at(frame, [&] { track.seek(Seconds(place / 44100)); });
    }
    while (rendered < then + 1024) render();
    rig.update();
  }

  // From here on the game thread is stalled.
  place = std::fmod(place + speed * static_cast<double>(rig.now() - then), length);
  const double wanted =
      static_cast<double>(rig.now()) + (std::min(std::ceil(place / bar) * bar, length) - place) / speed;
  rig.play_at("bar", "hit");
  do {
    render();
  } while (peak(out) == 0 && rendered < 700 * 48000);
  const Frames heard = rendered - static_cast<Frames>(block) + onset(channel(out, 0));
  return static_cast<double>(heard) - wanted;
}

TEST(TenMinutes, ASyncedStartIsWithinAFrameOfTheArithmetic) {
  for (const auto& [stream, block] : {std::pair(false, 4093), {false, 37}, {true, 1000}, {true, 441}}) {
    const double error = error_after_ten_minutes(stream, block);
    RecordProperty("error_" + std::to_string(block), std::to_string(error));
    EXPECT_LE(std::abs(error), 1) << "blocks of " << block;
  }
}

}  // namespace
}  // namespace mixtide::test
