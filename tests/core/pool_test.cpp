// Who gets a voice and who is mixed: stealing, virtual voices, sound definitions and music.
#include <cmath>
#include <set>

#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

/// Any name is a constant clip whose level is the number in it.
class Levels : public SoundLibrary {
  Clip clip(std::string_view name) override { return dc_clip(std::stof(std::string(name))); }
};

TEST(Stealing, ALoopOutlivesAThousandOneShots) {
  for (const int frames_between : {0, 128}) {
    Rig rig({.voices = 32});
    const Clip silence = dc_clip(0, 48000);
    rig.play(dc_clip(), {.loop = true});
    for (int i = 0; i < 1000; ++i) {
      rig.play(silence);
      rig.run(frames_between);
    }
    rig.run(512);
    EXPECT_EQ(rig.heard, Samples(rig.heard.size(), 0.5f));
    EXPECT_EQ(rig.count(Outcome::stolen), 1000 - 31);
  }
}

TEST(Stealing, APoolOfLoopsRejectsTheirEquals) {
  Rig rig({.voices = 40});
  for (int i = 0; i < 40; ++i) rig.play(dc_clip(1.0f / 64), {.loop = true});
  const Voice late = rig.play(dc_clip(), {.loop = true});
  EXPECT_EQ(late.state(), VoiceState::ended);
  EXPECT_EQ(rig.run(1)[0], 40.0f / 64);
  EXPECT_EQ(rig.end_of(late).outcome, Outcome::rejected);
}

