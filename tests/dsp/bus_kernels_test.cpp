#include "dsp/base/bus_kernels.hpp"

#include <cmath>
#include <set>
#include <string>

#include "dsp/base/level_window.hpp"
#include "dsp/base/simd.hpp"
#include "dsp/base/spectrum.hpp"
#include "tests/dsp/simd_targets.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

Stereo stereo_noise(int frames, unsigned seed) {
  return {noise(frames, seed), noise(frames, seed + 100)};
}

TEST(SimdTargets, EachIsReallyDispatchedTo) {
  std::set<std::string> names;
  for_each_simd_target([&] { names.insert(dsp::choose_simd_target()); });
  EXPECT_EQ(names.size(), hwy::SupportedAndGeneratedTargets().size());
}

dsp::Level level_of(Stereo signal) {
  dsp::Level level;
  signal.work_on([&](dsp::Block block) { level = dsp::measure(block); });
  return level;
}

/// Checks `kernel(into, from, ramp)` against `expected(into, from, gain)` under ramps from 0.25 to 1 that end
/// before, inside and after the block.
template <class Kernel, class Expected>
void check_ramped(Kernel kernel, Expected expected) {
  constexpr int frames = 64;
  for_each_simd_target([&] {
    for (const int length : {0, 1, 13, 32, 63, 64, 200}) {
      SCOPED_TRACE(length);
      const Stereo before = stereo_noise(frames, 1);
      Stereo into = before, from = stereo_noise(frames, 2);
      dsp::Ramp ramp(0.25f);
      ramp.move_to(1, length);
      into.work_on([&](dsp::Block a) { from.work_on([&](dsp::Block b) { kernel(a, b, ramp); }); });
      EXPECT_EQ(ramp.frames_left(), std::max(length - frames, 0));
      for (int i = 0; i < frames; ++i) {
        const double gain = i < length ? 0.25 + 0.75 * i / length : 1, slack = i < length ? 2e-7 : 0;
        ASSERT_NEAR(into.left[i], static_cast<float>(expected(before.left[i], from.left[i], gain)), slack)
            << i;
        ASSERT_NEAR(into.right[i], static_cast<float>(expected(before.right[i], from.right[i], gain)), slack)
            << i;
      }
    }
  });
}

TEST(BusKernels, ScaleFollowsItsRamp) {
  check_ramped([](dsp::Block into, dsp::Block, dsp::Ramp& ramp) { dsp::scale(into, ramp); },
               [](double into, double, double gain) { return into * gain; });
}

TEST(BusKernels, AccumulateFollowsItsRamp) {
  check_ramped(dsp::accumulate, [](double into, double from, double gain) { return into + from * gain; });
}

TEST(BusKernels, CrossfadeFollowsItsRamp) {
  check_ramped(dsp::crossfade,
               [](double into, double from, double share) { return from + share * (into - from); });
}

TEST(BusKernels, ScaleTakesAGainForEachFrame) {
  for_each_simd_target([] {
    const Samples gains = noise(32, 3);
    Stereo actual = stereo_noise(32, 1), expected = actual;
    for (int i = 0; i < 32; ++i) {
      expected.left[i] *= gains[i];
      expected.right[i] *= gains[i];
    }
    actual.work_on([&](dsp::Block block) { dsp::scale(block, gains.data()); });
    EXPECT_EQ(actual, expected);
  });
}

TEST(BusKernels, MeasureSeesEverySample) {
  for_each_simd_target([] {
    for (int place = 0; place < 64; ++place) {
      Stereo signal = stereo_noise(32, 1);
      float& sample = (place < 32 ? signal.left : signal.right)[place % 32];
      sample = -2;
      const dsp::Level level = level_of(signal);
      EXPECT_EQ(level.peak, 2);
      EXPECT_NEAR(level.energy, 32 * (std::pow(rms(signal.left), 2) + std::pow(rms(signal.right), 2)), 1e-5);
      for (const float bad : {NAN, -INFINITY}) {
        sample = bad;
        EXPECT_FALSE(std::isfinite(level_of(signal).energy));
      }
    }
  });
}

