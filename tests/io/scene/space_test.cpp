// Scenes in a 3D world: their keys, the files that they render to, and what a check finds.
#include <gmock/gmock.h>

#include <mixtide/scene_json.hpp>
#include "tests/core/space/world.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

class SpaceScene : public testing::Test {
 protected:
  /// The frame at that time, of a file at 48 kHz.
  Gains frame_of(const std::string& file, double time) const {
    const Audio audio = read_audio(folder / file);
    const auto first = audio.samples.begin() + std::lround(time * 48000) * audio.channels;
    return {first, first + audio.channels};
  }
  std::string problems_of(const std::string& members) const {
    std::string all;
    for (const Error& problem : check_scene(folder.write("scene.json", "{" + members + "}")).problems)
      all += problem.message() + "\n";
    return all;
  }
  SceneFolder folder;
};

std::string behind_in(const std::string& speakers) {
  return R"({"duration": 0.05, "speakers": ")" + speakers + R"(", "buses": [{"name": "hall", "volume": 0.5}],
    "events": [{"do": "listener", "forward": [0, 0, -1]},
      {"do": "play", "sound": "dc.wav", "position": [9.3969262, 0, 3.4202014], "sends": [{"to": "hall"}]}]})";
}

TEST_F(SpaceScene, ARenderHasItsLayoutsChannelsAndMask) {
  struct Case {
    std::string speakers;
    int channels;
    std::uint32_t mask;
  };
  for (const auto& [speakers, channels, mask] :
       std::vector<Case>{{"headphones", 2, 0}, {"quad", 4, 0x33}, {"7.1", 8, 0x63f}, {"5.1", 6, 0x3f}}) {
    EXPECT_EQ(must(folder.render(behind_in(speakers))).channels, channels);
    const Audio audio = read_audio(folder / "out.wav");
    EXPECT_EQ(audio.channels, channels);
    EXPECT_EQ(audio.frames(), 2400);
    if (mask != 0) {
      EXPECT_EQ(audio.channel_mask, mask);
    }
  }
  EXPECT_THAT(frame_of("out.wav", 0), are_near({0, 0, 0, 0, 0, 0.75}));
}

#ifndef _WIN32  // It runs ffprobe.
TEST_F(SpaceScene, FfprobeReadsTheLayout) {
  for (const auto& [speakers, file] : std::vector<std::pair<std::string, std::string>>{
           {"quad", "a.wav"}, {"5.1", "a.wav"}, {"7.1", "a.wav"}, {"5.1", "a.flac"}}) {
    must(render_scene(must(read_scene(folder.write("scene.json", behind_in(speakers)))),
                      {.output = folder / file}));
    const Finished probed = run({"ffprobe", "-v", "error", "-show_entries", "stream=channel_layout", "-of",
                                 "csv=p=0", folder / file});
    EXPECT_THAT(probed.out, testing::AnyOf(speakers + "\n", speakers + "(side)\n")) << file << probed.err;
  }
}
#endif

TEST_F(SpaceScene, StemsHoldEachBusAsItIsHeard) {
  for (const char* speakers : {"headphones", "5.1"}) {
    const Samples master = folder.hear(behind_in(speakers), {.stems = folder / "stems"});
    Samples dry = samples_of(folder / "stems/sfx.wav"), wet = samples_of(folder / "stems/hall.wav");
    for (float& sample : dry) sample *= 1.5f;
    for (float& sample : wet) sample *= 3;
    EXPECT_GT(peak(master), 0.3);
    folder.hear(behind_in(speakers), {.engine = {.limiter = false}});
    EXPECT_LT(max_difference(dry, samples_of(folder / "out.wav")), 1e-5) << speakers;
    EXPECT_LT(max_difference(wet, dry), 1e-5) << speakers;
  }
}

TEST_F(SpaceScene, ExpectationsMeasureEveryChannel) {
  std::string scene = behind_in("5.1");
  // 0.75 in one channel is -2.5 dB, and half of its power is -5.5 dB.
  scene.insert(1, R"("expect": [{"peakDb": [-2.6, -2.4], "rmsDb": [-5.6, -5.4], "maxStep": 0.001},
                                {"bus": "hall", "peakDb": [null, -60]}], )");
  EXPECT_THAT(must(folder.render(scene)).failures, testing::ElementsAre(testing::HasSubstr("-12.04")));
}

