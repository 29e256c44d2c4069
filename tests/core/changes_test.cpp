// Changing a voice while it plays: no clicks, independent stages, stale handles and bad numbers.
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

TEST(Clicks, NoneWhenASineIsCutAtItsPeak) {
  const Clip silence = dc_clip(0);
  const std::map<std::string, std::function<void(Rig&, Voice)>> cuts{
      {"stop", [](Rig&, Voice v) { v.stop(); }},
      {"stop over 0", [](Rig&, Voice v) { v.stop(0s); }},
      {"pause", [](Rig&, Voice v) { v.pause(); }},
      {"volume", [](Rig&, Voice v) { v.set_volume(0); }},
      {"mute", [](Rig& rig, Voice) { rig.bus("sfx").set_muted(true); }},
      {"bus pause", [](Rig& rig, Voice) { rig.bus("master").pause(); }},
      {"out of range", [](Rig&, Voice v) { v.set_position({5000, 0}); }},
      {"virtualise", [&](Rig& rig, Voice) { rig.play(silence, {.loop = true, .priority = 1}); }},
      {"steal",
       [&](Rig& rig, Voice) {
         for (int i = 0; i < 2; ++i) rig.play(silence, {.volume = 0.0f, .priority = 1});
       }},
  };
  for (const int quantum : {32, 128}) {
    for (const auto& [name, cut] : cuts) {
      Rig rig({.quantum = quantum, .voices = 2, .audible_voices = 1});
      const Voice voice = rig.play(sine_clip(), {.loop = true});
      rig.run(sine_peak);
      cut(rig, voice);
      EXPECT_EQ(peak(slice(rig.run(2000), 960)), 0) << name;
      EXPECT_LE(max_step(rig.heard), click_free) << name;
    }
  }
}

TEST(Clicks, NoneOnResumeSeekOrMove) {
  Rig rig;
  must(rig.bus("ui").set_volume(0.1f));
  const Voice voice = rig.play(sine_clip(), {.loop = true});
  rig.run(sine_peak - 256);
  voice.pause();
  rig.run(1024);
  voice.resume();
  rig.run(1024);
  // Faster than the crossfades themselves.
  for (int i = 0; i < 40; ++i) {
    voice.seek(i * 2.3ms);
    rig.run(128);
  }
  rig.run(1024);
  for (int i = 0; i < 41; ++i) {
    voice.set_bus(i % 2 == 0 ? "ui" : "sfx");
    rig.run(384);
  }
  rig.run(2000);
  EXPECT_NEAR(peak(rig.run(480)), 0.05, 1e-4);
  EXPECT_LE(max_step(rig.heard), click_free);
}

TEST(Clicks, NoneWhenPitchAlternatesOrTheLowpassSwitches) {
  Rig rig;
  const Voice voice = rig.play(sine_clip(), {.loop = true});
  for (int i = 0; i < 50; ++i) {
    rig.run(480);
    voice.set_pitch(i % 2 == 0 ? 1.01f : 1.0f);
  }
  EXPECT_LE(max_step(rig.heard), 0.007);
  for (int i = 0; i < 8; ++i) {
    voice.set_lowpass(i % 2 == 0 ? std::optional(200.0f) : std::nullopt);
    rig.run(4944);
  }
  EXPECT_LE(max_step(rig.heard), click_free);
}

TEST(Ramps, AreLinearAndTakeFifteenMilliseconds) {
  for (const int quantum : {32, 128, 1024}) {
    Rig rig({.quantum = quantum});
    const Voice voice = rig.play(dc_clip(1), {.loop = true});
    rig.run(1024);
    voice.set_volume(0.25f);
    const Samples out = rig.run(1024);
    for (int i = 0; i < 1024; ++i) ASSERT_NEAR(out[i], 1 - 0.75 * std::min(i / 720.0, 1.0), 5e-6) << i;
  }
}

TEST(Ramps, ASlowLowpassSweepCanBeHurriedToTheSameFrequency) {
  Rig rig;
  const Voice voice = rig.play(stereo_clip(sine(4000, 0.5, 48000)), {.loop = true, .lowpass = 20000.0f});
  rig.run(1024);
  voice.set_lowpass(1000.0f, 10s);
  rig.run(1024);
  voice.set_lowpass(1000.0f, 20ms);
  rig.run(2048);
  // Butterworth, at prewarped frequencies.
  const double ratio = std::tan(std::numbers::pi / 12) / std::tan(std::numbers::pi / 48);
  EXPECT_NEAR(rms(rig.run(4800)), 0.5 / std::sqrt(2 * (1 + std::pow(ratio, 4))), 1e-4);
}

