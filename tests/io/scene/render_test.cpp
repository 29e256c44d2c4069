#include <gmock/gmock.h>

#include "tests/io/scene/busy_scene.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(RenderScene, GivesTheSameBitsWhateverTheBlock) {
  SceneFolder folder;
  const Samples first = folder.hear(busy_scene);
  EXPECT_GT(rms(first), 0.1);
  for (int block : {1, 64, 441, 4096, 512}) {
    EXPECT_EQ(max_difference(folder.hear(busy_scene, {.block = block}), first), 0) << block;
  }
  EXPECT_GT(max_difference(folder.hear(busy_scene, {.engine = {.seed = 2}}), first), 0.01);
}

TEST(RenderScene, TakesOutTheLimitersDelayAndHasExactlyItsDuration) {
  SceneFolder folder;
  for (std::string quantum : {"32", "1024"}) {
    Samples out = folder.hear(R"({"duration": 0.50001, "quantum": )" + quantum +
                              R"(, "events": [{"do": "play", "sound": "ramp.wav"}]})");
    EXPECT_EQ(max_difference(out, slice(samples_of(folder / "ramp.wav"), 0, 2 * 24000)), 0);
  }
  EXPECT_EQ(folder.hear(R"({"duration": 0.3333, "rate": 44100})").size(), 2U * 14699);
}

TEST(RenderScene, WithNoDurationRunsUntilTheLastVoiceAndTailEnd) {
  SceneFolder folder;
  const std::string events =
      R"("events": [{"at": 0.25, "do": "play", "sound": "tone.wav"}, {"at": 9000, "do": "stop"}]})";
  EXPECT_EQ(must(folder.render("{" + events)).frames, 60000);

  const std::string ringing =
      R"({"buses": [{"name": "sfx", "effects": [{"type": "reverb", "seconds": 1}]}], )" + events;
  const Samples out = folder.hear(ringing, {.block = 4096});
  EXPECT_GT(peak(between(out, 1.5, 1.6)), 1e-4);
  EXPECT_LT(peak(slice(out, out.size() - 2000)), 1e-4);
  EXPECT_LT(out.size(), 2U * 6 * 48000);
  EXPECT_EQ(folder.hear(ringing, {.block = 1}).size(), out.size());
  EXPECT_THAT(must(folder.render("{}")).warnings, ElementsAre(HasSubstr("no length")));
}

TEST(RenderScene, RefusesAtOnceASceneThatNeverEnds) {
  SceneFolder folder;
  const std::string loop = R"({"do": "play", "sound": "dc.wav", "id": "a", "loop": true})";
  const std::string once = R"({"do": "play", "sound": "dc.wav", "id": "a"})";
  const std::string music = R"({"do": "music", "sound": "dc.wav"})";
  auto render = [&](const std::string& events) {
    Frames rendered = 0;
    auto report =
        folder.render(R"({"sounds": {"d": {"files": "dc.wav", "loop": true}}, "events": [)" + events + "]}",
                      {.on_quantum = [&](Engine& /*engine*/, Frames frame) { rendered = frame; }});
    EXPECT_LT(rendered, 4 * 48000) << events;
    return failure(report);
  };
  for (const std::string& events :
       {loop + R"(, {"at": 9000, "do": "stopMusic"})", music, std::string(R"({"do": "play", "sound": "d"})"),
        loop + R"(, {"at": 1, "do": "stop", "bus": "ui"})",
        once + R"(, {"at": 0.5, "do": "set", "id": "a", "loop": true})",
        once + R"(, {"at": 0.5, "do": "pause"})", R"({"do": "pause", "bus": "sfx"}, )" + once}) {
    EXPECT_THAT(render(events), HasSubstr("the scene never ends")) << events;
  }
  for (const std::string& events :
       {loop + R"(, {"at": 0.1, "do": "stop", "id": "a", "over": 2})",
        loop + R"(, {"at": 0.1, "do": "set", "id": "a", "loop": false})",
        loop + R"(, {"at": 0.1, "do": "unload", "sound": "dc.wav"})",
        once + R"(, {"at": 0.1, "do": "pause", "over": 2})",
        music + R"(, {"at": 0.1, "do": "music", "sound": "dc.wav", "loop": false, "crossFade": 2})"}) {
    EXPECT_EQ(render(events), "(it succeeded)") << events;
  }
}

