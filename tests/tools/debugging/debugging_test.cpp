// `explain`, `render --plot`, `play --watch` and `play --capture`, run as a user would.
#include <fmt/core.h>

#include <cmath>
#include <csignal>
#include <sstream>

#include "tests/dsp/stereo.hpp"
#include "tests/tools/cli/command_folder.hpp"

namespace mixtide::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* troubled_scene = R"({"duration": 2, "voices": 4, "audibleVoices": 2,
  "buses": [{"name": "music", "duck": {"trigger": "voice", "amount": 0.25, "attack": 0.01, "release": 0.01}},
            {"name": "ui", "muted": true}],
  "sounds": {"coin": {"files": "tone.wav", "cooldown": 0.05, "maxInstances": 1, "volume": 0.1}},
  "events": [
    {"do": "play", "sound": "dc.wav", "id": "theme", "bus": "music", "loop": true, "volume": 0.5, "priority": 9},
    {"do": "play", "sound": "ramp.wav", "id": "far", "position": [2000, 0]},
    {"do": "listener", "position": [0, 0]},
    {"at": 0.1, "do": "play", "sound": "coin"}, {"at": 0.12, "do": "play", "sound": "coin"},
    {"at": 0.2, "do": "play", "sound": "coin"},
    {"at": 0.4, "do": "play", "sound": "tone.wav", "id": "line", "bus": "voice", "priority": 5},
    {"at": 0.6, "do": "play", "sound": "tone.wav", "id": "boss", "priority": 3, "volume": 0.1},
    {"at": 0.7, "do": "play", "sound": "tone.wav", "id": "lowly", "priority": -1},
    {"at": 1.6, "do": "play", "sound": "tone.wav", "id": "click", "bus": "ui"},
    {"at": 1.8, "do": "pause", "bus": "ui"}]})";

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

class Debugging : public testing::Test {
 protected:
  Debugging() { folder.write("scene.json", troubled_scene); }
  Finished explain(const char* option, const char* name) const {
    return folder.mixtide({"explain", "scene.json", option, name});
  }
  /// Also checks that an SVG renderer takes it.
  std::string plot(const std::string& scene = "scene.json") const {
    const Finished render = folder.mixtide({"render", scene, "-o", "out.wav", "--plot", "plot.svg"});
    EXPECT_EQ(render.status, 0) << render.err;
    const Finished drawn = run({"rsvg-convert", "plot.svg", "-o", "plot.png"}, folder.options());
    EXPECT_EQ(drawn.status, 0) << drawn.err;
    return read_bytes(folder / "plot.svg");
  }
  CommandFolder folder;
};

TEST_F(Debugging, ExplainGivesEachCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"far", "0:00.000 to 0:00.60.  virtual: too far"},
      {"far", "stolen: the pool of 4 voices was full, and '.*tone.wav' at priority 3"},
      {"far", "2000 away"},
      {"lowly", "0:00.700 +rejected: the pool of 4 voices was full, with no voice below priority -1"},
      {"boss", "0:00.600 to 0:01.40.  virtual: audibleVoices is 2"},
      {"theme", R"(0:00.4.. to 0:01.4..  ducked: "voice" turns "music" down, as far as -12.0 dB)"},
      {"click", R"(0:01.600 to 0:01.80.  muted: the bus "ui")"},
      {"click", R"(0:01.8.. to 0:02.000  paused: the bus "ui")"},
      {"line", "0:01.400 +finished"}};
  for (const auto& [id, wanted] : cases) EXPECT_THAT(explain("--id", id).out, ContainsRegex(wanted));
  EXPECT_THAT(explain("--sound", "coin").out,
              AllOf(HasSubstr("maxInstances of 1"), HasSubstr("cooldown of 0.05 s"),
                    HasSubstr("3 plays: 1 finished, 1 rejected, 1 stolen")));
  EXPECT_THAT(explain("--sound", "./tone.wav").out, HasSubstr("7 plays"));
  // 0.5 x 0.8, and then x 0.25.
  EXPECT_THAT(explain("--id", "theme").out, ContainsRegex("total +0.400 +-8.0 dB +0.100 +-20.0 dB"));
}

