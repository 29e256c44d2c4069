#include "dsp/voice/voice_kernels.hpp"

#include <cmath>
#include <numbers>

#include "tests/dsp/simd_targets.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {
namespace {

using dsp::Interpolation;
using dsp::SampleType;

/// The value at `position`, in plain double arithmetic.
double reference(Interpolation kind, const dsp::SincTable& table, const float* source, dsp::Step position) {
  const float* x = source + (position >> 32);
  const double t = static_cast<double>(position & 0xFFFFFFFF) / 0x1p32;
  if (kind == Interpolation::none) return x[0];
  if (kind == Interpolation::linear) return x[0] * (1 - t) + x[1] * t;
  if (kind == Interpolation::cubic) {
    return -x[-1] * t * (t - 1) * (t - 2) / 6 + x[0] * (t + 1) * (t - 1) * (t - 2) / 2 -
           x[1] * (t + 1) * t * (t - 2) / 2 + x[2] * (t + 1) * t * (t - 1) / 6;
  }
  const double phase = t * (1 << table.phase_bits);
  const float* row = table.rows + 2 * table.taps * static_cast<int>(phase);
  const double from_middle = (phase - std::floor(phase) - 0.5) * 0x1p32;
  double sum = 0;
  for (int tap = 0; tap < table.taps; ++tap)
    sum += (row[tap] + from_middle * row[table.taps + tap]) * x[tap - (table.taps / 2 - 1)];
  return sum;
}

/// A channel in both types, with the same values.
struct Plane {
  explicit Plane(Samples values, float scale = 0x1p-15f)
      : floats(std::move(values)), integers(floats.size()) {
    for (std::size_t i = 0; i < floats.size(); ++i) {
      integers[i] = static_cast<std::int16_t>(std::lround(floats[i] / scale));
      floats[i] = static_cast<float>(integers[i]) * scale;
    }
  }
  const void* at(SampleType type, int frame) const {
    return type == SampleType::int16 ? static_cast<const void*>(&integers[frame]) : &floats[frame];
  }

  Samples floats;
  std::vector<std::int16_t> integers;
};

void check_kernels(Interpolation kind, double ratio, double glide, std::uint32_t fraction, int frames) {
  SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << " step " << ratio << " glide "
                                  << glide << " fraction " << fraction << " frames " << frames);
  dsp::Run run{.step = dsp::to_step(ratio),
               .glide = static_cast<dsp::Step>(glide * 0x1p32),
               .fraction = fraction,
               .frames = frames,
               .gain = {0.9f, 0.2f, 0.3f, 0.4f},
               .slope = {-1e-3f, 2e-3f, 1e-3f, -5e-4f},
               .scale = 1.6e-5f};
  const dsp::Step largest = run.step + std::max<dsp::Step>(run.glide, 0) * frames;
  const dsp::SincTables& tables = dsp::SincTables::get();
  run.table = glide == 0 ? &tables.settle(run.step, run.fraction) : &tables.for_step(largest);
  // Exactly the promised reach, so that AddressSanitizer sees a kernel that reads beyond it.
  const dsp::Reach reach = dsp::reach(kind, run.table, largest, frames);
  const Plane left(noise(reach.before + reach.after, 1), run.scale);
  const Plane right(noise(reach.before + reach.after, 2), run.scale);

  for (const int stereo : {0, 1}) {
    const Samples bed = noise(frames + dsp::max_lanes, 3);
    std::array<Samples, 2> want_mixed{bed, bed}, want_copied;
    for (int i = 0; i < frames; ++i) {
      const dsp::Step position = run.fraction + run.step * i + run.glide * (i * (i - 1) / 2);
      const double l = reference(kind, *run.table, &left.floats[reach.before], position);
      const double r = stereo ? reference(kind, *run.table, &right.floats[reach.before], position) : l;
      const auto gain = [&](int index) { return run.gain[index] + double{run.slope[index]} * i; };
      want_copied[0].push_back(l);
      want_copied[1].push_back(r);
      want_mixed[0][i] += l * gain(0) + stereo * r * gain(2);
      want_mixed[1][i] += r * gain(1) + stereo * l * gain(3);
    }

    for (const SampleType type : {SampleType::float32, SampleType::int16}) {
      std::array<Samples, 2> mixed{bed, bed}, copied{bed, bed};
      const dsp::KernelPair kernels = dsp::voice_kernels()[static_cast<int>(kind)][stereo];
      run.type = type;
      run.source = {left.at(type, reach.before), right.at(type, reach.before)};
      run.out = {mixed[0].data(), mixed[1].data()};
      kernels.mix(run);
      run.out = {copied[0].data(), copied[1].data()};
      kernels.copy(run);
      const bool rounded_weights =
          type == SampleType::int16 && kind == Interpolation::sinc && run.table->taps == dsp::short_taps;
      const double error = rounded_weights ? 8e-5 : 5e-6;
      for (const int c : {0, 1}) ASSERT_LT(max_difference(mixed[c], want_mixed[c]), 2 * error);
      for (int c = 0; c <= stereo; ++c)
        ASSERT_LT(max_difference(slice(copied[c], 0, frames), want_copied[c]), error);
    }
  }
}

