// Hot reload. The watcher is a real thread looking at real files, so these tests wait for it.
#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "tests/support/scene_folder.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string sfx_at(double volume) {
  return R"({"buses": [{"name": "sfx", "volume": )" + std::to_string(volume) + "}]}";
}

/// Windows refuses while the watcher is reading the file, and an editor then tries again.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  EXPECT_TRUE(eventually([&] {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    return !error;
  }));
}

class Watch : public testing::Test {
 protected:
  void open(const std::string& json, FileReader reader = {}) {
    folder.write("mix.json", json);
    engine = must(Engine::open(
        {.mix = "mix.json",
         .output = Output::offline,
         .limiter = false,
         .root = folder.path(),
         .file_reader = std::move(reader),
         .watch = true,
         .log = [this](std::string_view warning) { warnings.emplace_back(warning); },
         .on_event =
             [this](const Event& event) { reloads += event.kind == EventKind::mix_reloaded ? 1 : 0; }}));
  }
  bool comes_to(const std::function<bool()>& condition) {
    return eventually(
        [&] {
          engine->update();
          return condition();
        },
        10s);
  }
  /// Replaces a file in one step, and waits for the reload.
  void save(const std::string& json, const std::string& name = "mix.json") {
    const int before = reloads;
    move_file(folder.write("saving", json), folder / name);
    ASSERT_TRUE(comes_to([&] { return reloads > before; })) << testing::PrintToString(warnings);
  }
  std::string complaint_about(const std::string& json, const std::string& name = "mix.json") {
    warnings.clear();
    move_file(folder.write("saving", json), folder / name);
    return comes_to([&] { return !warnings.empty(); }) ? warnings.front() : "(no warning)";
  }
  float volume(const char* bus = "sfx") const { return engine->bus(bus).volume(); }

  SceneFolder folder;
  std::vector<std::string> warnings;
  int reloads = 0;
  std::optional<Engine> engine;
};

TEST_F(Watch, ASaveIsHeardWithNoClickAndNoRestart) {
  open(sfx_at(1));
  const Voice voice = engine->play("ramp.wav");
  Samples heard(2 * 48000);
  engine->render(std::span(heard).first(2 * 24064));
  save(R"({"buses": [{"name": "sfx", "volume": 0.5, "effects": [{"type": "gain", "gainDb": -6.0206}]}]})");
  EXPECT_EQ(voice.state(), VoiceState::playing);
  engine->render(std::span(heard).subspan(2 * 24064));
  const Samples left = channel(heard, 0);
  EXPECT_NEAR(left[24000], 0.5, 1e-6);
  EXPECT_NEAR(left[36000], 0.75 / 4, 1e-5);
  EXPECT_LT(max_step(left), 1e-3);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Watch, FollowsEveryWayOfSaving) {
  open(sfx_at(1));
  std::ofstream in_place(folder / "mix.json");
  in_place << sfx_at(0.5).substr(0, 20) << std::flush;
  std::this_thread::sleep_for(60ms);
  in_place << sfx_at(0.5).substr(20) << std::flush;
  EXPECT_TRUE(comes_to([&] { return volume() == 0.5f; }));
  in_place.close();

  move_file(folder / "mix.json", folder / "mix.json~");
  folder.write("mix.json", sfx_at(0.25));
  EXPECT_TRUE(comes_to([&] { return volume() == 0.25f; }));

  // An undo that brings back an older file of the same size.
  move_file(folder / "mix.json~", folder / "mix.json");
  EXPECT_TRUE(comes_to([&] { return volume() == 0.5f; }));
}

TEST_F(Watch, FollowsIncludedMixes) {
  folder.write("base/a.json", sfx_at(1));
  open(R"({"mix": "base/a.json"})");
  save(sfx_at(0.5), "base/a.json");
  EXPECT_EQ(volume(), 0.5f);
  EXPECT_THAT(complaint_about(R"({"mix": "base/b.json"})"), HasSubstr("b.json"));
  save(sfx_at(0.25), "base/b.json");
  EXPECT_EQ(volume(), 0.25f);
}