TEST(Ramps, ALongFadeIsSmooth) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(1), {.loop = true});
  rig.run(128);
  voice.fade_to(0, 1s);
  const Samples out = rig.run(48100);
  EXPECT_NEAR(out[24000], 0.5, 1e-6);
  EXPECT_LE(max_step(out), 3e-5);
  EXPECT_EQ(out.back(), 0);
  EXPECT_TRUE(voice.playing());
}

TEST(Ramps, APanSweepKeepsItsPower) {
  Rig rig({.quantum = 1024});
  const Voice voice = rig.play(mono_clip(Samples(100, 1)), {.pan = -1.0f, .loop = true});
  rig.run(1024);
  voice.set_pan(1);
  const Samples out = rig.stereo(720);
  for (int i = 0; i < 720; ++i) {
    ASSERT_NEAR(out[2 * i], std::cos(i / 720.0 * std::numbers::pi / 2), 2.5e-3);
    ASSERT_NEAR(out[2 * i + 1], std::sin(i / 720.0 * std::numbers::pi / 2), 2.5e-3);
  }
}

TEST(Stages, VolumeAndFadeMultiply) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(1), {.loop = true});
  voice.fade_to(0, 2s);
  rig.run(24000);
  voice.set_volume(0.5f);
  rig.run(24001);
  EXPECT_NEAR(rig.heard.back(), 0.25, 1e-5);
  EXPECT_EQ(voice.volume(), 0.5f);
}

TEST(Stages, ABusPauseIsApartFromAVoicesOwn) {
  Rig rig;
  const Voice a = rig.play(dc_clip(), {.loop = true});
  rig.run(128);
  a.pause();
  rig.bus("sfx").pause();
  rig.run(512);
  const Voice b = rig.play(stereo_clip(counting(256, 256)));
  EXPECT_EQ(peak(rig.run(512)), 0);
  EXPECT_EQ(b.state(), VoiceState::paused);
  rig.bus("sfx").resume();
  EXPECT_EQ(rig.run(256), counting(256, 256));
  EXPECT_EQ(a.state(), VoiceState::paused);

  rig.bus("master").pause();
  rig.resume_all();
  EXPECT_EQ(rig.run(512).back(), 0.5f);
}

TEST(Stages, PauseAllLeavesLaterPlaysAlone) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(0.5f, 48000));
  rig.run(128);
  rig.pause_all();
  rig.play(dc_clip(0.25f), {.bus = "ui"});
  EXPECT_EQ(rig.run(1024).back(), 0.25f);
  EXPECT_EQ(voice.position(), Seconds((128 + 240) / 48000.0));
  rig.stop_all();
  EXPECT_EQ(rig.run(512).back(), 0);
  EXPECT_EQ(rig.count(Outcome::stopped), 2);
}

TEST(StaleState, NothingOfOneTenantReachesTheNext) {
  Mixer mixer = must(Mixer::create({.quantum = 32, .voices = 1, .limiter = false}));
  const Samples solo = noise(64, 9);
  const Clip first = dc_clip(0.5f, 20), second = must(Clip::from_samples(solo, {48000, 2}));
  Samples out(64);
  for (int i = 0; i < 100'000; ++i) {
    const Voice a = mixer.play(first, {.pan = 0.7f, .pitch = 1.3f, .lowpass = 300.0f});
    a.fade_to(0, 1s);
    mixer.renderer().render(out);
    mixer.play(second);
    const bool acted = a.set_volume(0) || a.set_pitch(2) || a.pause() || a.seek(1s) || a.stop();
    mixer.renderer().render(out);
    if (acted || out != solo) FAIL() << "round " << i;
  }
}

TEST(StaleState, AnEmptyHandleDoesNothing) {
  const Voice voice;
  EXPECT_FALSE(voice.stop() || voice.set_volume(1) || voice.playing());
  EXPECT_EQ(voice.state(), VoiceState::ended);
  EXPECT_FALSE(Bus().set_volume(1));
  Rig rig;
  EXPECT_FALSE(rig.voice(0xDEADBEEFCAFE).stop());
}

