// What one voice sounds like: its edges, its loops and its resampling.
#include <cmath>

#include "tests/dsp/simd_targets.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

constexpr std::array resamplers{Resampler::sinc, Resampler::cubic, Resampler::linear};

TEST(Playback, AtARatioOfOneSamplesPassUnchanged) {
  const Samples samples = noise(1000, 1);
  for (const Resampler resampler : resamplers) {
    Rig rig({.resampler = resampler});
    rig.play(stereo_clip(samples));
    EXPECT_EQ(rig.run(1000), samples);
  }
}

TEST(Playback, TheFirstFrameHasItsGainAndPan) {
  Rig rig;
  rig.play(mono_clip({1, 0}), {.volume = 0.5f, .pan = 0.5f});
  const Samples out = rig.stereo(1);
  EXPECT_NEAR(out[0], 0.5 * std::cos(1.5 * std::numbers::pi / 4), 1e-6);
  EXPECT_NEAR(out[1], 0.5 * std::sin(1.5 * std::numbers::pi / 4), 1e-6);
}

TEST(Playback, ASetterBeforeTheFirstFrameDoesNotRamp) {
  Rig rig;
  rig.play(dc_clip()).set_volume(0.25f);
  EXPECT_EQ(rig.run(1)[0], 0.125f);
}

TEST(Playback, AStereoVoiceMovesOneSideIntoTheOther) {
  Rig rig;
  rig.play(must(Clip::from_samples(Samples{0.25f, 0.5f}, {48000, 2})), {.pan = -0.5f});
  const Samples out = rig.stereo(1);
  EXPECT_NEAR(out[0], 0.25 + 0.5 * std::cos(std::numbers::pi / 4), 1e-6);
  EXPECT_NEAR(out[1], 0.5 * std::sin(std::numbers::pi / 4), 1e-6);
}

TEST(Playback, AClipLastsExactlyItsFramesAndEndsOnce) {
  for (const int frames : {1, 63, 64, 65, 128, 3036}) {
    Rig rig;
    int calls = 0;
    const Voice voice = rig.play(dc_clip(0.5f, frames), {.on_end = [&] { ++calls; }});
    EXPECT_EQ(std::ranges::count(rig.run(4000), 0.5f), frames);
    EXPECT_EQ(peak(slice(rig.heard, frames)), 0);
    EXPECT_EQ(rig.end_of(voice).outcome, Outcome::finished);
    EXPECT_EQ(rig.end_of(voice).frame, frames);
    EXPECT_EQ(calls, 1);
  }
}

TEST(Playback, AResampledSecondLastsASecond) {
  Rig rig;
  const Voice voice = rig.play(mono_clip(Samples(44100, 0.5f), 44100));
  EXPECT_EQ(voice.duration(), 1s);
  rig.run(24064);
  EXPECT_NEAR(voice.position().count(), 24064 / 48000.0, 1e-4);
  rig.run(25000);
  EXPECT_EQ(rig.end_of(voice).frame, 48000);
  EXPECT_FALSE(voice.playing());
}

TEST(Playback, ScheduledStartsLandOnTheirFrames) {
  Rig rig({.rate = 8000, .quantum = 1024});
  const Clip impulse = stereo_clip({1}, 8000);
  std::vector<std::size_t> beats;
  for (int k = 0; k < 1000; ++k) {
    beats.push_back(std::llround(k * 480000.0 / 130));
    rig.play(impulse, {.start = beats.back()});
  }
  Samples block(2 * 8192);
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at <= beats.back(); at += 8192) {
    rig.renderer().render(block);
    for (const float* hit = block.data();
         (hit = std::find(hit, &std::as_const(block).back() + 1, 1.0f)) <= &block.back(); hit += 2) {
      found.push_back(at + (hit - block.data()) / 2);
    }
  }
  EXPECT_EQ(found, beats);
}

