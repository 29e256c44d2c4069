#include <gmock/gmock.h>

#include <mixtide/scene_json.hpp>
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string with_events(const std::string& events) {
  return R"({"events": [{"do": "play", "sound": "dc.wav", "id": "shot", "at": 1}, )" + events + "]}";
}

TEST(SceneReader, NamesThePlaceAndCauseOfEachFaultOnce) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "line 1, column 1: the text ends before"},
      {"{\n  \"rate\": 48000\n  \"seed\": 1}",
       "line 3, column 8: unexpected string literal; expected '}' or a comma"},
      {"{\"rate\": 48000,\n}", "line 2, column 1: JSON allows no trailing comma"},
      {R"({"buses": [{"name": "a"},]})", "line 1, column 26: JSON allows no trailing comma"},
      {R"({"mix": "audio\mix.json"})", "line 1, column 16: a backslash"},
      {std::string("\xFF\xFE{\0}\0", 6), "line 1, column 1: this is UTF-16"},
      {"{\"mix\": \"caf\xE9.json\"}", "line 1, column 14: this is not UTF-8"},
      {R"({"duration": NaN})", "line 1, column 14: expected JSON"},
      {R"({"duration": 1e999})", "line 1, column 18: number overflow"},
      {R"({"seed": 1, "seed": 2})", R"(line 1, column 18: duplicate key "seed")"},
      {std::string(33, '['), "line 1, column 33: nested deeper than the limit of 32"},
      {"[]", "expected an object"},
      {R"({"version": 2, "new": 1, "events": [{"do": "dance"}]})",
       "version: version 2 needs a newer Mixtide"},
      {R"({"durration": 1})", R"(durration: unknown key "durration"; did you mean "duration"?)"},
      {R"({"audible_voices": 1})",
       R"(audible_voices: unknown key "audible_voices"; did you mean "audibleVoices"?)"},
      {R"({"duration": 1e12})", "duration: 1000000000000 s is past the limit"},
      {R"({"duration": -1})", "duration: expected 0 seconds or more, found -1"},
      {R"({"duration": "2", "expect": [{"from": 1, "maxStep": 1}]})",
       R"(duration: expected a number of seconds, found the text "2")"},
      {R"({"rate": 100})", "rate: 100 is outside the limit of 8000..384000"},
      {R"({"voices": 65537})", "voices: 65537 is outside the limit of 1..65536"},
      {R"({"quantum": 100})", "quantum: 100 is not a power of two"},
      {R"({"seed": 1.5})", "seed: expected a whole number"},
      {R"({"resampler": "sync"})", R"(resampler: unknown value "sync"; did you mean "sinc"?)"},
      {R"({"events": {}})", "events: expected a list"},
      {R"({"buses": [{"volume": 1}]})", R"(buses[0]: "name" is missing)"},
      {R"({"buses": [{"name": "a"}, {"name": "a"}]})", R"(buses[1].name: the bus "a" is listed twice)"},
      {R"({"buses": [{"name": "a", "parent": "sxf"}]})",
       R"(buses[0].parent: unknown bus "sxf"; did you mean "sfx"?)"},
      {R"({"buses": [{"name": "a", "sends": [{"to": "hall"}]}]})",
       R"(buses[0].sends[0].to: unknown bus "hall")"},
      {R"({"buses": [{"name": "a", "duck": {"trigger": "vioce"}}]})",
       R"(buses[0].duck.trigger: unknown bus "vioce")"},
      {R"({"buses": [{"name": "a", "effects": [{"type": "reverv"}]}]})",
       R"(buses[0].effects[0].type: unknown effect "reverv"; did you mean "reverb"?)"},
      {R"({"buses": [{"name": "a", "effects": [{"type": "filter", "freq": 1}]}]})",
       R"(buses[0].effects[0].freq: unknown key "freq"; did you mean "frequency"?)"},
      {R"({"sounds": {"a b": {"files": []}}})", R"(sounds["a b"]: "files" is empty)"},
      {R"({"sounds": {"a": {"files": "dc.wav", "pitch": [2, 1]}}})", "sounds.a.pitch: low is above high"},
      {R"({"sounds": {"a": {"files": "dc.wav", "bus": "iu"}}})", R"(sounds.a.bus: unknown bus "iu")"},
      {R"({"sounds": {"a": {"files": ["dc.wav", "no.wav"]}}})", "sounds.a.files[1]: "},
      {R"({"mix": "none.json"})", "mix: "},
      {R"({"mix": "scene.json"})", "mix: the mixes include each other in a cycle"},
      {R"({"expect": [{"bus": "musik", "rmsDb": [0, 1]}]})", R"(expect[0].bus: unknown bus "musik")"},
      {R"({"expect": [{"from": 1}]})", "expect[0]: expects nothing"},
      {R"({"expect": [{"from": 2, "to": 1, "maxStep": 1}]})", R"(expect[0]: "to" must be after "from")"},
      {R"({"duration": 1, "expect": [{"from": 2, "maxStep": 1}]})",
       "expect[0].from: it lies past the duration"},
      {R"({"expect": [{"id": "x", "outcome": "finished"}]})", R"(expect[0].id: unknown id "x")"},
      {with_events("7"), "events[1]: expected an object"},
      {with_events(R"({"at": 1})"), R"(events[1]: "do" is missing)"},
      {with_events(R"({"do": "plya"})"), R"(events[1].do: unknown verb "plya"; did you mean "play"?)"},
      {with_events(R"({"do": "play", "suond": "dc.wav"})"),
       R"(events[1].suond: unknown key "suond"; did you mean "sound"?)"},
      {with_events(R"({"do": "play", "sound": "dc.wav", "volume": null})"),
       "events[1].volume: expected a number, found null"},
      {with_events(R"({"do": "play", "sound": "dc.wav", "pan": 1e39})"),
       "events[1].pan: expected a number within"},
      {with_events(R"({"do": "play", "sound": "dc.wav", "position": [1]})"),
       "events[1].position: expected [x, y]"},
      {with_events(R"({"do": "play", "sound": "dc.wav", "bus": "musik"})"),
       R"(events[1].bus: unknown bus "musik"; did you mean "music"?)"},
      {with_events(R"({"do": "play", "sound": "dc.wav", "at": 2, "start": 1})"),
       "events[1].start: it must not be before"},
      {with_events(R"({"do": "stop", "id": "shoot", "at": 2})"),
       R"(events[1].id: unknown id "shoot"; did you mean "shot"?)"},
      {with_events(R"({"do": "stop", "id": "shot", "at": 0.5})"),
       R"(events[1].id: the id "shot" is not played until later)"},
      {with_events(R"({"do": "stop", "id": "shot", "bus": "ui", "at": 2})"), "events[1]: give only one of"},
      {with_events(R"({"do": "stop", "id": ""})"), "events[1].id: the name is empty"},
      {with_events(R"({"do": "set", "volume": 1})"), R"(events[1]: give either "id" or "sound")"},
      {with_events(R"({"do": "bus", "name": "musik", "volume": 0})"),
       R"(events[1].name: unknown bus "musik"; did you mean "music"?)"},
      {with_events(R"({"do": "bus", "name": "new", "at": 2}, {"do": "stop", "bus": "new", "at": 1})"),
       R"(events[2].bus: unknown bus "new")"},
      {with_events(
           R"({"do": "bus", "name": "ui", "parent": "sfx", "at": 2}, {"do": "bus", "name": "sfx", "parent": "ui"})"),
       "events[1].parent: "},
      {with_events(R"({"do": "play", "sound": "scene.json"})"), "events[1].sound: "},
  };
  SceneFolder folder;
  for (const auto& [json, message] : faults) {
    SCOPED_TRACE(json);
    auto file = folder.write("scene.json", json);
    auto problems = check_scene(file).problems;
    EXPECT_EQ(problems.size(), 1U);
    EXPECT_THAT(problems.empty() ? "" : problems[0].message(),
                testing::StartsWith(file.string() + ": " + message));
  }
}