TEST_F(SpaceScene, ASurroundFilePlaysOnItsOwnSpeakersLoadedOrStreamed) {
  const Samples sound = noise(6 * 6000, 1, 0.2f);
  write_wav(folder / "sides.wav", sound, 48000, 6, {}, 32, 0x60f);
  write_wav(folder / "lfe.wav", sound, 48000, 3, {}, 32, 0xb);
  for (const std::string stream : {"false", "true"}) {
    const auto hear = [&](const std::string& speakers, const std::string& more = "") {
      return folder.hear(R"({"speakers": ")" + speakers + R"(", "limiter": false, "duration": 0.125,
          "events": [{"do": "play", "sound": "sides.wav", "stream": )" +
                         stream + more + "}]}");
    };
    EXPECT_EQ(max_difference(hear("5.1"), sound), 0) << stream;
    const Samples wider = hear("7.1");
    for (int c = 0; c < 6; ++c) EXPECT_EQ(channel(wider, c, 8), channel(sound, c, 6)) << stream;
    EXPECT_EQ(peak(channel(wider, 6, 8)), 0)
        << "a lone pair of surrounds is the back pair, however it is marked";
    const Samples by_mask = folder.hear(R"({"speakers": "5.1", "limiter": false, "duration": 0.125,
          "events": [{"do": "play", "sound": "lfe.wav", "stream": )" +
                                        stream + "}]}");
    EXPECT_EQ(channel(by_mask, 3, 6), slice(channel(sound, 2, 3), 0, 6000));
    EXPECT_NEAR(hear("stereo")[0], sound[0] + half_power * (sound[2] + sound[4]), 1e-6);
    EXPECT_NEAR(hear("5.1", R"(, "position": [0, 5])")[2],
                (sound[0] + sound[1] + half_power * (2 * sound[2] + sound[4] + sound[5])) / 2, 1e-5);
  }
}

TEST_F(SpaceScene, AListenerEventKeepsWhatItLeavesOut) {
  folder.write("base.json", R"({"space": {"minDistance": 5, "leftHanded": true}})");
  folder.hear(
      R"({"mix": "base.json", "space": {"leftHanded": false}, "duration": 0.5, "limiter": false, "events": [
      {"do": "listener", "forward": [0, 0, 1], "focus": [-10, 0, 0]},
      {"do": "play", "sound": "dc.wav", "position": [10, 0, 0]},
      {"at": 0.05, "do": "listener", "up": [0, -1, 0]},
      {"at": 0.1, "do": "listener", "focus": null},
      {"at": 0.15, "do": "listener", "forward": null},
      {"at": 0.2, "do": "listener", "index": 1, "position": [15, 0, 0], "forward": [0, 0, -1]},
      {"at": 0.45, "do": "speakers", "to": "headphones"}]})");
  EXPECT_THAT(frame_of("out.wav", 0), are_near({0.125, 0}));
  EXPECT_THAT(frame_of("out.wav", 0.09), are_near({0, 0.125}));
  EXPECT_THAT(frame_of("out.wav", 0.14), are_near({0, 0.25}));
  EXPECT_THAT(frame_of("out.wav", 0.19), are_near({0.25, 0.25}, 0.005));
  EXPECT_THAT(frame_of("out.wav", 0.44), are_near({0.5, 0}));
  EXPECT_GT(frame_of("out.wav", 0.49)[1], 0.1) << "the far ear";
}

TEST_F(SpaceScene, ACheckNamesThePlaceAndTheCause) {
  write_wav(folder / "long.wav", Samples(21 * 1000), 1000);
  const auto event = [](const std::string& members) { return R"("events": [{)" + members + "}]"; };
  const auto play = [&](const std::string& members) {
    return event(R"("do": "play", "sound": "dc.wav", )" + members);
  };
  const auto room = [](const std::string& members) {
    return R"("buses": [{"name": "a", "effects": [{"type": "convolution")" + members + "}]}]";
  };
  const std::vector<std::array<std::string, 3>> cases{
      {R"("speakers": "5.2")", "speakers", "5.1"},
      {R"("space": {"speedOfSound": 0})", "space.speedOfSound", "0"},
      {R"("space": {"raduis": 1})", "space.raduis", "\"radius\""},
      {R"("hrtf": "gone.sofa")", "hrtf", "gone.sofa"},
      {R"("sounds": {"a": {"files": "dc.wav", "sends": [{"to": "sxf"}]}})", "sounds.a.sends[0].to",
       "\"sfx\""},
      {event(R"("do": "listener", "forward": [0, 0])"), "events[0]", "zero"},
      {event(R"("do": "listener", "forward": [0, 2])"), "events[0]", "parallel"},
      {event(R"("do": "listener", "index": 4)"), "events[0].index", "3"},
      {event(R"("do": "speakers", "to": "quad")"), "events[0]", "headphones"},
      {R"("speakers": "quad", )" + event(R"("do": "speakers", "to": "stereo")"), "events[0]", "surround"},
      {play(R"("cone": {"outergain": 1})"), "events[0].cone.outergain", "\"outerGain\""},
      {play(R"("sends": [{"to": "none"}])"), "events[0].sends[0].to", "\"none\""},
      {play(R"("sends": [{"to": "ui"}, {"to": "ui"}, {"to": "ui"}, {"to": "ui"}, {"to": "ui"}])"),
       "events[0].sends", "4 sends"},
      {room(""), "buses[0].effects[0]", "\"file\""},
      {room(R"(, "file": "gone.wav")"), "effects", "gone.wav"},
      {room(R"(, "file": "long.wav")"), "effects", "20 s"},
  };
  for (const auto& [members, place, cause] : cases)
    EXPECT_THAT(problems_of(members), testing::AllOf(testing::HasSubstr(place), testing::HasSubstr(cause)));
  EXPECT_EQ(problems_of(room(R"(, "file": "dc.wav")") + ", " + play(R"("sends": [{"to": "a"}])")), "");
}

TEST_F(SpaceScene, EventsRoundTripThroughJson) {
  for (
      const char* json :
      {R"("listener", "forward": [1, 2, 3], "up": [0, 1], "velocity": [4, 5], "focus": null, "index": 2, "enabled": false)",
       R"("speakers", "to": "headphones", "over": 0.5)",
       R"("set", "id": "a", "velocity": [1, 2], "doppler": 2, "direction": null, "cone": {"inner": 1, "outer": 2, "outerGain": 0.5}, "spread": 1, "radius": 3, "relative": true, "listener": null, "sends": [])"}) {
    const std::string whole = std::string(R"({"at": 1, "do": )") + json + "}";
    EXPECT_EQ(must(to_json(must(parse_event(whole)))), whole);
  }
}

}  // namespace
}  // namespace mixtide::test