TEST(Playback, AStartAtAnOffsetFadesInOverFiveMilliseconds) {
  Rig rig;
  rig.play(dc_clip(), {.offset = 10ms});
  const Samples out = rig.run(500);
  for (int i = 0; i < 500; ++i) ASSERT_NEAR(out[i], 0.5 * std::min(i / 240.0, 1.0), 1e-6) << i;
}

TEST(Loops, FollowTheClipsOwnPointsUntilSwitchedOff) {
  Rig rig;
  const Voice voice = rig.play(stereo_clip(counting(300, 1000), 48000, LoopPoints{100, 200}), {.loop = true});
  const Samples out = rig.run(1024);
  for (int n = 0; n < 1024; ++n)
    ASSERT_EQ(out[n], static_cast<float>(n < 200 ? n : 100 + n % 100) / 1000) << n;
  voice.set_loop(false);
  EXPECT_EQ(rig.run(176), slice(counting(300, 1000), 124));
  EXPECT_EQ(peak(rig.run(300)), 0);
  EXPECT_EQ(rig.end_of(voice).outcome, Outcome::finished);
}

TEST(Loops, SoundLikeTheirConcatenationAtAnyPitch) {
  const Samples samples = noise(1500, 4);
  for (const LoopPoints loop : {LoopPoints{0, 1500}, LoopPoints{300, 1211}, LoopPoints{700, 703}}) {
    Samples unrolled = slice(samples, 0, loop.end);
    while (unrolled.size() < 34000)
      unrolled.insert(unrolled.end(), samples.begin() + loop.start, samples.begin() + loop.end);
    const Clip straight = mono_clip(unrolled, 44100), looped = mono_clip(samples, 44100, loop);
    for (const Resampler resampler : resamplers) {
      for (const float pitch : {0.37f, 1.0f, 1.9f, 8.0f}) {
        Rig a({.voices = 1, .resampler = resampler}), b({.voices = 1, .resampler = resampler});
        a.play(straight, {.pitch = pitch});
        b.play(looped, {.pitch = pitch, .loop = true});
        EXPECT_LT(max_difference(a.run(4096), b.run(4096)), 1e-6) << loop.start << " at pitch " << pitch;
      }
    }
  }
}

TEST(Loops, ThatDoNotFitAreClampedWithAWarning) {
  for (const LoopPoints loop : {LoopPoints{100, 100}, LoopPoints{100, 9000}, LoopPoints{5000, 9000}}) {
    Rig rig;
    rig.play(stereo_clip(Samples(300, 0.5f), 48000, loop), {.loop = true});
    EXPECT_EQ(rig.run(10000), Samples(10000, 0.5f));
    EXPECT_EQ(rig.count(EventKind::warning), 1);
  }
  EXPECT_EQ(failure(Clip::from_samples({})), "the sound has no frames");
}

TEST(Seeking, LandsExactlyAfterItsCrossfade) {
  Rig rig;
  const Samples samples = noise(48000, 2);
  const Voice voice = rig.play(stereo_clip(samples));
  rig.run(256);
  voice.seek(500ms);
  EXPECT_EQ(voice.position(), 500ms);
  EXPECT_EQ(slice(rig.run(1024), 240), slice(samples, 24240, 25024));
  voice.seek(5s);
  rig.run(512);
  EXPECT_EQ(rig.end_of(voice).outcome, Outcome::finished);
}

TEST(Pitch, GlidesLinearlyPerSample) {
  Rig rig({.resampler = Resampler::linear});
  const Voice voice = rig.play(stereo_clip(counting(8000, 8192)));
  rig.run(128);
  voice.set_pitch(2, 20ms);
  const Samples out = rig.run(1500);
  double position = 128;
  for (int i = 0; i < 1500; ++i) {
    ASSERT_NEAR(out[i] * 8192, position, 2e-3) << i;
    position += 1 + std::min(i / 960.0, 1.0);
  }
}

Samples resampled_tone(double frequency, float pitch) {
  Rig rig({.voices = 1});
  rig.play(stereo_clip(sine(frequency, 0.5, 22050, 44100), 44100), {.pitch = pitch});
  return slice(rig.run(10000), 400);
}

