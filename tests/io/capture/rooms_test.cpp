// A mix with a convolution's file and a definition's sends, as it is saved, reloaded and captured.
#include <gmock/gmock.h>

#include "tests/support/eventually.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

class RoomFiles : public testing::Test {
 protected:
  RoomFiles() {
    write_wav(folder / "audio/rooms/half.wav", Samples{0.5f});
    write_wav(folder / "audio/rooms/quarter.wav", Samples{0.25f});
    folder.write("audio/mix.json", mix("half", "0.5", "1"));
  }
  static std::string mix(const std::string& room, const std::string& wet, const std::string& send) {
    return R"({"buses": [{"name": "cave", "effects": [{"type": "convolution", "file": "rooms/)" + room +
           R"(.wav", "wet": )" + wet + R"(, "normalize": false}]}],
  "sounds": {"shot": {"files": "../dc.wav", "sends": [{"to": "cave", "gain": )" +
           send + "}]}}}";
  }
  static float level(EngineRig& rig) {
    rig.stop_all();
    rig.play("shot");
    return rig.run(2048).back();
  }
  SceneFolder folder;
};

TEST_F(RoomFiles, SavingKeepsPathsRelative) {
  EngineRig rig({.mix = "audio/mix.json", .root = folder.path()});
  EXPECT_NEAR(level(rig), 0.5 * 1.75, 1e-5);
  auto room = std::get<Convolution>(rig.bus("cave").settings().effects->front());
  room.wet = 1;
  must(rig.bus("cave").set_effect(0, room));
  must(rig.save_mix("audio/mix.json"));
  EXPECT_EQ(read_bytes(folder / "audio/mix.json"), mix("half", "1", "1"));

  must(rig.bus("cave").set_effects({Convolution{"audio/rooms/quarter.wav", 1, false}}));
  SoundDefinition shot = *rig.sound_definition("shot");
  shot.defaults.sends = {{"cave", 2}};
  must(rig.define_sound("shot", shot));
  must(rig.save_mix("audio/mix.json"));
  EXPECT_EQ(read_bytes(folder / "audio/mix.json"), mix("quarter", "1", "2"));

  must(rig.save_mix("copy.json"));
  EXPECT_THAT(read_bytes(folder / "copy.json"), testing::HasSubstr(R"("file": "audio/rooms/quarter.wav")"));
  EngineRig copy({.mix = folder / "copy.json"});
  EXPECT_NEAR(level(copy), 0.5 * 1.5, 1e-5);

  must(rig.bus("cave").remove());
  must(rig.save_mix("audio/mix.json"));
  EXPECT_THAT(read_bytes(folder / "audio/mix.json"), testing::Not(testing::HasSubstr("cave")));
}

TEST_F(RoomFiles, AReloadIsHeardAndABadOneChangesNothing) {
  for (const FileReader& reader : {FileReader(), FileReader(open_file)}) {
    folder.write("audio/mix.json", mix("half", "0.5", "1"));
    EngineRig rig({.mix = "audio/mix.json", .root = folder.path(), .file_reader = reader, .watch = true});
    const auto save = [&](const std::string& json, EventKind kind) {
      rig.events.clear();
      folder.write("audio/mix.json", json);
      EXPECT_TRUE(eventually([&] { return rig.update(), rig.count(kind) > 0; }));
    };
    save(mix("quarter", "1", "2"), EventKind::mix_reloaded);
    EXPECT_NEAR(level(rig), 0.5 * 1.5, 1e-5);
    save(mix("gone", "0", "1"), EventKind::warning);
    EXPECT_THAT(rig.events.back().message, testing::HasSubstr("gone.wav"));
    EXPECT_NEAR(level(rig), 0.5 * 1.5, 1e-5);
  }
}

TEST_F(RoomFiles, ACaptureMovesWithItsFolder) {
  std::filesystem::create_directory(folder / "audio/runs");
  std::filesystem::rename(folder / "dc.wav", folder / "audio/dc.wav");
  Samples live;
  {
    EngineRig rig({.root = folder / "audio",
                   .capture = folder / "audio/runs/run.json",
                   .speakers = Speakers::headphones,
                   .space = {.min_distance = 1}});
    must(rig.apply({{{.name = "cave", .effects = {{Convolution{"rooms/half.wav"}}}}}}));
    rig.set_listener({.forward = Position{1, 0, 0}});
    rig.play("dc.wav", {.position = Position{2, 0, 1}, .sends = {{"cave", 1}}});
    live = rig.stereo(1024);
  }
  std::filesystem::rename(folder / "audio", folder / "moved");
  must(render_scene(must(read_scene(folder / "moved/runs/run.json")), {.output = folder / "again.wav"}));
  EXPECT_GT(peak(live), 0.05);
  EXPECT_EQ(max_difference(slice(samples_of(folder / "again.wav"), 0, live.size()), live), 0);
}

}  // namespace
}  // namespace mixtide::test
