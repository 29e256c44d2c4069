// The bus tree: routing, inserts, ducking, tails and meters.
#include <cmath>

#include "core/src/internal/bus_tap.hpp"
#include "core/src/internal/mixer_hooks.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

/// Multiplies by a factor that a test can change.
struct Times : CustomEffect {
  explicit Times(float by) : factor(by) {}
  void prepare(int /*rate*/, int /*max_frames*/) override { ++prepared; }
  void process(AudioBlock block) noexcept override {
    ++calls;
    for (float* plane : block.channels)
      std::transform(plane, plane + block.frames, plane, [&](float x) { return x * factor; });
  }
  float factor;
  int prepared = 0;
  int calls = 0;
};

TEST(Buses, MultiplyDownTheTreeAndSendAfterTheFader) {
  Rig rig;
  must(rig.apply({.buses = {{.name = "steps", .parent = "feet", .volume = 0.5f, .sends = {{{"hall", 0.25f}}}},
                            {.name = "feet", .parent = "music"},
                            {.name = "hall", .effects = {{Gain{20}}}}}}));
  rig.play(dc_clip(0.1f), {.bus = "steps"});
  EXPECT_NEAR(rig.run(128)[0], 0.05 * 0.8 + 0.05 * 0.25 * 10, 1e-6);
  Samples hall(256);
  detail::BusTap().read(rig, rig.bus("hall"), hall);
  EXPECT_NEAR(hall[255], 0.125, 1e-6);
  must(rig.bus("steps").set_muted(true));
  EXPECT_EQ(rig.run(1024).back(), 0);
  EXPECT_EQ(rig.bus("steps").volume(), 0.5f);
}

TEST(Buses, AreMadeOnceAndWhilePlaying) {
  Rig rig;
  rig.play(dc_clip(), {.loop = true});
  rig.run(128);
  const Bus made = must(rig.create_bus("late", "music"));
  EXPECT_EQ(must(rig.create_bus("late")), made);
  rig.play(dc_clip(), {.bus = "late"});
  EXPECT_FLOAT_EQ(rig.run(1)[0], 0.9f);
}

TEST(Buses, RefuseBadEditsWhole) {
  Rig rig;
  must(rig.create_bus("a", "sfx"));
  const auto before = rig.mix().buses;
  EXPECT_EQ(failure(rig.bus("sfx").set_parent("a")), "bus 'sfx': routing cycle sfx -> a -> sfx");
  EXPECT_EQ(failure(rig.bus("master").set_sends({{"a"}})),
            "bus 'master': routing cycle master -> a -> sfx -> master");
  EXPECT_EQ(failure(rig.bus("a").set_ducking({.trigger = "a"})), "bus 'a': a bus cannot duck under itself");
  EXPECT_EQ(failure(rig.bus("a").set_ducking({.trigger = "sfx"})),
            "bus 'a': 'a' cannot duck under 'sfx', which it feeds (a -> sfx)");
  EXPECT_EQ(failure(rig.bus("a").set_effects(std::vector<Effect>(17, Gain{}))),
            "bus 'a': effects has 17 entries; the limit is 16");
  EXPECT_EQ(failure(rig.apply({.buses = {{.name = "b"}, {.name = "c", .parent = "d"}}})),
            "bus 'c': there is no bus 'd'");
  EXPECT_FALSE(rig.bus("nope").set_volume(1));
  EXPECT_EQ(rig.mix().buses, before);
  for (int i = 6; i < limits::buses; ++i) must(rig.create_bus(std::to_string(i)));
  EXPECT_EQ(failure(rig.create_bus("more")), "bus 'more': there is a limit of 256 buses");
}

TEST(Buses, AreReroutedWithoutAClick) {
  Rig rig;
  must(rig.apply({.buses = {{.name = "a", .parent = "b"}, {.name = "b", .volume = 0.2f}}}));
  rig.play(sine_clip(), {.bus = "a", .loop = true});
  rig.play(dc_clip(0), {.bus = "b", .loop = true});
  for (int i = 0; i < 9; ++i) {
    rig.run(i < 5 ? sine_peak : 384);
    // Turning the two around: the new route would close a cycle with the one that is fading.
    must(rig.apply({.buses = {{.name = "a", .parent = i % 2 == 0 ? "master" : "b"},
                              {.name = "b", .parent = i % 2 == 0 ? "a" : "master"}}}));
  }
  rig.play(dc_clip(0.5f), {.bus = "b", .loop = true, .fade_in = 20ms});
  for (int i = 0; i < 10; ++i) rig.run(480);
  EXPECT_NEAR(peak(rig.run(480)), 0.6, 1e-4);
  EXPECT_LE(max_step(rig.heard), click_free);
}

