// Saving and reloading a mix that has parameters, links, snapshots and arranged sounds.
#include <gmock/gmock.h>

#include <mixtide/scene_json.hpp>
#include "io/src/internal/mix_files.hpp"
#include "io/src/scene/mix_document.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/scene_folder.hpp"

namespace mixtide::test {
namespace {

constexpr const char* driven_mix = R"({
  // The score.
  "sounds": {
    "calm": {"intro": "ramp.wav", /* a */ "files": "dc.wav", "markers": {"drop": 0.50 /* b */}},
    "war": {"layers": {"bass": "dc.wav" /* c */, "top": {"file": "dc.wav", "volume": 0.50}}}
  },
  "buses": [{"name": "sfx", "pitch": 1.0, "effects": [{"type": "gain", "id": "trim" /* d */, "gainDb": 0.0}]}],
  "parameters": {
    "danger": {"value": 0.0, "glide": 0.010} // e
  },
  "links": [
    // f
    {"parameter": "danger", "bus": "sfx", "key": "volume", "points": [[0.0, 1.0], /* g */ [1.0, 0.5]]},
    {"parameter": "danger", "sound": "war", "layer": "top", "key": "volume", "points": [[0, 0], [1, 1]]}
  ],
  "snapshots": {
    "paused": [{"bus": "sfx", "effect": "trim", "key": "gainDb", "value": -20.0}] // h
  }
})";