TEST(Numbers, NanAndInfinityAreRefusedEverywhere) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(), {.loop = true});
  const Bus bus = rig.bus("sfx");
  for (const float bad : {NAN, INFINITY, -INFINITY}) {
    EXPECT_FALSE(voice.set_volume(bad) || voice.set_pan(bad) || voice.set_pitch(bad) || voice.fade_to(bad) ||
                 voice.set_lowpass(bad) || voice.set_position({0, bad}) || voice.set_falloff({bad}) ||
                 voice.seek(Seconds(bad)) || voice.set_volume(0, Seconds(bad)) ||
                 rig.set_listener({{}, bad}));
    EXPECT_FALSE(bus.set_volume(bad) || bus.set_volume(0, Seconds(bad)) || bus.set_effects({Gain{bad}}) ||
                 bus.set_effects({Filter{.q = bad}}) || bus.set_effects({Reverb{.wet = bad}}) ||
                 bus.set_effects({Compressor{.makeup_db = bad}}) || bus.set_sends({{"ui", bad}}) ||
                 bus.set_ducking({.trigger = "voice", .amount = bad}));
    const Voice refused = rig.play(dc_clip(), {.pitch = bad});
    EXPECT_EQ(rig.run(1024), Samples(1024, 0.5f));
    EXPECT_EQ(rig.end_of(refused).reason, Reason::invalid_option);
  }
  EXPECT_EQ(voice.volume(), 1);
}

TEST(Numbers, ExtremesAreClamped) {
  for (const int clip_rate : {8000, 384000}) {
    Rig rig({.rate = 8000, .quantum = 1024});
    const Voice voice = rig.play(stereo_clip({0.5f, 0.5f, 0.5f}, clip_rate), {.volume = 7.0f, .loop = true});
    for (const auto& [pitch, clamped] : {std::pair{0.0f, 1.0f / 64}, {1e9f, 8.0f}, {-1.0f, 1.0f / 64}}) {
      voice.set_pitch(pitch);
      EXPECT_EQ(voice.pitch(), clamped);
      EXPECT_NEAR(rig.run(2048).back(), 0.5, 1e-4);
    }
    for (const float frequency : {44100.0f, 0.0f, -1.0f}) {
      voice.set_lowpass(frequency);
      must(rig.bus("sfx").set_effects({Filter{.frequency = frequency}}));
      EXPECT_LT(peak(rig.run(2048)), 2);
    }
  }
}

TEST(Numbers, BadSamplesBecomeSilence) {
  Rig rig;
  rig.play(stereo_clip({0.5f, NAN, INFINITY, 3e38f, 1.25f}));
  EXPECT_EQ(rig.run(5), (Samples{0.5f, 0, 0, 0, 1.25f}));
}

TEST(Scheduling, PlaysStartOnTheFrameAndTheRestOnTheNextBoundary) {
  Rig rig;
  const Voice old = rig.play(dc_clip(0.5f), {.loop = true});
  rig.schedule_at(1000);
  rig.stop_all();
  rig.play(dc_clip(0.25f), {.loop = true});
  const Samples out = rig.run(2000);
  EXPECT_EQ(out[999], 0.5f);
  EXPECT_EQ(out[1000], 0.75f);
  EXPECT_EQ(out[1024], 0.75f);
  EXPECT_LT(out[1025], 0.75f);
  EXPECT_EQ(out.back(), 0.25f);
  EXPECT_EQ(rig.end_of(old).frame, 1024 + 240);
}

TEST(Callbacks, MayCallBackIn) {
  Rig rig;
  int calls = 0;
  rig.play(dc_clip(0.5f, 10), {.on_end = [&] {
             ++calls;
             rig.stop_all();
             rig.update();
             rig.play(dc_clip(0.25f));
           }});
  rig.play(dc_clip(), {.on_end = [&] { calls += 100; }});
  rig.run(128);
  EXPECT_EQ(rig.run(512).back(), 0.25f);
  EXPECT_EQ(calls, 1);
}

TEST(Repeatability, CallbackSizesChangeNoBit) {
  const auto render = [](std::size_t block) {
    Rig rig({.audible_voices = 6}, {}, true);
    must(rig.bus("sfx").set_effects({Filter{.frequency = 3000}, Compressor{}, Reverb{}}));
    must(rig.bus("music").set_ducking({.trigger = "sfx"}));
    rig.play_music(sine_clip());
    for (int i = 0; i < 20; ++i) {
      rig.schedule_at(333 * i);
      rig.play(mono_clip(noise(3000, i, 1), 44100), {.pan = i / 10.0f - 1, .pitch = 0.6f + i / 10.0f})
          .set_pitch(1, 30ms);
    }
    Samples out(2 * 12000);
    for (std::size_t at = 0; at < out.size(); at += 2 * block)
      rig.renderer().render(std::span(out).subspan(at, std::min(2 * block, out.size() - at)));
    return out;
  };
  const Samples whole = render(4096);
  EXPECT_GT(rms(whole), 0.05);
  for (const int block : {1, 64, 441}) EXPECT_EQ(max_difference(render(block), whole), 0) << block;
}

}  // namespace
}  // namespace mixtide::test
