// The compressor, the limiter and the ducker.
#include <cmath>
#include <numbers>
#include <random>

#include "core/src/params/bus_params.hpp"
#include "dsp/dynamics/compressor.hpp"
#include "dsp/dynamics/ducker.hpp"
#include "dsp/dynamics/limiter.hpp"
#include "tests/dsp/simd_targets.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

double from_db(double db) {
  return std::pow(10, db / 20);
}

/// Web Audio's curve in linear amplitude, with k found from a numerical slope.
double curve(const mixtide::Compressor& params, double level) {
  const double t = from_db(params.threshold_db), end = from_db(params.threshold_db + params.knee_db);
  double k = 1;
  const auto knee = [&](double x) { return t - std::expm1(-k * (x - t)) / k; };
  for (int i = 0; i < 34; ++i) {
    const double step = std::pow(1e6, std::ldexp(1, -i));
    const double slope = std::log(knee(end * 1.00001) / knee(end)) / std::log(1.00001);
    k = slope > 1 / params.ratio ? k * step : k / step;
  }
  if (level <= t) return level;
  return level <= end ? knee(level) : knee(end) * std::pow(level / end, 1 / params.ratio);
}

TEST(Compressor, FollowsItsCurveOnSteadySines) {
  const mixtide::Compressor settings[] = {
      {},           {-50, 20, 40, 0s, 0.01s},        {-12, 4, 0, 0.01s, 0.1s, 3},
      {-30, 1, 10}, {-100, 1000, 60, 0.001s, 1s, 0}, {-6, 2, 0.01f, 0.005s, 0.001s}};
  ErrorBound error("curve_db", 1);
  for (const mixtide::Compressor& params : settings) {
    const double makeup = params.makeup_db ? from_db(*params.makeup_db) : std::pow(curve(params, 1), -0.6);
    for (const double frequency : {100, 997, 10000}) {
      for (const double level_db : {-60, -26, -18, -8, 0, 12}) {
        const double level = from_db(level_db);
        const Stereo input(sine(frequency, level, 7680));
        SCOPED_TRACE(testing::Message()
                     << params.threshold_db << ": " << frequency << " Hz, " << level_db << " dB");
        for_each_simd_target([&] {
          dsp::Compressor compressor(test_rate, params);
          const ToneFit fit = fit_tone(slice(run(compressor, input).left, 6720), frequency);
          EXPECT_TRUE(error.holds(to_db(fit.amplitude / (curve(params, level) * makeup))));
          EXPECT_NEAR(compressor.reduction_db(), to_db(level / curve(params, level)), 0.1);
          EXPECT_GT(fit.sinad_db(), 50);
        });
      }
    }
  }
}

TEST(Compressor, AttackAndReleaseAreTimeConstants) {
  for (const float attack : {0.008f, 0.4f}) {
    dsp::Compressor compressor(test_rate, {-20, 2, 0, Seconds(attack), 0.2s, 0});
    run(compressor, Stereo(Samples(std::lround(attack * test_rate), 1)));
    const double reached = 10 * (1 - 1 / std::numbers::e);
    EXPECT_NEAR(compressor.reduction_db(), reached, 0.01);
    run(compressor, Stereo(Samples(std::lround(10 * attack * test_rate), 1)));
    // The peak is held for 5 to 11 ms first.
    run(compressor, Stereo(Samples(test_rate / 5 + 384)));
    EXPECT_NEAR(compressor.reduction_db(), 10 / std::numbers::e, 0.1);
  }
}

TEST(Compressor, TheLouderSideTurnsBothDown) {
  dsp::Compressor compressor(test_rate, {-20, 2, 0, 0s, 0.25s, 0});
  const Stereo output = run(compressor, {Samples(128, 0.01f), Samples(128, -1)});
  EXPECT_NEAR(to_db(output.left[0] / 0.01), -10, 0.001);
  EXPECT_NEAR(to_db(-output.right[0]), -10, 0.001);
}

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
    EXPECT_TRUE(distortion.holds(from_db(-fit.sinad_db()))) << frequency;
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