std::string swapped(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class DrivenMix : public testing::Test {
 protected:
  void open(const std::string& text = driven_mix) {
    folder.write("mix.json", text);
    rig.emplace(EngineOptions{.mix = "mix.json", .root = folder.path()});
  }
  void edit(const std::function<void(Mix&)>& change) {
    Mix mix = rig->mix();
    change(mix);
    must(rig->apply(mix));
  }
  std::string saved() {
    must(rig->save_mix("mix.json"));
    return read_bytes(folder / "mix.json");
  }
  /// What the watcher does with a file that has been saved. Gives the level afterwards.
  float reload(const std::string& text) {
    must(detail::MixFiles::of(*rig).reload(*rig, must(read_scene(folder.write("mix.json", text))).mix));
    return level();
  }
  float level() { return rig->run(4800).back(); }
  /// No change of level may take less than about a millisecond for each tenth.
  void expect_no_click() const { EXPECT_LT(max_step(slice(rig->heard, 4000)), 0.002); }

  SceneFolder folder;
  std::optional<EngineRig> rig;
};

TEST_F(DrivenMix, WhatIsBeingDrivenIsNeverSaved) {
  open();
  rig->play("war", {.loop = true});
  must(rig->set_parameter("danger", 1));
  must(rig->set_snapshot("paused", 1));
  EXPECT_NEAR(level(), 0.75 * 0.5 * 0.1, 1e-6);
  EXPECT_EQ(saved(), driven_mix);
  must(rig->save_mix("copy.json"));
  const Mix copy = must(read_scene(folder / "copy.json")).mix;
  const Mix original = must(read_scene(folder / "mix.json")).mix;
  EXPECT_EQ(copy.parameters, original.parameters);
  EXPECT_EQ(copy.links, original.links);
  EXPECT_EQ(copy.snapshots, original.snapshots);
  EXPECT_EQ(copy.sounds.at("war").layers, original.sounds.at("war").layers);
  EXPECT_THAT(read_bytes(folder / "copy.json"), testing::HasSubstr(R"("intro": "ramp.wav")"));
}

TEST_F(DrivenMix, ASaveChangesOnlyTheValueThatWasChanged) {
  struct Case {
    std::function<void(Mix&)> change;
    std::string from, to;
  };
  const std::string tone = (folder / "tone.wav").string();
  const auto sfx = [](Mix& mix) -> BusSettings& {
    return *std::ranges::find(mix.buses, "sfx", &BusSettings::name);
  };
  const Case cases[]{
      {[](Mix& mix) { mix.parameters["danger"].value = 0.25f; }, R"("value": 0.0)", R"("value": 0.25)"},
      {[](Mix& mix) { mix.links[0].points[1].y = 0.125f; }, "[1.0, 0.5]", "[1.0, 0.125]"},
      {[](Mix& mix) { mix.snapshots["paused"][0].value = -6; }, "-20.0", "-6"},
      {[&](Mix& mix) { mix.sounds["calm"].intro = tone; }, "ramp.wav", "tone.wav"},
      {[](Mix& mix) { mix.sounds["calm"].defaults.markers->at(0).time = 750ms; }, "0.50 /*", "0.75 /*"},
      {[](Mix& mix) { mix.sounds["war"].layers[1].volume = 0.25f; }, "0.50}", "0.25}"},
      {[&](Mix& mix) { mix.sounds["war"].layers[0].file = tone; }, R"(dc.wav" /* c)", R"(tone.wav" /* c)"},
      {[](Mix& mix) { mix.sounds["war"].layers[0].loop = true; }, R"("dc.wav" /* c)",
       R"({"file": "dc.wav", "volume": 1, "loop": true} /* c)"},
      {[&](Mix& mix) { sfx(mix).pitch = 0.5f; }, R"("pitch": 1.0)", R"("pitch": 0.5)"},
      {[&](Mix& mix) { std::get<Gain>(sfx(mix).effects->at(0)).gain_db = -3; }, R"("gainDb": 0.0)",
       R"("gainDb": -3)"}};
  for (const auto& [change, from, to] : cases) {
    const std::string expected = swapped(driven_mix, from, to);
    open();
    edit(change);
    EXPECT_EQ(saved(), expected);
    EXPECT_EQ(saved(), expected);

    const auto file = folder.write("mix.json", driven_mix);
    Mix mix = must(detail::scene::MixDocument::open(file)).mix();
    change(mix);
    must(save_mix_file(mix, file));
    EXPECT_EQ(read_bytes(file), expected);
  }
}

TEST_F(DrivenMix, WhatIsAddedOrRemovedIsSavedSo) {
  open();
  must(rig->apply(must(parse_mix(R"({"parameters": {"wind": {"value": 2}}, "buses": [{"name": "cave"}],
    "links": [{"parameter": "wind", "bus": "cave", "key": "pitch", "points": [[0, 1]]}], "snapshots": {"empty": []}})"))));
  rig->undefine_snapshot("paused");
  rig->undefine_sound("war");
  const auto expect_saved = [&](std::size_t links) {
    const std::string text = saved();
    const Mix file = must(read_scene(folder / "mix.json")).mix;
    EXPECT_EQ(file.links.size(), links) << text;
    EXPECT_EQ(file.links, rig->mix().links);
    EXPECT_EQ(file.parameters, rig->mix().parameters);
    EXPECT_EQ(file.snapshots, rig->mix().snapshots);
  };
  expect_saved(2);
  EXPECT_THAT(saved(), testing::HasSubstr("// f\n    {\"parameter\": \"danger\", \"bus\": \"sfx\""));
  must(rig->bus("cave").remove());
  expect_saved(1);
  rig->undefine_parameter("danger");
  expect_saved(0);
}

TEST_F(DrivenMix, EachValueGoesToTheFileThatHoldsIt) {
  const std::string top = R"({"mix": "sub/base.json", "parameters": {"danger": {"value": 0.50}}, // Ours.
    "links": [{"parameter": "danger", "bus": "sfx", "key": "volume", "points": [[0, 0.70]]}]})";
  folder.write("sub/base.json", driven_mix);
  open(top);
  edit([&](Mix& mix) {
    mix.parameters["danger"].value = 1;
    mix.links[0].points[0].y = 0.25f;
    mix.links[1].points[1].x = 2;
    mix.snapshots["paused"][0].value = -6;
    mix.sounds["calm"].intro = (folder / "tone.wav").string();
  });
  EXPECT_EQ(saved(), swapped(swapped(top, "0.50", "1"), "0.70", "0.25"));
  EXPECT_EQ(
      read_bytes(folder / "sub/base.json"),
      swapped(swapped(swapped(driven_mix, "[1, 1]", "[2, 1]"), "-20.0", "-6"), "ramp.wav", "../tone.wav"));
  rig->undefine_parameter("danger");
  saved();
  EXPECT_TRUE(must(read_scene(folder / "mix.json")).mix.parameters.empty());
}

TEST_F(DrivenMix, ASaveKeepsWhatAnEditorChangedMeanwhile) {
  open();
  edit([](Mix& mix) { mix.links[0].points[1].y = 0.125f; });
  const std::string theirs = swapped(swapped(driven_mix, "-20.0", "-9.0"), "[1, 1]", "[3, 1]");
  folder.write("mix.json", theirs);
  EXPECT_EQ(saved(), swapped(theirs, "[1.0, 0.5]", "[1.0, 0.125]"));
}

TEST_F(DrivenMix, AReloadChangesEachWhileItSoundsAndKeepsWhatTheGameSet) {
  open();
  rig->play("war", {.loop = true});
  must(rig->set_parameter("danger", 0.5f));
  must(rig->set_snapshot("paused", 0.5f));
  const double layers = 0.5 + 0.25 * 0.5;
  EXPECT_NEAR(level(), layers * 0.75 * std::pow(10, -0.5), 1e-5);
  std::string text = swapped(driven_mix, "-20.0", "0");
  EXPECT_NEAR(reload(text), layers * 0.75, 1e-5);
  EXPECT_NEAR(reload(text = swapped(text, "[1.0, 0.5]", "[1.0, 0]")), layers * 0.5, 1e-5);
  EXPECT_NEAR(reload(text = swapped(text, "0.010", "0.020")), layers * 0.5, 1e-5);
  EXPECT_NEAR(reload(text = swapped(text, "[[0, 0], [1, 1]]", "[[0, 1]]")), 0.75 * 0.5, 1e-5);
  // The snapshot finds its effect by its id, wherever that goes.
  text = swapped(text, R"("effects": [)", R"("effects": [{"type": "gain", "gainDb": -20}, )");
  EXPECT_NEAR(reload(text = swapped(text, R"("value": 0})", R"("value": 12})")),
              0.75 * 0.5 * std::pow(10, (6.0 - 20) / 20), 1e-5);
  EXPECT_EQ(rig->parameter("danger"), 0.5f);
  EXPECT_EQ(rig->snapshot("paused"), 0.5f);
  expect_no_click();
  EXPECT_EQ(saved(), text);
}

TEST_F(DrivenMix, AReloadAddsAndRemovesEachWhileItSounds) {
  const std::string sounds = R"({"sounds": {"war": {"layers": {"bass": "dc.wav", "top": "dc.wav"}}})";
  const auto linked = [&](const std::string& target, float value) {
    return sounds + R"(, "parameters": {"p": {"value": )" + std::to_string(value) + R"(}},
      "links": [{"parameter": "p", "key": "volume", "points": [[0, 0], [1, 1]], )" +
           target + "}]}";
  };
  open(sounds + "}");
  rig->play("war", {.volume = 0.5f, .loop = true});
  EXPECT_NEAR(level(), 0.5, 1e-6);
  for (const std::string target :
       {R"("bus": "sfx")", R"("sound": "war")", R"("sound": "war", "layer": "top")"}) {
    SCOPED_TRACE(target);
    const double undriven = target.ends_with("top\"") ? 0.25 : 0;
    EXPECT_NEAR(reload(linked(target, 0.5f)), undriven + (0.5 - undriven) * 0.5, 1e-6);
    // The game has not set it, so the file's value is heard.
    EXPECT_NEAR(reload(linked(target, 0)), undriven, 1e-6);
    EXPECT_NEAR(reload(sounds + "}"), 0.5, 1e-6);
    EXPECT_FALSE(rig->parameter("p"));
  }
  reload(sounds + R"(, "snapshots": {"s": [{"bus": "sfx", "key": "volume", "value": 0}]}})");
  must(rig->set_snapshot("s", 1));
  EXPECT_EQ(level(), 0);
  EXPECT_NEAR(reload(sounds + "}"), 0.5, 1e-6);
  expect_no_click();
}

TEST_F(DrivenMix, AReloadMayRenameATargetAndWhatDrivesItTogether) {
  open();
  rig->play("war", {.loop = true});
  must(rig->set_snapshot("paused", 1));
  EXPECT_NEAR(level(), 0.05, 1e-6);
  std::string text = swapped(swapped(driven_mix, "trim", "cut"), "trim", "cut");
  EXPECT_NEAR(reload(text), 0.05, 1e-6);
  text = swapped(swapped(text, "\"top\"", "\"high\""), "\"top\"", "\"high\"");
  reload(text);
  EXPECT_EQ(rig->mix().links, must(read_scene(folder / "mix.json")).mix.links);
  EXPECT_EQ(saved(), text);
  reload("{}");
  EXPECT_THAT(rig->driven(), testing::IsEmpty());
  expect_no_click();
  EXPECT_EQ(saved(), "{}");
}

}  // namespace
}  // namespace mixtide::test