TEST(VoiceKernels, MatchAPlainReferenceOnEveryTarget) {
  for_each_simd_target([] {
    for (const int frames : {1, 7, 8, 67, 128}) {
      check_kernels(Interpolation::none, 1, 0, 0, frames);
      for (const auto kind : {Interpolation::linear, Interpolation::cubic, Interpolation::sinc}) {
        // Either side of each change of window or table.
        for (const double ratio : {0.01, 0.66, 0.67, 0.857, 0.858, 1.0, 1.001, 1.142, 1.143, 1.166, 1.167,
                                   1.33, 1.34, 1.38, 2.0, 2.01, 7.3, 40.0, 130.0}) {
          for (const std::uint32_t fraction : {0U, 0x6789ABCDU, 0xFFFFFFFFU})
            check_kernels(kind, ratio, 0, fraction, frames);
        }
        check_kernels(kind, 0.9, 0.001, 123456, frames);
        check_kernels(kind, 0.9, 0.004, 123456, frames);
        check_kernels(kind, 3.0, -0.02, 123456, frames);
        check_kernels(kind, 12.0, 0.03, 0xF0000000, frames);
      }
    }
  });
}

TEST(VoiceKernels, GoRoundEachCycleFromAnyPhase) {
  for_each_simd_target([] {
    for (const auto& [frames, phases] : {std::pair{147, 160}, {147, 640}, {160, 147}, {2, 3}, {1, 2}}) {
      const double ratio = static_cast<double>(frames) / phases;
      for (const int phase : {0, 1, phases / 2, phases - 1}) {
        auto fraction = static_cast<std::uint32_t>(0x1p32 * phase / phases) + 60000;
        check_kernels(Interpolation::sinc, ratio, 0, fraction, 700);
        EXPECT_NE(dsp::SincTables::get().settle(dsp::to_step(ratio), fraction).cycle, nullptr);
        EXPECT_NEAR(fraction, 0x1p32 * phase / phases, 1);
      }
    }
  });
}

TEST(SincTables, LeaveAPlayheadThatIsBetweenPhases) {
  std::uint32_t fraction = 1U << 20U;
  EXPECT_EQ(dsp::SincTables::get().settle(dsp::to_step(0.91875), fraction).cycle, nullptr);
  EXPECT_EQ(fraction, 1U << 20U);
}

TEST(SincTables, CannotOverflowOnTheLoudestSamples) {
  const dsp::SincTable& table = dsp::SincTables::get().for_step(dsp::unit_step);
  for (const dsp::IntegerRow& row : std::span(table.integer_rows, 1U << table.phase_bits)) {
    int sum = 0;
    for (int tap = 0; tap < table.taps; ++tap) sum += std::abs(row.middle[tap]) + std::abs(row.change[tap]);
    EXPECT_LT(sum, 1 << 16);
  }
}

/// A tone of half full scale in a 44.1 kHz source, played at 48 kHz.
ToneFit played_tone(Interpolation kind, SampleType type, double hertz, double pitch) {
  constexpr int frames = 1024;
  const double ratio = pitch * 44100 / 48000;
  Samples out(frames + dsp::max_lanes);
  dsp::Run run{
      .out = {out.data()}, .step = dsp::to_step(ratio), .frames = frames, .scale = 0x1p-15f, .type = type};
  run.table = &dsp::SincTables::get().settle(run.step, run.fraction);
  const dsp::Reach reach = dsp::reach(kind, run.table, run.step, frames);
  const Samples tone = sine(hertz, 0.5, reach.before + reach.after, 44100);
  const Plane rounded(tone);
  run.source[0] = type == SampleType::int16 ? rounded.at(type, reach.before) : &tone[reach.before];
  dsp::voice_kernels()[static_cast<int>(kind)][0].copy(run);
  return fit_tone(slice(out, 0, frames), hertz * pitch);
}

TEST(VoiceKernels, SincIsCleanAtAnyPitch) {
  for_each_simd_target([] {
    for (const double hertz : {1000, 5000, 10000, 15000}) {
      // Whatever is played below the output's Nyquist frequency.
      for (int semitones = -24; semitones <= 36 && hertz * std::exp2(semitones / 12.0) < 24000; ++semitones) {
        const double pitch = std::exp2(semitones / 12.0);
        EXPECT_GE(played_tone(Interpolation::sinc, SampleType::float32, hertz, pitch).sinad_db(), 90)
            << hertz << " Hz at " << pitch;
        EXPECT_GE(played_tone(Interpolation::sinc, SampleType::int16, hertz, pitch).sinad_db(), 80)
            << hertz << " Hz at " << pitch;
      }
    }
  });
}

TEST(VoiceKernels, CubicHasTheErrorOfAFourthOrderTerm) {
  // Lagrange's remainder is w^4 (t + 1) t (t - 1) (t - 2) / 24, which varies by 0.0072 w^4 rms.
  const double w = 2 * std::numbers::pi * 2000 / 44100;
  EXPECT_NEAR(played_tone(Interpolation::cubic, SampleType::float32, 2000, 1).sinad_db(),
              -to_db(0.0072 * std::pow(w, 4)), 1);
}

TEST(Pan, FollowsTheWebAudioLaw) {
  constexpr double quarter = std::numbers::pi / 2;
  for (int i = -100; i <= 100; ++i) {
    const float pan = static_cast<float>(i) / 100;
    const dsp::PanGains mono = dsp::pan_gains(pan, 1, false);
    EXPECT_NEAR(mono[0], std::cos((pan + 1) * quarter / 2), 3e-7);
    EXPECT_NEAR(mono[1], std::sin((pan + 1) * quarter / 2), 3e-7);
    const double b = (pan <= 0 ? pan + 1 : pan) * quarter;
    const auto want = pan <= 0 ? std::array{1.0, std::sin(b), std::cos(b), 0.0}
                               : std::array{std::cos(b), 1.0, 0.0, std::sin(b)};
    for (int k = 0; k < 4; ++k) EXPECT_NEAR(dsp::pan_gains(pan, 1, true)[k], want[k], 3e-7);
  }
  EXPECT_EQ(dsp::pan_gains(0, 1, true), (dsp::PanGains{1, 1, 0, 0}));
}

}  // namespace
}  // namespace mixtide::test
