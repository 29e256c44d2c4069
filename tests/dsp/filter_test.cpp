#include "dsp/effects/filter.hpp"

#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "core/src/params/effect_params.hpp"
#include "dsp/voice/voice_filter.hpp"
#include "tests/dsp/simd_targets.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

using enum FilterType;
using Complex = std::complex<double>;
using std::numbers::pi;

constexpr FilterType all_types[] = {lowpass, highpass, bandpass, notch,
                                    allpass, peaking,  lowshelf, highshelf};

struct Biquad {
  double b0, b1, b2, a0, a1, a2;
};

/// The coefficients that the Web Audio specification gives.
Biquad web_audio(const mixtide::Filter& params, int rate) {
  const double w = 2 * pi * params.frequency / rate, c = std::cos(w), a = std::pow(10, params.gain_db / 40);
  const double q = std::sin(w) / (2 * params.q), q_db = std::sin(w) / (2 * std::pow(10, params.q / 20));
  const double s = std::sin(w) * std::sqrt(2 * a), up = a + 1, down = a - 1;
  switch (params.type) {
    case lowpass: return {(1 - c) / 2, 1 - c, (1 - c) / 2, 1 + q_db, -2 * c, 1 - q_db};
    case highpass: return {(1 + c) / 2, -1 - c, (1 + c) / 2, 1 + q_db, -2 * c, 1 - q_db};
    case bandpass: return {q, 0, -q, 1 + q, -2 * c, 1 - q};
    case notch: return {1, -2 * c, 1, 1 + q, -2 * c, 1 - q};
    case allpass: return {1 - q, -2 * c, 1 + q, 1 + q, -2 * c, 1 - q};
    case peaking: return {1 + q * a, -2 * c, 1 - q * a, 1 + q / a, -2 * c, 1 - q / a};
    case lowshelf:
      return {a * (up - down * c + s), 2 * a * (down - up * c), a * (up - down * c - s),
              up + down * c + s,       -2 * (down + up * c),    up + down * c - s};
    case highshelf: break;
  }
  return {a * (up + down * c + s), -2 * a * (down + up * c), a * (up + down * c - s),
          up - down * c + s,       2 * (down - up * c),      up - down * c - s};
}

/// The z-transform of some samples at one frequency over the rate.
template <class Sample>
Complex transform(const std::vector<Sample>& samples, double frequency) {
  const double c = std::cos(2 * pi * frequency), s = -std::sin(2 * pi * frequency);
  double real = 0, imaginary = 0;
  for (const Sample *first = samples.data(), *sample = first + samples.size(); sample != first;) {
    const double turned = real * c - imaginary * s;
    imaginary = real * s + imaginary * c;
    real = turned + *--sample;
  }
  return {real, imaginary};
}

Samples whole_impulse_response(dsp::Filter& filter) {
  Samples response = run(filter, Stereo(impulse(1024))).right;
  while (filter.activity() != dsp::Activity::idle && response.size() < 2'000'000) {
    const Samples more = run(filter, Stereo(Samples(1024))).right;
    response.insert(response.end(), more.begin(), more.end());
  }
  return response;
}

TEST(Filter, MatchesWebAudioInLevelAndPhase) {
  struct Setting {
    int rate;
    float frequency, q, gain_db;
  };
  constexpr Setting settings[] = {{48000, 10, 0.7f, 12}, {48000, 60, 8, -24},      {48000, 350, 1, 6},
                                  {44100, 1000, 30, 40}, {48000, 5000, 0.1f, -40}, {48000, 23000, 3, 9},
                                  {192000, 30, 1, -12},  {8000, 3000, 2, 3}};
  ErrorBound level("level_db", 0.1), phase("phase_radians", 0.01);
  for_each_simd_target([&] {
    for (const auto& [rate, frequency, q, gain_db] : settings) {
      for (const FilterType type : all_types) {
        const mixtide::Filter params{type, frequency, q, gain_db};
        dsp::Filter filter(rate, params);
        const Samples response = whole_impulse_response(filter);
        const auto [b0, b1, b2, a0, a1, a2] = web_audio(params, rate);
        for (const double ratio : {0.1, 0.5, 0.97, 1.0, 2.0, 10.0}) {
          const double at = std::min(ratio * frequency / rate, 0.49);
          const Complex expected = transform<double>({b0, b1, b2}, at) / transform<double>({a0, a1, a2}, at);
          const Complex actual = transform(response, at);
          SCOPED_TRACE(testing::Message()
                       << "type " << static_cast<int>(type) << ", " << frequency << " x " << ratio);
          if (std::abs(expected) < 1e-3) {
            EXPECT_LT(std::abs(actual), 1.1e-3);
          } else {
            EXPECT_TRUE(level.holds(to_db(std::abs(actual / expected))));
            EXPECT_TRUE(phase.holds(std::arg(actual / expected)));
          }
        }
      }
    }
  });
}

/// A Butterworth lowpass by trapezoidal integration, a frame at a time, swept evenly in octaves.
Samples swept_butterworth(Samples samples, double from, double to, int sweep_frames) {
  double band_state = 0, low_state = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double g = std::tan(pi * from * std::pow(to / from, std::min(1.0 * i / sweep_frames, 1.0)));
    const double high = (samples[i] - (std::numbers::sqrt2 + g) * band_state - low_state) /
                        (1 + g * (std::numbers::sqrt2 + g));
    const double band = g * high + band_state, low = g * band + low_state;
    band_state = g * high + band;
    low_state = g * band + low;
    samples[i] = static_cast<float>(low);
  }
  return samples;
}