TEST(SceneReader, ListsAllProblemsButOpensSoundsOnlyWhenChecking) {
  SceneFolder folder;
  auto file = folder.write("scene.json", R"({"sounds": {"step": {"files": "dc.wav"}}, "events": [
    {"do": "play", "sound": "Tone.wav"}, {"do": "play", "sound": "stepp"},
    {"do": "play", "sound": "sfx\\a.wav"}, {"do": "play", "sound": "sfx\tada.wav", "volume": 80}]})");
  EXPECT_TRUE(read_scene(file));
  SceneCheck check = check_scene(file);
  std::vector<std::string> messages;
  messages.reserve(check.problems.size());
  for (const Error& problem : check.problems) messages.push_back(problem.message());
#ifdef _WIN32
  // There a name's case does not matter, and a backslash separates.
  EXPECT_THAT(messages, ElementsAre(HasSubstr(R"(did you mean "step"?)"),
                                    HasSubstr("sfx/a.wav: no such file"), HasSubstr("not a backslash")));
#else
  EXPECT_THAT(messages,
              ElementsAre(HasSubstr(R"(did you mean "tone.wav"?)"), HasSubstr(R"(did you mean "step"?)"),
                          HasSubstr("not a backslash"), HasSubstr("not a backslash")));
#endif
  EXPECT_THAT(check.warnings,
              ElementsAre(HasSubstr("events[3].volume: 80 is out of range, and counts as 1")));
}

