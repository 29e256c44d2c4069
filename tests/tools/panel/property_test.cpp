// Any run of edits, undos, reloads and saves leaves a sound file that equals what the page shows.
#include <random>

#include <mixtide/scene_json.hpp>
#include "io/src/internal/editing.hpp"
#include "tests/tools/panel/panel_fixture.hpp"

namespace mixtide::test {
namespace {

constexpr const char* first_scene = R"({
  "buses": [{"name": "a", "effects": [{"type": "gain"}]}, {"name": "b", "parent": "a", "duck": {"trigger": "ui"}}],
  "sounds": {"s": {"files": "steps.wav", "bus": "b"}, "t": {"files": ["steps.wav"], "pitch": [0.5, 2]}},
  "parameters": {"s": {}},
  "links": [{"parameter": "s", "bus": "a", "effect": 0, "key": "gainDb", "points": [[0, 0], [1, -6]]}],
  "snapshots": {"t": [{"sound": "s", "key": "volume", "value": 0.5}, {"bus": "b", "key": "volume", "value": 0}]},
  "events": [{"do": "play", "sound": "s", "id": "x"}, {"do": "parameter", "name": "s", "to": 1}, {"do": "bus", "name": "a", "volume": 0}, {"do": "stop", "id": "x"}]
})";

class PanelProperty : public PanelTest, public testing::WithParamInterface<int> {
 protected:
  PanelProperty() { open(dir.write("mix.json", first_scene)); }

  int below(std::size_t count) { return static_cast<int>(random() % count); }
  std::string bus() { return std::array{"a", "b", "c", "d", "sfx", "ui"}[below(6)]; }
  std::string sound() { return std::array{"s", "t", "u"}[below(3)]; }
  double share() { return below(9) / 8.0; }

  void alter_list(Json& list, const Json& fresh) {
    if (!list.is_array()) list = list.is_null() ? Json::array() : Json::array({list});
    const int at = below(list.size() + 1);
    if (at == static_cast<int>(list.size())) {
      list.insert(list.begin() + below(list.size() + 1), fresh);
    } else if (below(3) == 0) {
      list.erase(at);
    } else {
      below(2) == 0 ? std::swap(list[at], list[0]) : void(list[at] = fresh);
    }
  }
  void alter_bus(Json& value) {
    switch (below(6)) {
      case 0: value["volume"] = share(); break;
      case 1: value["muted"] = below(2) == 0; break;
      case 2: value["parent"] = bus(); break;
      case 3: alter_list(value["sends"], {{"to", bus()}, {"gain", share()}}); break;
      case 4: alter_list(value["duck"], {{"trigger", bus()}, {"amount", share()}}); break;
      default:
        alter_list(value["effects"], below(2) == 0 ? Json{{"type", "gain"}, {"gainDb", share()}}
                                                   : Json{{"type", "filter"}, {"q", share()}});
    }
  }
  void alter_sound(Json& value) {
    if (!value.contains("files")) value["files"] = {"steps.wav"};
    below(2) == 0 ? value["bus"] = bus() : value[below(2) == 0 ? "volume" : "pan"] = share();
  }

