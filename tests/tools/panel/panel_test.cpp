// The server, its guards, and the routes that read and play the engine.
#include "tests/tools/panel/panel_fixture.hpp"

namespace mixtide::test {
namespace {

TEST_F(PanelTest, AnEditDoesNotTakeTheGamesDate) {
  engine->schedule_at(engine->now() + 480000);
  EXPECT_EQ(serve(send(route("edit"), quieten)).status, 200);
  EXPECT_LT(engine->bus("sfx").volume(), 1);
  must(engine->bus("ui").set_volume(0.5f));
  EXPECT_EQ(engine->bus("ui").volume(), 1) << "the game's own call is still dated";
}

TEST_F(PanelTest, EveryRouteNeedsTheTokenAndItsOwnHostAndOrigin) {
  const std::string before = read_bytes(dir / "mix.json");
  const std::string port = origin.substr(origin.rfind(':'));
  std::string wrong = query;
  wrong.back() = wrong.back() == '0' ? '1' : '0';
  const std::pair<std::string, httplib::Headers> strangers[] = {
      {"", {}},
      {"?token=", {}},
      {wrong, {}},
      {query + "0", {}},
      {query.substr(0, query.size() - 1), {}},
      {query, {{"Origin", "http://other.invalid"}}},
      {query, {{"Origin", origin + "0"}}},
      {query, {{"Origin", "null"}}},
      {query, {{"Host", "other.invalid" + port}}},
      {query, {{"Host", "other.invalid" + port}, {"Origin", "http://other.invalid" + port}}},
  };
  const char* sound = R"({"sound": "steps"})";
  const std::pair<std::string, std::string> requests[] = {
      {"/", ""},
      {"/api/v1/state", ""},
      {"/api/v1/parameters", ""},
      {"/api/v1/sounds", ""},
      {"/api/v1/edit", quieten},
      {"/api/v1/waveform", sound},
      {"/api/v1/play", sound},
      {"/api/v1/stop", sound},
      {"/api/v1/transport", R"({"play": true})"},
      {"/api/v1/save", "{}"},
      {"/api/v1/document", ""},
      {"/api/v1/files", ""},
      {"/api/v1/change", R"({"part": "buses", "name": "sfx", "value": {"volume": 0}})"},
      {"/api/v1/undo", "{}"},
  };
  for (const auto& [path, body] : requests) {
    for (const auto& [token, headers] : strangers) {
      EXPECT_EQ(serve(send(path + token, body, headers)).status, 403) << path << token;
    }
  }
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
  EXPECT_EQ(engine->stats().played, 0);
  EXPECT_EQ(read_bytes(dir / "mix.json"), before);

  EXPECT_EQ(serve(send(route("edit"), quieten, {{"Origin", origin}})).status, 200);
  const Answer page = serve(send("/" + query, "", {{"Host", "localhost" + port}}));
  EXPECT_THAT(page.body, HasSubstr("<title>Mixtide"));
  EXPECT_THAT(page.headers,
              testing::Contains(testing::Pair("Content-Security-Policy", HasSubstr("default-src 'none'"))));
}

TEST_F(PanelTest, EachPanelHasItsOwnTokenAndPort) {
  EXPECT_THAT(panel->url(), testing::MatchesRegex(R"(http://127\.0\.0\.1:[0-9]+/\?token=[0-9a-f]{32})"));
  EXPECT_THAT(must(Panel::open(*engine)).url(), Not(HasSubstr(query)));
  const int port = std::stoi(origin.substr(origin.rfind(':') + 1));
  EXPECT_THAT(failure(Panel::open(*engine, {.port = port})), HasSubstr("in use"));
  EXPECT_THAT(failure(Panel::open(*engine, {.port = 65536})), HasSubstr("port"));
  EXPECT_THAT(failure(Panel::open(*engine, {.timeout = 0s})), HasSubstr("timeout"));
}

TEST_F(PanelTest, ReachesNoFileThatTheMixDoesNotName) {
  const std::string other = write_wav(dir / "other.wav", Samples(100, 0.5f));
  for (const char* name : {"waveform", "play"}) {
    EXPECT_EQ(call(name, Json{{"sound", other}}.dump()).status, 404);
    EXPECT_EQ(call(name, R"({"sound": "other.wav"})").status, 404);
    EXPECT_EQ(call(name, R"({"sound": "steps", "file": 1})").status, 404);
  }
  for (const std::string& path : {other, std::string("/mix.json"), "/assets/../.." + other}) {
    EXPECT_EQ(serve(send(path + query)).status, 404) << path;
  }
  EXPECT_EQ(call("edit", Json{{"sounds", {{"x", {{"files", {other}}}}}}}.dump()).status, 400);
  EXPECT_FALSE(engine->sound_definition("x"));
}

TEST_F(PanelTest, ASoundTakesOnlyFilesUnderTheMixsFolderOrThoseItNames) {
  const Samples level(100, 0.5f);
  const std::string secret = write_wav(dir / "secret.wav", level);
  open(dir.write("game/mix.json", R"({"sounds": {"steps": {"files": "../steps.wav"}}})"));
  write_wav(dir / "game/own.wav", level);
  std::filesystem::create_symlink(secret, dir / "game/link.wav");
  std::filesystem::create_directory_symlink(dir.path(), dir / "game/up");
  for (const std::string& path :
       {secret, std::string("../secret.wav"), std::string("link.wav"), std::string("up/secret.wav")})
    EXPECT_EQ(change("sounds", "x", Json{{"files", {path}}}.dump()).status, 403) << path;
  const Json chain = Json::array({{{"type", "convolution"}, {"file", secret}}});
  EXPECT_EQ(change("buses", "ui", Json{{"effects", chain}}.dump()).status, 403);
  EXPECT_EQ(call("edit", Json{{"buses", Json::array({{{"name", "ui"}, {"effects", chain}}})}}.dump()).status,
            403);
  for (const char* keys :
       {R"({"layers": {"a": "../secret.wav"}})", R"({"layers": {"a": {"file": "../secret.wav"}}})",
        R"({"files": "own.wav", "intro": "../secret.wav"})"})
    EXPECT_EQ(change("sounds", "x", keys).status, 403) << keys;
  EXPECT_FALSE(engine->sound_definition("x"));
  EXPECT_EQ(ok("files")["files"], Json::array({"own.wav"}));
  EXPECT_EQ(change("sounds", "x", R"({"files": ["own.wav", "../steps.wav"]})").status, 200);
}

TEST_F(PanelTest, EditsArriveOnlyThroughUpdate) {
  engine->play("steps");
  auto answer = send(route("edit"), quieten);
  EXPECT_EQ(answer.wait_for(200ms), std::future_status::timeout);
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
  EXPECT_EQ(serve(std::move(answer)).status, 200);
  EXPECT_NEAR(listen(), 0.5 * 0.25, 1e-5);
}

TEST_F(PanelTest, AnEditThatTimesOutSaysSoAndNeverHappens) {
  open(dir / "mix.json", {.timeout = 50ms});
  const Answer answer = send(route("edit"), quieten).get();
  EXPECT_EQ(answer.status, 503);
  EXPECT_THAT(answer.body, HasSubstr("has not called update()"));
  engine->update();
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
}

TEST_F(PanelTest, ClosingFailsWhatWaitsEvenAfterTheEngineHasGone) {
  auto answer = send(route("state"));
  engine.reset();
  EXPECT_EQ(answer.wait_for(200ms), std::future_status::timeout);
  panel.reset();
  EXPECT_THAT(answer.get().body, Not(HasSubstr("update()")));
}

TEST_F(PanelTest, BadRequestsGetTheirReasonAndChangeNothing) {
  const std::tuple<const char*, std::string, int, const char*> cases[] = {
      {"edit", R"({"buses": [)", 400, "not JSON"},
      {"edit", "\xff\xfe", 400, "not JSON"},
      {"edit", "[]", 400, "object"},
      {"edit", std::string(100000, '['), 400, "limit of 32"},
      {"edit", std::string(300000, ' '), 413, "256 KiB"},
      {"edit", R"({"buses": 3})", 400, "buses"},
      {"edit", R"({"buses": [3, {"name": "ui", "effects": [3]}]})", 400, "buses[0]"},
      {"edit", R"({"buses": [{"name": "sfx", "volme": 0}]})", 400, "volme"},
      {"edit", R"({"buses": [{"name": "sfx", "volume": 1e999}]})", 400, "1e999"},
      {"edit", R"({"buses": [{"name": "sfx", "volume": 0, "parent": "sfx"}]})", 422, "cycle"},
      {"edit", R"({"buses": [{"name": "ui", "effects": [{"type": "custom", "id": 7}]}]})", 422, "no custom"},
      {"play", R"({"sound": 3})", 400, "a string"},
      {"play", R"({"sound": "steps", "file": -1})", 400, "whole number"},
      {"play", R"({"sound": "steps", "offset": -1})", 400, "from 0"},
      {"transport", R"({"play": true})", 404, "no transport"},
      {"change", R"({"part": "events", "value": []})", 400, "no part"},
      {"change", R"({"part": "sounds", "name": "", "value": {}})", 400, "name is empty"},
      {"change", R"({"part": "sounds", "name": "a", "value": 3})", 400, "an object"},
      {"change", R"({"part": "sounds", "name": "a", "value": {"files": "mix.json"}})", 422, "mix.json"},
      {"change", R"({"part": "sounds", "name": "a", "value": {"files": "steps.wav", "bus": "x"}})", 422,
       "bus"},
      {"change", R"({"part": "buses", "name": "ui", "value": {}, "from": null})", 422, "already"},
      {"rename", R"({"part": "buses", "name": "ui", "to": "menu"})", 422, "default buses"},
      {"remove", R"({"part": "sounds", "name": "a"})", 404, "sounds.a"},
      {"resolve", R"({"place": "x", "keep": "mine"})", 404, "no conflict"},
      {"recover", R"({"restore": true})", 404, "on offer"},
      {"try", R"({"part": "parameters", "name": "x", "value": 1})", 404, "no parameter"},
      {"undo", "{}", 422, "nothing to undo"},
      {"nothing", "{}", 404, "no such route"},
  };
  for (const auto& [name, body, status, reason] : cases) {
    const Answer answer = call(name, body);
    EXPECT_EQ(answer.status, status) << body.substr(0, 80);
    EXPECT_THAT(answer.body, HasSubstr(reason));
  }
  EXPECT_EQ(engine->mix().buses, detail::default_buses());
  EXPECT_EQ(ok("state")["unsaved"], false);
}

TEST_F(PanelTest, TheStateHasMetersVoicesAndRejections) {
  engine->play("steps", {.volume = 0.5f});
  engine->play("steps");
  must(engine->bus("music").set_ducking({.trigger = "sfx", .amount = 0.5f, .attack = 5ms}));
  listen();
  Json state = ok("state");
  EXPECT_EQ(state["buses"][1]["duck"][0]["trigger"], "sfx");
  EXPECT_NEAR(state["buses"][1]["meter"]["duckGain"], 0.5, 0.01);
  EXPECT_NEAR(state["buses"][2]["meter"]["peak"], 0.25 / std::sqrt(2.0), 0.001);
  ASSERT_EQ(state["voices"].size(), 1);
  EXPECT_EQ(state["voices"][0]["gain"], 0.5);
  EXPECT_EQ(state["voices"][0]["virtual"], false);
  EXPECT_EQ(state["incidents"][0]["outcome"], "rejected");
  EXPECT_THAT(state["incidents"][0]["message"].get<std::string>(), HasSubstr("cooldown"));
}

TEST_F(PanelTest, EveryEffectCanBeMadeFromItsParameters) {
  Json tables = ok("parameters");
  ASSERT_EQ(tables["effects"].size(), std::variant_size_v<Effect> - 1);
  for (const Json& kind : tables["effects"]) {
    Json effect = {{"type", kind["type"]}};
    if (kind["parameters"][0]["key"] == "file") effect["file"] = dir / "steps.wav";
    const Json least = effect;
    for (const Json& row : kind["parameters"]) {
      EXPECT_TRUE(row.contains("slider") || row["kind"] != "number") << row;
      if (!row["default"].is_null()) effect[row["key"].get<std::string>()] = row["default"];
    }
    const Json bus = {{"name", "ui"}, {"effects", Json::array({least})}};
    ok("edit", Json{{"buses", Json::array({bus})}}.dump());
    EXPECT_EQ(ok("state")["buses"][3]["effects"][0], effect);
  }
  EXPECT_EQ(tables["effects"][0]["parameters"][0]["words"][5], "peaking");
  EXPECT_EQ(tables["send"][0], Json::parse(R"({"key": "gain", "label": "Level", "kind": "number",
      "drivable": true, "unit": "gain", "low": 0,
      "high": 16, "default": 1, "slider": {"low": 0, "high": 4, "logarithmic": false}})"));
}

TEST_F(PanelTest, AVoiceListsTheValuesThatAreNotItsDefaults) {
  engine->play("steps", {.volume = 1.0f, .pan = 0.3f, .loop = true}).set_lowpass(800.0f);
  EXPECT_EQ(ok("state")["voices"][0]["values"], Json::parse(R"({"pan": 0.3, "loop": true, "lowpass": 800})"));
}

TEST_F(PanelTest, ALongVoiceListIsCutAndKeepsTheMixedVoices) {
  for (int i = 0; i < 250; ++i) engine->play("steps.wav", {.volume = 0.0f});
  const Voice heard = engine->play("steps.wav");
  listen();
  Json state = ok("state");
  EXPECT_EQ(state["counts"]["virtual"], 250);
  EXPECT_EQ(state["voices"].size(), 200);
  EXPECT_EQ(state["voices"][0]["id"], heard.id());
}

TEST_F(PanelTest, ASecondClickSeeksTheSameVoice) {
  ok("play", R"({"sound": "steps", "offset": 1.25})");
  EXPECT_NEAR(listen(), 0.125, 1e-5);
  ok("play", R"({"sound": "steps", "offset": 0.25})");
  EXPECT_NEAR(listen(), 0.5, 1e-5);
  EXPECT_NEAR(ok("state")["auditions"][0]["position"], 0.5, 0.01);
  EXPECT_EQ(engine->stats().played, 1);
  ok("stop", R"({"sound": "steps"})");
  EXPECT_EQ(listen(), 0);
}

}  // namespace
}  // namespace mixtide::test