TEST(RenderScene, StemsLineUpWithTheMasterAndStayInTheirFolder) {
  SceneFolder folder;
  const Samples master =
      folder.hear(R"({"duration": 0.5, "buses": [{"name": "../up"}, {"name": "_._up"}], "events": [
    {"at": 0.1, "do": "play", "sound": "tone.wav"}, {"at": 0.2, "do": "bus", "name": "late", "volume": 0.5},
    {"at": 0.2, "do": "play", "sound": "ramp.wav", "bus": "late"}]})",
                  {.stems = folder / "a/stems"});
  EXPECT_THAT(folder.files(),
              ElementsAre("a", "a/stems", "a/stems/_._up-2.wav", "a/stems/_._up.wav", "a/stems/late.wav",
                          "a/stems/master.wav", "a/stems/music.wav", "a/stems/sfx.wav", "a/stems/ui.wav",
                          "a/stems/voice.wav", "dc.wav", "out.wav", "ramp.wav", "scene.json", "tone.wav"));
  Samples sum = samples_of(folder / "a/stems/sfx.wav");
  const Samples late = samples_of(folder / "a/stems/late.wav");
  ASSERT_EQ(late.size(), sum.size());
  EXPECT_NEAR(peak(late), 0.15, 1e-4);
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += late[i];
  EXPECT_LT(max_difference(sum, master), 1e-6);
  EXPECT_EQ(max_difference(samples_of(folder / "a/stems/master.wav"), master), 0);
}

TEST(RenderScene, JudgesExpectations) {
  // A stereo 1 kHz sine of amplitude 0.5: -9.03 dB RMS, -6.02 dB peak and LUFS, and steps of 0.0653.
  auto failures = [folder = SceneFolder()](const std::string& expectations) {
    return must(folder.render(
                    R"({"duration": 2, "events": [{"at": 0.5, "do": "play", "sound": "tone.wav", "id": "a"},
      {"at": 1.75, "do": "play", "sound": "dc.wav", "id": "b", "bus": "ui"}], "expect": [)" +
                    expectations + "]}"))
        .failures;
  };
  EXPECT_THAT(failures(R"(
    {"from": 0.5, "to": 1.5, "rmsDb": [-9.04, -9.02], "peakDb": [-6.03, -6.01], "lufs": [-6.1, -5.9], "maxStep": 0.0654},
    {"bus": "sfx", "to": 0.5, "peakDb": [null, -199]}, {"bus": "sfx", "rmsDb": [-12.05, -12.03]},
    {"id": "a", "outcome": "finished"}, {"id": "b", "outcome": "playing"})"),
              IsEmpty());
  EXPECT_THAT(
      failures(
          R"({"id": "a", "outcome": "stolen"}, {"from": 0.5, "to": 1.5, "rmsDb": [-9, 0], "lufs": [null, -7]},
    {"bus": "music", "peakDb": [-100, 0]}, {"bus": "sfx", "maxStep": 0.065}, {"from": 1, "to": 1.1, "lufs": [null, 0]})"),
      ElementsAre(StartsWith(R"(expect[0].outcome: expected "a" to be stolen, but it was finished)"),
                  R"(expect[1].rmsDb: expected -9..0 on "master" from 0.5 to 1.5 s, measured -9.03)",
                  StartsWith("expect[1].lufs"), HasSubstr("measured silence"),
                  StartsWith("expect[3].maxStep"), HasSubstr("needs 0.4 s")));
}

TEST(RenderScene, ReportsEachVoiceInOrderOfPlay) {
  SceneFolder folder;
  RenderReport report = must(folder.render(R"({"duration": 1.25, "voices": 3, "steal": "none", "events": [
    {"do": "pause", "bus": "ui"}, {"at": 0.8, "do": "resume"},
    {"at": 0.5, "do": "play", "sound": "dc.wav", "id": "refused"},
    {"at": 0.25, "do": "play", "sound": "tone.wav", "id": "to the end", "volume": 0.5},
    {"at": 0.25025, "do": "play", "sound": "tone.wav", "volume": 0},
    {"at": 0.3, "do": "play", "sound": "tone.wav", "bus": "ui", "volume": 0}]})",
                                           {.report = folder / "report.json"}));
  ASSERT_EQ(report.voices.size(), 4U);
  EXPECT_EQ(report.voices[2].start, Seconds(0.8));
  EXPECT_EQ(report.voices[3].reason, Reason::pool_full);
  const std::string json = read_bytes(folder / "report.json");
  for (
      const char* part :
      {R"("frames": 60000,)", R"("rate": 48000,)", R"("peakDb": -12.041,)", R"("warnings": [],)",
       R"({"id": "to the end", "sound": "tone.wav", "bus": "sfx", "start": 0.25, "end": 1.25, "outcome": "finished")",
       R"({"id": null, "sound": "tone.wav", "bus": "sfx", "start": 0.25025, "end": null, "outcome": "playing")",
       R"("start": null, "end": 0.5, "outcome": "rejected", "reason": ")"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
}

