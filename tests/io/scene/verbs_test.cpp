// Each verb and key, judged by the sound that comes out.
#include <gmock/gmock.h>

#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

struct Level {
  double at;
  double left;
  double right = left;
};

struct Verb {
  const char* name;
  std::string events;
  std::vector<Level> levels;
  std::string rest{};
};

// A constant 0.5 called "a", a ramp called "r" that gives its own position, and the start of another play.
const std::string dc = R"({"do": "play", "sound": "dc.wav", "id": "a", "loop": true}, )";
const std::string ramp = R"({"do": "play", "sound": "ramp.wav", "id": "r"}, )";
const std::string play_dc = R"({"do": "play", "sound": "dc.wav", "id": "a", )";
const std::string play_ramp = R"({"do": "play", "sound": "ramp.wav", "id": "r", )";
const std::string on_ui = R"({"do": "play", "sound": "ramp.wav", "bus": "ui"}, )";

const std::vector<Verb> verbs{
    {"volume", play_dc + R"("volume": 0.5})", {{0, 0.25}, {0.9, 0.25}, {1.1, 0}}},
    {"pan", play_dc + R"("pan": -1})", {{0.5, 1, 0}}},
    {"bus", play_dc + R"("bus": "music"})", {{0.5, 0.4}}},
    {"pitch", play_ramp + R"("pitch": 2})", {{0.25, 0.5}, {0.6, 0}}},
    {"loop points",
     play_ramp + R"("loop": true, "loopStart": 0.2, "loopEnd": 0.5})",
     {{0.4, 0.4}, {0.6, 0.3}}},
    {"offset", play_ramp + R"("offset": 0.3})", {{0.2, 0.5}}},
    {"fadeIn", play_dc + R"("fadeIn": 0.5})", {{0.25, 0.25}, {0.6, 0.5}}},
    {"stream", play_ramp + R"("stream": true, "loop": true})", {{0.5, 0.5}, {1.25, 0.25}}},
    {"start", play_ramp + R"("at": 0.1, "start": 0.5})", {{0.4, 0}, {0.75, 0.25}}},
    {"position", play_dc + R"("position": [0, 250]})", {{0, 0.2}}},
    {"curve",
     play_dc + R"("position": {"z": 60}, "minDistance": 10, "maxDistance": 110, "attenuation": "linear",
       "rolloff": 0.5})",
     {{0.1, 0.375}}},
    {"priority",
     dc + play_ramp + R"("at": 0.5, "priority": 1})",
     {{0.4, 0.5}, {0.7, 0.2}},
     R"("voices": 1,)"},
    {"set volume",
     dc + R"({"at": 0.2, "do": "set", "id": "a", "volume": 0, "over": 1})",
     {{0.7, 0.25}, {1.3, 0}}},
    {"set by sound",
     dc + dc + R"({"at": 0.2, "do": "set", "sound": "./dc.wav", "pan": 1, "volume": 0.1})",
     {{0.3, 0, 0.2}}},
    {"set pitch", ramp + R"({"at": 0.2, "do": "set", "id": "r", "pitch": 2, "over": 0})", {{0.4, 0.6}}},
    {"set loop", dc + R"({"at": 0.2, "do": "set", "id": "a", "loop": false})", {{0.9, 0.5}, {1.1, 0}}},
    {"set bus", dc + R"({"at": 0.2, "do": "set", "id": "a", "bus": "music"})", {{0.1, 0.5}, {0.3, 0.4}}},
    {"set position", dc + R"({"at": 0.2, "do": "set", "id": "a", "position": [0, 500]})", {{0.3, 0.1}}},
    {"set part of a curve",
     R"({"do": "play", "sound": "far", "id": "a", "position": [0, 500]},
       {"at": 0.2, "do": "set", "id": "a", "rolloff": 2}, {"at": 0.4, "do": "set", "id": "a", "attenuation": "exponential"})",
     {{0.1, 0.25}, {0.3, 0.5 / 3}, {0.5, 0.125}},
     R"("sounds": {"far": {"files": "dc.wav", "minDistance": 250}},)"},
    {"set priority",
     dc + R"({"at": 0.2, "do": "set", "id": "a", "priority": 2}, )" + play_ramp +
         R"("at": 0.5, "priority": 1})",
     {{0.7, 0.5}},
     R"("voices": 1,)"},
    {"fade",
     play_dc + R"("volume": 0.5}, {"at": 0.2, "do": "fade", "id": "a", "to": 0.5, "over": 0.4})",
     {{0.4, 0.1875}, {0.7, 0.125}}},
    {"seek", ramp + R"({"at": 0.2, "do": "seek", "id": "r", "to": 0.7})", {{0.3, 0.8}}},
    {"stop id",
     dc + on_ui + R"({"at": 0.2, "do": "stop", "id": "a", "over": 0.4})",
     {{0.4, 0.65}, {0.8, 0.8}}},
    {"stop sound", dc + dc + on_ui + R"({"at": 0.2, "do": "stop", "sound": "dc.wav"})", {{0.3, 0.3}}},
    {"stop bus", dc + on_ui + R"({"at": 0.2, "do": "stop", "bus": "ui"})", {{0.3, 0.5}}},
    {"stop all", dc + on_ui + R"({"at": 0.2, "do": "stop"})", {{0.1, 0.6}, {0.3, 0}}},
    {"pause id",
     dc + ramp + R"({"at": 0.2, "do": "pause", "id": "r"}, {"at": 0.6, "do": "resume", "id": "r"})",
     {{0.4, 0.5}, {0.7, 0.805}}},
    {"pause sound",
     dc + ramp + R"({"at": 0.2, "do": "pause", "sound": "ramp.wav"},
       {"at": 0.6, "do": "resume", "sound": "ramp.wav"})",
     {{0.4, 0.5}, {0.7, 0.805}}},
    {"pause bus",
     dc + on_ui + R"({"at": 0.2, "do": "pause", "bus": "ui"}, {"at": 0.6, "do": "resume", "bus": "ui"})",
     {{0.4, 0.5}, {0.7, 0.805}}},
    {"pause all",
     dc + R"({"at": 0.2, "do": "pause", "over": 0.2}, {"at": 0.6, "do": "resume", "over": 0.4})",
     {{0.3, 0.25}, {0.5, 0}, {0.8, 0.25}}},
    {"music",
     R"({"do": "music", "sound": "dc.wav", "volume": 0.5, "fadeIn": 0.4})",
     {{0.2, 0.1}, {1.2, 0.2}}},
    {"music once",
     R"({"do": "music", "sound": "dc.wav", "loop": false, "start": 0.2})",
     {{0.1, 0}, {1.1, 0.4}, {1.3, 0}}},
    {"crossFade",
     R"({"do": "music", "sound": "dc.wav"}, {"at": 0.2, "do": "music", "sound": "ramp.wav", "crossFade": 0.4})",
     {{0.4, 0.8 * (0.25 + 0.1)}, {0.7, 0.4}}},
    {"stopMusic",
     dc + R"({"do": "music", "sound": "dc.wav"}, {"at": 0.2, "do": "stopMusic", "over": 0.4})",
     {{0.4, 0.7}, {0.7, 0.5}}},
    {"buses hold from frame 0",
     dc + R"({"at": 0.2, "do": "bus", "name": "sfx", "effects": [{"type": "gain", "gainDb": 6.0206}]},
       {"at": 0.4, "do": "bus", "name": "sfx", "volume": 0.1, "over": 0.4}, {"at": 1, "do": "bus", "name": "sfx", "muted": true})",
     {{0, 0.25}, {0.3, 0.5}, {0.6, 0.3}, {1.1, 0}},
     R"("buses": [{"name": "sfx", "volume": 0.5}],)"},
    {"sends",
     dc + R"({"at": 0.2, "do": "bus", "name": "sfx", "sends": [{"to": "music", "gain": 0.5}]})",
     {{0.3, 0.7}}},
    {"duck",
     dc + R"({"at": 0.2, "do": "play", "sound": "dc.wav", "bus": "voice", "volume": 0.1})",
     {{0.1, 0.5}, {0.9, 0.2}},
     R"("buses": [{"name": "sfx", "duck": {"trigger": "voice", "amount": 0.3}}],)"},
    {"listener",
     play_dc + R"("position": [0, 500]}, {"at": 0.2, "do": "listener", "position": [0, 250]},
       {"at": 0.4, "do": "listener", "angle": 1.5707963})",
     {{0.1, 0.1}, {0.3, 0.2}, {0.5, 0.2 * 0.92388, 0.2 * 1.38268}}},
    {"unload", dc + on_ui + R"({"at": 0.2, "do": "unload", "sound": "dc.wav"})", {{0.3, 0.3}}},
    {"order",
     R"({"at": 0.4, "do": "set", "id": "a", "volume": 0.2}, {"at": 0.4, "do": "set", "id": "a", "volume": 0.6}, )" +
         play_dc + R"("at": 0.1})",
     {{0.05, 0}, {0.2, 0.5}, {0.5, 0.3}}},
    {"an id names its latest play",
     dc + play_dc + R"("volume": 0.5}, {"at": 0.2, "do": "stop", "id": "a"})",
     {{0.3, 0.5}}},
    {"definition",
     R"({"do": "play", "sound": "d"}, {"at": 0.1, "do": "play", "sound": "d"},
       {"at": 0.3, "do": "play", "sound": "d"}, {"at": 0.6, "do": "play", "sound": "d"})",
     {{0.2, 0.1}, {0.4, 0.2}, {0.7, 0.2}},
     R"("sounds": {"d": {"files": ["dc.wav"], "volume": [0.2, 0.2], "cooldown": 0.2, "maxInstances": 2}},)"},
};

