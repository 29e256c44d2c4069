// What all the built-in effects promise alike.
#include <cmath>

#include "core/src/params/effect_params.hpp"
#include "dsp/base/denormals.hpp"
#include "dsp/dynamics/compressor.hpp"
#include "dsp/effects/delay.hpp"
#include "dsp/effects/filter.hpp"
#include "dsp/effects/gain.hpp"
#include "dsp/effects/reverb.hpp"
#include "tests/dsp/simd_targets.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

using dsp::Activity;

// Each case has two settings that differ in everything.
struct FilterCase {
  using Effect = dsp::Filter;
  static constexpr Filter first{FilterType::lowpass, 200, 1, 0};
  static constexpr Filter second{FilterType::peaking, 90, 2, -9};
};
struct ReverbCase {
  using Effect = dsp::Reverb;
  static constexpr Reverb first{0.4s, 0.9f, 0, 0s, 3};
  static constexpr Reverb second{0.8s, 0.5f, 1, 0.0251s, 8};
};
struct CompressorCase {
  using Effect = dsp::Compressor;
  static constexpr Compressor first{};
  static constexpr Compressor second{-40, 3, 0, 0s, 1ms, 2};
};
struct DelayCase {
  using Effect = dsp::Delay;
  static constexpr Delay first{0.0125s, 0.3f, 0.35f};
  static constexpr Delay second{0.002s, 0.1f, 0.6f};
};
struct GainCase {
  using Effect = dsp::Gain;
  static constexpr Gain first{0};
  static constexpr Gain second{-30};
};

/// `values` with each number at `x`, or for a threshold at `-x`, and then brought into its range.
template <class Values>
Values all_at(Values values, double x) {
  detail::for_each_row(detail::descriptor<Values>.params, [&](const auto& param) {
    auto& field = param.field(values);
    if constexpr (!std::is_enum_v<std::remove_reference_t<decltype(field)>>)
      detail::from_number(detail::clamped(param, param.key == "thresholdDb" ? -x : x), field);
  });
  return values;
}

template <class Case>
class EveryEffect : public testing::Test {
 protected:
  typename Case::Effect effect{test_rate, Case::first};
  const Stereo input{noise(8192, 1), noise(8192, 2)};

  Stereo fresh_output(const decltype(Case::first)& params) const {
    typename Case::Effect fresh(test_rate, params);
    return run(fresh, input);
  }
};
using Cases = testing::Types<FilterCase, ReverbCase, CompressorCase, GainCase, DelayCase>;
TYPED_TEST_SUITE(EveryEffect, Cases);

TYPED_TEST(EveryEffect, ChangesWithoutAClickEvenMidRamp) {
  for (const int period : {3 * test_quantum, 37 * test_quantum}) {
    const auto flip = [&](int frame) {
      if (frame % period == 0)
        this->effect.set(frame / period % 2 ? TypeParam::second : TypeParam::first, change_frames);
    };
    // Faded in, since a reverb repeats a sudden onset.
    Samples tone = sine(100, 0.5, test_rate);
    for (int i = 0; i < 4800; ++i) tone[i] *= i / 4800.0f;
    this->effect.reset();
    EXPECT_LT(max_step(run(this->effect, Stereo(tone), flip).left), click) << period;
  }
}

// WebAssembly has no flush-to-zero, and the loud side keeps the effect from going idle.
TYPED_TEST(EveryEffect, OneSideDiesAwayWithNoDenormals) {
  Stereo signal(noise(2 * test_rate, 1), impulse(2 * test_rate));
  {
    const dsp::FlushToZero flush_to_zero;
    signal = run(this->effect, signal);
  }
  EXPECT_EQ(std::ranges::count_if(signal.right, [](float x) { return std::fpclassify(x) == FP_SUBNORMAL; }),
            0);
}

TYPED_TEST(EveryEffect, TheSameParametersChangeNoSampleEvenMidRamp) {
  typename TypeParam::Effect undisturbed(test_rate, TypeParam::first);
  undisturbed.set(TypeParam::second, 3000);
  this->effect.set(TypeParam::second, 3000);
  const auto repeat = [&](int frame) { this->effect.set(TypeParam::second, frame % 256); };
  EXPECT_EQ(run(this->effect, this->input, repeat), run(undisturbed, this->input));
}

TYPED_TEST(EveryEffect, ARampOfNoFramesIsAJump) {
  this->effect.set(TypeParam::second, 0);
  EXPECT_EQ(this->effect.activity(), Activity::idle);
  EXPECT_EQ(run(this->effect, this->input), this->fresh_output(TypeParam::second));
}