TEST(Filter, SweepsPerSample) {
  constexpr float butterworth_db = -3.0103f;
  const Stereo input(noise(2048, 1), noise(2048, 2));
  for_each_simd_target([&] {
    for (const int frames : {3, 100, 1001}) {
      dsp::Filter filter(test_rate, {lowpass, 18000, butterworth_db});
      filter.set({lowpass, 48, butterworth_db}, frames);
      const Stereo output = run(filter, input, [](int) {}, 512);
      EXPECT_LT(max_difference(output.left, swept_butterworth(input.left, 0.375, 0.001, frames)), 2e-5);
      EXPECT_LT(max_difference(output.right, swept_butterworth(input.right, 0.375, 0.001, frames)), 2e-5);
    }
  });
}

TEST(Filter, StaysBoundedUnderWildSweeps) {
  for_each_simd_target([] {
    std::mt19937 random(1);
    dsp::Filter filter(test_rate, {});
    const auto sweep = [&](int) {
      const float frequency = random() % 2 ? 10.0f + random() % 100 : 24000.0f - random() % 20000;
      filter.set({all_types[random() % 8], frequency, 1.0f + random() % 12, 6},
                 static_cast<int>(random() % 40));
    };
    EXPECT_LT(peak(run(filter, Stereo(noise(2 * test_rate, 1)), sweep, 32).left), 20);
  });
}

TEST(Filter, ClampsItsFrequency) {
  const auto render = [](float frequency) {
    dsp::Filter filter(test_rate, std::get<Filter>(detail::clamped_effect(Filter{lowpass, frequency})));
    return run(filter, Stereo(sine(1000, 0.5, 4096))).left;
  };
  EXPECT_EQ(render(0), render(10));
  EXPECT_EQ(render(-1), render(10));
  EXPECT_LT(max_difference(render(44100), sine(1000, 0.5, 4096)), 1e-3);
  EXPECT_EQ(render(3e38f), render(44100));
}

TEST(Filter, ChangesBetweenAnyTwoTypesWithoutAClick) {
  for (const FilterType from : all_types) {
    for (const FilterType to : all_types) {
      dsp::Filter filter(test_rate, {from, 200, 1, -6});
      const auto change = [&](int frame) {
        if (frame == 2048) filter.set({to, 20000, 1, -6}, change_frames);
        if (frame == 4096) filter.set({from, 200, 1, -6}, change_frames);
      };
      EXPECT_LT(max_step(run(filter, Stereo(sine(100, 0.5, 6144)), change).left), click);
    }
  }
}

TEST(VoiceFilter, IsAButterworthWhateverTheFrameCounts) {
  const Stereo input(noise(4000, 1), noise(4000, 2));
  for_each_simd_target([&] {
    for (const bool stereo : {false, true}) {
      dsp::VoiceFilter filter;
      filter.set(0.01f, 0);
      filter.set(0.2f, 777);
      Stereo output = input;
      for (int first = 0, count = 1; first < input.frames(); first += count, count = count * 7 % 331) {
        output.work_on(first, std::min(count, input.frames() - first),
                       [&](dsp::Block block) { filter.process(block.planes(0, stereo ? 2 : 1)); });
      }
      EXPECT_LT(max_difference(output.left, swept_butterworth(input.left, 0.01, 0.2, 777)), 2e-5);
      EXPECT_LT(
          max_difference(output.right, stereo ? swept_butterworth(input.right, 0.01, 0.2, 777) : input.right),
          2e-5);
    }
  });
}

TEST(VoiceFilter, GoesInAndOutWithoutAClick) {
  constexpr int period = 4944;  // 103 ms
  const Samples input = sine(100, 0.5, 10 * period);
  Samples output = input;
  dsp::VoiceFilter filter;
  for (int turn = 0; turn < 10; ++turn) {
    EXPECT_EQ(filter.active(), turn % 2 == 1);
    filter.set(turn % 2 == 0 ? 200.0f / test_rate : 0, change_frames);
    for (int i = 0; i < period; i += 48) filter.process({&output[turn * period + i], 0, 1, 48});
  }
  EXPECT_LT(max_step(output), click);
  EXPECT_NEAR(fit_tone(slice(output, 2000, period), 100).amplitude, 0.5 / std::sqrt(1 + 1 / 16.0), 1e-3);
  EXPECT_EQ(slice(output, 9 * period + change_frames), slice(input, 9 * period + change_frames));
}

TEST(VoiceFilter, SkippingKeepsTimeAndForgetsSound) {
  dsp::VoiceFilter filter;
  filter.set(0.01f, 0);
  Samples before = noise(64, 1), after = noise(64, 2);
  filter.process({before.data(), 0, 1, 64});
  filter.set(0.1f, 500);
  filter.skip(500);
  filter.process({after.data(), 0, 1, 64});
  EXPECT_LT(max_difference(after, swept_butterworth(noise(64, 2), 0.1, 0.1, 1)), 1e-6);
  filter.reset();
  EXPECT_FALSE(filter.active());
}

}  // namespace
}  // namespace mixtide::test