TEST_F(Watch, WhatIsRemovedGoesBackToItsDefaultAndTheGamesOwnStays) {
  open(
      R"({"buses": [{"name": "music", "volume": 0.1, "duck": {"trigger": "voice"}}, {"name": "ui", "volume": 0.9},
      {"name": "hall", "parent": "sfx", "muted": true, "effects": [{"type": "reverb"}], "sends": [{"to": "ui"}]}],
    "sounds": {"gone": {"files": "dc.wav"}, "kept": {"files": "dc.wav", "volume": 0.5}}})");
  must(must(engine->create_bus("own", "sfx")).set_volume(0.3f));
  must(engine->bus("ui").set_volume(0.2f));
  must(engine->bus("music").set_muted(true));
  must(engine->define_sound("own", {.files = {"dc.wav"}}));
  save(
      R"({"buses": [{"name": "music"}, {"name": "ui", "volume": 0.9}, {"name": "fresh"}], "sounds": {"kept": {"files": "dc.wav"}}})");

  const auto plain = [](const char* name, float volume, bool muted) {
    return BusSettings{
        name,  "master", volume, muted, std::vector<Effect>(), std::vector<DuckRule>(), std::vector<Send>(),
        false, 1};
  };
  EXPECT_EQ(engine->bus("music").settings(), plain("music", 0.8f, true));
  EXPECT_FALSE(engine->bus("hall"));
  EXPECT_EQ(engine->bus("fresh").settings(), plain("fresh", 1, false));
  EXPECT_EQ(volume("ui"), 0.2f);
  EXPECT_EQ(volume("own"), 0.3f);
  EXPECT_FALSE(engine->sound_definition("gone"));
  EXPECT_TRUE(engine->sound_definition("own"));
  EXPECT_EQ(engine->play("kept").volume(), 1);
}

TEST_F(Watch, ARenamedBusIsRemovedAndNeverSaved) {
  const auto mix = [](const std::string& bus) {
    return R"({"buses": [{"name": ")" + bus + R"(", "parent": "sfx", "volume": 0.1}],
        "sounds": {"a": {"files": "dc.wav", "bus": ")" +
           bus + R"("}}})";
  };
  open(mix("one"));
  must(engine->bus("sfx").set_muted(true, 0s));
  engine->play("a", {.loop = true});
  for (const char* name : {"two", "three"}) save(mix(name));
  Samples heard(2 * 9600);
  engine->render(heard);
  EXPECT_EQ(heard.back(), 0) << "the voice must stay under its slider";
  EXPECT_EQ(engine->buses().size(), 6);
  must(engine->bus("sfx").set_muted(false));
  must(engine->save_mix("mix.json"));
  EXPECT_EQ(read_bytes(folder / "mix.json"), mix("three"));
}

TEST_F(Watch, RemovesNoBusThatTheGameOrAnotherMixHas) {
  open(R"({"buses": [{"name": "shared"}]})");
  must(engine->create_bus("own", "sfx"));
  must(engine->load_mix(folder.write(
      "cave.json",
      R"({"buses": [{"name": "shared"}, {"name": "own", "parent": "sfx"}, {"name": "ui"}, {"name": "gone"}]})")));
  must(engine->bus("gone").remove());
  save("{}", "cave.json");
  EXPECT_TRUE(engine->bus("shared") && engine->bus("ui"));
  EXPECT_EQ(engine->bus("own").settings().parent, "sfx");
  EXPECT_FALSE(engine->bus("gone"));
}

TEST_F(Watch, KeepsTheGamesEffectsInAChainThatTheFileChanges) {
  struct Silence : CustomEffect {
    void process(AudioBlock /*block*/) noexcept override {}
  };
  const std::shared_ptr<CustomEffect> custom = std::make_shared<Silence>();
  open(R"({"buses": [{"name": "sfx", "effects": [{"type": "gain", "gainDb": -3}]}]})");
  must(engine->bus("sfx").set_effects({custom, Gain{-3}, Filter{}}));
  save(R"({"buses": [{"name": "sfx", "effects": [{"type": "gain", "gainDb": -6}]}]})");
  EXPECT_EQ(engine->bus("sfx").settings().effects, (std::vector<Effect>{custom, Gain{-6}, Filter{}}));
}

