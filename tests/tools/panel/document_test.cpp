// The document: steps, names, merging, saving and recovery.
#include "tests/tools/panel/panel_fixture.hpp"

namespace mixtide::test {
namespace {

TEST_F(PanelTest, ARefusedSaveSaysWhyAndKeepsTheEdits) {
  ok("edit", quieten);
  std::filesystem::rename(dir / "mix.json", dir / "moved.json");
  EXPECT_THAT(call("save", "{}").body, HasSubstr("moved"));
  EXPECT_FALSE(std::filesystem::exists(dir / "mix.json"));

  dir.write("mix.json", R"({"buses": [{"name": "sfx", "volume": 0.75}]})");
  const Answer answer = call("save", "{}");
  EXPECT_EQ(answer.status, 409);
  EXPECT_THAT(answer.body, HasSubstr("buses.sfx.volume is 0.25 here, but now 0.75 in the file"));

  dir.write("mix.json", R"({"buses": [{"name": "sfx"}, {"name": "new"}]})");
  post("reload");
  post("resolve", {{"place", "buses.sfx.volume"}, {"keep", "mine"}});
  ok("save", "{}");
  EXPECT_EQ(read_bytes(dir / "mix.json"), R"({"buses": [{"name": "sfx", "volume": 0.25}, {"name": "new"}]})");
}

TEST_F(PanelTest, EachEditIsSavedInTheMixThatItWasMadeIn) {
  open({});
  ok("edit", quieten);
  EXPECT_THAT(call("save", "{}").body, HasSubstr("no file to save to"));
  must(engine->load_mix(dir.write("a.json", "{}")));
  ok("edit", R"({"buses": [{"name": "sfx", "muted": true}]})");
  must(engine->load_mix(dir.write("b.json", "{}")));
  ok("edit", R"({"buses": [{"name": "ui", "muted": true}]})");
  ok("save", "{}");
  EXPECT_EQ(read_bytes(dir / "a.json"), R"({"buses": [{"name": "sfx", "volume": 0.25, "muted": true}]})");
  EXPECT_EQ(read_bytes(dir / "b.json"), R"({"buses": [{"name": "ui", "muted": true}]})");

  open(dir / "a.json", {.file = "b.json", .timeout = 60s});
  ok("edit", R"({"buses": [{"name": "ui", "muted": false}]})");
  ok("save", "{}");
  EXPECT_EQ(read_bytes(dir / "b.json"), R"({"buses": [{"name": "ui", "muted": false}]})");
}

TEST_F(PanelTest, ARemovedBusIsSavedWithAllThatNamedIt) {
  open(dir.write("mix.json",
                 R"({"buses": [{"name": "cave", "parent": "ui"}, {"name": "nook", "parent": "cave"},
      {"name": "sfx", "sends": [{"to": "cave"}]}], "sounds": {"a": {"files": "steps.wav", "bus": "cave"}}})"));
  ok("edit", R"({"buses": [{"name": "cave", "remove": true}]})");
  ok("save", "{}");
  EXPECT_EQ(read_bytes(dir / "mix.json"), R"({"buses": [{"name": "nook", "parent": "ui"},
      {"name": "sfx", "sends": []}], "sounds": {"a": {"files": "steps.wav", "bus": "ui"}}})");
}

TEST_F(PanelTest, AGestureIsOneStepAndUnsavedFollowsTheValues) {
  for (const char* volume : {"0.9", "0.7", "0.5"})
    change("buses", "sfx", std::string(R"({"volume": )") + volume + "}", "drag");
  change("sounds", "steps", R"({"volume": 0.5})");
  engine->play("steps");
  EXPECT_NEAR(listen(), 0.5 * 0.5 * 0.5, 1e-5);
  EXPECT_EQ(post("undo")["name"], "steps");
  post("undo");
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
  EXPECT_EQ(ok("state")["unsaved"], false);
  post("redo");
  post("save");
  post("undo");
  EXPECT_EQ(ok("state")["unsaved"], true);
  change("buses", "sfx", R"({"volume": 0.5})");
  EXPECT_EQ(ok("state")["unsaved"], false);
  EXPECT_EQ(call("redo", "{}").status, 422);
}

TEST_F(PanelTest, TheOrderOfLayersIsNoChange) {
  write_wav(dir / "short.wav", Samples(4800, 0.5f));
  const auto text = [](const std::string& more) {
    return R"({"sounds": {"a": {"layers": {"low": "steps.wav", "high": "short.wav"})" + more + "}}}";
  };
  open(dir.write("mix.json", text("")));
  EXPECT_EQ(post("waveform", {{"sound", "a"}, {"file", 0}})["duration"], 0.1);
  change("sounds", "a", "{}");
  EXPECT_EQ(ok("state")["unsaved"], false);
  change("sounds", "a", R"({"pan": 1})");
  post("save");
  EXPECT_EQ(read_bytes(dir / "mix.json"), text(R"(, "pan": 1)"));
}

