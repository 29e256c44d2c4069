#include "dsp/effects/convolution.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "tests/dsp/channels.hpp"
#include "tests/dsp/simd_targets.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

using dsp::Activity;
using dsp::Convolution;

dsp::Response response_of(const Channels& channels, int rate = test_rate) {
  return {{channels.begin(), channels.end()}, rate};
}

/// Clicks at uneven times, so that a direct convolution with a long response is quick.
Channels clicks(int channels, int frames) {
  Channels signal = noises(channels, frames, 50);
  for (Samples& samples : signal) {
    for (float& x : samples) x = x > 0.498f ? x : 0;
    samples[0] = 1;
  }
  return signal;
}

Channels through(Convolution& effect, const Channels& signal, int quantum = test_quantum) {
  return by_quanta(signal, quantum, [&](dsp::Block block) { effect.process(block); });
}

TEST(Convolution, MatchesADirectOneAtAnyQuantumAndLength) {
  for (const int quantum : {32, 96, 128, 224, 992, 1024}) {
    for (const int taps : {1, 31, 129, 3000, 30011}) {
      SCOPED_TRACE(testing::Message() << quantum << " frames, " << taps << " taps");
      const Channels response = noises(2, taps, 1), in = clicks(2, (2 * taps / quantum + 9) * quantum);
      Convolution effect({test_rate, 2, quantum}, response_of(response), 1, false);
      const Channels out = through(effect, in, quantum);
      for (int c = 0; c < 2; ++c) EXPECT_LT(error_db(out[c], convolved(in[c], response[c])), -110);
    }
  }
}

TEST(Convolution, MatchesADirectOneOnEverySimdTarget) {
  const Channels response = noises(1, 700, 1), in = noises(2, 2048, 7);
  for_each_simd_target([&] {
    Convolution effect({test_rate, 2, 32}, response_of(response), 1, false);
    const Channels out = through(effect, in, 32);
    for (int c = 0; c < 2; ++c) EXPECT_LT(error_db(out[c], convolved(in[c], response[0])), -110);
  });
}

TEST(Convolution, EachSpeakerGetsTheResponseOfItsSide) {
  const Channels h = noises(2, 5000, 1), in = clicks(8, 8192);
  Convolution effect({test_rate, 8}, response_of(h), 1, false);
  const Channels out = through(effect, in);
  for (int c = 0; c < 8; ++c) {
    const Samples filter = c == 2 || c == 3 ? blend(h[0], 0.5, h[1], 0.5) : h[c % 2];
    EXPECT_LT(error_db(out[c], convolved(in[c], filter)), -110) << c;
  }
}

TEST(Convolution, FourChannelsAreTrueStereoForEachPair) {
  const Channels h = noises(4, 5000, 1), in = clicks(4, 8192);
  Convolution effect({test_rate, 4}, response_of(h), 1, false);
  const Channels out = through(effect, in);
  for (int c = 0; c < 4; ++c) {
    const int left = c / 2 * 2;
    const Samples wanted = blend(convolved(in[left], h[c % 2]), 1, convolved(in[left + 1], h[2 + c % 2]), 1);
    EXPECT_LT(error_db(out[c], wanted), -110) << c;
  }
}

TEST(Convolution, NormalisesAsWebAudioDoesAndBlendsWithTheDrySound) {
  for (const int channels : {1, 2, 4}) {
    for (const float level : {0.25f, 1e-5f}) {
      Convolution effect(test_rate, response_of(Channels(channels, Samples(300, level))), 0.25f, true);
      const Channels out = through(effect, {impulse(512), Samples(512)});
      const double tap =
          level * 0.00125 / std::max(level, 0.000125f) * 44100 / 48000 / (channels == 4 ? 2 : 1);
      EXPECT_NEAR(out[0][0], 0.75 + tap / 4, 1e-7);
      EXPECT_NEAR(out[0][200], tap / 4, tap * 1e-5);
    }
  }
}

