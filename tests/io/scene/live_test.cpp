// A scene that is played live, ahead of the clock, beside the game's own calls.
#include <fmt/core.h>

#include <mixtide/scene_player.hpp>
#include "tests/support/faulty_files.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

/// A play of `sound` every 7 ms.
std::string steady_plays(const std::string& sound, const std::string& members) {
  std::string events;
  for (int i = 0; i < 100; ++i)
    events +=
        fmt::format(R"({}{{"at": {}, "do": "play", "sound": "{}"}})", i == 0 ? "" : ",", 0.007 * i, sound);
  return fmt::format(R"({{"duration": 0.8, "limiter": false, {} "events": [{}]}})", members, events);
}

/// As a game would: an update for each 16 ms, and events posted 150 ms ahead.
Samples play_live(const SceneFolder& folder, const std::string& json) {
  Scene scene = must(read_scene(folder.write("live.json", json)));
  Engine first = must(Engine::open(with_settings({.output = Output::host}, scene.settings)));
  ScenePlayer player = must(ScenePlayer::start(first, std::move(scene)));
  Engine engine = std::move(first);
  Samples heard;
  for (Samples block(2 * 768); !player.finished(); heard.insert(heard.end(), block.begin(), block.end())) {
    player.update();
    engine.render(block);
    engine.update();
  }
  return slice(heard, 2 * player.origin(), 2 * (player.origin() + 38400));
}

TEST(LiveScene, GivesTheBitsOfItsRender) {
  const SceneFolder folder;
  folder.add("short.wav", noise(300, 1));
  folder.add("long.wav", noise(1500, 2));
  for (const char* members : {
           R"("sounds": {"s": {"files": "short.wav", "maxInstances": 2}},)",
           R"("sounds": {"s": {"files": ["short.wav", "long.wav"], "pitch": [0.5, 2], "maxInstances": 2}},)",
           R"("sounds": {"s": {"files": ["short.wav", "long.wav"], "volume": [0.5, 1], "cooldown": 0.01}},)",
           R"("voices": 2, "steal": "quietest", "sounds": {"s": {"files": "long.wav", "volume": [0.1, 1]}},)",
           R"("voices": 2, "steal": "none", "sounds": {"s": {"files": "long.wav"}},)",
       }) {
    const std::string json = steady_plays("s", members);
    EXPECT_EQ(max_difference(play_live(folder, json), folder.hear(json)), 0) << members;
  }
}

TEST(LiveScene, LeavesTheGamesOwnPlayForTheNextQuantum) {
  const SceneFolder folder;
  folder.add("silence.wav", Samples(300));
  EngineRig rig({.output = Output::host});
  ScenePlayer player = must(
      ScenePlayer::start(rig, must(read_scene(folder.write("live.json", steady_plays("silence.wav", ""))))));
  for (int frame = 0; frame < 20; ++frame) {
    player.update();
    rig.run(768);
  }
  player.update();
  rig.play(dc_clip());
  EXPECT_EQ(rig.run(128), Samples(128, 0.5f));
}

TEST(LiveScene, RemovesABusAndUsesItsNameAgain) {
  const SceneFolder folder;
  const std::string json = R"({"duration": 0.8, "limiter": false, "buses": [{"name": "cave", "volume": 0.5}],
    "sounds": {"s": {"files": "dc.wav", "bus": "cave", "volume": 0.5}},
    "events": [{"do": "play", "sound": "s"}, {"at": 0.101, "do": "bus", "name": "cave", "remove": true},
               {"at": 0.2, "do": "play", "sound": "s"},
               {"at": 0.3, "do": "bus", "name": "cave", "parent": "master", "volume": 0.25},
               {"at": 0.3, "do": "play", "sound": "dc.wav", "bus": "cave"}]})";
  const Samples heard = folder.hear(json);
  EXPECT_EQ(between(heard, 0.09, 0.1).back(), 0.125f);
  EXPECT_EQ(between(heard, 0.19, 0.2).back(), 0.25f);
  EXPECT_EQ(between(heard, 0.29, 0.3).back(), 0.5f);
  EXPECT_EQ(heard.back(), 0.625f);
  EXPECT_EQ(max_difference(play_live(folder, json), heard), 0);
  EXPECT_FALSE(
      folder.render(R"({"buses": [{"name": "cave"}], "events": [{"do": "bus", "name": "cave", "remove": true},
                                 {"do": "play", "sound": "dc.wav", "bus": "cave"}]})"));
  EXPECT_FALSE(folder.render(R"({"buses": [{"name": "cave", "remove": true}]})"));
}

TEST(Together, WaitsForItsSoundsAndHoldsUpNothingElse) {
  for (const bool stream : {false, true}) {
    FaultyFiles files;
    files.add("slow.wav", Samples(48000, 0.25f));
    EngineRig rig(files.options({.output = Output::host}));
    const Voice old = rig.play(dc_clip(), {.loop = true});
    files.stalled = true;
    Voice slow;
    rig.together([&] {
      old.set_volume(0, 0s);
      rig.play(dc_clip(0.125f), {.loop = true});
      slow = rig.play("slow.wav", {.stream = stream});
      rig.play("missing.wav");
    });
    rig.play(dc_clip(0.0625f), {.loop = true});
    EXPECT_EQ(rig.run(1280), Samples(1280, 0.5625f));
    EXPECT_EQ(old.volume(), 1);
    files.stalled = false;
    run_until(rig, [&] { return rig.heard.back() != 0.5625f; });
    EXPECT_EQ(slice(rig.heard, rig.heard.size() - 128), Samples(128, 0.4375f));
    EXPECT_EQ(old.volume(), 0);
  }
}

}  // namespace
}  // namespace mixtide::test
