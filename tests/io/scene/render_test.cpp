#include <gmock/gmock.h>

#include "tests/io/scene/busy_scene.hpp"
#include "tests/io/scene/stage.hpp"

namespace mixtide::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(RenderScene, GivesTheSameBitsWhateverTheBlock) {
  Stage stage;
  const Samples first = stage.hear(busy_scene);
  EXPECT_GT(rms(first), 0.1);
  for (int block : {1, 64, 441, 4096, 512}) {
    EXPECT_EQ(max_difference(stage.hear(busy_scene, {.block = block}), first), 0) << block;
  }
  EXPECT_GT(max_difference(stage.hear(busy_scene, {.engine = {.seed = 2}}), first), 0.01);
}

TEST(RenderScene, TakesOutTheLimitersDelayAndHasExactlyItsDuration) {
  Stage stage;
  for (std::string quantum : {"32", "1024"}) {
    Samples out = stage.hear(R"({"duration": 0.50001, "quantum": )" + quantum +
                             R"(, "events": [{"do": "play", "sound": "ramp.wav"}]})");
    EXPECT_EQ(max_difference(out, slice(samples_of(stage / "ramp.wav"), 0, 2 * 24000)), 0);
  }
  EXPECT_EQ(stage.hear(R"({"duration": 0.3333, "rate": 44100})").size(), 2U * 14699);
}

TEST(RenderScene, WithNoDurationRunsUntilTheLastVoiceAndTailEnd) {
  Stage stage;
  const std::string events =
      R"("events": [{"at": 0.25, "do": "play", "sound": "tone.wav"}, {"at": 9000, "do": "stop"}]})";
  EXPECT_EQ(must(stage.render("{" + events)).frames, 60000);

  const std::string ringing =
      R"({"buses": [{"name": "sfx", "effects": [{"type": "reverb", "seconds": 1}]}], )" + events;
  const Samples out = stage.hear(ringing, {.block = 4096});
  EXPECT_GT(peak(between(out, 1.5, 1.6)), 1e-4);
  EXPECT_LT(peak(slice(out, out.size() - 2000)), 1e-4);
  EXPECT_LT(out.size(), 2U * 6 * 48000);
  EXPECT_EQ(stage.hear(ringing, {.block = 1}).size(), out.size());
  EXPECT_THAT(must(stage.render("{}")).warnings, ElementsAre(HasSubstr("no length")));
}

TEST(RenderScene, RefusesAtOnceASceneThatNeverEnds) {
  Stage stage;
  const std::string loop = R"({"do": "play", "sound": "dc.wav", "id": "a", "loop": true})";
  const std::string once = R"({"do": "play", "sound": "dc.wav", "id": "a"})";
  const std::string music = R"({"do": "music", "sound": "dc.wav"})";
  auto render = [&](const std::string& events) {
    Frames rendered = 0;
    auto report =
        stage.render(R"({"sounds": {"d": {"files": "dc.wav", "loop": true}}, "events": [)" + events + "]}",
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
  Stage stage;
  const Samples master =
      stage.hear(R"({"duration": 0.5, "buses": [{"name": "../up"}, {"name": "_._up"}], "events": [
    {"at": 0.1, "do": "play", "sound": "tone.wav"}, {"at": 0.2, "do": "bus", "name": "late", "volume": 0.5},
    {"at": 0.2, "do": "play", "sound": "ramp.wav", "bus": "late"}]})",
                 {.stems = stage / "a/stems"});
  EXPECT_THAT(stage.files(),
              ElementsAre("a", "a/stems", "a/stems/_._up-2.wav", "a/stems/_._up.wav", "a/stems/late.wav",
                          "a/stems/master.wav", "a/stems/music.wav", "a/stems/sfx.wav", "a/stems/ui.wav",
                          "a/stems/voice.wav", "dc.wav", "out.wav", "ramp.wav", "scene.json", "tone.wav"));
  Samples sum = samples_of(stage / "a/stems/sfx.wav");
  const Samples late = samples_of(stage / "a/stems/late.wav");
  ASSERT_EQ(late.size(), sum.size());
  EXPECT_NEAR(peak(late), 0.15, 1e-4);
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += late[i];
  EXPECT_LT(max_difference(sum, master), 1e-6);
  EXPECT_EQ(max_difference(samples_of(stage / "a/stems/master.wav"), master), 0);
}