TEST(Convolution, AResponseAtAnotherRateKeepsItsGainAndDelay) {
  for (const int rate : {8000, 22050, 44100, 47999, 96000, 384000}) {
    Samples echo(rate / 50);
    echo[rate / 100] = 0.5f;
    const double delay = std::floor(rate / 100.0) / rate;
    for (const double hz : {100.0, 0.44 * std::min(rate, test_rate)}) {
      Convolution effect(test_rate, response_of({echo}, rate), 1, false);
      const Samples out = through(effect, Channels(2, sine(hz, 1, 2048)))[0];
      const Samples wanted = sine(hz, 0.5, 2048, test_rate, -2 * std::numbers::pi * hz * delay);
      EXPECT_LT(error_db(slice(out, 1024), slice(wanted, 1024)), -80) << rate << ", " << hz;
    }
  }
}

TEST(Convolution, AResponseThatStartsAtOnceKeepsItsGainAtAnotherRate) {
  for (const int rate : {8000, 44100, 96000}) {
    Convolution effect(test_rate, response_of({{1.0f}}, rate), 1, false);
    const Samples out = through(effect, Channels(2, sine(1000, 1, 2048)))[0];
    EXPECT_NEAR(to_db(fit_tone(slice(out, 1024), 1000).amplitude), 0, 0.05) << rate;
  }
}

TEST(Convolution, RingsToTheEndOfItsResponseAndThenSleeps) {
  Samples late(20000);
  late[9999] = 1;
  Convolution effect(test_rate, response_of({late}), 1, false);
  EXPECT_EQ(effect.activity(), Activity::idle);
  for (int round = 0; round < 3; ++round) {
    Samples last_frame(test_quantum);
    last_frame.back() = 1;
    Samples out = through(effect, Channels(2, last_frame))[0];
    while (effect.activity() == Activity::ringing && out.size() < late.size()) {
      const Samples more = through(effect, Channels(2, Samples(test_quantum)))[0];
      out.insert(out.end(), more.begin(), more.end());
    }
    ASSERT_EQ(out.size(), 80U * test_quantum);
    EXPECT_NEAR(out[test_quantum - 1 + 9999], 1, 1e-5);
    EXPECT_EQ(effect.activity(), Activity::idle);
  }
}

TEST(Convolution, ResetForgetsEverythingWheneverItComes) {
  const Channels response = noises(2, 9000, 1), in = clicks(2, 12800);
  Convolution effect(test_rate, response_of(response), 0.5f, true);
  const Channels fresh = through(effect, in);
  for (int quanta = 1; quanta < 40; quanta += 3) {
    through(effect, Channels(2, Samples(quanta * test_quantum, std::numeric_limits<float>::quiet_NaN())));
    effect.reset();
    EXPECT_EQ(effect.activity(), Activity::idle);
    EXPECT_TRUE(through(effect, in) == fresh) << quanta;
  }
}

TEST(Convolution, ChangesAndEasingInDoNotClick) {
  Samples echo(1000);
  echo[840] = 1;
  Convolution effect(test_rate, response_of({echo}), 1, false);
  effect.ease_in(change_frames);
  EXPECT_EQ(effect.activity(), Activity::settling);
  const Stereo in(sine(100, 0.5, 12800, test_rate, 1.5));
  const Stereo out = run(effect, in, [&](int frame) {
    if (frame == 3200) effect.set(1, true, change_frames);
    if (frame == 6400) effect.set(0, false, change_frames);
  });
  EXPECT_LT(max_step(out.left), click);
  EXPECT_NEAR(peak(slice(out.left, 2000, 3200)), 0.5, 1e-3);
  EXPECT_NEAR(peak(slice(out.left, 4000, 6400)), 0.5 * 0.00125 * std::sqrt(1000) * 44100 / 48000, 1e-4);
  EXPECT_EQ(slice(out.left, 7200), slice(in.left, 7200));
}

}  // namespace
}  // namespace mixtide::test