TEST_F(Debugging, ExplainsTotalIsTheGainThatIsHeard) {
  const Samples heard = folder.hear(R"({"duration": 1.5, "buses": [{"name": "master", "volume": 0.9},
    {"name": "deep", "parent": "sfx", "volume": 0.5, "effects": [{"type": "gain", "gainDb": 3},
     {"type": "compressor", "thresholdDb": -30, "kneeDb": 0, "ratio": 2, "makeupDb": 2}]}],
    "events": [{"do": "listener"}, {"do": "play", "sound": "dc.wav", "id": "a", "bus": "deep", "loop": true,
                "volume": 0.8, "position": [0, 250]}]})");
  const std::string out = explain("--id", "a").out;
  EXPECT_THAT(
      out, AllOf(ContainsRegex("distance +0.400"), HasSubstr("deep: compressor"), HasSubstr("master: mute")));
  const std::string total = out.substr(out.find("  total"));
  EXPECT_NEAR(std::stod(total.substr(7)), heard.back() / 0.5, 0.002);
}

TEST_F(Debugging, ExplainMeasuresAVoiceAmongOthers) {
  folder.add("low.wav", sine(100, 0.9, 48000));
  write_wav(folder / "mono.wav", sine(1000, 0.5, 48000), 48000, 1);
  ErrorBound error("total_db", 0.5);
  // The voice's options, and the buses.
  const std::pair<const char*, const char*> cases[] = {
      {R"("sound": "tone.wav")", R"({"name": "sfx", "effects": [{"type": "compressor"}]})"},
      {R"("sound": "tone.wav")",
       R"({"name": "sfx", "effects": [{"type": "filter", "frequency": 100}, {"type": "filter", "frequency": 150}]})"},
      {R"("sound": "tone.wav", "lowpass": 200, "gainDb": 3)", ""},
      {R"("sound": "mono.wav")", R"({"name": "sfx", "sends": [{"to": "ui", "gain": 4}]})"},
      {R"("sound": "tone.wav")", R"({"name": "sfx", "sends": [{"to": "ui", "gain": 0.5}]},
         {"name": "ui", "effects": [{"type": "filter", "filter": "allpass", "frequency": 1000}]})"},
      {R"("sound": "tone.wav", "bus": "deep")",
       R"({"name": "deep", "parent": "music", "sends": [{"to": "ui"}]},
         {"name": "music", "muted": true}, {"name": "ui", "effects": [{"type": "reverb", "seconds": 0.1}]})"}};
  for (const auto& [voice, buses] : cases) {
    const Samples heard = folder.hear(fmt::format(R"({{"duration": 0.8, "buses": [{}], "events": [
      {{"do": "play", "sound": "low.wav"}}, {{"do": "play", "id": "a", {}}}]}})",
                                                  buses, voice));
    const std::string out = explain("--id", "a").out;
    std::istringstream totals(out.substr(out.find("  total") + 7));
    for (const std::string column : {"loudest, 0:", "quietest, 0:"}) {
      if (column[0] == 'q' && out.find(column) == out.npos) continue;
      const double from = std::stod(out.substr(out.find(column) + column.size()));
      const auto level = [&](int side) {
        return fit_tone(between(heard, from, from + 0.1, side), 1000).amplitude;
      };
      std::string gain, db, unit;
      totals >> gain >> db >> unit;
      EXPECT_TRUE(error.holds(std::stod(db) - to_db(std::hypot(level(0), level(1)) / std::sqrt(0.5)))) << out;
    }
  }
}

constexpr const char* car_scene = R"({"duration": 0.6, "buses": [{"name": "cave"}], "events": [
  {"do": "listener", "forward": [0, 0, -1]},
  {"do": "play", "sound": "tone.wav", "id": "car", "position": [30, 0, 0], "velocity": [-34.3, 0, 0],
   "direction": [1, 0, 0], "cone": {"inner": 60, "outer": 120, "outerGain": 0.25},
   "sends": [{"to": "cave", "gain": 0.5}]}]})";

TEST_F(Debugging, ExplainAndThePlotShowDirectionConeDopplerAndSends) {
  folder.write("scene.json", car_scene);
  EXPECT_THAT(explain("--id", "car").out,
              AllOf(ContainsRegex("cone +0.250 +-12.0 dB"), ContainsRegex("direction +90 degrees right"),
                    ContainsRegex("doppler +pitch x 1.111"), ContainsRegex("send to cave +0.500"),
                    ContainsRegex("master: with sends +1.500"), HasSubstr("turned away")));
  EXPECT_THAT(plot(), AllOf(HasSubstr("azimuth 90°"), HasSubstr("cone 0.25"), HasSubstr("doppler 1.111×")));
}