TEST_F(Watch, TheEnginesOwnSaveUndoesNothingThatCameAfterIt) {
  open(sfx_at(1));
  // Long enough for a reading of the old text to be waiting.
  std::this_thread::sleep_for(150ms);
  must(engine->bus("sfx").set_volume(0.5f));
  must(engine->save_mix("mix.json"));
  must(engine->bus("sfx").set_volume(0.25f));
  must(engine->bus("music").set_volume(0.25f));
  save(read_bytes(folder / "mix.json"));
  EXPECT_EQ(volume(), 0.25f);
  EXPECT_EQ(volume("music"), 0.25f);
}

TEST_F(Watch, ABrokenFileKeepsTheOldMixAndNamesTheLine) {
  open(sfx_at(0.5));
  EXPECT_THAT(complaint_about("{\n\"buses\": [\n{\"name\": \"sfx\" \"volume\": 1}]}"),
              HasSubstr("mix.json: line 3, column"));
  EXPECT_THAT(complaint_about("{\n\"buses\": [\n{\"name\": \"ui\"},\n{\"name\": \"sfx\",\n\"volme\": 1}]}"),
              AllOf(HasSubstr("mix.json: line 5, buses[1].volme"), HasSubstr("\"volume\"")));
  EXPECT_THAT(complaint_about("{\"buses\": [\n{\"name\": \"ui\"},\n{\n\"volume\": 1}]}"),
              HasSubstr("line 3, buses[1]"));
  EXPECT_THAT(complaint_about(""), HasSubstr("mix.json"));
  // Sound in itself, but not beside what the game has done.
  must(engine->bus("ui").set_parent("sfx"));
  EXPECT_THAT(complaint_about(R"({"buses": [{"name": "sfx", "parent": "ui"}]})"), HasSubstr("cycle"));
  EXPECT_EQ(volume(), 0.5f);
  EXPECT_EQ(reloads, 0);
  save("{}");
  EXPECT_EQ(volume(), 1);
}

TEST_F(Watch, FixedSettingsGiveAWarning) {
  open(R"({"rate": 44100})");
  save(R"({"rate": 48000, "voices": 12, "buses": [{"name": "sfx", "volume": 0.5}]})");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"rate\""), HasSubstr("\"voices\"")));
  EXPECT_EQ(engine->options().rate, 44100);
  EXPECT_EQ(volume(), 0.5f);
}

TEST_F(Watch, ReadsOffTheGameThreadAndAppliesInUpdate) {
  std::atomic<int> own_reads = 0;
  std::atomic<int> other_reads = 0;
  open(sfx_at(1), [&, game = std::this_thread::get_id()](const std::filesystem::path& path) {
    ++(std::this_thread::get_id() == game ? own_reads : other_reads);
    return open_file(path);
  });
  folder.write("mix.json", sfx_at(0.5));
  EXPECT_TRUE(eventually([&] { return other_reads > 0; }));
  EXPECT_EQ(volume(), 1);
  EXPECT_TRUE(comes_to([&] { return volume() == 0.5f; }));
  engine.reset();
  EXPECT_EQ(own_reads, 1);
}

TEST_F(Watch, MovesToTheMixLastLoaded) {
  open(sfx_at(1));
  must(engine->load_mix(folder.write("cave.json", sfx_at(0.5))));
  folder.write("mix.json", R"({"buses": [{"name": "ui", "volume": 0}]})");
  save(sfx_at(0.25), "cave.json");
  EXPECT_EQ(volume(), 0.25f);
  EXPECT_EQ(volume("ui"), 1);
}

}  // namespace
}  // namespace mixtide::test