TEST(SceneVerbs, SoundAsDescribed) {
  SceneFolder folder;
  for (const Verb& verb : verbs) {
    SCOPED_TRACE(verb.name);
    Samples out = folder.hear(R"({"limiter": false, "duration": 1.5, )" + verb.rest + R"("events": [)" +
                              verb.events + "]}");
    for (const Level& level : verb.levels) {
      const auto frame = static_cast<std::size_t>(level.at * 48000);
      EXPECT_NEAR(out[2 * frame], level.left, 0.006) << "at " << level.at;
      EXPECT_NEAR(out[2 * frame + 1], level.right, 0.006) << "at " << level.at;
    }
  }
}

TEST(SceneVerbs, LowpassIsSetChangedAndTakenOut) {
  SceneFolder folder;
  Samples out = folder.hear(R"({"events": [{"do": "play", "sound": "tone.wav", "id": "a", "lowpass": 1000},
    {"at": 0.3, "do": "set", "id": "a", "lowpass": 100}, {"at": 0.6, "do": "set", "id": "a", "lowpass": null}]})");
  auto gain_db = [&](double from) {
    return to_db(fit_tone(between(out, from, from + 0.1), 1000).amplitude / 0.5);
  };
  EXPECT_NEAR(gain_db(0.1), -3.01, 0.1);
  EXPECT_NEAR(gain_db(0.45), -40, 0.2);
  EXPECT_NEAR(gain_db(0.8), 0, 0.01);
}

