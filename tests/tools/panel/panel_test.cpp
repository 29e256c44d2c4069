// A game with a panel open, and a client on another thread.
#include <gmock/gmock.h>
#include <httplib.h>

#include <future>
#include <nlohmann/json.hpp>

#include <mixtide/panel.hpp>
#include <mixtide/scene.hpp>
#include "core/src/internal/bus_model.hpp"
#include "tests/support/audio_files.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr const char* quieten = R"({"buses": [{"name": "sfx", "volume": 0.25}]})";

struct Answer {
  int status = 0;
  std::string body{};
  httplib::Headers headers{};
};

struct Silent final : CustomEffect {
  void process(AudioBlock /*block*/) noexcept override {}
};

class PanelTest : public testing::Test {
 protected:
  PanelTest() {
    // A second of 0.5, then a second of 0.125.
    Samples steps(96000, 0.5f);
    std::fill(steps.begin() + 48000, steps.end(), 0.125f);
    write_wav(dir / "steps.wav", steps);
    open(dir.write("mix.json", R"({"sounds": {"steps": {"files": ["steps.wav"], "cooldown": 9}}})"));
  }

  void open(const std::filesystem::path& mix, PanelOptions options = {.timeout = 60s}) {
    panel.reset();
    engine = must(Engine::open({.mix = mix, .output = Output::offline, .root = dir.path()}));
    panel = must(Panel::open(*engine, std::move(options)));
    origin = panel->url().substr(0, panel->url().find("/?"));
    query = panel->url().substr(origin.size() + 1);
  }

  // A POST if there is a body.
  std::future<Answer> send(const std::string& target, const std::string& body = {},
                           const httplib::Headers& headers = {}) const {
    return std::async(std::launch::async, [=, address = origin] {
      httplib::Client client(address);
      client.set_read_timeout(60);
      auto got =
          body.empty() ? client.Get(target, headers) : client.Post(target, headers, body, "application/json");
      return got ? Answer{got->status, got->body, got->headers} : Answer{};
    });
  }
  Answer serve(std::future<Answer> answer) {
    while (answer.wait_for(1ms) != std::future_status::ready) engine->update();
    return answer.get();
  }
  std::string route(const std::string& name) const { return "/api/v1/" + name + query; }
  Answer call(const std::string& name, const std::string& body = {}) {
    return serve(send(route(name), body));
  }
  Json ok(const std::string& name, const std::string& body = {}) {
    const Answer answer = call(name, body);
    EXPECT_EQ(answer.status, 200) << name << ": " << answer.body;
    return Json::parse(answer.body);
  }
  // The last left sample of a quarter of a second, with the centre pan taken out.
  double listen() {
    Samples out(2 * 12000);
    engine->render(out);
    engine->update();
    return out[out.size() - 2] * std::sqrt(2.0);
  }

  TempDir dir;
  std::optional<Engine> engine;
  std::optional<Panel> panel;
  std::string origin;
  std::string query;
};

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
    for (const Json& row : kind["parameters"]) {
      EXPECT_TRUE(row.contains("slider") || row.contains("words") || row["default"].is_boolean()) << row;
      if (!row["default"].is_null()) effect[row["key"].get<std::string>()] = row["default"];
    }
    const Json bus = {{"name", "ui"}, {"effects", Json::array({{{"type", kind["type"]}}})}};
    ok("edit", Json{{"buses", Json::array({bus})}}.dump());
    EXPECT_EQ(ok("state")["buses"][3]["effects"][0], effect);
  }
  EXPECT_EQ(tables["effects"][0]["parameters"][0]["words"][5], "peaking");
  EXPECT_EQ(tables["send"][0], Json::parse(R"({"key": "gain", "label": "Level", "unit": "gain", "low": 0,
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

TEST_F(PanelTest, WaveformsComeFromDiskFromTheRootAndFromMemory) {
  must(engine->define_sound("relative", {.files = {"steps.wav"}}));
  engine->add_clip("/made", must(Clip::from_samples(read_audio(dir / "steps.wav").samples,
                                                    {.rate = 48000, .channels = 1})));
  must(engine->define_sound("made", {.files = {"/made"}}));
  for (const char* sound : {"steps", "relative", "made"}) {
    Json wave = ok("waveform", Json{{"sound", sound}}.dump());
    EXPECT_EQ(wave["duration"], 2) << sound;
    const std::vector<double> peaks = wave["peaks"];
    EXPECT_NEAR(std::ranges::count(peaks, 0.5), peaks.size() / 2.0, 1);
    EXPECT_EQ(peaks.back(), 0.125);
  }
  must(engine->define_sound("gone", {.files = {dir / "gone.wav"}}));
  EXPECT_THAT(call("waveform", R"({"sound": "gone"})").body, HasSubstr("gone.wav"));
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
  EXPECT_THAT(call("edit", R"({"buses": [{"name": "sfx", "remove": true}]})").body,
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

TEST_F(PanelTest, SavingLeavesOutAnEditThatAReloadOverrode) {
  ok("edit", R"({"buses": [{"name": "sfx", "volume": 0.25, "muted": true}]})");
  must(engine->load_mix(dir.write("mix.json", R"({"buses": [{"name": "sfx", "volume": 0.75}]})")));
  ok("save", "{}");
  EXPECT_EQ(read_bytes(dir / "mix.json"), R"({"buses": [{"name": "sfx", "volume": 0.75, "muted": true}]})");
}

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

}  // namespace
}  // namespace mixtide::test