TEST(Sinc, MeetsItsQualityBarsOnEveryTarget) {
  for_each_simd_target([] {
    for (const double frequency : {1000, 5000, 10000, 15000}) {
      const ToneFit fit = fit_tone(resampled_tone(frequency, 1), frequency);
      EXPECT_GE(fit.sinad_db(), 90) << frequency;
      EXPECT_NEAR(to_db(fit.amplitude / 0.5), 0, 0.5) << frequency;
      std::cout << frequency << " Hz: " << fit.sinad_db() << " dB, droop " << -to_db(fit.amplitude / 0.5)
                << " dB\n";
    }
    for (const float pitch : {2.0f, 3.0f, 5.5f, 8.0f}) {
      const Samples out = slice(resampled_tone(15000, pitch), 0, 2000);
      const double left_db = to_db(rms(out) * std::numbers::sqrt2 / 0.5);
      EXPECT_LE(left_db, -70) << pitch;
      std::cout << "left of 15 kHz at pitch " << pitch << ": " << left_db << " dB\n";
    }
  });
}

TEST(Sinc, StaysCleanWhenPitchedUp) {
  for (const float pitch : {1.1f, 1.25f, 1.7f, 4.0f}) {
    const ToneFit fit = fit_tone(slice(resampled_tone(3000, pitch), 0, 4000), 3000.0 * pitch);
    EXPECT_GE(fit.sinad_db(), 90) << pitch;
    EXPECT_NEAR(to_db(fit.amplitude / 0.5), 0, 0.5) << pitch;
  }
}

TEST(VoiceLowpass, IsASecondOrderButterworth) {
  for (const double frequency : {200.0, 1000.0, 4000.0}) {
    Rig rig;
    rig.play(stereo_clip(sine(frequency, 0.5, 9600)), {.lowpass = 1000.0f});
    const double ratio = std::tan(std::numbers::pi * frequency / 48000) / std::tan(std::numbers::pi / 48);
    EXPECT_NEAR(to_db(fit_tone(slice(rig.run(9600), 2400), frequency).amplitude / 0.5),
                -10 * std::log10(1 + std::pow(ratio, 4)), 0.05);
  }
}

TEST(Surround, FoldsToStereo) {
  constexpr float h = std::numbers::sqrt2_v<float> / 2;
  const auto fold = [](const Samples& frame) {
    const Clip clip = must(Clip::from_samples(frame, {48000, static_cast<int>(frame.size())}));
    return Samples{clip.samples(0)[0], clip.samples(1)[0]};
  };
  EXPECT_EQ(fold({1, 2, 4, 8}), (Samples{2.5f, 5}));
  EXPECT_LT(max_difference(fold({1, 2, 4, 100, 8, 16}), Samples{1 + h * 12, 2 + h * 20}), 1e-5);
  EXPECT_LT(max_difference(fold({1, 2, 4, 100, 8, 16, 32, 64}), Samples{1 + h * 44, 2 + h * 84}), 1e-5);
}

TEST(Output, IsResampledAndMappedForADevice) {
  for (const OutputFormat format : {OutputFormat{44100, 1}, OutputFormat{96000, 6}, OutputFormat{8000, 4}}) {
    Rig rig;
    rig.play(mono_clip(sine(1000, 0.5, 480)), {.pan = -1.0f, .loop = true});
    rig.run(100);
    must(rig.renderer().set_output(format));
    Samples out(4000 * format.channels);
    for (std::size_t at = 0; at < 4000; at += 25)
      rig.renderer().render(std::span(out).subspan(at * format.channels, 25 * format.channels));
    const ToneFit fit = fit_tone(slice(channel(out, 0, format.channels), 200), 1000, format.rate);
    EXPECT_NEAR(fit.amplitude, format.channels == 1 ? 0.25 : 0.5, 1e-3);
    EXPECT_GT(fit.sinad_db(), 76);
    for (int c = 1; c < format.channels; ++c) EXPECT_EQ(peak(channel(out, c, format.channels)), 0);
  }
}

}  // namespace
}  // namespace mixtide::test
