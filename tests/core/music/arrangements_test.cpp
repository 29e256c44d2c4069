// Sounds that are made of several files: joins, playlists and layers.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "tests/core/music/score_rig.hpp"

namespace mixtide::test {
namespace {

enum class Join { end, intro, playlist };

/// The error of a 44.1 kHz sine in two parts against the whole, in dB of its amplitude.
double join_error(Join join, std::size_t cut, bool stream, float pitch) {
  const Samples whole = sine(997, 0.5, 12000, 44100);
  const MusicOptions once{.pitch = pitch, .loop = false, .stream = stream};
  ScoreRig parts, uncut;
  uncut.add("whole", whole, 44100);
  uncut.play_music("whole", once);
  parts.add("head", slice(whole, 0, cut), 44100);
  parts.add("rest", slice(whole, cut), 44100);
  if (join == Join::end) {
    parts.play_music("head", once);
    parts.music_at("end", "rest", once);
  } else if (join == Join::intro) {
    must(parts.define_sound("both", {.files = {"rest"}, .intro = "head"}));
    parts.play_music("both", once);
  } else {
    must(parts.define_sound("both",
                            {.files = {"head", "rest"}, .order = PickOrder::sequence, .playlist = true}));
    parts.play_music("both", {.pitch = pitch, .stream = stream});
  }
  return to_db(max_difference(parts.play_on(9000), uncut.play_on(9000)) / 0.5 + 1e-10);
}

TEST(Joins, ASineCutAnywhereIsAsTheWhole) {
  std::mt19937 random(1);
  std::vector<std::size_t> cuts{1, 2, 9, 50, 110, 117, 118, 119, 147, 235, 4096};
  while (cuts.size() < 20) cuts.push_back(1 + random() % 6000);
  double worst = -200;
  for (const Join join : {Join::end, Join::intro, Join::playlist}) {
    for (const std::size_t cut : cuts) {
      for (const auto& [stream, pitch] : {std::pair(false, 1.0f), {true, 1.0f}, {cut % 2 == 0, 1.21f}}) {
        const double error = join_error(join, cut, stream, pitch);
        EXPECT_LT(error, -80) << "join " << static_cast<int>(join) << " at " << cut << ", streamed " << stream
                              << ", pitch " << pitch;
        worst = std::max(worst, error);
      }
    }
  }
  RecordProperty("worst_db", std::to_string(worst));
}

TEST(Joins, AnIntroPlaysOnceAndTheRestLoops) {
  ScoreRig rig;
  rig.add("in", Samples(1000, 0.25f));
  rig.add("loop", counting(700, 1000));
  must(rig.define_sound("track", {.files = {"loop"}, .intro = "in"}));
  rig.play_music("track");
  const Samples heard = rig.play_on(5000);
  for (std::size_t i = 0; i < heard.size(); ++i)
    ASSERT_NEAR(heard[i], i < 1000 ? 0.25 : static_cast<double>((i - 1000) % 700) / 1000, 1e-6) << i;
}

TEST(Playlists, AShuffleGivesEachOnceInARoundAndNeverTwiceRunning) {
  ScoreRig rig;
  SoundDefinition list{.order = PickOrder::shuffle, .playlist = true};
  for (int i = 1; i <= 4; ++i) rig.add(list.files.emplace_back(std::to_string(i)), Samples(3000, i / 8.0f));
  must(rig.define_sound("list", list));
  rig.play_music("list");
  const Samples heard = rig.play_on(24 * 3000);
  std::set<float> round;
  for (std::size_t at = 0; at < heard.size(); at += 3000) {
    EXPECT_EQ(slice(heard, at, at + 3000), Samples(3000, heard[at]));
    EXPECT_TRUE(at == 0 || heard[at] != heard[at - 1]);
    if (round.size() == 4) round.clear();
    EXPECT_TRUE(round.insert(heard[at]).second);
  }
}

TEST(Layers, OfOppositeSignCancelThroughSeeksRampsPausesAndUnderruns) {
  Samples up = noise(300000, 3), down = up;
  for (float& sample : down) sample = -sample;
  for (const bool stream : {false, true}) {
    ScoreRig rig;
    rig.add("up", up, 44100);
    rig.add("down", down, 44100);
    must(rig.define_sound("pair", {.layers = {{"up", "up"}, {"down", "down"}}}));
    const Voice voice = rig.play_music("pair", {.stream = stream});
    std::mt19937 random(5);
    for (int round = 0; round < 30; ++round) {
      if (round % 5 == 0) voice.seek(1ms * (random() % 6000));
      if (round % 5 == 1) voice.set_pitch(0.5f + static_cast<float>(random() % 200) / 100, 80ms);
      if (round % 5 == 2) voice.pause();
      if (round % 5 == 3) voice.resume();
      rig.stalled = round % 15 == 4 ? "up" : round % 15 == 14 ? "down" : "";
      rig.play_on(rig.stalled.empty() ? 5000 : 150000);
    }
    EXPECT_LT(peak(rig.heard), 0.5e-5);
    EXPECT_EQ(rig.count(EventKind::underrun), stream ? 4 : 0);
    rig.stalled = "";
    must(voice.set_layer("down", 0));
    EXPECT_GT(peak(rig.play_on(5000)), 0.3);
  }
}

struct Stems : testing::Test {
  Stems() {
    rig.add("long", Samples(96000, 0.25f));
    rig.add("short", Samples(1000, 0.125f));
  }
  ScoreRig rig;
};

TEST_F(Stems, AShorterOneIsPaddedOrRepeats) {
  must(rig.define_sound("track", {.layers = {{"a", "long"}, {"b", "short"}, {"c", "short", 0.5f, true}}}));
  rig.play_music("track");
  const Samples heard = rig.play_on(97000);
  EXPECT_EQ(heard[999], 0.4375f);
  EXPECT_EQ(slice(heard, 1000, 96000), Samples(95000, 0.3125f));
  EXPECT_EQ(heard[96000], 0.4375f);
}

TEST_F(Stems, AVolumeRampsInAStraightLine) {
  must(rig.define_sound("track", {.layers = {{"a", "long"}, {"b", "long", 0}}}));
  const Voice voice = rig.play_music("track", {.layers = {{{"a", 0.5f}}}});
  EXPECT_EQ(rig.play_on(1280).back(), 0.125f);
  must(voice.set_layer("b", 1, 100ms));
  const Samples heard = rig.play_on(6000);
  EXPECT_NEAR(heard[2400], 0.25, 1e-3);
  EXPECT_EQ(heard.back(), 0.375f);
  EXPECT_LT(max_step(heard), 1e-4);
  EXPECT_THAT(voice.set_layer("bb", 1).error().message(), testing::HasSubstr("b"));
}

TEST_F(Stems, ALoopingTrackReachesItsNextBar) {
  must(rig.define_sound("track", {.defaults = {.bpm = 150}, .layers = {{"a", "long"}, {"b", "long"}}}));
  for (const bool stream : {false, true}) {
    const Frames start = rig.now();
    rig.play_music("track", {.stream = stream});
    rig.play_on(128 * 1400);  // Past the second pass's last whole bar, which ends 76,800 frames into it.
    const Voice hit = rig.play_at("bar", "short");
    rig.play_on(128 * 150);
    EXPECT_EQ(rig.end_of(hit).start, start + 192000);
  }
}

TEST_F(Stems, OfDifferentRatesFailWithTheCause) {
  rig.add("other", Samples(1000, 0.1f), 44100);
  must(rig.define_sound("track", {.layers = {{"a", "long"}, {"b", "other"}}}));
  const Voice voice = rig.play("track");
  EXPECT_EQ(peak(rig.play_on(512)), 0);
  EXPECT_THAT(rig.end_of(voice).message, testing::HasSubstr("44100"));
}

}  // namespace
}  // namespace mixtide::test
