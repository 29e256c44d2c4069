#include "dsp/voice/voice_kernels.hpp"

#include <cmath>
#include <numbers>

#include "tests/dsp/simd_targets.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {
namespace {

using dsp::Interpolation;

/// The value at `position`, in plain double arithmetic.
double reference(Interpolation kind, const dsp::SincTable& table, const float* source, dsp::Step position) {
  const float* x = source + (position >> 32);
  const double t = static_cast<double>(position & 0xFFFFFFFF) / 0x1p32;
  if (kind == Interpolation::none) return x[0];
  if (kind == Interpolation::linear) return x[0] * (1 - t) + x[1] * t;
  if (kind == Interpolation::cubic) {
    return 0.5 *
           (2.0 * x[0] + (double{x[1]} - x[-1]) * t + (2.0 * x[-1] - 5.0 * x[0] + 4.0 * x[1] - x[2]) * t * t +
            (3.0 * x[0] - x[-1] - 3.0 * x[1] + x[2]) * t * t * t);
  }
  const double phase = t * (1 << table.phase_bits);
  const float* row = table.rows.get() + 2 * table.taps * static_cast<int>(phase);
  double sum = 0;
  for (int tap = 0; tap < table.taps; ++tap) {
    sum += (row[tap] + (phase - std::floor(phase)) * row[table.taps + tap]) * x[tap - (table.taps / 2 - 1)];
  }
  return sum;
}

void check_kernels(Interpolation kind, double ratio, double glide, std::uint32_t fraction, int frames) {
  SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << " step " << ratio << " glide "
                                  << glide << " frames " << frames);
  dsp::Run run{.step = dsp::to_step(ratio),
               .glide = static_cast<dsp::Step>(glide * 0x1p32),
               .fraction = fraction,
               .frames = frames,
               .gain = {0.9f, 0.2f, 0.3f, 0.4f},
               .slope = {-1e-3f, 2e-3f, 1e-3f, -5e-4f}};
  const dsp::Step largest = run.step + std::max<dsp::Step>(run.glide, 0) * frames;
  run.table = &dsp::SincTables::get().for_step(largest);
  // Exactly the promised reach, so that AddressSanitizer sees a kernel that reads beyond it.
  const dsp::Reach reach = dsp::reach(kind, run.table, largest, frames);
  const Samples left = noise(reach.before + reach.after, 1), right = noise(left.size(), 2);
  run.source = {left.data() + reach.before, right.data() + reach.before};

  for (const int stereo : {0, 1}) {
    const Samples bed = noise(frames + dsp::max_lanes, 3);
    std::array<Samples, 2> mixed{bed, bed}, copied{bed, bed}, want_mixed{bed, bed}, want_copied;
    const dsp::KernelPair kernels = dsp::voice_kernels()[static_cast<int>(kind)][stereo];
    run.out = {mixed[0].data(), mixed[1].data()};
    kernels.mix(run);
    run.out = {copied[0].data(), copied[1].data()};
    kernels.copy(run);

    for (int i = 0; i < frames; ++i) {
      const dsp::Step position = fraction + run.step * i + run.glide * (i * (i - 1) / 2);
      const double l = reference(kind, *run.table, run.source[0], position);
      const double r = reference(kind, *run.table, run.source[stereo], position);
      const auto gain = [&](int index) { return run.gain[index] + double{run.slope[index]} * i; };
      want_copied[0].push_back(l);
      want_copied[1].push_back(r);
      want_mixed[0][i] += l * gain(0) + stereo * r * gain(2);
      want_mixed[1][i] += r * gain(1) + stereo * l * gain(3);
    }
    for (const int c : {0, 1}) ASSERT_LT(max_difference(mixed[c], want_mixed[c]), 1e-5);
    for (int c = 0; c <= stereo; ++c)
      ASSERT_LT(max_difference(slice(copied[c], 0, frames), want_copied[c]), 5e-6);
  }
}

TEST(VoiceKernels, MatchAPlainReferenceOnEveryTarget) {
  for_each_simd_target([] {
    for (const int frames : {1, 7, 8, 67, 128}) {
      check_kernels(Interpolation::none, 1, 0, 0, frames);
      for (const auto kind : {Interpolation::linear, Interpolation::cubic, Interpolation::sinc}) {
        // Either side of each change of window or table.
        for (const double ratio : {0.01, 0.66, 0.67, 0.857, 0.858, 0.91875, 1.0, 1.001, 1.142, 1.143, 1.33,
                                   1.34, 1.5, 1.51, 2.0, 2.01, 7.3, 40.0}) {
          for (const std::uint32_t fraction : {0U, 0x6789ABCDU, 0xFFFFFFFFU})
            check_kernels(kind, ratio, 0, fraction, frames);
        }
        check_kernels(kind, 0.9, 0.004, 123456, frames);
        check_kernels(kind, 3.0, -0.02, 123456, frames);
      }
    }
  });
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