TEST_F(PanelTest, UndoLeavesWhatAReloadHasBrought) {
  ok("edit", quieten);
  dir.write("mix.json", R"({"buses": [{"name": "sfx", "muted": true}]})");
  EXPECT_EQ(await_state([](Json& state) { return state["behind"] == true; })["behind"], true);
  EXPECT_FALSE(engine->bus("sfx").muted());
  post("reload");
  post("undo");
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
  EXPECT_TRUE(engine->bus("sfx").muted());
  EXPECT_EQ(ok("state")["unsaved"], false);
}

TEST_F(PanelTest, ARenameKeepsItsPlaceAndCommentsInEveryFile) {
  const auto mix = [](const std::string& bus, const std::string& sound) {
    return R"({"buses": [{"name": ")" + bus + R"(" /* Damp. */}, {"name": "ui", "duck": {"trigger": ")" +
           bus + R"("}}], "sounds": {")" + sound + R"(": {"files": "steps.wav" /* Soft. */, "bus": ")" + bus +
           R"("}}})";
  };
  const auto scene = [](const std::string& bus, const std::string& sound) {
    return R"({"mix": "mix.json", "events": [{"do": "play", "sound": ")" + sound +
           R"("}, /* Out. */ {"do": "bus", "name": ")" + bus + R"(", "volume": 0}], "expect": [{"bus": ")" +
           bus + R"(", "maxStep": 1}]})";
  };
  dir.write("mix.json", mix("cave", "drip"));
  open(dir.write("scene.json", scene("cave", "drip")));
  engine->play("drip");
  post("rename", {{"part", "buses"}, {"name", "cave"}, {"to", "grotto"}});
  post("rename", {{"part", "sounds"}, {"name", "drip"}, {"to", "drop"}});
  EXPECT_EQ(engine->voices().at(0).bus, "grotto");
  EXPECT_FALSE(engine->bus("cave") || engine->sound_definition("drip"));
  post("save");
  EXPECT_EQ(read_bytes(dir / "mix.json"), mix("grotto", "drop"));
  EXPECT_EQ(read_bytes(dir / "scene.json"), scene("grotto", "drop"));
  post("undo");
  post("undo");
  post("save");
  EXPECT_EQ(read_bytes(dir / "mix.json"), mix("cave", "drip"));
  EXPECT_EQ(read_bytes(dir / "scene.json"), scene("cave", "drip"));
}

TEST_F(PanelTest, AReloadFollowsARenameThatIsNotSaved) {
  open(dir.write("mix.json", R"({"buses": [{"name": "cave"}]})"));
  post("rename", {{"part", "buses"}, {"name", "cave"}, {"to", "grotto"}});
  dir.write("mix.json",
            R"({"buses": [{"name": "cave", "volume": 0.5}, {"name": "nook", "parent": "cave"}]})");
  post("save");
  EXPECT_EQ(read_bytes(dir / "mix.json"),
            R"({"buses": [{"name": "grotto", "volume": 0.5}, {"name": "nook", "parent": "grotto"}]})");
}

TEST_F(PanelTest, ChangesThatCannotStandTogetherAreAConflict) {
  for (const std::string side : {"mine", "file"}) {
    open(dir.write("mix.json", R"({"buses": [{"name": "a"}, {"name": "b"}]})"));
    change("buses", "a", R"({"parent": "b"})");
    change("buses", "ui", R"({"muted": true})");
    dir.write("mix.json", R"({"buses": [{"name": "a"}, {"name": "b", "parent": "a"}, {"name": "c"}]})");
    EXPECT_EQ(call("save", "{}").status, 409);
    post("resolve", {{"place", ok("state")["conflicts"][0]["place"]}, {"keep", side}});
    post("save");
    const Engine saved = must(Engine::open({.mix = dir / "mix.json", .output = Output::offline}));
    EXPECT_EQ(saved.bus("a").settings().parent, side == "mine" ? "b" : "master");
    EXPECT_EQ(saved.bus("b").settings().parent, side == "mine" ? "master" : "a");
    EXPECT_TRUE(saved.bus("ui").muted() && saved.bus("c"));
  }
}

TEST_F(PanelTest, EditsOnOfferOutliveNewOnesAndMergeWithTheFile) {
  ok("edit", quieten);
  open(dir.write("mix.json", R"({"buses": [{"name": "sfx", "muted": true}]})"));
  change("buses", "ui", R"({"volume": 0.5})");
  open(dir / "mix.json");
  EXPECT_EQ(ok("state")["recoverable"], Json::array({"buses.sfx", "buses.ui"}));
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
  post("recover", {{"restore", true}});
  post("save");
  EXPECT_EQ(read_bytes(dir / "mix.json"),
            R"({"buses": [{"name": "sfx", "muted": true, "volume": 0.25}, {"name": "ui", "volume": 0.5}]})");
  EXPECT_FALSE(std::filesystem::exists(dir / "mix.json.unsaved"));

  dir.write("mix.json.unsaved", "[1");
  open(dir / "mix.json");
  EXPECT_THAT(ok("state")["notices"].dump(), HasSubstr("earlier edits cannot be read"));
}

}  // namespace
}  // namespace mixtide::test
