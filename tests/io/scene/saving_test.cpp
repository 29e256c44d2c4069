// Saving changes only what was changed, in the file that holds it.
#include <gmock/gmock.h>

#include <random>

#include <mixtide/scene_json.hpp>
#include "core/src/internal/bus_model.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

using testing::HasSubstr;

class Saving : public testing::Test {
 protected:
  void open(const std::string& text, const std::string& name = "mix.json") {
    folder.write(name, text);
    engine = must(Engine::open({.mix = name, .output = Output::offline, .root = folder.path()}));
  }
  void edit(const std::string& json) { must(engine->apply(must(parse_mix(json)))); }
  void edit_bus(const std::string& members) { edit(R"({"buses": [{)" + members + "}]}"); }
  std::string text(const std::string& name = "mix.json") const { return read_bytes(folder / name); }
  std::string saved(const std::string& name = "mix.json") {
    must(engine->save_mix(name));
    return text(name);
  }
  std::string refusal() {
    const std::string before = text();
    const std::string message = failure(engine->save_mix("mix.json"));
    EXPECT_EQ(text(), before);
    return message;
  }

  SceneFolder folder;
  std::optional<Engine> engine;
};

TEST_F(Saving, AFileKeepsItsForm) {
  struct Case {
    std::string name, before, edit, after;
  };
  const std::string quiet = R"("name": "ui", "volume": 0.3)";
  const std::vector<Case> cases{
      {"a.json",
       "\xEF\xBB\xBF// a\n{\"buses\"/*b*/:[{\"volume\" /*c*/ : /*d*/ 1.0/*e*/,\"name\":\"ui\"}] } // f",
       quiet,
       "\xEF\xBB\xBF// a\n{\"buses\"/*b*/:[{\"volume\" /*c*/ : /*d*/ 0.3/*e*/,\"name\":\"ui\"}] } // f"},
      {"a.json", "{\r\n\t\"duration\": 1.50 // a, b\r\n}\r\n", quiet,
       "{\r\n\t\"duration\": 1.50, // a, b\r\n\t\"buses\": [{" + quiet + "}]\r\n}\r\n"},
      {"a.json", "{\"buses\": [ // none yet\n]}", quiet, "{\"buses\": [ // none yet\n  {" + quiet + "}\n]}"},
      {"a.json", R"({"buses": [{"name": "ui" /* a */}], "events": [ {"do":"stop"} ]})", quiet,
       R"({"buses": [{"name": "ui" /* a */, "volume": 0.3}], "events": [ {"do":"stop"} ]})"},
      {"a.esproject", R"({"z": 1.0, "features": {"audio": {"buses": [], "x": 1}, "b": 2}, "buses": 7})",
       quiet,
       R"({"z": 1.0, "features": {"audio": {"buses": [{)" + quiet + R"(}], "x": 1}, "b": 2}, "buses": 7})"},
      {"a.esproject", "{\n  \"version\": \"9\"\n}\n", quiet,
       "{\n  \"version\": \"9\",\n  \"features\": {\"audio\": {\"buses\": [{" + quiet + "}]}}\n}\n"},
      {"a.json", R"({"buses": [{"name": "ui", "duck": {"trigger": "sfx", /* a */ "amount": 0.50}}]})",
       R"("name": "ui", "duck": {"trigger": "voice", "amount": 0.5, "hold": 1})",
       R"({"buses": [{"name": "ui", "duck": {"trigger": "voice", /* a */ "amount": 0.50, "hold": 1}}]})"},
      {"a.json", R"({"buses": [{"name": "ui", "effects": [
          // Room.
          {"type": "reverb"}, // Small.
          {"type": "filter"}, // Dull.
          {"type": "gain", "gainDb": -3} // Trim.
        ]}]})",
       R"("name": "ui", "effects": [{"type": "gain", "gainDb": -4}, {"type": "reverb"}])",
       R"({"buses": [{"name": "ui", "effects": [
          {"type": "gain", "gainDb": -4}, // Trim.
          // Room.
          {"type": "reverb"} // Small.
        ]}]})"},
      {"a.json", "{\"buses\": [\n  // Places.\n  {\"name\": \"cave\"},\n  {\"name\": \"hall\"}\n]}",
       R"("name": "cave", "remove": true)", "{\"buses\": [\n  // Places.\n  {\"name\": \"hall\"}\n]}"},
  };
  for (const auto& [name, before, change, after] : cases) {
    open(before, name);
    EXPECT_EQ(saved(name), before);
    edit_bus(change);
    EXPECT_EQ(saved(name), after);
  }
}

TEST_F(Saving, ASoundKeepsItsSpelling) {
  open(
      R"({"sounds": {"a": {"files": "./dc.wav", "position": {"x": 1}, "pan": 0.5}, "b": {"files": "dc.wav"}}})");
  edit(R"({"sounds": {"a": {"files": ["dc.wav", "tone.wav"], "position": [1, 0], "volume": [0.5, 1]},
      "c": {"files": "ramp.wav"}}})");
  engine->undefine_sound("b");
  EXPECT_EQ(saved(), R"({"sounds": {"a": {"files": ["./dc.wav", "tone.wav"], "position": {"x": 1}, )"
                     R"("volume": [0.5, 1]}, "c": {"files": ["ramp.wav"]}}})");
}