TEST(SceneReader, TakesFilesAsEditorsSaveThem) {
  TempDir folder;
  Scene scene = must(read_scene(folder.write(
      "scene.json",
      "\xEF\xBB\xBF// note\r\n{\r\n\t\"rate\": 4.41e4, /* and */ \"duration\": 1.50\r\n}\r\n// end")));
  EXPECT_EQ(scene.settings.rate, 44100);
  EXPECT_EQ(scene.duration, Seconds(1.5));
}

TEST(SceneReader, LaysAFileOverItsMixAndResolvesPathsFromEach) {
  TempDir folder;
  const auto root = std::filesystem::canonical(folder.path());
  folder.write("audio/mix.json", R"({"rate": 44100, "seed": 5,
    "buses": [{"name": "hall", "volume": 0.5, "muted": true}],
    "sounds": {"kept": {"files": "sfx/a.wav"}, "replaced": {"files": "b.wav", "maxInstances": 2}}})");
  Scene scene = must(read_scene(folder.write("levels/one.json", R"({"mix": "../audio/mix.json", "seed": 6,
    "buses": [{"name": "hall", "volume": 0.25}], "sounds": {"replaced": {"files": "../c.wav", "bus": "hall"}}})")));
  EXPECT_EQ(scene.settings, (SceneSettings{.rate = 44100, .seed = 6}));
  EXPECT_EQ(scene.mix.buses, (std::vector<BusSettings>{{.name = "hall", .volume = 0.25f, .muted = true}}));
  EXPECT_THAT(scene.mix.sounds["kept"].files, ElementsAre(root / "audio/sfx/a.wav"));
  EXPECT_THAT(scene.mix.sounds["replaced"].files, ElementsAre(root / "c.wav"));
  EXPECT_EQ(scene.mix.sounds["replaced"].max_instances, 0);
  EXPECT_EQ(resolve_sound(scene, "kept"), "kept");
  EXPECT_EQ(resolve_sound(scene, "./d.wav"), root / "levels/d.wav");
  EXPECT_THAT(scene.files, ElementsAre(folder / "levels/one.json", folder / "audio/mix.json"));

  EngineOptions options = with_settings({.seed = 7}, scene.settings);
  EXPECT_EQ(options.rate, 44100);
  EXPECT_EQ(options.seed, 7U);
  EXPECT_FALSE(options.voices);

  if (!has_links) return;
  // Through a link, ".." is the parent of the real folder.
  std::filesystem::create_directory(folder / "elsewhere");
  std::filesystem::create_directory_symlink(folder / "levels", folder / "elsewhere/link");
  EXPECT_EQ(must(read_scene(folder / "elsewhere/link/one.json")).settings.rate, 44100);
}

