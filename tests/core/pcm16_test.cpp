// Clips that are held in 16 bits.
#include <cmath>

#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

std::vector<std::int16_t> pcm16_of(const Samples& samples) {
  std::vector<std::int16_t> rounded;
  for (const float sample : samples)
    rounded.push_back(static_cast<std::int16_t>(std::lround(sample * 32768)));
  return rounded;
}

Samples floats_of(const std::vector<std::int16_t>& pcm) {
  Samples samples;
  for (const float sample : pcm) samples.push_back(sample / 32768);
  return samples;
}

/// A second of it, in both channels.
Clip pcm16_tone(double hertz, int rate) {
  const Samples tone = sine(hertz, 0.5, rate, rate);
  return must(Clip::from_pcm16(pcm16_of(interleave(tone, tone)), {rate, 2}));
}

TEST(Pcm16, TakesTwoBytesAndPassesThroughExactly) {
  std::vector<std::int16_t> pcm = pcm16_of(noise(20000, 1, 0.9f));
  pcm[10000] = -32768;
  pcm[10001] = 32767;
  const Clip clip = must(Clip::from_pcm16(pcm, {48000, 2}));
  EXPECT_EQ(clip.bytes(), 2 * pcm.size());
  Rig rig;
  rig.play(clip, {.loop = true});
  for (int pass = 0; pass < 2; ++pass) EXPECT_EQ(rig.stereo(10000), floats_of(pcm));
  EXPECT_FALSE(Clip::from_pcm16(std::span(pcm).first(9001), {48000, 2}));
  EXPECT_FALSE(Clip::from_pcm16(pcm, {48000, 0}));
}

TEST(Pcm16, StillGivesItsSamplesAsFloats) {
  const std::vector<std::int16_t> pcm = pcm16_of(noise(2000, 2));
  const Samples right = channel(floats_of(pcm), 1);
  const Clip clip = must(Clip::from_pcm16(pcm, {48000, 2}));
  Samples piece(100);
  EXPECT_EQ(clip.read(1, 950, piece), 50);
  EXPECT_EQ(slice(piece, 0, 50), slice(right, 950));
  EXPECT_EQ(clip.read(2, 0, piece) + clip.read(0, -1, piece) + clip.read(0, 1000, piece), 0);
  EXPECT_EQ(clip.bytes(), 2 * pcm.size());
  EXPECT_EQ(slice(clip.samples(1), 0), right);
  EXPECT_EQ(clip.bytes(), 6 * pcm.size());
}

TEST(Pcm16, ALossySoundKeepsPeaksPastFullScale) {
  Samples all;
  ClipBuilder builder;
  const Clip clip = builder.clip();
  must(builder.begin({48000, 2}, 0, true, 0));
  for (const float level : {0.1f, 1.2f, 1.6f, 4.0f, 0.5f}) {
    const Samples piece = noise(2000, 3, level);
    must(builder.append(piece));
    all.insert(all.end(), piece.begin(), piece.end());
  }
  must(builder.finish());
  EXPECT_EQ(clip.bytes(), 2 * all.size());
  Rig rig;
  rig.play(clip);
  // Half a step at each of the three scales that it went through.
  EXPECT_LT(max_difference(rig.stereo(5000), all), (1.5 + 2.25 + 4) / 65534);
}

TEST(Pcm16, SoundsAsItsFloatsDoWhateverIsDoneToIt) {
  const std::vector<std::int16_t> pcm = pcm16_of(noise(6000, 4));
  for (const Resampler resampler : {Resampler::sinc, Resampler::cubic, Resampler::linear}) {
    for (const int channels : {1, 2}) {
      const auto perform = [&](const Clip& clip) {
        Rig rig({.resampler = resampler});
        const Voice voice = rig.play(clip, {.loop = true});
        rig.run(4096);
        voice.set_lowpass(3000.0f);
        voice.set_pan(0.5f, 100ms);
        rig.run(8192);
        voice.set_pitch(5, 50ms);
        rig.run(4096);
        voice.set_lowpass(std::nullopt);
        voice.set_pitch(0.7f);
        voice.seek(10ms);
        rig.run(4096);
        return rig.heard;
      };
      EXPECT_LT(max_difference(perform(must(Clip::from_pcm16(pcm, {44100, channels}))),
                               perform(must(Clip::from_samples(floats_of(pcm), {44100, channels})))),
                resampler == Resampler::sinc ? 1e-4 : 1e-6);
    }
  }
}

TEST(Pcm16, StaysCleanAndInTimeForLong) {
  Rig rig({.rate = 48000, .quantum = 1024});
  rig.play(pcm16_tone(15000, 44100), {.loop = true});
  const Samples first = slice(rig.run(96000), 48000);
  EXPECT_GE(fit_tone(first, 15000).sinad_db(), 80);
  rig.run(8 * 48000);
  // Ten seconds on, a step's rounding alone would have moved it by 1e-4 of a frame.
  EXPECT_LT(max_difference(slice(rig.run(48000), 100, 47900), slice(first, 100, 47900)), 5e-5);
}

// From each kernel that a voice at rest may use, through the gliding one, to each of the steady ones.
TEST(Pcm16, NeitherClicksNorShiftsWhenItsPitchMoves) {
  constexpr double hertz = 2000;
  for (const int rate : {48000, 44100, 22050}) {
    for (const float pitch : {0.9f, 1.01f, 3.0f}) {
      Rig rig;
      const Voice voice = rig.play(pcm16_tone(hertz, rate));
      rig.run(1280);
      voice.set_pitch(pitch, 20ms);
      const Samples out = rig.run(2000);
      Samples expected;
      double frame = 1280;
      for (int i = 0; i < 2000; ++i) {
        expected.push_back(static_cast<float>(0.5 * std::sin(2 * std::numbers::pi * hertz * frame / 48000)));
        frame += 1 + (pitch - 1.0) * std::min(i / 960.0, 1.0);
      }
      EXPECT_LT(max_difference(out, expected), 2e-4) << rate << " to " << pitch;
    }
  }
}

}  // namespace
}  // namespace mixtide::test