TYPED_TEST(EveryEffect, SettlesOnItsTargetThroughSilence) {
  this->effect.set(TypeParam::second, change_frames);
  run(this->effect, Stereo(Samples(640)));
  EXPECT_EQ(this->effect.activity(), Activity::settling);
  run(this->effect, Stereo(Samples(128)));
  EXPECT_EQ(this->effect.activity(), Activity::idle);
  EXPECT_EQ(run(this->effect, this->input), this->fresh_output(TypeParam::second));
}

TYPED_TEST(EveryEffect, FallsExactlySilentAndIsThenAsNew) {
  Stereo last = run(this->effect, Stereo(impulse(test_quantum)));
  for (int frames = 0; this->effect.activity() != Activity::idle; frames += test_quantum) {
    ASSERT_LT(frames, 4 * test_rate);
    const bool rang = this->effect.activity() == Activity::ringing;
    last = run(this->effect, Stereo(Samples(test_quantum)));
    if (!rang) {
      ASSERT_EQ(peak(last.left), 0);
    } else if (this->effect.activity() != Activity::ringing) {
      EXPECT_LT(peak(last.left), 1e-6) << "the tail was cut while it could be heard";
    }
  }
  EXPECT_EQ(peak(run(this->effect, Stereo(Samples(1024))).left), 0);
  EXPECT_EQ(run(this->effect, this->input), this->fresh_output(TypeParam::first));
}

TYPED_TEST(EveryEffect, ResetRecoversFromNanAndFinishesRamps) {
  for_each_simd_target([&] {
    Stereo poisoned(noise(test_rate + 4096, 3));
    poisoned.left[5] = NAN;
    poisoned.right[300] = INFINITY;
    run(this->effect, poisoned);
    this->effect.set(TypeParam::second, change_frames);
    this->effect.reset();
    EXPECT_EQ(this->effect.activity(), Activity::idle);
    EXPECT_EQ(run(this->effect, this->input), this->fresh_output(TypeParam::second));
  });
}

TYPED_TEST(EveryEffect, StaysBoundedAtTheEndsOfItsRanges) {
  for (const int rate : {8000, 384000}) {
    typename TypeParam::Effect extreme(rate, TypeParam::first);
    for (const float value : {0.0f, 3e38f, -3e38f, 1e-38f, -1.0f, 1e9f}) {
      extreme.set(all_at(TypeParam::second, value), change_frames);
      EXPECT_LT(peak(run(extreme, this->input).left), 1e4) << value << " at " << rate;
    }
  }
}

TYPED_TEST(EveryEffect, RampsAlikeOnEveryTargetAndQuantum) {
  const auto render = [&](int quantum) {
    typename TypeParam::Effect ramped(test_rate, TypeParam::first);
    const auto change = [&](int frame) {
      if (frame == 2048) ramped.set(TypeParam::second, 3001);
    };
    return run(ramped, this->input, change, quantum).right;
  };
  const Samples expected = render(test_quantum);
  for_each_simd_target([&] {
    for (const int quantum : {32, 1024})
      EXPECT_LT(max_difference(render(quantum), expected), 2e-5) << quantum;
  });
}

TEST(Delay, EchoesFallByTheFeedback) {
  for (const int frames : {48, 100, 12000, 480000}) {
    dsp::Delay delay(test_rate, {Seconds(1.0 * frames / test_rate), 0.5f, 0.25f});
    const Stereo output = run(delay, Stereo(impulse((frames * 5 / 2 / test_quantum + 1) * test_quantum)));
    Samples expected(output.left.size());
    expected[0] = 0.75f;
    for (std::size_t echo = 1; echo * frames < expected.size(); ++echo)
      expected[echo * frames] = std::ldexp(0.5f, -static_cast<int>(echo));
    EXPECT_EQ(max_difference(output.left, expected), 0) << frames;
  }
}

TEST(Delay, ANewTimeIsACrossfadeBetweenTwoTaps) {
  dsp::Delay delay(test_rate, {10ms, 0, 1});
  const Samples input = noise(4096, 1);
  const auto change = [&](int frame) {
    if (frame == 2048) delay.set({20ms, 0, 1}, 1000);
  };
  const Samples output = run(delay, Stereo(input), change).left;
  for (int i = 1024; i < 4096; ++i) {
    const double share = std::clamp((i - 2048) / 1000.0, 0.0, 1.0);
    ASSERT_NEAR(output[i], (1 - share) * input[i - 480] + share * input[i - 960], 1e-6) << i;
  }
}

TEST(Gain, RampsLinearlyUpToItsLimit) {
  dsp::Gain gain(test_rate, {0});
  gain.set({24}, 100);
  const Samples output = run(gain, Stereo(Samples(128, 1))).left;
  const double limit = std::pow(10, 24 / 20.0);
  for (int i = 0; i < 128; ++i) EXPECT_NEAR(output[i], 1 + (limit - 1) * std::min(i, 100) / 100, 1e-5);
}

}  // namespace
}  // namespace mixtide::test