TEST(Inserts, ChangeWithoutAClick) {
  const auto half = std::make_shared<Times>(0.5f);
  const Filter lowpass{.frequency = 200};
  const std::vector<std::vector<Effect>> chains{{lowpass},
                                                {},
                                                {lowpass},
                                                {},
                                                {Gain{-30}},
                                                {Filter{FilterType::highpass, 900}, Gain{-3}},
                                                {Gain{-3}, lowpass},
                                                {Reverb{.wet = 0.2f}},
                                                {half, Gain{-6}},
                                                {Compressor{.makeup_db = 0.0f}, Gain{-6}, half},
                                                {lowpass, Reverb{.wet = 0.2f}},
                                                {}};
  for (const int frames_between : {4944, 256}) {
    Rig rig;
    rig.play(sine_clip(), {.loop = true});
    rig.run(sine_peak);
    for (const auto& chain : chains) {
      must(rig.bus("sfx").set_effects(chain));
      rig.run(frames_between);
    }
    rig.run(2000);
    EXPECT_NEAR(peak(rig.run(480)), 0.5, 1e-6);
    EXPECT_LE(max_step(rig.heard), click_free) << frames_between;
  }
}

TEST(Inserts, TheSameListChangesNoSample) {
  const std::vector<Effect> chain{Filter{.frequency = 900}, Compressor{}, Reverb{}, Gain{-3}};
  Rig once, often;
  for (Rig* rig : {&once, &often}) {
    must(rig->bus("sfx").set_effects(chain));
    rig->play(mono_clip(noise(3000, 1)));
  }
  for (int i = 0; i < 20; ++i) {
    must(often.bus("sfx").set_effects(chain));
    must(often.bus("ui").set_effects({Gain{static_cast<float>(-i)}}));
    EXPECT_EQ(often.run(500), once.run(500));
  }
}

TEST(Inserts, AReverbKeepsItsTailThroughEdits) {
  Rig kept, edited;
  for (Rig* rig : {&kept, &edited}) {
    must(rig->bus("sfx").set_effects({Reverb{}, Gain{0}}));
    rig->play(stereo_clip({1}));
    rig->run(9600);
  }
  must(edited.bus("sfx").set_effects({Gain{0}, Filter{FilterType::peaking}, Reverb{}}));
  const Samples tail = kept.run(9600);
  EXPECT_GT(rms(tail), 1e-4);
  EXPECT_LT(max_difference(edited.run(9600), tail), 1e-7);
}

TEST(Inserts, ACustomOneIsPreparedOnceAndSleepsWithItsBus) {
  Rig rig;
  auto effect = std::make_shared<Times>(0.5f);
  must(rig.bus("sfx").set_effects({effect}));
  EXPECT_FALSE(rig.bus("ui").set_effects({effect}));
  rig.play(dc_clip(0.5f, 256));
  EXPECT_EQ(rig.run(128)[0], 0.25f);
  must(rig.bus("sfx").set_effects({effect, Gain{}}));
  rig.run(13 * 48000);
  const int calls = effect->calls;
  rig.run(9600);
  EXPECT_EQ(effect->calls, calls);
  EXPECT_EQ(effect->prepared, 1);
  must(rig.bus("sfx").set_effects({}));
  rig.run(1024);
  EXPECT_EQ(effect.use_count(), 1);
}

TEST(Inserts, ABusThatMeetsNanResetsAndOthersPlayOn) {
  Rig rig;
  const auto poison = std::make_shared<Times>(1);
  must(rig.bus("sfx").set_effects(
      {poison, Filter{.frequency = 2000}, Compressor{.makeup_db = 0.0f}, Reverb{}}));
  rig.play(sine_clip(), {.loop = true});
  rig.play(dc_clip(0.25f), {.bus = "ui", .loop = true});
  rig.run(1280);
  poison->factor = NAN;
  EXPECT_EQ(rig.run(128), Samples(128, 0.25f));
  poison->factor = 1;
  EXPECT_GT(fit_tone(slice(rig.run(4800), 2400), 100).amplitude, 0.1);
  EXPECT_TRUE(all_finite(rig.heard));
}

TEST(Tails, OutliveTheVoiceThenReachExactlyZero) {
  Rig rig;
  must(rig.bus("sfx").set_effects({Filter{.frequency = 100, .q = 20}, Reverb{.seconds = 0.5s}}));
  const Voice voice = rig.play(stereo_clip({1}));
  rig.run(4800);
  EXPECT_FALSE(voice.playing());
  EXPECT_GT(peak(rig.run(4800)), 1e-5);
  EXPECT_TRUE(rig.stats().ringing);
  rig.run(96000);
  EXPECT_EQ(peak(rig.run(4800)), 0);
  EXPECT_FALSE(rig.stats().ringing);
}

TEST(Tails, GoWithinTwentyMillisecondsOfClearingTheBus) {
  for (const bool keep_chain : {true, false}) {
    Rig rig;
    must(rig.bus("sfx").set_effects({Reverb{}}));
    rig.play(stereo_clip({1}));
    EXPECT_GT(peak(slice(rig.run(9600), 9000)), 1e-4);
    if (keep_chain) rig.bus("master").clear();
    if (!keep_chain) must(rig.bus("sfx").set_effects({}));
    EXPECT_EQ(peak(slice(rig.run(9600), 960)), 0);
    rig.play(stereo_clip({1}));
    EXPECT_EQ(peak(slice(rig.run(9600), 9000)) > 1e-4, keep_chain);
  }
}