TEST_F(Saving, AValueIsSavedInTheIncludedMixThatHoldsIt) {
  folder.write("base/a.json", R"({"buses": [{"name": "ui", "volume": 0.5, "muted": true, "sends": []}],
      "sounds": {"a": {"files": "../dc.wav"}}})");
  open(R"({"mix": "base/a.json", "buses": [{"name": "hall"}, {"name": "ui", "muted": true}]})");
  edit(R"({"buses": [{"name": "ui", "volume": 0.25, "muted": false, "sends": [{"to": "hall"}]}],
      "sounds": {"a": {"files": "tone.wav"}}})");
  EXPECT_EQ(saved(), R"({"mix": "base/a.json", "buses": [{"name": "hall"}, )"
                     R"({"name": "ui", "muted": false, "sends": [{"to": "hall", "gain": 1}]}]})");
  EXPECT_EQ(text("base/a.json"), R"({"buses": [{"name": "ui", "volume": 0.25, "muted": true, "sends": []}],
      "sounds": {"a": {"files": "../tone.wav"}}})");
}

TEST_F(Saving, AnIncludedMixStillStandsAlone) {
  folder.write("a.json", R"({"buses": [{"name": "ui", "parent": "sfx"}, {"name": "sfx"}]})");
  open(R"({"mix": "a.json", "buses": [{"name": "ui", "parent": "master"}]})");
  edit_bus(R"("name": "sfx", "parent": "ui")");
  EXPECT_THAT(saved(), HasSubstr(R"({"name": "sfx", "parent": "ui"})"));
  must(read_scene(folder / "a.json"));
}

TEST_F(Saving, ANewFileBringsBackEvenTheDefaults) {
  open("{}");
  saved("settings.json");
  edit_bus(R"("name": "sfx", "volume": 0.5)");
  must(engine->load_mix("settings.json"));
  EXPECT_EQ(engine->bus("sfx").volume(), 1);
}

TEST_F(Saving, EditsMadeOnDiskStay) {
  open(R"({"buses": [{"name": "ui", "effects": [{"type": "reverb"}]}, {"name": "old"}]})");
  const auto on_disk = [](const std::string& more) {
    return R"({"buses": [{"name": "ui", "volume": 0.5, "effects": [{"type": "gain"}, {"type": "reverb", "wet": 1)" +
           more + R"(}]}, {"name": "new"}], "sounds": {"a": {"files": "dc.wav"}}})";
  };
  folder.write("mix.json", on_disk(""));
  for (const std::string seconds : {"3", "4"}) {
    edit_bus(R"("name": "ui", "effects": [{"type": "reverb", "seconds": )" + seconds + "}]");
    EXPECT_EQ(saved(), on_disk(R"(, "seconds": )" + seconds));
  }
}

TEST_F(Saving, AConflictIsRefusedByName) {
  const std::string start = R"({"buses": [{"name": "cave", "effects": [{"type": "gain"}]}]})";
  const std::string louder = R"("name": "cave", "effects": [{"type": "gain", "gainDb": 3}])";
  const std::tuple<std::string, const char*, const char*> cases[] = {
      {louder, R"({"buses": [{"name": "cave", "effects": [{"type": "gain", "gainDb": 6}]}]})",
       "buses.cave.effects[0].gainDb is 3 here, but now 6 in the file"},
      {louder, R"({"buses": [{"name": "cave"}]})", "buses.cave.effects[0] is {"},
      {louder, "{}", "buses.cave is changed here, but now removed"},
      {R"("name": "ui", "parent": "cave")", "{}", "buses.cave is in use here"},
      {R"("name": "cave", "remove": true)", R"({"buses": [{"name": "cave"}]})", "buses.cave is removed here"},
      {R"("name": "cave", "parent": "ui")",
       R"({"buses": [{"name": "cave"}, {"name": "ui", "parent": "cave"}]})", "cycle"},
  };
  for (const auto& [ours, theirs, message] : cases) {
    open(start);
    edit_bus(ours);
    folder.write("mix.json", theirs);
    EXPECT_THAT(refusal(), HasSubstr(message));
  }
}

TEST_F(Saving, ASceneThatCheckWouldRefuseIsNotWritten) {
  const std::string scene = R"({"buses": [{"name": "cave"}], "sounds": {"a": {"files": "dc.wav"}}, "events": [
      {"do": "play", "sound": "a", "bus": "cave"}, {"do": "bus", "name": "ui", "parent": "sfx"}]})";
  open(scene);
  edit_bus(R"("name": "sfx", "parent": "ui")");
  EXPECT_THAT(refusal(), HasSubstr("events[1].parent"));
  open(scene);
  edit_bus(R"("name": "cave", "remove": true)");
  EXPECT_THAT(refusal(), HasSubstr("events[0].bus"));
  open(scene);
  engine->undefine_sound("a");
  EXPECT_THAT(refusal(), HasSubstr("events[0].sound"));
}