TEST(SceneReader, RefusesEndlessIncludesAndScenesAsMixes) {
  TempDir folder;
  for (int i = 0; i < 40; ++i) {
    folder.write(std::to_string(i) + ".json", R"({"mix": ")" + std::to_string(i + 1) + R"(.json"})");
  }
  EXPECT_THAT(failure(read_scene(folder / "0.json")), HasSubstr("limit of 32 nested mixes"));
  folder.write("40.json", R"({"duration": 1})");
  EXPECT_THAT(failure(read_scene(folder / "39.json")), HasSubstr("40.json is a scene"));
}

TEST(SceneReader, ReadsThroughAGamesOwnReader) {
  const std::map<std::string, std::string> archive{
      {"levels/one.json", R"({"mix": "../mix.json"})"},
      {"mix.json", R"({"sounds": {"a": {"files": "sfx/a.wav"}}})"}};
  Scene scene = must(read_scene("levels/one.json", [&](const std::filesystem::path& path) {
    return Result<std::unique_ptr<File>>(
        open_memory(std::as_bytes(std::span(archive.at(path.generic_string())))));
  }));
  EXPECT_THAT(scene.mix.sounds["a"].files, ElementsAre("sfx/a.wav"));
}

TEST(SceneReader, TakesTheMixOfAnEstellaProject) {
  TempDir folder;
  auto file = folder.write("project.esproject", R"({"version": "9", "events": [1], "features": {"physics": {},
    "audio": {"buses": [{"name": "master", "parent": null}, {"name": "music", "duck": {"trigger": "voice"}}]}}})");
  Scene scene = must(read_scene(file));
  EXPECT_EQ(scene.mix.buses[1].duck, std::vector<DuckRule>{{.trigger = "voice"}});
  EXPECT_TRUE(scene.events.empty());
  EXPECT_TRUE(must(read_scene(folder.write("BARE.ESPROJECT", R"({"name": "x"})"))).mix.buses.empty());
  folder.write("project.esproject", R"({"features": {"audio": {"buses": [{"name": "a", "volme": 1}]}}})");
  EXPECT_THAT(failure(read_scene(file)), HasSubstr("features.audio.buses[0].volme: unknown key"));
}

TEST(SceneReader, ShortensAndEscapesWhatItQuotes) {
  std::string message = failure(parse_event(R"({"do": "\u001b[2J)" + std::string(100'000, 'x') + "\"}"));
  EXPECT_LT(message.size(), 400U);
  EXPECT_THAT(message, Not(HasSubstr("\x1b")));
}

TEST(SceneVersion1, EveryKeyIsStillReadAndPlayed) {
  SceneFolder folder;
  folder.write("base.json", R"({"buses": [{"name": "music", "volume": 0.5}]})");
  const std::string json = read_bytes(source_dir() / "tests/io/scene/version1.json");
  RenderReport report = must(folder.render(json));
  EXPECT_EQ(report.frames, 88200);
  EXPECT_THAT(report.failures, ElementsAre());

  Scene scene = must(read_scene(folder / "scene.json"));
  EXPECT_EQ(scene.settings, (SceneSettings{44100, 64, 32, 16, StealPolicy::quietest, Seconds(0.25),
                                           Resampler::cubic, true, UINT64_MAX, 1048576}));
  const DuckRule duck{"voice", 0.3f, Seconds(0.02), Seconds(0.3), 0.01f, Seconds(0.1)};
  EXPECT_EQ(scene.mix.buses[0], (BusSettings{.name = "music", .volume = 0.5f, .duck = {{duck}}}));
  EXPECT_EQ(scene.mix.buses[1], (BusSettings{"steps", "sfx", 0.9f, false, {}, {}, {{{"hall", 0.25f}}}}));
  EXPECT_EQ(scene.mix.buses[4].effects,
            (std::vector<Effect>{Filter{FilterType::peaking, 900, 2, -3},
                                 Reverb{Seconds(0.5), 1, 0.4f, Seconds(0.01), 2},
                                 Compressor{-20, 4, 10, Seconds(0.01), Seconds(0.1), 1}, Gain{-6}}));
  for (const SceneEvent& event : scene.events) {
    const std::string text = must(to_json(event));
    EXPECT_EQ(must(to_json(must(parse_event(text)))), text);
  }
}

}  // namespace
}  // namespace mixtide::test