TEST(RenderScene, AFailureLeavesEveryFileAsItWas) {
  SceneFolder folder;
  const std::string good = R"({"duration": 2, "events": [{"do": "play", "sound": "tone.wav"}]})";
  folder.write("scene.json", good);
  folder.write("out.wav", "earlier");
  const auto files = folder.files();
  const RenderOptions all{.stems = folder / "new/stems", .report = folder / "report.json"};
  RenderOptions cancelled = all;
  cancelled.on_progress = [](Seconds done) { return done < Seconds(1); };

  EXPECT_THAT(failure(folder.render(good, cancelled)), HasSubstr("cancelled"));
  EXPECT_THAT(failure(folder.render(R"({"events": [{"at": 1, "do": "play", "sound": "none.wav"}]})", all)),
              HasSubstr("none.wav"));
  EXPECT_THAT(failure(folder.render(good, {.report = folder / "no/folder.json"})), HasSubstr("folder.json"));
  EXPECT_THAT(failure(folder.render(good, {.report = folder / "scene.json"})),
              HasSubstr("a file that the scene reads"));
  EXPECT_THAT(failure(folder.render(good, {.report = folder / "out.wav"})),
              HasSubstr("another of the outputs"));
  EXPECT_THAT(failure(folder.render(
                  R"({"buses": [{"name": "tone"}], "events": [{"do": "play", "sound": "tone.wav"}]})",
                  {.stems = folder.path()})),
              HasSubstr("a file that the scene reads"));
  EXPECT_EQ(folder.files(), files);
  EXPECT_EQ(read_bytes(folder / "out.wav"), "earlier");
}

TEST(RenderScene, RealMusicDucksUnderARealVoiceAndRepeats) {
  SKIP_WITHOUT_SOUNDS();
  SceneFolder folder;
  std::filesystem::copy(sounds_dir(), folder / "real");
  auto scene = [](const std::string& duck) {
    // The voice is a quiet call of 0.3 s and then silence, so its bus lifts it.
    return R"({"duration": 8, "buses": [{"name": "voice", "effects": [{"type": "gain", "gainDb": 20}]},
      {"name": "music", "duck": )" +
           duck + R"(}], "events": [
      {"do": "music", "sound": "real/sp_music_medieval4.ogg"}, {"at": 0.5, "do": "play", "sound": "real/kenney_blaster.ogg"},
      {"at": 1, "do": "play", "sound": "real/sp_voice1.ogg", "bus": "voice"},
      {"at": 6, "do": "play", "sound": "real/godot_glass_breaking.wav", "stream": true}]})";
  };
  const std::string ducked = scene(R"({"trigger": "voice", "amount": 0.3, "hold": 0.25})");
  const Samples mix = folder.hear(ducked, {.stems = folder / "with"});
  EXPECT_EQ(max_difference(folder.hear(ducked, {.block = 441}), mix), 0);
  must(folder.render(scene("null"), {.stems = folder / "without"}));
  const Samples with = samples_of(folder / "with/music.wav");
  const Samples without = samples_of(folder / "without/music.wav");
  auto gain = [&](double from, double to) {
    return rms(between(with, from, to)) / rms(between(without, from, to));
  };
  EXPECT_NEAR(gain(0, 1), 1, 1e-4);
  EXPECT_NEAR(gain(1.3, 1.5), 0.3, 0.02);
  EXPECT_NEAR(gain(7.5, 8), 1, 0.02);
}

TEST(ScenePlayer, PostingAheadGivesTheSameBitsAsARender) {
  SceneFolder folder;
  const Samples rendered = folder.hear(busy_scene);
  Engine engine = must(Engine::open({.output = Output::offline}));
  Samples heard(2 * 1000);
  engine.render(heard);
  ScenePlayer player = must(ScenePlayer::start(engine, must(read_scene(folder / "scene.json"))));
  EXPECT_EQ(player.origin(), 8320);  // The boundary after 1024 + 7200.
  while (heard.size() < 2 * 90000) {
    player.update();
    heard.resize(heard.size() + 2 * 700);
    engine.render(std::span(heard).last(2 * 700));
    engine.update();
  }
  EXPECT_TRUE(player.finished());
  const auto first = static_cast<std::size_t>(2 * (player.origin() + engine.latency()));
  EXPECT_EQ(max_difference(slice(heard, first, first + rendered.size()), rendered), 0);
}

TEST(ScenePlayer, TakesEventsAsItRunsAndReportsThoseItCannotCarryOut) {
  SceneFolder folder;
  Engine engine = must(Engine::open({.output = Output::offline, .limiter = false}));
  std::vector<std::string> errors;
  ScenePlayer player = must(ScenePlayer::start(
      engine, {.folder = folder.path()},
      {.ahead = Seconds(0), .on_error = [&](const Error& error) { errors.push_back(error.message()); }}));
  Samples heard(2 * 1280);
  for (std::size_t frame = 0; frame < 1280; frame += 128) {
    if (frame == 256) {
      player.add({Seconds(0.02), action::Play{.sound = "dc.wav"}});
      player.add({.what = action::Play{.sound = "dc.wav", .id = "now"}});
      player.add({.what = action::Stop{.id = "nwo"}});
      player.add({.what = action::Pause{.bus = "sxf"}});
    }
    player.update();
    engine.render(std::span(heard).subspan(2 * frame, 2 * 128));
  }
  heard = channel(heard, 0);
  EXPECT_THAT((Samples{heard[255], heard[256], heard[959], heard[960]}), ElementsAre(0, 0.5f, 0.5f, 1));
  EXPECT_THAT(errors, ElementsAre(HasSubstr(R"(did you mean "now"?)"), HasSubstr(R"(did you mean "sfx"?)")));
}

}  // namespace
}  // namespace mixtide::test