TEST_F(Saving, OneMixIsNotCopiedIntoAnother) {
  const std::string first =
      R"({"buses": [{"name": "cave"}], "sounds": {"a": {"files": "dc.wav", "bus": "cave"}}})";
  open(first);
  must(engine->load_mix(folder.write("b.json", R"({"sounds": {"b": {"files": "dc.wav"}}})")));
  edit_bus(R"("name": "ui", "muted": true)");
  EXPECT_EQ(saved("b.json"),
            R"({"sounds": {"b": {"files": "dc.wav"}}, "buses": [{"name": "ui", "muted": true}]})");
  EXPECT_EQ(saved(), first);
}

TEST_F(Saving, AFileThatWasNotLoadedTakesTheWholeMixAndLosesNothing) {
  open(R"({"buses": [{"name": "cave"}], "sounds": {"a": {"files": "dc.wav"}}})");
  folder.write("copies/all.json", R"({"buses": [{"name": "hall"}]})");
  EXPECT_EQ(saved("copies/all.json"),
            R"({"buses": [{"name": "hall"}, {"name": "cave"}], "sounds": {"a": {"files": ["../dc.wav"]}}})");
  must(engine->bus("cave").remove());
  EXPECT_THAT(saved("copies/all.json"), HasSubstr(R"("buses": [{"name": "hall"}],)"));
}

TEST_F(Saving, AMovedFileIsNotMadeAnew) {
  open(R"({"rate": 44100})");
  std::filesystem::rename(folder / "mix.json", folder / "moved.json");
  EXPECT_THAT(failure(engine->save_mix("mix.json")), HasSubstr("moved"));
  EXPECT_FALSE(std::filesystem::exists(folder / "mix.json"));
}

TEST_F(Saving, FollowsLinksARelativeRootAndAReader) {
  if (!has_links) GTEST_SKIP() << "it needs symbolic links";
  std::filesystem::create_directory_symlink(folder.path(), folder / "here");
  std::filesystem::create_symlink("real.json", folder / "mix.json");
  for (const FileReader& reader : {FileReader(), FileReader(open_file)}) {
    folder.write("real.json", R"({"sounds": {"a": {"files": "dc.wav"}}})");
    engine = must(Engine::open({.mix = "mix.json",
                                .output = Output::offline,
                                .root = std::filesystem::relative(folder.path()) / "here",
                                .file_reader = reader}));
    engine->undefine_sound("a");
    must(engine->define_sound("b", {.files = {(folder / "here/tone.wav").string(), "ramp.wav"}}));
    must(engine->save_mix(engine->mix_file()));
    EXPECT_TRUE(std::filesystem::is_symlink(folder / "mix.json"));
    EXPECT_EQ(text("real.json"), R"({"sounds": {"b": {"files": ["here/tone.wav", "ramp.wav"]}}})");
  }
}

TEST_F(Saving, AnyRunOfEditsReadsBackWhereverTheCommentsAre) {
  std::mt19937 random(1);
  const auto pick = [&](const auto& choices) { return choices[random() % std::size(choices)]; };
  const std::string gaps[] = {"", "", " ", "\r\n\t", "/* , ] */", " // \"} /*\n", "\n/* a\n// b */\n"};
  const auto scattered = [&](std::string_view json) {
    std::string out;
    for (const char c : json)
      out +=
          std::string_view("{}[],:").find(c) == json.npos ? std::string(1, c) : pick(gaps) + c + pick(gaps);
    return out;
  };
  const std::string names[] = {"a", "b", "c", "ui"};
  const Effect effects[] = {Gain{-3}, Gain{2}, Reverb{}, Compressor{}, Compressor{.makeup_db = 1}};
  for (int run = 0; run < 20; ++run) {
    folder.write("base.json",
                 scattered(R"({"buses":[{"name":"a","effects":[{"type":"gain"},{"type":"reverb"}]},)"
                           R"({"name":"ui","duck":{"trigger":"a"}}]})"));
    open(scattered(
        R"({"mix":"base.json","buses":[{"name":"b","sends":[],"duck":null},{"name":"a","volume":1}]})"));
    for (int step = 0; step < 12; ++step) {
      BusSettings bus{pick(names)};
      const unsigned what = random() % 6;
      const unsigned count = random() % 4;
      if (what == 0) bus.volume = count / 4.0f;
      if (what == 1) bus.remove = true;
      if (what == 2) bus.parent = pick(names);
      if (what == 3) bus.effects.emplace(count);
      if (what == 4) bus.duck.emplace(count, DuckRule{pick(names)});
      if (what == 5) bus.sends.emplace(count % 2, Send{pick(names)});
      for (std::size_t i = 0; bus.effects && i < count; ++i) (*bus.effects)[i] = pick(effects);
      if (!engine->apply({{bus}})) continue;
      must(engine->save_mix("mix.json"));
      ASSERT_THAT(detail::BusModel(must(read_scene(folder / "mix.json")).mix.buses).settings(),
                  testing::UnorderedElementsAreArray(engine->mix().buses))
          << text() << "\n"
          << text("base.json");
    }
  }
}

}  // namespace
}  // namespace mixtide::test
