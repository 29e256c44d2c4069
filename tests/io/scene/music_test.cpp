// Scenes with music that keeps time, and a mix that follows the game.
#include <gmock/gmock.h>

#include <numbers>

#include <mixtide/audio_writer.hpp>
#include <mixtide/scene_json.hpp>
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class MusicScenes : public testing::Test {
 protected:
  MusicScenes() {
    folder.add("calm_in.wav", Samples(120'000, 0.1f));
    folder.add("calm.wav", Samples(120'000, 0.2f));
    folder.add("bass.wav", Samples(72000, 0.3f));
    folder.add("drums.wav", Samples(72000, 0.4f));
  }

  static std::string example() { return read_bytes(source_dir() / "tests/io/scene/music.json"); }
  static std::string with_events(const std::string& events) {
    return R"({"limiter": false, "events": [)" + events + "]}";
  }
  /// All the problems of the example with one piece of its text changed.
  std::string problems(const std::string& from, const std::string& to) const {
    std::string text = example();
    return problems(text.replace(text.find(from), from.size(), to));
  }
  std::string problems(const std::string& text) const {
    std::string all;
    for (const Error& problem : check_scene(folder.write("scene.json", text)).problems)
      all += problem.message() + "\n";
    return all;
  }

  SceneFolder folder;
};

TEST_F(MusicScenes, TheExampleSoundsAsItReads) {
  const Samples heard = channel(folder.hear(example()), 0);
  const auto at = [&](double time) { return heard.at(std::lround(time * 48000)); };
  EXPECT_NEAR(heard[119'999], 0.1, 1e-6);
  EXPECT_NEAR(heard[120'000], 0.2, 1e-6);
  // A bar at 96 bpm is 2.5 s, so the first after 9 s is at 10 s.
  EXPECT_NEAR(at(9.999), 0.2, 1e-6);
  for (const double part : {0.1, 0.5, 0.9}) {
    const double angle = part * std::numbers::pi / 2;
    EXPECT_NEAR(at(10 + part), 0.2 * std::cos(angle) + 0.3 * std::sin(angle), 1e-3) << part;
  }
  EXPECT_NEAR(at(12.1), 0.3, 1e-6);
  // Danger is 0.45, half way between the link's points.
  EXPECT_NEAR(at(12.225), 0.3 + 0.4 / 2, 0.01);
  EXPECT_NEAR(at(13), 0.7, 1e-6);
  EXPECT_NEAR(at(20.15), 0.7 * (1 + 0.25) / 2, 0.01);
  EXPECT_NEAR(at(20.5), 0.7 * 0.25, 1e-6);
}

TEST_F(MusicScenes, TheExampleIsWrittenBackWhole) {
  EXPECT_EQ(problems(example()), "");
  const Scene scene = must(read_scene(folder.write("scene.json", example())));
  const Mix again = must(parse_mix(must(to_json(scene.mix))));
  EXPECT_EQ(again.parameters, (std::map<std::string, Parameter>{{"danger", {0, Seconds(0.5)}}}));
  EXPECT_EQ(again.links,
            (std::vector<ParameterLink>{
                {"danger", {.sound = "battle", .layer = "drums", .key = "volume"}, {{0.3f, 0}, {0.6f, 1}}}}));
  EXPECT_EQ(again.snapshots.at("paused").at(1),
            (SnapshotValue{{.bus = "sfx", .effect = 0, .key = "frequency"}, 800}));
  EXPECT_EQ(again.snapshots, scene.mix.snapshots);
  EXPECT_EQ(again.sounds.at("battle").layers, scene.mix.sounds.at("battle").layers);
  EXPECT_EQ(again.sounds.at("calm").intro, folder / "calm_in.wav");
  const SoundDefinition& radio = again.sounds.at("radio");
  EXPECT_TRUE(radio.playlist && radio.order == PickOrder::shuffle && radio.defaults.beats_per_bar == 3);
  EXPECT_EQ(radio.defaults.markers, (std::vector<Marker>{{"chorus", Seconds(0.5)}}));

  std::string events;
  for (const SceneEvent& event : scene.events)
    events += must(to_json(must(parse_event(must(to_json(event))))));
  for (const char* kept :
       {R"("sync": "bar")", R"("curve": "equalPower")", R"("follow": "beat")", R"("syncTo": "r")",
        R"("layers": {"drums": 0})", R"("parameters": {"danger": 1})", R"("over": 0.3)"})
    EXPECT_THAT(events, HasSubstr(kept));
}

TEST_F(MusicScenes, BadInputNamesItsPlaceAndTheNearestName) {
  folder.add("slow.wav", Samples(100, 0.1f), 44100);
  const auto meant = [](const std::string& name) { return "did you mean \"" + name + "\""; };
  const std::array<std::string, 4> cases[]{
      {R"("name": "danger")", R"("name": "dangr")", "events[2].name", meant("danger")},
      {R"("parameter": "danger")", R"("parameter": "dangr")", "links[0].parameter", meant("danger")},
      {R"({ "danger": 1 })", R"({ "dangr": 1 })", "events[5].parameters.dangr", meant("danger")},
      {R"("name": "paused")", R"("name": "pausd")", "events[3].name", meant("paused")},
      {R"("sync": "chorus")", R"("sync": "chorsu")", "events[5].sync", meant("chorus")},
      {R"("sync": "bar")", R"("sync": "barr")", "events[1].sync", meant("bar")},
      {R"("syncTo": "r")", R"("syncTo": "rr")", "events[5].syncTo", "\"r\""},
      {R"("layer": "drums")", R"("layer": "drum")", "links[0].layer", meant("drums")},
      {R"({ "drums": 0 })", R"({ "drum": 0 })", "events[5].layers.drum", meant("drums")},
      {R"(, "bpm": 96)", "", "events[1].sync", R"("calm" has no "bpm")"},
      {R"("bass": "bass.wav")", R"("bass": "slow.wav")", "sounds.battle.layers.drums", "44100 Hz"},
      {R"("bass": "bass.wav")", R"("bass": "base.wav")", "sounds.battle.layers.bass", "base.wav"},
      {"calm_in.wav", "calm_ni.wav", "sounds.calm.intro", "calm_ni.wav"},
      {"[0.6, 1]", "[0.2, 1]", "links[0].points[1]", "out of order"},
      {R"("sound": "battle", "layer")", R"("sound": "batle", "layer")", "links[0].sound", meant("battle")},
      {R"("bus": "music")", R"("bus": "musik")", "snapshots.paused[0].bus", meant("music")},
      {R"("bus": "music")", R"("bus": "music", "send": "sfx")", "snapshots.paused[0].send", "sfx"},
      {R"("effect": 0)", R"("effect": 1)", "snapshots.paused[1].effect", "has 1"},
      {R"("effect": "muffle")", R"("effect": "mufle")", "snapshots.under[0].effect", meant("muffle")},
      {R"("key": "frequency")", R"("key": "frequncy")", "snapshots.paused[1].key", meant("frequency")},
      {"equalPower", "equalpower", "events[1].curve", "equalPower"},
      {"shuffle", "shufle", "sounds.radio.order", "shuffle"},
      {R"("chorus": 0.5)", R"("chorus": -1)", "sounds.radio.markers.chorus", ""},
      {R"("intro")", R"("layers": {"a": "dc.wav"}, "intro")", "sounds.calm", "only one of"}};
  for (const auto& [from, to, place, cause] : cases) {
    const std::string found = problems(from, to);
    EXPECT_THAT(found, AllOf(HasSubstr(place + ":"), HasSubstr(cause))) << to;
    EXPECT_EQ(std::ranges::count(found, '\n'), 1) << found;
    EXPECT_FALSE(folder.render(read_bytes(folder / "scene.json"))) << to;
  }
}

TEST_F(MusicScenes, AFilesCuePointsAreMarkers) {
  AudioWriter writer =
      must(AudioWriter::create(folder / "cued.wav", {.markers = {{"drop", Seconds(12345.0 / 48000)}}}));
  must(writer.write(Samples(96000)));
  must(writer.commit());
  const auto syncing = [](const std::string& marker) {
    return with_events(R"({"do": "music", "sound": "cued.wav", "loop": false},
                          {"at": 0.1, "do": "play", "sound": "dc.wav", "sync": ")" +
                       marker + "\"}");
  };
  const Samples heard = channel(folder.hear(syncing("drop")), 0);
  EXPECT_EQ(std::ranges::find_if(heard, [](float sample) { return sample != 0; }) - heard.begin(), 12345);
  EXPECT_THAT(problems(syncing("dorp")), AllOf(HasSubstr("events[1].sync"), HasSubstr("\"drop\"")));
  EXPECT_THAT(failure(folder.render(syncing("dorp"))), HasSubstr("did you mean 'drop'"));
}

TEST_F(MusicScenes, WithNoDurationTheyEndWhenWhatIsSyncedHasHappened) {
  const std::string loop = R"({"do": "music", "sound": "calm.wav", "bpm": 120}, )";
  const std::pair<std::string, Frames> cases[]{
      {loop + R"({"at": 0.1, "do": "stopMusic", "sync": "bar", "over": 0.25})", 108'000},
      {loop + R"({"at": 0.1, "do": "music", "sound": "dc.wav", "loop": false, "sync": "end"})", 168'000},
      {loop + R"({"at": 0.1, "do": "play", "sound": "dc.wav", "loop": true, "sync": "bar"},
                 {"at": 0.5, "do": "stopMusic", "over": 0.25})",
       36000},
      {R"({"at": 0.5, "do": "play", "sound": "dc.wav", "sync": "bar"})", 72000},
      {R"({"do": "play", "sound": "calm.wav", "id": "a", "pitch": 0.25},
          {"do": "play", "sound": "dc.wav", "sync": "end", "syncTo": "a"})",
       528'000},
      // The wait grows long after it began.
      {R"({"do": "music", "sound": "dc.wav", "id": "a"}, {"do": "set", "id": "a", "pitch": 0.0625, "over": 0.01},
          {"at": 0.1, "do": "music", "sound": "dc.wav", "loop": false, "sync": "end"})",
       0}};
  for (const auto& [events, frames] : cases) {
    const Result<RenderReport> report = folder.render(with_events(events));
    ASSERT_TRUE(report) << events << failure(report);
    if (frames != 0) {
      EXPECT_NEAR(report->frames, frames, 256) << events;
    }
  }
}

TEST_F(MusicScenes, OnesThatWouldNeverEndAreRefused) {
  const std::string loop =
      R"({"do": "music", "sound": "dc.wav", "id": "a", "bpm": 120, "markers": {"far": 5}}, )";
  const std::pair<std::string, std::string> cases[]{
      {R"({"at": 0.1, "do": "play", "sound": "tone.wav", "sync": "bar"})", "dc.wav\", played at 0 s, loops"},
      {R"({"at": 0.1, "do": "music", "sound": "tone.wav", "sync": "end"})", "tone.wav"},
      {R"({"at": 0.1, "do": "stopMusic", "sync": "far"})", "loops"},
      {R"({"at": 0.1, "do": "pause", "id": "a"}, {"at": 0.2, "do": "stopMusic", "sync": "bar"})",
       "stays paused"}};
  for (const auto& [events, cause] : cases)
    EXPECT_THAT(failure(folder.render(with_events(loop + events))),
                AllOf(HasSubstr("never ends"), HasSubstr(cause)));
  EXPECT_THAT(
      failure(folder.render(R"({"sounds": {"radio": {"files": ["dc.wav", "tone.wav"], "playlist": true}},
                                        "events": [{"do": "music", "sound": "radio"}]})")),
      HasSubstr("never ends"));
}

TEST_F(MusicScenes, AFileOverridesTheMixThatItIncludes) {
  folder.write("base.json", R"({"parameters": {"a": {"value": 0}, "b": {"value": 1}},
    "buses": [{"name": "sfx", "effects": [{"type": "gain", "id": "trim"}]}],
    "links": [{"parameter": "a", "bus": "sfx", "key": "volume", "points": [[0, 1], [1, 0]]},
              {"parameter": "b", "bus": "sfx", "key": "volume", "points": [[0, 1], [1, 0.1]]}],
    "snapshots": {"s": [{"bus": "sfx", "key": "volume", "value": 0.1}, {"bus": "master", "key": "volume", "value": 0.1}],
                  "t": [{"bus": "sfx", "effect": "trim", "key": "gainDb", "value": -20}]}})");
  const Samples heard =
      folder.hear(R"({"mix": "base.json", "limiter": false, "parameters": {"a": {"value": 0.5}},
    "links": [{"parameter": "b", "bus": "sfx", "key": "volume", "points": [[0, 1], [1, 0.8]]}],
    "snapshots": {"s": [{"bus": "sfx", "key": "volume", "value": 0.25}]},
    "events": [{"do": "play", "sound": "dc.wav"}, {"at": 0.3, "do": "snapshot", "name": "s"},
               {"at": 0.6, "do": "snapshot", "name": "t"}]})");
  EXPECT_NEAR(heard[0], 0.5 * 0.5 * 0.8, 1e-6);
  EXPECT_NEAR(between(heard, 0.5, 1)[0], 0.2 * 0.25, 1e-6);
  EXPECT_NEAR(between(heard, 0.9, 1)[0], 0.2 * 0.25 * 0.1, 1e-6);
  EXPECT_THAT(problems(R"({"mix": "base.json", "buses": [{"name": "sfx", "effects": []}]})"),
              AllOf(HasSubstr("snapshots.t[0].effect"), HasSubstr("trim")));
}

}  // namespace
}  // namespace mixtide::test
