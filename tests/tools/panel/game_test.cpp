// The panel inside a game that has values, effects and habits of its own.
#include <csignal>

#include "tests/tools/panel/panel_fixture.hpp"

namespace mixtide::test {
namespace {

TEST_F(PanelTest, ACustomEffectCanBeMovedButNotLost) {
  const std::shared_ptr<CustomEffect> custom = std::make_shared<Silent>();
  must(engine->bus("sfx").set_effects({custom, Gain{-3}}));
  Json chain = ok("state")["buses"][2]["effects"];
  const auto edit = [](const Json& effects) {
    return Json{{"buses", Json::array({{{"name", "sfx"}, {"effects", effects}}})}}.dump();
  };
  ok("edit", edit(Json::array({chain[1], chain[0]})));
  EXPECT_THAT(call("edit", edit(Json::array({chain[1]}))).body, HasSubstr("only the game"));
  EXPECT_EQ(engine->bus("sfx").settings().effects, (std::vector<Effect>{Gain{-3}, custom}));
  ok("edit", edit(Json::array({chain[1], chain[0], {{"type", "reverb"}}})));
  must(must(engine->create_bus("own")).set_effects({std::make_shared<Silent>()}));
  EXPECT_THAT(call("edit", R"({"buses": [{"name": "own", "remove": true}]})").body,
              HasSubstr("only the game"));
  ok("save", "{}");
  EXPECT_EQ(must(read_scene(dir / "mix.json")).mix.buses.at(0).effects, std::vector<Effect>{Reverb{}});
}

TEST_F(PanelTest, SavingLeavesOutWhatTheGameHasSet) {
  const auto text = [](const char* db, const char* more) {
    return std::string(
               R"({"buses": [/* Mine. */ {"name": "sfx", "volume": 0.9, "effects": [{"type": "gain", "gainDb": )") +
           db + "}]}" + more + "]}";
  };
  open(dir.write("mix.json", text("-3", "")));
  must(engine->bus("sfx").set_volume(0.1f));
  must(engine->bus("sfx").set_effects({Filter{.frequency = 500}, Gain{-3}}));
  must(must(engine->create_bus("own", "ui")).set_volume(0.2f));
  must(engine->create_bus("other", "ui"));
  Json chain = ok("state")["buses"][2]["effects"];
  chain[1]["gainDb"] = -6;
  ok("edit",
     Json{{"buses", {{{"name", "sfx"}, {"effects", chain}}, {{"name", "own"}, {"muted", true}}}}}.dump());
  EXPECT_EQ(ok("state")["unsaved"], true);
  ok("save", "{}");
  EXPECT_EQ(ok("state")["unsaved"], false);
  EXPECT_EQ(read_bytes(dir / "mix.json"), text("-6", R"(, {"name": "own", "parent": "ui", "muted": true})"));
}

TEST_F(PanelTest, AnEditHoldsAgainstTheGamesSliderUntilItIsReleased) {
  engine->play("steps", {.loop = true, .loop_end = 0.9s});
  const Bus sfx = engine->bus("sfx");
  must(sfx.set_volume(0.1f));
  EXPECT_EQ(document()["buses"]["sfx"]["volume"], 1);
  EXPECT_EQ(ok("state")["unsaved"], false);
  change("buses", "sfx", R"({"volume": 0.5})");
  EXPECT_NEAR(listen(), 0.5 * 0.5, 1e-5);
  // With no update() in between, not one sample may move.
  must(sfx.set_volume(0.2f));
  engine->at(engine->now() + 1000, [&] { must(sfx.set_volume(0.3f)); });
  Samples out(2 * 4800);
  engine->render(out);
  EXPECT_EQ(std::ranges::min(out), std::ranges::max(out));
  EXPECT_EQ(ok("state")["held"][0]["volume"], 0.3);
  post("release");
  EXPECT_NEAR(listen(), 0.5 * 0.3, 1e-5);
  must(sfx.set_volume(0.4f));
  EXPECT_NEAR(listen(), 0.5 * 0.4, 1e-5);
  post("save");
  EXPECT_EQ(must(read_scene(dir / "mix.json")).mix.buses.at(0).volume, 0.5f);
}

TEST_F(PanelTest, UndoGivesTheGameItsValueBack) {
  const Bus sfx = engine->bus("sfx");
  must(sfx.set_volume(0.1f));
  change("buses", "sfx", R"({"volume": 0.5})");
  post("undo");
  EXPECT_EQ(sfx.volume(), 0.1f);
  // A fader that is only moved back is still held.
  change("buses", "sfx", R"({"volume": 0.5})");
  change("buses", "sfx", R"({"volume": 1})");
  must(sfx.set_volume(0.2f));
  EXPECT_EQ(sfx.volume(), 1);
}

TEST_F(PanelTest, AHoldOutlastsAnEarlierDateAndEndsWithThePanel) {
  engine->at(engine->now() + 1000, [&] { must(engine->bus("sfx").set_volume(0.1f)); });
  ok("edit", quieten);
  listen();
  EXPECT_EQ(engine->bus("sfx").volume(), 0.25f);
  panel.reset();
  must(engine->bus("sfx").set_volume(0.75f));
  EXPECT_EQ(engine->bus("sfx").volume(), 0.75f);
}

TEST_F(PanelTest, OnlyTheEditedValuesOfAChainAreHeld) {
  open(dir.write("mix.json",
                 R"({"buses": [{"name": "sfx", "effects": [{"type": "filter", "frequency": 20000}]}]})"));
  const std::shared_ptr<CustomEffect> custom = std::make_shared<Silent>();
  const Bus sfx = engine->bus("sfx");
  must(sfx.set_effects({custom, Filter{.frequency = 500}}));
  change("buses", "sfx",
         R"({"effects": [{"type": "filter", "frequency": 20000, "q": 4}, {"type": "gain", "gainDb": -3}]})");
  EXPECT_EQ(sfx.settings().effects,
            (std::vector<Effect>{custom, Filter{.frequency = 500, .q = 4}, Gain{-3}}));
  must(sfx.set_effect(1, Filter{.frequency = 700, .q = 2}));
  EXPECT_EQ(sfx.settings().effects,
            (std::vector<Effect>{custom, Filter{.frequency = 700, .q = 4}, Gain{-3}}));
  must(sfx.set_effects({Filter{.frequency = 900, .q = 2}, custom}));
  EXPECT_EQ(sfx.settings().effects,
            (std::vector<Effect>{Filter{.frequency = 900, .q = 4}, custom, Gain{-3}}));
  post("release", {{"bus", "sfx"}});
  EXPECT_EQ(sfx.settings().effects,
            (std::vector<Effect>{Filter{.frequency = 900, .q = 2}, custom, Gain{-3}}));
  post("save");
  EXPECT_EQ(must(read_scene(dir / "mix.json")).mix.buses.at(0).effects,
            (std::vector<Effect>{Filter{.frequency = 20000, .q = 4}, Gain{-3}}));
}

TEST_F(PanelTest, AStalledGameChangesNeitherTheDocumentNorItsSteps) {
  open(dir / "mix.json", {.timeout = 1s});
  ok("edit", quieten);
  for (const char* name : {"undo", "save"}) EXPECT_EQ(send(route(name), "{}").get().status, 503) << name;
  EXPECT_EQ(document()["buses"]["sfx"]["volume"], 0.25);
  EXPECT_EQ(ok("state")["unsaved"], true);
  post("undo");
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
}

TEST_F(PanelTest, TheEnginesOwnReloadLosesNoEdit) {
  const auto text = [](const char* volume, const char* pan) {
    return std::string(R"({"buses": [{"name": "sfx", "volume": )") + volume +
           R"(}], "sounds": {"a": {"files": "steps.wav", "pan": )" + pan + "}}}";
  };
  open(dir.write("mix.json", text("1", "0")), {.timeout = 60s}, {.watch = true});
  ok("edit", quieten);
  change("sounds", "a", R"({"priority": 3})");
  dir.write("mix.json", text("0.75", "0.5"));
  Json state = await_state([](Json& now) { return !now["conflicts"].empty(); });
  EXPECT_EQ(state["conflicts"],
            Json::parse(R"([{"place": "buses.sfx.volume", "mine": "0.25", "file": "0.75"}])"));
  EXPECT_EQ(engine->bus("sfx").volume(), 0.25f);
  EXPECT_EQ(engine->sound_definition("a")->defaults.pan, 0.5f);
  EXPECT_EQ(engine->sound_definition("a")->defaults.priority, 3);
}

TEST_F(PanelTest, AResponseThatIsExportedAgainIsHeardAndOneInCodeIsTheGames) {
  write_wav(dir / "room.wav", Samples{0.5f});
  open(dir.write(
      "mix.json",
      R"({"buses": [{"name": "sfx", "effects": [{"type": "convolution", "file": "room.wav", "wet": 1, "normalize": false}]}]})"));
  must(engine->bus("ui").set_effects(
      {Convolution{.response = must(Clip::from_samples(Samples{1}, {48000, 1}))}}));
  EXPECT_EQ(ok("state")["buses"][3]["effects"][0]["type"], "custom");
  engine->play("steps.wav", {.loop = true, .loop_end = 0.9s});
  EXPECT_NEAR(listen(), 0.5 * 0.5, 1e-4);
  write_wav(dir / "room.wav", Samples{0.25f, 0});
  await_state([](Json& state) { return !state["fileVersions"].empty(); });
  EXPECT_NEAR(listen(), 0.5 * 0.25, 1e-4);
}

TEST_F(PanelTest, AGameWithAReaderIsGivenNamesFromItsRoot) {
  open("mix.json", {.timeout = 60s}, {.file_reader = open_file});
  EXPECT_EQ(ok("state")["unsaved"], false);
  write_wav(dir / "more.wav", Samples(100, 0.5f));
  change("sounds", "more", R"({"files": ["more.wav"]})");
  EXPECT_EQ(engine->sound_definition("more")->files, std::vector<std::string>{"more.wav"});
  post("save");
  EXPECT_THAT(read_bytes(dir / "mix.json"), HasSubstr(R"("more": {"files": ["more.wav"]})"));
}

TEST_F(PanelTest, AShortLineThatWasCrowdedOutIsNamedThoughNoPageWasOpen) {
  open(dir / "mix.json", {.timeout = 60s}, {.audible_voices = 4});
  for (int i = 0; i < 6; ++i) engine->play("steps.wav", {.loop = true, .priority = 1});
  const Voice line = engine->play("steps", {.offset = 1.9s});
  for (Samples frame(2 * 800); line.state() != VoiceState::ended; engine->update()) engine->render(frame);
  Json incidents = ok("state")["incidents"];
  ASSERT_EQ(incidents.size(), 1);
  EXPECT_EQ(incidents[0]["kind"], "crowdedOut");
  EXPECT_EQ(incidents[0]["sound"], "steps");
}

TEST_F(PanelTest, OpeningLeavesTheGamesHandlerOfSigpipe) {
  const auto own = +[](int /*signal*/) {};
  const auto before = std::signal(SIGPIPE, own);
  open(dir / "mix.json");
  EXPECT_EQ(std::signal(SIGPIPE, before), own);
}

}  // namespace
}  // namespace mixtide::test