TEST_F(Debugging, ExplainAndThePlotShowLinksSnapshotsAndBeats) {
  folder.write("scene.json", R"({"duration": 2,
    "buses": [{"name": "music", "volume": 1, "effects": [{"type": "gain", "id": "trim"}]}],
    "sounds": {"calm": {"files": "dc.wav", "bpm": 240, "beatsPerBar": 2, "markers": {"lift": 0.125}},
               "battle": {"layers": {"bass": "dc.wav"}}},
    "parameters": {"danger": {"glide": 0.2}},
    "links": [{"parameter": "danger", "sound": "calm", "key": "volume", "points": [[0, 1], [8, 0.5]]}],
    "snapshots": {"paused": [{"bus": "music", "key": "volume", "value": 0.25},
                             {"bus": "music", "effect": "trim", "key": "gainDb", "value": -20}]},
    "events": [{"do": "music", "sound": "calm", "id": "calm", "loopEnd": 0.5},
               {"at": 0.4, "do": "parameter", "name": "danger", "to": 8},
               {"at": 0.8, "do": "snapshot", "name": "paused"},
               {"at": 1.3, "do": "music", "sound": "battle", "sync": "bar"}]})");
  const std::string out = explain("--id", "calm").out;
  for (const char* wanted :
       {R"(driven: link from "danger" multiplies volume by 0.5..1)",
        R"(0:00.8.. to 0:01.5..  driven: snapshot "paused" multiplies music: volume by 0.25)",
        "pulls music: trim gainDb toward -20", "driven volume +.*0.500", "music: driven +.*0.250",
        "music: trim gainDb +.*0 -> -20", R"(link from "danger" +.*at 8: x 0.5)", "total +.*-38.1 dB"})
    EXPECT_THAT(out, ContainsRegex(wanted));

  // Time runs from x = 190 to 1030, so the bars of 0.5 s are 210 apart.
  EXPECT_THAT(plot(),
              AllOf(ContainsRegex(R"(line bar" d="M190.0 [0-9]+v-16M400.0 [0-9]+v-16M610.0)"),
                    ContainsRegex(R"(line beat" d="M295.0 )"), HasSubstr("marker lift, 0:00.625"),
                    HasSubstr("calm to battle at 0:01.500\nasked for at 0:01.300"), HasSubstr("value 8"),
                    ContainsRegex("0:00.458\nvalue 2\\.[2-6]"), HasSubstr("weight 1")));
}

TEST_F(Debugging, ExplainsTotalIsHeardOnEveryLayout) {
  write_wav(folder / "mono.wav", sine(1000, 0.2, 48000), 48000, 1);
  write_wav(folder / "echo.wav", Samples{0, 0, 0.5f, 0.25f}, 48000, 1);
  folder.write("scene.json", R"({"duration": 0.6, "buses": [{"name": "sfx", "volume": 0.5},
    {"name": "cave", "effects": [{"type": "convolution", "file": "echo.wav", "wet": 0.5, "normalize": false}]}],
    "events": [{"at": 0.05, "do": "bus", "name": "cave", "over": 0,
                "effects": [{"type": "convolution", "file": "echo.wav", "wet": 1, "normalize": false}]},
      {"at": 0.1, "do": "play", "sound": "mono.wav", "id": "a", "position": [150, -100], "sends": [{"to": "cave"}]}]})");
  for (const auto& [layout, channels] :
       {std::pair("stereo", 2), std::pair("headphones", 2), std::pair("7.1", 8)}) {
    ASSERT_EQ(folder.mixtide({"render", "scene.json", "-o", "out.wav", "--speakers", layout}).status, 0);
    const Samples heard = slice(samples_of(folder / "out.wav"), 14400 * channels, 24000 * channels);
    const Finished told = folder.mixtide({"explain", "scene.json", "--id", "a", "--speakers", layout});
    ASSERT_EQ(told.status, 0) << told.err;
    EXPECT_NEAR(std::stod(told.out.substr(told.out.find("  total") + 7)),
                rms(heard) * std::sqrt(channels / 2.0) / (0.2 / std::sqrt(2)), 0.003)
        << told.out;
  }
}

TEST_F(Debugging, ExplainMeasuresAVoiceThatJoinsASweep) {
  const Samples heard = folder.hear(R"({"duration": 0.75,
    "buses": [{"name": "sfx", "effects": [{"type": "gain"}]}],
    "events": [{"do": "play", "sound": "dc.wav", "volume": 0.001},
               {"at": 0.1, "do": "bus", "name": "sfx", "effects": [{"type": "gain", "gainDb": -40}], "over": 0.8},
               {"at": 0.5, "do": "play", "sound": "tone.wav", "id": "a"}]})");
  const std::string out = explain("--id", "a").out;
  EXPECT_THAT(out, HasSubstr("loudest, 0:00.60"));
  EXPECT_NEAR(std::stod(out.substr(out.find("  total") + 7)),
              rms(between(heard, 0.6, 0.7)) / std::sqrt(0.125), 0.01);
}