  // An edit may be refused, as for a cycle, but the panel may not fail.
  void attempt(const std::string& name, const Json& body = Json::object()) {
    const Answer answer = call(name, body.dump());
    log += name + " " + body.dump() + " " + answer.body + "\n";
    EXPECT_THAT(answer.status, testing::AnyOf(200, 404, 409, 422)) << log;
  }
  void edit() {
    const bool of_bus = below(3) > 0;
    const std::string part =
        of_bus ? "buses" : std::array{"sounds", "sounds", "parameters", "snapshots"}[below(4)];
    const std::string name = of_bus ? bus() : sound();
    const int verb = below(8);
    if (verb == 0) return attempt("remove", {{"part", part}, {"name", name}});
    if (verb == 1)
      return attempt("rename", {{"part", part}, {"name", name}, {"to", of_bus ? bus() : sound()}});
    Json shown = document();
    Json value = shown.value(part, Json::object()).value(name, Json::object());
    if (part == "parameters") {
      value["value"] = share();
    } else if (part == "snapshots") {
      value = Json::array({{{"bus", bus()}, {"key", "volume"}, {"value", share()}}});
    } else {
      of_bus ? alter_bus(value) : alter_sound(value);
    }
    attempt("change", {{"part", part}, {"name", name}, {"value", value}});
  }
  // As someone with a text editor, who leaves the file sound.
  void edit_on_disk() {
    Json file = Json::parse(read_bytes(dir / "mix.json"));
    Json& buses = file["buses"];
    const std::string name = bus();
    auto listed =
        std::find_if(buses.begin(), buses.end(), [&](const Json& each) { return each["name"] == name; });
    if (listed == buses.end()) listed = buses.insert(listed, Json{{"name", name}});
    switch (below(7)) {
      case 0: buses.erase(listed); break;
      case 1: file["sounds"].erase(sound()); break;
      case 2: file["events"].push_back({{"do", "play"}, {"sound", sound()}, {"bus", name}}); break;
      case 3: alter_sound(file["sounds"][sound()]); break;
      default: alter_bus(*listed);
    }
    if (!check_scene(dir.write("trial.json", file.dump())).problems.empty()) return;
    log += "on disk " + file.dump() + "\n";
    dir.write("mix.json", file.dump(1));
  }
  void settle_conflicts() {
    post("reload");
    for (Json open = ok("state")["conflicts"]; !open.empty(); open = ok("state")["conflicts"])
      attempt("resolve", {{"place", open[0]["place"]}, {"keep", below(2) == 0 ? "mine" : "file"}});
  }

  static Json as_shown(const Mix& mix) {
    Json all = Json::object();
    for (const auto& [key, text] : must(detail::scene::entries_of(detail::scene::completed(mix))))
      all[key.part][key.name] = Json::parse(text);
    return all;
  }
  void save_and_compare() {
    settle_conflicts();
    const Json shown = document();
    ASSERT_EQ(call("save", "{}").body, "{}") << log;
    const SceneCheck saved = check_scene(dir / "mix.json");
    ASSERT_TRUE(saved.problems.empty()) << saved.problems[0].message() << log;
    ASSERT_EQ(Json::diff(shown, as_shown(saved.scene.mix)), Json::array()) << log;
    ASSERT_EQ(Json::diff(shown, as_shown(engine->mix())), Json::array()) << "it is not what is heard\n"
                                                                         << log;
    ASSERT_EQ(ok("state")["unsaved"], false) << log;
    log += "saved\n";
  }

  // --gtest_random_seed gives other runs.
  std::mt19937 random{static_cast<unsigned>(GetParam() + 100 * GTEST_FLAG_GET(random_seed))};
  std::string log;
};

TEST_P(PanelProperty, WhatIsSavedIsSoundAndIsWhatIsShownAndHeard) {
  for (int step = 0; step < 80 && !HasFailure(); ++step) {
    const int verb = below(20);
    if (verb < 9) {
      edit();
    } else if (verb < 13) {
      edit_on_disk();
    } else if (verb < 19) {
      attempt(std::array{"undo", "undo", "redo", "reload", "reload", "revert"}[verb - 13]);
    } else {
      save_and_compare();
    }
  }
  save_and_compare();
}

TEST_P(PanelProperty, UndoAndRedoPassThroughEveryVersionAcrossSaves) {
  std::vector<Json> versions{document()};
  for (int step = 0; step < 25; ++step) {
    edit();
    if (document() != versions.back()) versions.push_back(document());
    if (below(8) == 0) post("save");
  }
  ASSERT_GT(versions.size(), 5);
  for (std::size_t i = versions.size() - 1; i-- > 0;) {
    post("undo");
    ASSERT_EQ(document(), versions[i]) << log;
  }
  save_and_compare();
  EXPECT_EQ(Json::parse(read_bytes(dir / "mix.json"))["events"], Json::parse(first_scene)["events"]);
  for (std::size_t i = 1; i < versions.size(); ++i) post("redo");
  EXPECT_EQ(document(), versions.back());
}

INSTANTIATE_TEST_SUITE_P(Seeds, PanelProperty, testing::Range(0, 12));

}  // namespace
}  // namespace mixtide::test
