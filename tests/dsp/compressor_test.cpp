#include "dsp/dynamics/compressor.hpp"

#include <array>
#include <cmath>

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

/// A sine that is loud from 2.5 s to 3 s.
struct Burst {
  mixtide::Compressor params;
  double frequency;
  double quiet_db;
  double loud_db;
  /// Output over input, as RMS over 5 ms, at each of `burst_times` after the step up, then after the step
  /// down.
  std::array<double, 14> gains_db;

  Samples input() const {
    Samples tone = sine(frequency, 1, 168'000);
    const double quiet = from_db(quiet_db), loud = from_db(loud_db);
    for (std::size_t i = 0; i < tone.size(); ++i) tone[i] *= i >= 120'000 && i < 144'000 ? loud : quiet;
    return tone;
  }
};
constexpr std::array burst_times{15, 20, 30, 50, 100, 200, 450};  // ms

// Recorded from Chromium 156 by record_compressor.html, with its delay of 288 frames taken out.
const Burst chromium[] = {
    {{-24, 12, 30, 0.003s, 0.25s},
     1000,
     -40,
     0,
     {-2.4, -2.4, -2.4, -2.4, -2.4, -2.4, -2.4, -1.2, -0.9, -0.2, 1.0, 2.6, 3.6, 3.7}},
    {{-24, 12, 30, 0.003s, 0.25s},
     100,
     -26,
     -8,
     {1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 2.1, 2.2, 2.4, 2.8, 3.5, 3.7, 3.7}},
    {{-24, 4, 6, 0.01s, 0.1s},
     440,
     -40,
     0,
     {-5.6, -5.7, -5.7, -5.7, -5.7, -5.7, -5.7, 2.4, 3.7, 5.7, 7.9, 9.6, 9.7, 9.7}},
    {{-30, 20, 0, 0.001s, 0.05s},
     100,
     -40,
     0,
     {-10.8, -10.8, -10.8, -10.8, -10.8, -10.8, -10.8, 11.0, 12.7, 14.9, 16.8, 17.1, 17.1, 17.1}},
    {{-30, 20, 0, 0.001s, 0.05s},
     5000,
     -26,
     -8,
     {-3.5, -3.4, -3.4, -3.5, -3.4, -3.5, -3.5, 9.8, 10.8, 12.2, 13.4, 13.4, 13.4, 13.4}},
    {{-18, 3, 10, 0.03s, 0.5s},
     440,
     -40,
     0,
     {-2.0, -2.6, -2.9, -3.0, -3.1, -3.1, -3.1, -2.1, -1.8, -1.1, 0.2, 2.3, 4.2, 5.3}},
    {{-40, 8, 10, 0.1s, 1s},
     1000,
     -26,
     -8,
     {4.6, 3.4, 1.5, -1.4, -4.0, -4.5, -4.6, -3.4, -3.1, -2.5, -1.4, 1.1, 4.1, 7.5}},
    {{-12, 20, 0, 0s, 0.02s},
     1000,
     -40,
     0,
     {-4.2, -4.2, -4.2, -4.2, -4.2, -4.2, -4.2, 5.4, 6.2, 6.7, 6.8, 6.8, 6.8, 6.8}},
    {{-30, 6, 6, 0.05s, 0.1s},
     1000,
     -40,
     0,
     {1.9, -0.6, -4.4, -7.5, -7.8, -7.9, -7.9, 4.0, 6.1, 8.9, 11.7, 13.8, 13.8, 13.8}},
    {{-50, 12, 40, 0s, 0.25s},
     5000,
     -40,
     0,
     {-8.2, -8.2, -8.2, -8.2, -8.2, -8.2, -8.2, -3.4, -2.3, -0.1, 4.1, 9.1, 11.7, 12.2}},
};

TEST(Compressor, AttacksAndReleasesAsChromiumDoes) {
  ErrorBound error("chromium_db", 1.5);
  for (const Burst& burst : chromium) {
    const Samples input = burst.input();
    dsp::Compressor compressor(test_rate, burst.params);
    const Samples output = run(compressor, Stereo(input)).left;
    for (std::size_t i = 0; i < burst.gains_db.size(); ++i) {
      const std::size_t from = (i < 7 ? 120'000 : 144'000) + 48 * burst_times[i % 7];
      const double gain = rms(slice(output, from, from + 240)) / rms(slice(input, from, from + 240));
      EXPECT_TRUE(error.holds(to_db(gain) - burst.gains_db[i]))
          << "row " << &burst - chromium << ", column " << i;
    }
  }
}

TEST(Compressor, GivesTheSameBitsAtAnyQuantumAndNeverLooksAhead) {
  const Samples input = slice(chromium[2].input(), 119'000, 119'000 + 32 * 1024);
  const auto render = [](const Samples& samples, int quantum) {
    dsp::Compressor compressor(test_rate, chromium[2].params);
    return run(compressor, Stereo(samples), [](int) {}, quantum).left;
  };
  const Samples output = render(input, 32);
  EXPECT_EQ(render(input, 1024), output);
  // Up to the step, nothing shows that it is coming.
  Samples cut = slice(input, 0, 1000);
  cut.resize(1024);
  EXPECT_EQ(slice(output, 0, 1000), slice(render(cut, 32), 0, 1000));
}

TEST(Compressor, TurnsOtherSoundDownAndUpWithoutAClick) {
  Stereo input(sine(100, 0.5, test_rate), Samples(test_rate));
  for (int i = 1000; i + 900 < test_rate; i += 9001) std::fill_n(&input.right[i], 900, 2.0f);
  dsp::Compressor compressor(test_rate, {.makeup_db = 0.0f});
  // The first 10 ms are the tone's own attack.
  EXPECT_LT(max_step(slice(run(compressor, input).left, 480)), click);
}

TEST(Compressor, TheLouderSideTurnsBothDown) {
  dsp::Compressor compressor(test_rate, {-20, 2, 0, 0s, 0.25s, 0});
  const Stereo output = run(compressor, {Samples(512, 0.01f), Samples(512, -1)});
  EXPECT_NEAR(to_db(output.left.back() / 0.01), -10, 0.001);
  EXPECT_NEAR(to_db(-output.right.back()), -10, 0.001);
}

}  // namespace
}  // namespace mixtide::test