TEST(BusKernels, DistributeAddsToEachChannelAlongItsLine) {
  for_each_simd_target([] {
    for (int heard = 0; heard <= dsp::most_outputs; ++heard) {
      const int frames = 29 + heard;
      Samples source = noise(frames, 1), first = noise(16, 2), last = noise(16, 3);
      source.resize(frames + dsp::max_lanes);
      for (int k = heard; k < 16; ++k) first[k * 7 % 16] = last[k * 7 % 16] = 0;
      dsp::Planar memory(16, 64);
      const dsp::Block block = memory.block(frames);
      for (int c = 0; c < 16; ++c) std::fill_n(block[c], 64, 1.0f);
      dsp::distribute(source.data(), block, first.data(), last.data());
      for (int c = 0; c < 16; ++c) {
        for (int i = 0; i < 64; ++i) {
          const double gain = first[c] + (double{last[c]} - first[c]) * i / frames;
          ASSERT_NEAR(block[c][i], i < frames ? 1 + gain * source[i] : 1, 1e-6)
              << heard << " " << c << " " << i;
        }
      }
    }
  });
}

TEST(BusKernels, InterleaveWritesExactlyItsFrames) {
  for_each_simd_target([] {
    for (int frames = 0; frames < 20; ++frames) {
      Stereo signal = stereo_noise(frames + 1, 1);
      Samples expected = interleave(slice(signal.left, 1), slice(signal.right, 1));
      expected.insert(expected.begin(), 9);
      expected.push_back(9);
      Samples out(expected.size(), 9);
      signal.work_on([&](dsp::Block block) { dsp::interleave(block.part(1, frames), out.data() + 1); });
      EXPECT_EQ(out, expected);
    }
  });
}

TEST(LevelWindow, ReadsASteadyLevelAndForgetsItAfterAboutItsLength) {
  for (const int quantum : {32, 128, 1024}) {
    for (const float seconds : {0.01f, 0.1f}) {
      SCOPED_TRACE(testing::Message() << quantum << " frames, " << seconds << " s");
      dsp::LevelWindow window(test_rate, quantum, seconds);
      EXPECT_TRUE(window.silent());
      Stereo signal(Samples(quantum, 0.5f), Samples(quantum, 0));
      for (int i = 0; i < 203; ++i) window.add(level_of(signal));
      EXPECT_NEAR(window.rms(), std::sqrt(0.125), 1e-6);
      EXPECT_EQ(window.peak(), 0.5f);

      int frames = 0;
      for (; !window.silent() && frames < test_rate; frames += quantum) window.add({});
      EXPECT_NEAR(frames, seconds * test_rate, std::max<double>(0.1 * seconds * test_rate, quantum));
      EXPECT_EQ(window.rms(), 0);
    }
  }
}

TEST(LevelWindow, ShowsAPeakAtOnceUntilReset) {
  dsp::LevelWindow window(test_rate, 32, 0.1f);
  window.add({.peak = 0.75f, .energy = 1});
  EXPECT_EQ(window.peak(), 0.75f);
  window.reset();
  EXPECT_TRUE(window.silent());
  EXPECT_EQ(window.rms(), 0);
}

TEST(Spectrum, ScalesAToneAsWebAudioDoes) {
  for (const int count : {64, 100, 1024}) {
    std::vector<std::uint8_t> bins(count);
    dsp::byte_spectrum(sine(20, 0.01, 2 * count, 2 * count), bins);
    // On a bin, half the amplitude times the window's three terms: 0.42, 0.5 / 2 and 0.08 / 2.
    const double window[] = {0.42, 0.25, 0.04};
    for (int bin = 0; bin < count; ++bin) {
      const int offset = std::abs(bin - 20);
      EXPECT_EQ(bins[bin], offset < 3 ? std::floor((to_db(0.005 * window[offset]) + 100) * 255 / 70) : 0)
          << bin;
    }
  }
}

TEST(Spectrum, SaturatesAtBothEnds) {
  for (const int count : {1, 16}) {
    std::vector<std::uint8_t> bins(count, 7);
    dsp::byte_spectrum(Samples(2 * count, 1), bins);
    EXPECT_EQ(bins[0], 255);
    dsp::byte_spectrum(Samples(2 * count, 0), bins);
    EXPECT_EQ(bins, std::vector<std::uint8_t>(count, 0));
  }
}

}  // namespace
}  // namespace mixtide::test