TEST(Stealing, WaitsForStealAfter) {
  Rig rig({.voices = 12, .steal_after = 1.5s});
  const Clip clip = dc_clip(0.01f, 200'000);
  const Voice oldest = rig.play(clip);
  for (int i = 1; i < 12; ++i) rig.play(clip);
  rig.run(48000);
  const Voice early = rig.play(clip);
  rig.run(48000);
  const Voice late = rig.play(clip);
  rig.run(512);
  EXPECT_EQ(rig.end_of(early).outcome, Outcome::rejected);
  EXPECT_EQ(rig.end_of(oldest).outcome, Outcome::stolen);
  EXPECT_EQ(rig.end_of(oldest).rival, late);
  EXPECT_TRUE(late.playing());
}

TEST(Stealing, GoesByPriorityThenOneShotsThenAge) {
  Rig rig({.voices = 4, .steal_after = 100s});
  const Clip clip = dc_clip(0.1f);
  const Voice higher = rig.play(clip, {.priority = 1});
  const Voice loop = rig.play(clip, {.loop = true});
  const Voice older = rig.play(clip);
  const Voice newer = rig.play(clip);
  for (const Voice victim : {older, newer, loop, higher}) {
    rig.events.clear();
    EXPECT_TRUE(rig.play(clip, {.priority = 10}).playing());
    rig.run(384);
    EXPECT_EQ(rig.count(Outcome::stolen), 1);
    EXPECT_EQ(rig.end_of(victim).reason, Reason::pool_full);
  }
}

TEST(Stealing, QuietestFollowsVolumeAndDistance) {
  Rig rig({.voices = 3, .steal = StealPolicy::quietest});
  const Clip clip = dc_clip();
  const Voice near = rig.play(clip, {.position = Position{}});
  const Voice soft = rig.play(clip, {.volume = 0.5f});
  const Voice lowered = rig.play(clip);
  lowered.set_volume(0.3f);
  rig.set_listener({{500, 0}});
  for (const Voice victim : {near, lowered, soft}) {
    rig.play(clip);
    EXPECT_EQ(victim.state(), VoiceState::stopping);
  }
}

TEST(Stealing, NoneOnlyTakesWhatHasBeenStopped) {
  Rig rig({.voices = 1, .steal = StealPolicy::none});
  const Voice first = rig.play(dc_clip(), {.loop = true});
  rig.run(128);
  EXPECT_FALSE(rig.play(dc_clip(), {.priority = 9}).playing());
  first.stop(10s);
  EXPECT_TRUE(rig.play(dc_clip(0.25f)).playing());
  EXPECT_EQ(rig.run(512).back(), 0.25f);
  EXPECT_EQ(rig.end_of(first).outcome, Outcome::stopped);
}

TEST(VirtualVoices, ComeInWhereTheyWouldHaveBeen) {
  Rig rig({.audible_voices = 32});
  const Samples samples = noise(1000, 3, 0.1f);
  std::vector<Voice> heard;
  heard.reserve(32);
  for (int i = 0; i < 32; ++i) heard.push_back(rig.play(dc_clip(0), {.loop = true}));
  for (int i = 0; i < 8; ++i) rig.play(stereo_clip(samples, 44100), {.loop = true});
  EXPECT_EQ(peak(rig.run(12800)), 0);
  EXPECT_EQ(rig.stats().mixed_voices, 32);
  EXPECT_EQ(rig.stats().virtual_voices, 8);
  for (int i = 0; i < 8; ++i) heard[i].stop();
  rig.run(3200);

  Rig unlimited;
  for (int i = 0; i < 8; ++i) unlimited.play(stereo_clip(samples, 44100), {.loop = true});
  EXPECT_EQ(slice(rig.heard, 13400), slice(unlimited.run(16000), 13400));
}

TEST(VirtualVoices, RankByPriorityThenLoudnessWithoutFlutter) {
  Rig rig({.audible_voices = 2});
  const Voice important = rig.play(dc_clip(), {.volume = 0.01f, .loop = true, .priority = 1});
  const Voice holder = rig.play(dc_clip(), {.volume = 0.5f, .loop = true});
  const Voice rival = rig.play(dc_clip(), {.volume = 0.4f, .loop = true});
  for (int i = 0; i < 10; ++i) {
    rig.run(1024);
    rival.set_volume(i % 2 == 0 ? 0.55f : 0.45f);
    EXPECT_TRUE(rival.is_virtual());
  }
  rival.set_volume(1);
  EXPECT_FLOAT_EQ(rig.run(1024).back(), 0.505f);
  EXPECT_TRUE(holder.is_virtual());
  EXPECT_FALSE(important.is_virtual());

  rival.set_bus("ui");
  must(rig.bus("ui").set_muted(true));
  EXPECT_FLOAT_EQ(rig.run(2048).back(), 0.255f);
}

TEST(VirtualVoices, BelowEightyDecibelsKeepTimeAndEnd) {
  Rig rig;
  const Voice quiet = rig.play(dc_clip(1, 3000), {.volume = 9e-5f});
  const Voice raised = rig.play(dc_clip(1), {.volume = 0.0f, .loop = true});
  EXPECT_EQ(peak(rig.run(1024)), 0);
  EXPECT_TRUE(quiet.is_virtual());
  raised.set_volume(1);
  EXPECT_NEAR(rig.run(3000)[360], 0.5, 1e-5);
  EXPECT_EQ(rig.end_of(quiet).frame, 3000);
}

TEST(Definitions, MaxInstancesAndCooldownTameABurst) {
  Rig rig({}, std::make_unique<Levels>());
  must(rig.define_sound("few", {.files = {"0.125"}, .max_instances = 4}));
  must(rig.define_sound("slow", {.files = {"0.125"}, .cooldown = 50ms}));
  rig.schedule_at(77);
  for (int i = 0; i < 100; ++i) rig.play("few");
  EXPECT_EQ(peak(rig.run(6400)), 0.5);
  EXPECT_EQ(rig.count(Outcome::stolen), 96);
  for (int i = 0; i < 100; ++i) rig.play("slow");
  EXPECT_EQ(peak(rig.run(2432)), 0.125);
  EXPECT_EQ(rig.count(Outcome::rejected), 99);
  EXPECT_TRUE(rig.play("slow").playing());
}

TEST(Definitions, PickFromTheSeedAndNeverTwiceRunning) {
  const auto picks = [](std::uint64_t seed) {
    Rig rig({.seed = seed}, std::make_unique<Levels>());
    must(rig.define_sound(
        "step", {.files = {"0.1", "0.2", "0.3"}, .pitch = Range{0.9f, 1.1f}, .defaults = {.volume = 0.5f}}));
    std::vector<long> levels;
    std::set<float> pitches;
    for (int i = 0; i < 60; ++i) {
      const Voice voice = rig.play("step");
      pitches.insert(rig.voices().back().pitch);
      levels.push_back(std::lround(rig.run(128).back() * 20));
      voice.stop();
      rig.run(256);
    }
    EXPECT_EQ(pitches.size(), 60);
    EXPECT_NEAR(*pitches.begin(), 0.915, 0.015);
    EXPECT_NEAR(*pitches.rbegin(), 1.085, 0.015);
    return levels;
  };
  const std::vector<long> levels = picks(1);
  EXPECT_EQ(std::ranges::adjacent_find(levels), levels.end());
  EXPECT_EQ(std::set(levels.begin(), levels.end()), (std::set<long>{1, 2, 3}));
  EXPECT_EQ(levels, picks(1));
  EXPECT_NE(levels, picks(2));
}

TEST(Definitions, GiveDefaultsThatAPlayOverrides) {
  Rig rig({}, std::make_unique<Levels>());
  must(rig.define_sound(
      "hum", {.files = {"1"}, .volume = Range{0.5f, 0.5f}, .defaults = {.bus = "music", .loop = true}}));
  rig.play("hum");
  EXPECT_FLOAT_EQ(rig.run(9600).back(), 0.4f);
  rig.play("hum", {.bus = "ui", .volume = 0.25f});
  EXPECT_FLOAT_EQ(rig.run(128).back(), 0.525f);
  EXPECT_EQ(failure(rig.define_sound("x", {})), "sound 'x': it has no files");
  EXPECT_EQ(failure(rig.define_sound("x", {.files = {"1"}, .defaults = {.bus = "nope"}})),
            "sound 'x': there is no bus 'nope'");
}

TEST(Groups, ActOnOneSoundOrOneBranch) {
  Rig rig({}, std::make_unique<Levels>());
  must(rig.create_bus("steps", "sfx"));
  for (const char* bus : {"steps", "ui"}) rig.play("0.125", {.bus = bus, .loop = true});
  rig.play("0.5", {.loop = true});
  const auto settled = [&] { return rig.run(1024).back(); };
  EXPECT_EQ(settled(), 0.75f);
  rig.set_sound_volume("0.125", 0.5f);
  EXPECT_EQ(settled(), 0.625f);
  rig.pause_sound("0.125");
  EXPECT_EQ(settled(), 0.5f);
  rig.resume_sound("0.125");
  rig.bus("sfx").stop();
  EXPECT_EQ(settled(), 0.0625f);
  EXPECT_EQ(rig.voices_of("0.125").size(), 1);
  rig.stop_sound("0.125");
  EXPECT_EQ(settled(), 0);
}

TEST(Failures, EndWithTheirReason) {
  std::vector<std::string> log;
  Rig rig({.log = [&](std::string_view line) { log.emplace_back(line); }});
  const Voice lost = rig.play(dc_clip(), {.bus = "nope"});
  const Voice unknown = rig.play("laser");
  rig.update();
  EXPECT_EQ(rig.end_of(lost).reason, Reason::unknown_bus);
  EXPECT_EQ(rig.end_of(unknown).reason, Reason::unreadable);
  EXPECT_EQ(log, (std::vector<std::string>{"there is no bus 'nope'", "laser: there is no such sound"}));
}

TEST(Music, CrossfadesLinearlyOnceTheNewTrackHasSound) {
  Rig rig;
  const Voice old = rig.play_music(dc_clip(1));
  ClipBuilder loading;
  const Voice next = rig.play_music(loading.clip(), {.cross_fade = 100ms});
  EXPECT_EQ(rig.run(1280), Samples(1280, 0.8f));
  EXPECT_EQ(rig.music(), next);
  EXPECT_EQ(next.state(), VoiceState::loading);
  must(loading.begin({48000, 2}));
  must(loading.append(Samples(200, 0.5f)));
  must(loading.finish());
  const Samples out = rig.run(6000);
  for (int i = 0; i < 6000; i += 7)
    ASSERT_NEAR(out[i], 0.8 * (1 - 0.5 * std::min(i / 4800.0, 1.0)), 1e-5) << i;
  EXPECT_EQ(rig.end_of(old).reason, Reason::replaced);

  rig.stop_music(50ms);
  EXPECT_EQ(rig.music(), Voice());
  EXPECT_NEAR(rig.run(3000)[16 + 1200], 0.2, 1e-5);
  EXPECT_EQ(rig.end_of(next).reason, Reason::requested);
}

TEST(Music, PlaysOnWhenItsSuccessorFails) {
  Rig rig;
  const Voice old = rig.play_music(dc_clip(1));
  ClipBuilder loading;
  rig.play_music(loading.clip());
  rig.run(128);
  loading.fail({ErrorCode::bad_file, "no"});
  EXPECT_EQ(rig.run(1024).back(), 0.8f);
  EXPECT_EQ(rig.music(), old);
}

TEST(Music, IsNeverStolenOrVirtual) {
  Rig rig({.voices = 2, .audible_voices = 1});
  rig.play_music(dc_clip(1), {.volume = 0.5f});
  for (int i = 0; i < 20; ++i) {
    rig.play(dc_clip(1), {.priority = 1000 + i});
    EXPECT_EQ(rig.run(128), Samples(128, 0.4f));
  }
}

}  // namespace
}  // namespace mixtide::test