TEST(SceneVerbs, PreloadFillsTheCacheAndStreamLeavesItAlone) {
  std::vector<std::size_t> counts;
  auto count = [&](Engine& engine, Frames /*frame*/) {
    if (counts.empty() || counts.back() != engine.cache_stats().count)
      counts.push_back(engine.cache_stats().count);
  };
  must(SceneFolder().render(
      R"({"duration": 0.4, "events": [{"do": "play", "sound": "tone.wav", "stream": true},
    {"at": 0.1, "do": "preload", "sound": "dc.wav"}, {"at": 0.2, "do": "unload", "sound": "dc.wav"}]})",
      {.on_quantum = count}));
  EXPECT_THAT(counts, testing::ElementsAre(0, 1, 0));
}

TEST(SceneTiming, PlaysStartOnTheirFrameAndOtherEventsOnTheNextBoundary) {
  // At 48 kHz, 0.0101 s is frame 485, and 0.02 s is frame 960, whose next boundary is 1024.
  for (std::string verb : {"play", "music"}) {
    Samples out =
        channel(SceneFolder().hear(R"({"duration": 0.1, "buses": [{"name": "music", "volume": 1}], "events": [
      {"at": 0.01, "do": "listener"}, {"at": 0.0101, "do": ")" +
                                   verb + R"(", "sound": "dc.wav", "id": "a"},
      {"at": 0.02, "do": "set", "id": "a", "volume": 0}]})"),
                0);
    EXPECT_EQ(peak(slice(out, 0, 485)), 0);
    EXPECT_EQ(slice(out, 485, 1024), Samples(1024 - 485, 0.5f));
    EXPECT_LT(out[1025], 0.5f);
  }
}

TEST(SceneTiming, ABusMadeInsideAQuantumTakesAPlayOnTime) {
  Samples out = channel(SceneFolder().hear(R"({"duration": 0.1, "events": [
    {"at": 0.0101, "do": "bus", "name": "new", "volume": 0.5},
    {"at": 0.0101, "do": "play", "sound": "dc.wav", "bus": "new"}]})"),
                        0);
  EXPECT_EQ(peak(slice(out, 0, 485)), 0);
  EXPECT_EQ(slice(out, 485), Samples(4800 - 485, 0.25f));
}

TEST(SceneVerbs, SettingOneKeyOfTheCurveLeavesTheOthers) {
  const SceneFolder folder;
  for (const std::string verb : {"play", "music"}) {
    const Samples heard = folder.hear(
        R"({"duration": 0.2, "limiter": false,
        "sounds": {"s": {"files": "dc.wav", "bus": "sfx", "position": [0, 30], "minDistance": 10}},
        "events": [{"do": ")" +
        verb + R"(", "sound": "s", "id": "a"}, {"at": 0.1, "do": "set", "id": "a", "rolloff": 2}]})");
    EXPECT_FLOAT_EQ(heard.back(), 0.5f * 10 / (10 + 2 * 20)) << verb;
  }
}

}  // namespace
}  // namespace mixtide::test