/// Music at 1 on the left and speech on the right, so that the left channel reads the music's gain.
struct Ducking : testing::Test {
  Ducking() {
    must(rig.bus("music").set_volume(1));
    rig.play(mono_clip(Samples(100, 1)), {.bus = "music", .pan = -1.0f, .loop = true});
  }
  Voice speak(int frames, const char* bus = "voice") {
    return rig.play(mono_clip(Samples(frames, 0.3f)), {.bus = bus, .pan = 1.0f});
  }
  Rig rig;
};

TEST_F(Ducking, SettlesAtAmountTimesVolumeUnlessTheTriggerIsMuted) {
  must(rig.bus("music").set_volume(0.5f));
  must(rig.bus("music").set_ducking({.trigger = "voice", .amount = 0.3f, .release = 50ms}));
  speak(200'000);
  const Samples out = rig.run(48000);
  EXPECT_NEAR(out[128 + 2400], 0.5 * (0.3 + 0.7 / std::numbers::e), 1e-3);
  EXPECT_NEAR(out.back(), 0.15, 1e-5);
  EXPECT_NEAR(rig.bus("music").meter().duck_gain, 0.3, 1e-5);
  must(rig.bus("voice").set_muted(true));
  EXPECT_NEAR(rig.run(48000).back(), 0.5, 1e-5);
}

TEST_F(Ducking, ReleasesWithItsTimeConstant) {
  must(rig.bus("music").set_ducking({.trigger = "voice", .amount = 0.3f, .release = 400ms}));
  speak(24000);
  EXPECT_NEAR(rig.run(24000 + 19200).back(), 0.742, 0.02);
}

TEST_F(Ducking, HoldBridgesGapsInSpeech) {
  must(rig.bus("music").set_ducking({.trigger = "voice", .amount = 0.3f, .hold = 250ms}));
  for (int word = 0; word < 4; ++word) {
    speak(14400);
    rig.run(14400 + 7200);
  }
  EXPECT_LE(peak(slice(rig.heard, 14400)), 0.31);
}

TEST_F(Ducking, TheLowestRuleWinsAndRemovingItDoesNotClick) {
  must(rig.bus("music").set_duck_rules(
      {{.trigger = "voice", .amount = 0.5f}, {.trigger = "ui", .amount = 0.2f}}));
  must(rig.bus("voice").set_ducking({.trigger = "music", .amount = 0}));
  speak(200'000);
  speak(200'000, "ui");
  EXPECT_NEAR(rig.run(48000).back(), 0.2, 1e-4);
  must(rig.bus("music").set_ducking({.trigger = "voice", .amount = 0.5f}));
  // The voice bus is ducked to silence, and still triggers: a detector leaves out its bus's own duck.
  EXPECT_NEAR(rig.run(4800).back(), 0.5, 1e-4);
  EXPECT_LT(max_step(rig.heard), 0.002);
}

TEST(Limiter, HoldsTheCeilingAndOnlyDelaysQuietSound) {
  Rig loud({}, {}, true);
  loud.play(stereo_clip(sine(1000, 4, 480)), {.loop = true});
  EXPECT_LE(peak(loud.run(24000)), 0.8913);
  EXPECT_GT(fit_tone(slice(loud.heard, 12000), 1000).sinad_db(), 40);

  Rig quiet({}, {}, true);
  const Samples samples = noise(1000, 5, 0.8f);
  quiet.play(stereo_clip(samples));
  EXPECT_LE(quiet.latency(), 96);
  EXPECT_EQ(slice(quiet.run(1000 + quiet.latency()), quiet.latency()), samples);
}

TEST(Meters, ReadLevelsAndFallToZero) {
  Rig rig;
  must(rig.bus("ui").set_effects({Compressor{.threshold_db = -30, .ratio = 4, .knee_db = 0}}));
  rig.play(stereo_clip(sine(1000, 0.5, 24000)));
  rig.play(stereo_clip(sine(1000, 0.1, 24000)), {.bus = "ui"});
  rig.run(20000);
  EXPECT_NEAR(rig.bus("sfx").meter().peak, 0.5, 1e-3);
  EXPECT_NEAR(rig.bus("sfx").meter().rms, 0.5 / std::numbers::sqrt2, 5e-3);
  EXPECT_NEAR(rig.bus("ui").meter().reduction_db, 7.5, 0.5);
  rig.run(20000);
  EXPECT_EQ(rig.bus("master").meter().peak, 0);
}

TEST(Spectrum, IsScaledAsWebAudios) {
  Rig rig;
  rig.play(stereo_clip(sine(3000, 0.01, 4800)), {.loop = true});
  rig.run(40000);
  std::vector<std::uint8_t> bins(512);
  must(rig.spectrum(bins));
  // Half the amplitude falls in the bin, times the Blackman window's mean of 0.42.
  EXPECT_NEAR(bins[64], 255 * (to_db(0.01 / 2 * 0.42) + 100) / 70, 1);
  EXPECT_EQ(bins[200], 0);
}

}  // namespace
}  // namespace mixtide::test
