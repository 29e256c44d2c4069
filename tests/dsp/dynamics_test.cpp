// The limiter and the ducker.
#include <cmath>
#include <random>

#include "core/src/params/bus_params.hpp"
#include "dsp/dynamics/ducker.hpp"
#include "dsp/dynamics/limiter.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

TEST(Limiter, HoldsTheCeilingOnAnyInput) {
  for (const int rate : {8000, 11025, 44100, 48000, 384000}) {
    std::mt19937 random(rate);
    std::uniform_real_distribution<float> exponent(-1, 18);
    Stereo input(noise(100'000, 1, 0.9f), noise(100'000, 2, 0.9f));
    for (std::size_t i = 0; i < 100'000; i += 1 + random() % (random() % 4 ? 50 : 9000)) {
      (random() % 2 ? input.left : input.right)[i] *=
          std::pow(10.0f, exponent(random) / (random() % 2 ? 1 : 18));
    }
    dsp::Limiter limiter(rate);
    EXPECT_LE(limiter.latency(), rate / 500);
    const Stereo output = run(limiter, input, [](int) {}, rate == 48000 ? 1024 : 32);
    EXPECT_LE(std::max(peak(output.left), peak(output.right)), 0.891250) << rate;
    EXPECT_GT(peak(output.left), 0.88);
  }
}

TEST(Limiter, OnlyDelaysQuieterAudioBeforeAndAfterAPeak) {
  Stereo input(noise(test_rate, 1, 0.89f), noise(test_rate, 2, 0.89f));
  input.left[4003] = 100;
  dsp::Limiter limiter(test_rate);
  const Stereo output = run(limiter, input);
  const int late = limiter.latency();
  EXPECT_EQ(slice(output.right, late, 4000), slice(input.right, 0, 4000 - late));
  EXPECT_NEAR(output.left[4003 + late], 0.89125, 1e-4);
  EXPECT_NEAR(output.right[4003 + late], input.right[4003] * 0.0089125, 1e-6);
  EXPECT_EQ(slice(output.left, 28000 + late), slice(input.left, 28000, test_rate - late));
}

TEST(Limiter, KeepsLoudTonesClean) {
  ErrorBound distortion("distortion", 0.001);
  for (const double frequency : {20, 41, 100, 1000, 9973}) {
    dsp::Limiter limiter(test_rate);
    const ToneFit fit =
        fit_tone(slice(run(limiter, Stereo(sine(frequency, 4, 24000))).left, 4800), frequency);
    EXPECT_NEAR(fit.amplitude, 0.891, 0.001);
    EXPECT_TRUE(distortion.holds(std::pow(10, -fit.sinad_db() / 20))) << frequency;
  }
}

TEST(Limiter, TurnsOtherSoundDownWithoutAClick) {
  Stereo input(sine(100, 0.5, test_rate), Samples(test_rate));
  for (int i = 1000; i < test_rate; i += 9001) input.right[i] = 8;
  dsp::Limiter limiter(test_rate);
  EXPECT_LT(max_step(run(limiter, input).left), click);
}

TEST(Limiter, RingsThenReleasesThenIsAsNew) {
  const Stereo loud(noise(1024, 1, 3)), silence(Samples(test_quantum, 0));
  dsp::Limiter limiter(test_rate);
  EXPECT_TRUE(limiter.idle());
  const Stereo first = run(limiter, loud);
  EXPECT_TRUE(limiter.ringing());
  EXPECT_GT(peak(run(limiter, silence).left), 0.5);
  EXPECT_FALSE(limiter.ringing());
  EXPECT_FALSE(limiter.idle());
  run(limiter, Stereo(Samples(test_rate / 2)));
  EXPECT_TRUE(limiter.idle());
  EXPECT_EQ(run(limiter, loud), first);
  limiter.reset();
  EXPECT_TRUE(limiter.idle());
  EXPECT_EQ(run(limiter, loud), first);
}

/// The rule's gain on each frame, for a while of a steady trigger.
Samples duck(dsp::Ducker& ducker, float trigger_rms, double seconds) {
  Samples gains(std::lround(seconds * test_rate / 32) * 32, 1);
  for (std::size_t first = 0; first < gains.size(); first += 32) {
    ducker.listen(trigger_rms, 32);
    ducker.lower(&gains[first], 32);
  }
  return gains;
}

TEST(Ducker, MovesByItsTimeConstantsAndArrives) {
  dsp::Ducker ducker(test_rate, {.amount = 0.3f});
  duck(ducker, 0.003f, 0.1);
  EXPECT_TRUE(ducker.idle());
  const Samples down = duck(ducker, 0.0031f, 1);
  for (int i = 0; i < 5000; ++i) ASSERT_NEAR(down[i], 0.3 + 0.7 * std::exp(-i / 2400.0), 1e-6) << i;
  EXPECT_EQ(down.back(), 0.3f);
  EXPECT_NEAR(duck(ducker, 0, 0.4).back(), 0.742, 0.001);
  EXPECT_FALSE(ducker.idle());
  EXPECT_EQ(duck(ducker, 0, 5).back(), 1);
  EXPECT_TRUE(ducker.idle());
}

TEST(Ducker, ArrivesUnderTheSlowestRelease) {
  dsp::Ducker ducker(384000, {.amount = 0.99f, .attack = 2ms, .release = 60s});
  ducker.listen(1, 32);
  ducker.skip(384000);
  EXPECT_EQ(ducker.gain(), 0.99f);
  ducker.listen(0, 32);
  for (int i = 0; i < 420 * 12000; ++i) ducker.skip(32);
  EXPECT_TRUE(ducker.idle());
}

TEST(Ducker, HoldBridgesGapsInSpeech) {
  dsp::Ducker ducker(test_rate, {.amount = 0.3f, .hold = 0.25s});
  duck(ducker, 0.1f, 0.3);
  for (int word = 0; word < 3; ++word) {
    EXPECT_LE(peak(duck(ducker, 0, 0.15)), 0.31);
    duck(ducker, 0.1f, 0.1);
  }
  EXPECT_NEAR(duck(ducker, 0, 0.65).back(), 0.742, 0.001);
}

TEST(Ducker, TimesOfZeroDoNotClick) {
  DuckRule rule{.amount = 0, .attack = 0s, .release = 0s};
  detail::clamp_all(detail::duck_params, rule);
  dsp::Ducker ducker(test_rate, rule);
  // On a sine of 0.5, a gain step of 0.02 is 0.01.
  EXPECT_LT(max_step(duck(ducker, 1, 0.02)), 0.02);
  EXPECT_EQ(ducker.gain(), 0);
  EXPECT_LT(max_step(duck(ducker, 0, 0.02)), 0.02);
  EXPECT_EQ(ducker.gain(), 1);
}

TEST(Ducker, TheLowestGainWinsAndSkippingKeepsTime) {
  dsp::Ducker heard(test_rate, {.amount = 0, .attack = 2ms}), skipped = heard;
  Samples gains(131, 0.5f);
  heard.listen(1, 131);
  heard.lower(gains.data(), 131);
  for (int i = 0; i < 131; ++i) EXPECT_NEAR(gains[i], std::min(0.5, std::exp(-i / 96.0)), 1e-6);
  skipped.listen(1, 131);
  skipped.skip(131);
  EXPECT_EQ(skipped.gain(), heard.gain());
}

}  // namespace
}  // namespace mixtide::test
