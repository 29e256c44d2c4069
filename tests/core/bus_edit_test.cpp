// Edits to the buses' structure and effects while they sound.
#include <cmath>

#include "tests/support/allocations.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

TEST(BusEdits, ApplyIsHeardInOneQuantum) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(), {.loop = true});
  rig.run(128);
  // The queue's last places run out at each point of the edit in turn.
  for (int fill = 8100; fill < 9100; fill += 1) {
    for (int i = 0; i < (fill % 50 < 3 ? fill : 0); ++i) voice.set_pan(0);
    const bool swapped = fill % 2 == 0;
    must(rig.apply({.buses = {{"sfx", swapped ? "ui" : "voice", swapped ? 0.5f : 1.0f},
                              {.name = "ui", .volume = swapped ? 1.0f : 0.0f},
                              {.name = "voice", .volume = swapped ? 0.0f : 0.5f}}},
                   0s));
    rig.run(128);
    ASSERT_EQ(rig.run(128), Samples(128, 0.25f)) << fill;
  }
  for (const float sample : slice(rig.heard, 256)) ASSERT_EQ(sample, 0.25f);
}

TEST(BusEdits, ARouteThatIsReversedAgainAndAgainStaysSmooth) {
  Rig rig;
  rig.play(sine_clip(), {.bus = "ui", .volume = 0.5f, .loop = true});
  rig.play(sine_clip(), {.bus = "voice", .volume = 0.5f, .loop = true});
  for (int round = 0; round < 200; ++round) {
    const std::string child = round % 2 == 0 ? "ui" : "voice";
    const std::string parent = round % 2 == 0 ? "voice" : "ui";
    must(rig.apply({.buses = {{child, parent}, {parent, "master"}}}));
    rig.run(1 + 7 * round);
  }
  EXPECT_LT(max_step(slice(rig.heard, 1)), click_free);
  rig.run(2400);
  EXPECT_NEAR(peak(rig.run(480)), 0.5, 1e-3);
}

TEST(BusEdits, OneEffectIsSweptWithoutAllocating) {
  Rig rig;
  const Bus sfx = rig.bus("sfx");
  must(sfx.set_effects({Gain{0}, Gain{0}}));
  rig.play(dc_clip(), {.loop = true});
  rig.run(128);
  EXPECT_EQ(heap_use_of([&] { sfx.set_effect(1, Gain{-20}, 100ms); }).allocations, 0U);
  rig.run(1280);
  must(rig.create_bus("cave"));
  must(sfx.set_sends({{"cave", 0}}));
  rig.run(4800);
  for (int i = 0; i < 6000; ++i)
    ASSERT_NEAR(rig.heard[128 + i], 0.5 - 0.45 * std::min(i, 4800) / 4800, 1e-6) << i;
  EXPECT_EQ(sfx.settings().effects, (std::vector<Effect>{Gain{0}, Gain{-20}}));
  EXPECT_FALSE(sfx.set_effect(2, Gain{}));
  EXPECT_FALSE(sfx.set_effect(0, Gain{NAN}));
}

TEST(BusEdits, ADatedChangeOfKindLeavesTheOtherEffectsTheirValues) {
  Rig rig;
  must(rig.bus("sfx").set_effects({Filter{}, Gain{-20}}));
  rig.play(dc_clip(), {.loop = true});
  rig.at(256, [&] { must(rig.bus("sfx").set_effect(0, Gain{0})); });
  EXPECT_NEAR(rig.run(4096).back(), 0.05, 1e-6);
}

TEST(BusEdits, ADuckRuleThatGoesLetsGoInAStraightLine) {
  Rig rig;
  must(rig.bus("sfx").set_ducking({.trigger = "ui", .amount = 0.25f, .attack = 2ms}));
  rig.play(stereo_clip(Samples(100, 0.5f)), {.pan = -1, .loop = true});
  rig.play(dc_clip(), {.bus = "ui", .pan = 1, .loop = true});
  const float ducked = rig.run(4864).back();
  must(rig.bus("sfx").set_duck_rules({}));
  const Samples heard = rig.run(1024);
  for (int i = 0; i < 1024; ++i) ASSERT_NEAR(heard[i] / ducked, 1 + 3 * std::min(i, 720) / 720.0, 1e-4) << i;
}

