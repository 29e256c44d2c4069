// The way from floats to integers: nothing clips, and nothing distorts.
#include <gtest/gtest.h>

#include <cmath>

#include <mixtide/convert.hpp>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

TEST(Integers, ASoundThatWouldClipIsTurnedDownWhole) {
  const TempDir folder;
  Samples source = sine(1000, 0.5, 9600);
  source.back() = -4;
  for (const char* name : {"a.wav", "a.aiff", "a.flac"}) {
    for (const int bits : {8, 16, 24}) {
      AudioWriter writer = must(AudioWriter::create(folder / name, {.channels = 1, .bits = bits}));
      must(writer.write(source));
      const double db = writer.excess_db();
      EXPECT_NEAR(db, 12.04, 0.15);
      must(writer.commit());
      Samples expected = source;
      for (float& sample : expected) sample *= std::pow(10, -db / 20);
      EXPECT_LE(max_difference(decode(folder / name).samples, expected), std::ldexp(1.5, 1 - bits))
          << name << bits;
    }
  }
}

TEST(Integers, AConversionSaysHowFarItTurnedASoundDown) {
  const TempDir folder;
  const auto loud = write_wav(folder / "in.wav", Samples{2, 0.5f});
  EXPECT_TRUE(says(must(convert_audio(loud, folder / "a.flac")).warnings, "in.wav: turned down by 6.02 dB"));
  EXPECT_LT(max_difference(decode(folder / "a.flac").samples, Samples{1, 0.25f}), 1e-6);
  // Its samples fit, but the wave between them peaks at 1.4.
  const auto between =
      write_wav(folder / "in.wav", sine(12000, 1.4, 9600, 48000, std::atan(1)), 48000, 1, {}, 16);
  EXPECT_TRUE(
      says(must(convert_audio(between, folder / "a.wav", {.rate = 96000})).warnings, "turned down by 3."));
  EXPECT_GT(fit_tone(slice(decode(folder / "a.wav").samples, 2000, 17000), 12000, 96000).sinad_db(), 85);
}

TEST(Integers, SixteenBitsOrFewerAreDitheredTheSameEachTime) {
  const TempDir folder;
  for (const int bits : {8, 16}) {
    // Rounding alone would make this silence. With triangular dither the noise is half a step.
    const double step = std::ldexp(1, 1 - bits);
    Samples source = sine(997, 0.4 * step, 48000);
    source.resize(50000);
    must(write(folder / "a.wav", source, {.channels = 1, .bits = bits}));
    const Samples written = decode(folder / "a.wav").samples;
    const ToneFit fit = fit_tone(slice(written, 0, 48000), 997);
    EXPECT_NEAR(fit.amplitude / step, 0.4, 0.02);
    EXPECT_NEAR(fit.residual_rms / step, 0.5, 0.02);
    EXPECT_EQ(peak(slice(written, 48000)), 0);
    must(write(folder / "a.flac", source, {.channels = 1, .bits = bits}, 777));
    EXPECT_TRUE(decode(folder / "a.flac").samples == written);
  }
}

TEST(Integers, SamplesThatFitAreKeptAnd24BitsAreRounded) {
  const TempDir folder;
  for (const char* name : {"a.wav", "a.aiff", "a.flac"}) {
    for (const int bits : {8, 16, 24}) {
      const float step = std::ldexp(1.0f, 1 - bits);
      must(write(folder / name, {1, -1, step, 0, -3 * step}, {.channels = 1, .bits = bits}));
      EXPECT_EQ(decode(folder / name).samples, (Samples{1 - step, -1, step, 0, -3 * step})) << name << bits;
    }
    constexpr float step = 0x1p-23f;
    must(write(folder / name, {0.6f * step, 0.4f * step, -0.4f * step, -0.6f * step}, {.bits = 24}));
    EXPECT_EQ(decode(folder / name).samples, (Samples{step, 0, 0, -step})) << name;
  }
}

}  // namespace
}  // namespace mixtide::test