TEST(RenderScene, JudgesExpectations) {
  // A stereo 1 kHz sine of amplitude 0.5: -9.03 dB RMS, -6.02 dB peak and LUFS, and steps of 0.0653.
  auto failures = [stage = Stage()](const std::string& expectations) {
    return must(stage.render(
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
  Stage stage;
  RenderReport report = must(stage.render(R"({"duration": 1.25, "voices": 3, "steal": "none", "events": [
    {"do": "pause", "bus": "ui"}, {"at": 0.8, "do": "resume"},
    {"at": 0.5, "do": "play", "sound": "dc.wav", "id": "refused"},
    {"at": 0.25, "do": "play", "sound": "tone.wav", "id": "to the end", "volume": 0.5},
    {"at": 0.25025, "do": "play", "sound": "tone.wav", "volume": 0},
    {"at": 0.3, "do": "play", "sound": "tone.wav", "bus": "ui", "volume": 0}]})",
                                          {.report = stage / "report.json"}));
  ASSERT_EQ(report.voices.size(), 4U);
  EXPECT_EQ(report.voices[2].start, Seconds(0.8));
  EXPECT_EQ(report.voices[3].reason, Reason::pool_full);
  const std::string json = read_bytes(stage / "report.json");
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
  Stage stage;
  const std::string good = R"({"duration": 2, "events": [{"do": "play", "sound": "tone.wav"}]})";
  stage.write("scene.json", good);
  stage.write("out.wav", "earlier");
  const auto files = stage.files();
  const RenderOptions all{.stems = stage / "new/stems", .report = stage / "report.json"};
  RenderOptions cancelled = all;
  cancelled.on_progress = [](Seconds done) { return done < Seconds(1); };

  EXPECT_THAT(failure(stage.render(good, cancelled)), HasSubstr("cancelled"));
  EXPECT_THAT(failure(stage.render(R"({"events": [{"at": 1, "do": "play", "sound": "none.wav"}]})", all)),
              HasSubstr("none.wav"));
  EXPECT_THAT(failure(stage.render(good, {.report = stage / "no/folder.json"})), HasSubstr("folder.json"));
  EXPECT_THAT(failure(stage.render(good, {.report = stage / "scene.json"})),
              HasSubstr("a file that the scene reads"));
  EXPECT_THAT(failure(stage.render(good, {.report = stage / "out.wav"})),
              HasSubstr("another of the outputs"));
  EXPECT_THAT(failure(stage.render(
                  R"({"buses": [{"name": "tone"}], "events": [{"do": "play", "sound": "tone.wav"}]})",
                  {.stems = stage.path()})),
              HasSubstr("a file that the scene reads"));
  EXPECT_EQ(stage.files(), files);
  EXPECT_EQ(read_bytes(stage / "out.wav"), "earlier");
}

TEST(RenderScene, RealMusicDucksUnderARealVoiceAndRepeats) {
  SKIP_WITHOUT_SOUNDS();
  Stage stage;
  std::filesystem::create_directory_symlink(sounds_dir(), stage / "real");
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
  const Samples mix = stage.hear(ducked, {.stems = stage / "with"});
  EXPECT_EQ(max_difference(stage.hear(ducked, {.block = 441}), mix), 0);
  must(stage.render(scene("null"), {.stems = stage / "without"}));
  const Samples with = samples_of(stage / "with/music.wav");
  const Samples without = samples_of(stage / "without/music.wav");
  auto gain = [&](double from, double to) {
    return rms(between(with, from, to)) / rms(between(without, from, to));
  };
  EXPECT_NEAR(gain(0, 1), 1, 1e-4);
  EXPECT_NEAR(gain(1.3, 1.5), 0.3, 0.02);
  EXPECT_NEAR(gain(7.5, 8), 1, 0.02);
}

TEST(ScenePlayer, PostingAheadGivesTheSameBitsAsARender) {
  Stage stage;
  const Samples rendered = stage.hear(busy_scene);
  Engine engine = must(Engine::open({.output = Output::offline}));
  Samples heard(2 * 1000);
  engine.render(heard);
  ScenePlayer player = must(ScenePlayer::start(engine, must(read_scene(stage / "scene.json"))));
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
  Stage stage;
  Engine engine = must(Engine::open({.output = Output::offline, .limiter = false}));
  std::vector<std::string> errors;
  ScenePlayer player = must(ScenePlayer::start(
      engine, {.folder = stage.path()},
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