TEST(RemovingABus, ItsVoicesAndChildrenGoToItsParent) {
  Rig rig;
  must(rig.apply({.buses = {{"cave", "sfx", 0.25f, {}, {{Reverb{}}}},
                            {"pool", "cave"},
                            {.name = "ui", .sends = {{{"cave"}}}},
                            {.name = "music", .duck = {{{"cave"}}}}},
                  .sounds = {{"drip", {.files = {"drip.wav"}, .defaults = {.bus = "cave"}}}}}));
  const Bus cave = rig.bus("cave");
  rig.play(sine_clip(), {.bus = "cave", .volume = 0.5f, .loop = true, .fade_in = 100ms});
  rig.play(sine_clip(), {.bus = "pool", .volume = 0.5f, .loop = true, .fade_in = 100ms});
  rig.run(9600);
  must(cave.remove());
  rig.run(9600);
  EXPECT_LT(max_step(rig.heard), click_free);
  EXPECT_LT(max_difference(slice(rig.heard, 14400), sine(100, 0.5, 4800, 48000, std::numbers::pi / 2)), 1e-6);
  EXPECT_EQ(rig.voices()[0].bus, "sfx");
  EXPECT_EQ(rig.bus("pool").settings().parent, "sfx");
  EXPECT_TRUE(rig.bus("music").settings().duck->empty());
  EXPECT_TRUE(rig.bus("ui").settings().sends->empty());
  EXPECT_EQ(rig.sound_definition("drip")->defaults.bus, "sfx");
  EXPECT_EQ(rig.buses().size(), 6U);
}

TEST(RemovingABus, FreesItsVoicesOfItsMuteAndPause) {
  for (const bool paused : {false, true}) {
    Rig rig;
    const Bus cave = must(rig.create_bus("cave"));
    const Voice voice = rig.play(sine_clip(), {.bus = "cave", .loop = true, .fade_in = 10ms});
    rig.run(1280);
    paused ? cave.pause() : must(cave.set_muted(true));
    EXPECT_EQ(rig.run(2560).back(), 0);
    must(cave.remove());
    EXPECT_EQ(voice.state(), VoiceState::playing);
    EXPECT_NEAR(peak(slice(rig.run(2560), 1000)), 0.5, 1e-3);
    EXPECT_LT(max_step(rig.heard), click_free);
  }
}

TEST(RemovingABus, OldHandlesGoStaleHoweverOftenItsPlaceIsUsed) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(), {.loop = true});
  const Bus first = must(rig.create_bus("cave"));
  for (int round = 0; round < 1500; ++round) {
    voice.set_bus("cave");
    rig.run(128);
    must(rig.bus("cave").remove());
    must(rig.create_bus("cave"));
    ASSERT_FALSE(first);
    ASSERT_FALSE(first.set_volume(0));
  }
  EXPECT_NE(first, rig.bus("cave"));
  EXPECT_EQ(rig.run(4800).back(), 0.5f);
  EXPECT_LT(max_step(rig.heard), click_free);
}

TEST(RemovingABus, APlayDatedForItGoesToItsParent) {
  Rig rig;
  must(rig.apply({.buses = {{"ui", "master", 0.5f}, {"cave", "ui", 0.0f}}}));
  rig.at(9600, [&] { rig.play(dc_clip(), {.bus = "cave"}); });
  must(rig.bus("cave").remove());
  rig.run(4800);
  must(rig.create_bus("other"));
  EXPECT_EQ(rig.run(4900)[4800], 0.25f);
}

TEST(RemovingABus, IsRefusedForTheDefaultsAndTheUnknown) {
  Rig rig;
  for (const Bus& bus : rig.buses()) EXPECT_FALSE(bus.remove());
  EXPECT_FALSE(rig.apply({.buses = {{.name = "cave", .remove = true}}}));
  must(rig.create_bus("cave"));
  EXPECT_FALSE(rig.apply({.buses = {{.name = "cave", .volume = 1, .remove = true}}}));
  EXPECT_EQ(rig.buses().size(), 6U);
}

TEST(Handles, DoNothingOnceTheirMixerHasGone) {
  Voice voice;
  Bus bus;
  Cue cue;
  {
    Rig gone;
    voice = gone.play(dc_clip());
    bus = gone.bus("sfx");
    cue = gone.at(1000, [&] { voice.stop(); });
  }
  Rig rig;
  rig.play(dc_clip());
  rig.at(1000, [&] { rig.play(dc_clip(0.25f)); });
  EXPECT_FALSE(voice.set_volume(0));
  EXPECT_FALSE(voice.stop());
  EXPECT_EQ(voice.state(), VoiceState::ended);
  EXPECT_FALSE(bus);
  EXPECT_FALSE(bus.set_muted(true));
  bus.stop();
  EXPECT_EQ(bus.meter().peak, 0);
  EXPECT_FALSE(cue.cancel());
  EXPECT_EQ(rig.run(2048).back(), 0.75f);
}

}  // namespace
}  // namespace mixtide::test
