// Getting music ready for its bar, on a machine whose files are read only when update() is called.
#include <gmock/gmock.h>

#include <mixtide/scene_json.hpp>

#include "tests/io/device/mock_machine.hpp"
#include "tests/support/faulty_files.hpp"

namespace mixtide::test {
namespace {

class PreloadingMusic : public testing::Test {
 protected:
  PreloadingMusic() {
    files.add("a.wav", Samples(480'000, 0.25f));
    files.add("b.wav", Samples(480'000, 0.125f));
    engine.emplace(must(machine.open(
        files.options({.log = [this](std::string_view warning) { warnings.emplace_back(warning); }}))));
    speakers.heard.clear();
    must(engine->apply(must(parse_mix(R"({"buses": [{"name": "music", "volume": 1}], "sounds": {
      "streamed": {"files": "a.wav", "stream": true}, "loaded": {"files": "a.wav"},
      "stems": {"layers": {"a": "a.wav", "b": "b.wav"}, "stream": true},
      "held stems": {"layers": {"a": "a.wav", "b": "b.wav"}},
      "led in": {"intro": "b.wav", "files": "a.wav", "stream": true}, "gone": {"files": "c.wav", "stream": true}}})"))));
  }

  /// Asks for a track on the next bar of a silent one, whose bars are 0.5 s, and reads no file for 0.55 s.
  /// Gives the frame of the silent track on which it is first heard.
  Frames switch_to(const std::string& sound) {
    engine->stop_all();
    machine.run(*engine, 100ms);
    const Voice silent = engine->play_music(dc_clip(0, 480'000), {.bpm = 480});
    machine.run(*engine, 20ms);
    const Frames start = engine->voices().front().start.value_or(-1);
    EXPECT_TRUE(silent.playing());
    must(engine->sync("bar", [&] { engine->play_music(sound, {.cross_fade = 0s}); }));
    for (int ms = 0; ms < 550; ++ms) machine.nap();
    machine.run(*engine, 600ms);
    return std::find_if(speakers.heard.begin() + start, speakers.heard.end(),
                        [](float sample) { return sample != 0; }) -
           speakers.heard.begin() - start;
  }

  FaultyFiles files;
  MockMachine machine;
  MockDevice& speakers = machine.plug_in({"Speakers"});
  std::vector<std::string> warnings;
  std::optional<Engine> engine;
};

TEST_F(PreloadingMusic, APreloadedTrackTakesItsBarEachTime) {
  for (const std::string sound : {"streamed", "loaded", "a.wav", "stems", "held stems", "led in"}) {
    SCOPED_TRACE(sound);
    engine->unload_all();
    must(engine->preload(sound).wait());
    EXPECT_EQ(switch_to(sound), 24000);
    EXPECT_EQ(switch_to(sound), 24000);
    EXPECT_THAT(std::exchange(warnings, {}), testing::IsEmpty());
    EXPECT_EQ(engine->stats().underruns, 0);
  }
}

TEST_F(PreloadingMusic, OneThatIsNotReadyTakesALaterBarAndSaysHowLate) {
  for (const std::string sound : {"streamed", "stems", "led in"}) {
    SCOPED_TRACE(sound);
    must(engine->preload(sound).wait());
    engine->unload(sound);
    EXPECT_EQ(switch_to(sound), 48000);
    EXPECT_THAT(std::exchange(warnings, {}), testing::ElementsAre(testing::HasSubstr("0.500 s late")));
  }
}

TEST_F(PreloadingMusic, AStreamedDefinitionIsOnlyPrimedAndAnyOtherPlaysFromItsClip) {
  const Preload primed = engine->preload("streamed");
  EXPECT_FALSE(primed.done());
  must(primed.wait());
  EXPECT_EQ(primed.progress(), 1);
  EXPECT_THAT(primed.clips(), testing::IsEmpty());
  EXPECT_THAT(failure(engine->preload("gone").wait()), testing::HasSubstr("c.wav"));

  must(engine->preload("b.wav").wait());
  files.broken = true;
  engine->play_music("b.wav");
  machine.run(*engine, 3s);
  EXPECT_EQ(speakers.heard.back(), 0.125f);
}

TEST_F(PreloadingMusic, APreloadStaysDoneOnceItsStreamHasBeenPlayedOrUnloaded) {
  const Preload played = engine->preload("streamed");
  must(played.wait());
  const Voice voice = engine->play_music("streamed");
  machine.run(*engine, 5s);
  EXPECT_TRUE(played.done());
  voice.stop();
  machine.run(*engine, 1s);
  EXPECT_TRUE(played.done());
  EXPECT_THAT(played.errors(), testing::IsEmpty());

  const Preload dropped = engine->preload("stems");
  engine->unload("stems");
  machine.run(*engine, 100ms);
  EXPECT_TRUE(dropped.done());
}

TEST_F(PreloadingMusic, UnloadingLayersStopsTheirVoice) {
  // By the definition, by one of its files, or with everything.
  for (const std::string unloaded : {"held stems", "b.wav", ""}) {
    SCOPED_TRACE(unloaded);
    const Voice voice = engine->play("held stems");
    machine.run(*engine, 200ms);
    EXPECT_EQ(speakers.heard.back(), 0.375f);
    unloaded.empty() ? engine->unload_all() : engine->unload(unloaded);
    machine.run(*engine, 100ms);
    EXPECT_EQ(voice.state(), VoiceState::ended);
    voice.stop();
  }
}

}  // namespace
}  // namespace mixtide::test