TEST_F(Debugging, ExplainTakesTheAttackOfASoundThatDiesAway) {
  Samples hit(48000, 0.01f);
  std::fill_n(hit.begin(), 4800, 0.5f);
  folder.add("hit.wav", hit);
  folder.write("scene.json", R"({"events": [{"do": "play", "sound": "hit.wav", "id": "a", "volume": 0.5}]})");
  const std::string out = explain("--id", "a").out;
  EXPECT_THAT(out, HasSubstr("loudest, 0:00.00"));
  EXPECT_NEAR(std::stod(out.substr(out.find("  total") + 7)), 0.5, 0.01);
}

TEST_F(Debugging, ExplainNamesWhatTheTablesHold) {
  folder.write("scene.json", R"({"duration": 0.5,
    "buses": [{"name": "sfx", "effects": [{"type": "filter"}, {"type": "reverb"}]}],
    "events": [{"do": "play", "sound": "dc.wav", "id": "a", "gainDb": 6, "lowpass": 900},
               {"do": "play", "sound": "dc.wav", "id": "b", "gainDb": -60, "volume": 0.01}]})");
  EXPECT_THAT(explain("--id", "a").out, AllOf(ContainsRegex("gainDb +1.995 +6.0 dB"), HasSubstr("lowpass"),
                                              HasSubstr("filter"), HasSubstr("reverb")));
  EXPECT_THAT(explain("--id", "b").out, HasSubstr("below -80 dB, most of all by its gainDb"));
}

TEST_F(Debugging, ARemovedBusIsExplainedAndPlotted) {
  folder.write("scene.json", R"({"duration": 1,
    "buses": [{"name": "cave", "volume": 0.25}, {"name": "pool", "parent": "cave"}],
    "events": [{"do": "play", "sound": "dc.wav", "id": "a", "bus": "cave", "loop": true},
               {"at": 0.3, "do": "bus", "name": "cave", "remove": true},
               {"at": 0.6, "do": "bus", "name": "later"},
               {"at": 0.6, "do": "play", "sound": "dc.wav", "bus": "later"}]})");
  EXPECT_THAT(explain("--id", "a").out,
              AllOf(ContainsRegex("cave: volume +0.250"), ContainsRegex("total +1.000")));
  EXPECT_THAT(plot(), AllOf(HasSubstr("cave, 0:00"), HasSubstr("later, 0:00")));
}

TEST_F(Debugging, ExplainSuggestsTheNearestName) {
  const Finished wrong = explain("--id", "thme");
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr(R"(did you mean "theme"?)"));
  EXPECT_THAT(explain("--sound", "cion").err, HasSubstr(R"(did you mean "coin"?)"));
  EXPECT_EQ(folder.mixtide({"explain", "scene.json"}).status, 2);
}

TEST_F(Debugging, ThePlotShowsEachVoiceAndBus) {
  const std::string svg = plot();
  // Each count takes in the legend's own sample.
  EXPECT_EQ(count_of(svg, R"(class="stolen")"), 3U);
  EXPECT_EQ(count_of(svg, R"(class="rejected")"), 3U);
  EXPECT_EQ(count_of(svg, R"(class="finished")"), 4U);
  EXPECT_EQ(count_of(svg, R"(class="duck")"), 2U);
  EXPECT_EQ(count_of(svg, R"(class="paused")"), 2U);
  // "line" runs from 0.4 s to 1.4 s of 2 s, on an axis of 840 pixels from 190.
  EXPECT_THAT(svg, ContainsRegex(R"(class="finished" x="358.0" y="[0-9]+" width="420.0")"));
  EXPECT_THAT(svg, AllOf(HasSubstr("virtual 0:00.000 to 0:00.60"), HasSubstr("ducked to -12.0 dB"),
                         HasSubstr("peak -6.0 dB, RMS -9.0 dB"), HasSubstr("Silent throughout: ui")));
}

TEST_F(Debugging, NamesStayText) {
  const std::string name = R"(</text><script>&\u0001\u001b[2J\uffff)";
  folder.write("a\xFF<.json",
               fmt::format(R"({{"buses": [{{"name": "{0}"}}], "sounds": {{"{0}": {{"files": "dc.wav"}}}},
    "events": [{{"do": "play", "sound": "{0}", "id": "{0}", "bus": "{0}"}}]}})",
                           name));
  EXPECT_THAT(plot("a\xFF<.json"),
              AllOf(HasSubstr(R"(&lt;script&gt;&amp;\u0001\u001b)"), Not(HasSubstr("<script"))));
  const Finished told = folder.mixtide({"explain", "a\xFF<.json", "--sound", "dc.wav"});
  EXPECT_THAT(told.out, AllOf(HasSubstr("\\u001b[2J"), Not(HasSubstr("\x1b"))));
}

TEST_F(Debugging, ThePlotStaysSmall) {
  folder.add("blip.wav", noise(400, 1));
  std::string sounds;
  std::string events;
  for (int i = 0; i < 100; ++i)
    sounds += fmt::format(R"({}"s{}": {{"files": "blip.wav"}})", i == 0 ? "" : ",", i);
  for (int i = 0; i < 8000; ++i) {
    events += fmt::format(R"({}{{"at": {}, "do": "play", "sound": "s{}"}})", i == 0 ? "" : ",", i * 0.0075,
                          i * i % 97);
  }
  folder.write("scene.json",
               fmt::format(R"({{"rate": 8000, "resampler": "linear", "sounds": {{{}}}, "events": [{}]}})",
                           sounds, events));
  const std::string svg = plot();
  EXPECT_LT(svg.size(), 600'000U);
  EXPECT_THAT(svg, AllOf(HasSubstr("8000 voices"), HasSubstr("other sounds")));

  folder.write("scene.json", "{}");
  EXPECT_THAT(plot(), HasSubstr("Nothing was played"));
}

TEST_F(Debugging, BadOutputsAreRefusedBeforeAnyWork) {
  folder.write("old.json", "earlier");
  const auto before = folder.files();
  const std::pair<Words, int> cases[] = {
      {{"render", "scene.json", "-o", "out.wav", "--plot", "none/plot.svg"}, 3},
      {{"render", "scene.json", "-o", "out.wav", "--plot", "scene.json"}, 2},
      {{"render", "scene.json", "-o", "out.wav", "--plot", "a.svg", "--report", "./a.svg"}, 2},
      {{"play", "scene.json", "--capture", "./scene.json"}, 2},
      {{"play", "scene.json", "--capture", "dc.wav"}, 2},
      {{"play", "scene.json", "--capture", "old.json"}, 3},
      {{"play", "dc.wav", "--watch"}, 2}};
  for (const auto& [arguments, status] : cases)
    EXPECT_EQ(folder.mixtide(arguments).status, status) << arguments.back();
  EXPECT_EQ(folder.files(), before);
  EXPECT_EQ(read_bytes(folder / "scene.json"), troubled_scene);
  EXPECT_EQ(read_bytes(folder / "old.json"), "earlier");
}

TEST_F(Debugging, RenderWarnsOfAGap) {
  folder.write("scene.json",
               R"({"duration": 0.1, "gaps": [{"at": 0.05, "cause": "a custom source played"}]})");
  const Finished render = folder.mixtide({"render", "scene.json", "-o", "out.wav"});
  EXPECT_EQ(render.status, 0);
  EXPECT_THAT(render.err, ContainsRegex("warning: .*0.050 s.*a custom source played"));
}

TEST_F(Debugging, PlayWatchesAndCapturesUntilCtrlC) {
  const JackServer server({.period = 1024});
  folder.write("mix.json", "{}");
  folder.write("scene.json",
               R"({"mix": "mix.json", "events": [{"do": "play", "sound": "dc.wav", "loop": true}]})");
  const auto heard = server.listen();
  const auto comes_to = [&](float level) {
    return eventually([&] {
      const Samples now = heard();
      return !now.empty() && now.back() == level;
    });
  };
  Process play(CommandFolder::command({"play", "scene.json", "--watch", "--capture", "run.json"}),
               folder.options(server));
  ASSERT_TRUE(comes_to(0.5f));
  folder.write("mix.json", "{\n\"buses\": [,]}");
  ASSERT_TRUE(eventually([&] { return play.err().find("mix.json: line 2") != std::string::npos; }));
  folder.write("mix.json", R"({"buses": [{"name": "sfx", "volume": 0.5}]})");
  ASSERT_TRUE(comes_to(0.25f));
  play.signal(SIGINT);
  EXPECT_THAT(play.wait().err, AllOf(HasSubstr("reloaded"), HasSubstr("captured the run in run.json")));

  ASSERT_EQ(folder.mixtide({"render", "run.json", "-o", "again.wav"}).status, 0);
  const auto sounding = [](Samples samples) {
    std::erase_if(samples, [](float sample) { return sample < 1e-6f; });
    return samples;
  };
  EXPECT_TRUE(comes_to(0));
  EXPECT_LE(max_difference(sounding(heard()), sounding(samples_of(folder / "again.wav"))), 0x1p-30);
}

}  // namespace
}  // namespace mixtide::test
