#include "dsp/effects/reverb.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "dsp/effects/filter.hpp"
#include "dsp/effects/reverb_tuning.hpp"
#include "tests/dsp/simd_targets.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

Stereo tail_of(mixtide::Reverb params, double seconds, int rate = test_rate) {
  params.wet = 1;
  dsp::Reverb reverb(rate, params);
  return run(reverb, Stereo(impulse(static_cast<std::size_t>(seconds * rate))));
}

/// About an octave around one frequency.
Stereo band(Stereo signal, float frequency, int rate = test_rate) {
  for (int pass = 0; pass < 2; ++pass) {
    dsp::Filter filter(rate, {FilterType::bandpass, frequency, 1});
    signal = run(filter, signal);
  }
  return signal;
}

double product(const Samples& a, const Samples& b, std::size_t lag = 0) {
  const float *x = a.data(), *y = b.data() + lag;
  double sum = 0;
  for (std::size_t i = 0, count = a.size() - lag; i < count; ++i) sum += double{x[i]} * y[i];
  return sum;
}

double energy(const Samples& samples) {
  return product(samples, samples);
}

/// The time to fall 60 dB, from the backward-integrated energy between -5 and -35 dB.
double decay_time(const Stereo& tail, int rate = test_rate) {
  const double whole = energy(tail.left) + energy(tail.right);
  const double top = whole * std::pow(10, -0.5), bottom = whole * std::pow(10, -3.5);
  const float *left = tail.left.data(), *right = tail.right.data();
  double remaining = whole;
  int between = 0;
  for (int i = 0; remaining > bottom; ++i) {
    remaining -= double{left[i]} * left[i] + double{right[i]} * right[i];
    between += remaining < top;
  }
  return 2.0 * between / rate;
}

TEST(Reverb, HasTheStatedDecayAndLevel) {
  struct Setting {
    int rate;
    float seconds, damping, decay;
  };
  constexpr Setting settings[] = {{48000, 0.1f, 0.3f, 3},  {48000, 0.1f, 1, 3},    {192000, 0.2f, 1, 3},
                                  {48000, 0.3f, 1, 3},     {48000, 0.5f, 0, 3},    {48000, 1.5f, 0.3f, 3},
                                  {48000, 1.5f, 1, 3},     {44100, 4, 0.6f, 3},    {48000, 2, 0.3f, 1},
                                  {48000, 2, 0.3f, 10},    {48000, 3, 0.3f, 20},   {8000, 60, 0.3f, 3},
                                  {8000, 1.5f, 1, 3},      {22050, 10, 1, 3},      {96000, 1.5f, 0.3f, 3},
                                  {192000, 0.8f, 0.6f, 3}, {384000, 0.4f, 0.3f, 3}};
  ErrorBound decay_error("decay_share", 0.15), level("level_db", 2), mid_level("mid_level_db", 2);
  for (const auto& [rate, seconds, damping, decay] : settings) {
    SCOPED_TRACE(testing::Message() << rate << " Hz, " << seconds << " s, " << damping << ", " << decay);
    const double time = seconds * (1 - std::pow(10, -3 / decay)) / 0.9;
    const double gain_db = -10.1 + 10 * std::log10(seconds / 1.5);
    const Stereo tail =
        tail_of({.seconds = Seconds(seconds), .damping = damping, .decay = decay}, time + 0.05, rate);
    const Stereo mid = band(tail, 1000, rate);
    const double band_gain = energy(band(Stereo(impulse(rate / 20)), 1000, rate).left);
    EXPECT_TRUE(decay_error.holds(decay_time(mid, rate) / time - 1));
    EXPECT_TRUE(level.holds(10 * std::log10(energy(tail.left)) - gain_db));
    EXPECT_TRUE(level.holds(10 * std::log10(energy(tail.right)) - gain_db));
    EXPECT_TRUE(mid_level.holds(10 * std::log10(energy(mid.left) / band_gain) - gain_db));
  }
}

TEST(Reverb, DampingShortensTheTreble) {
  const auto treble_time = [](float damping) {
    return decay_time(band(tail_of({.damping = damping}, 1.5), 10000));
  };
  EXPECT_NEAR(treble_time(0), 1.5, 0.05);
  EXPECT_NEAR(treble_time(0.3f), 1.15, 0.1);
  EXPECT_LT(treble_time(1), 0.75);
}

TEST(Reverb, SpreadsEitherSideOverTwoUncorrelatedOnes) {
  ErrorBound correlation("correlation", 0.15);
  for (const float seconds : {0.3f, 1.5f}) {
    const Samples on = impulse(test_rate), off(test_rate);
    for (const Stereo& input : {Stereo(on), Stereo(on, off), Stereo(off, on)}) {
      dsp::Reverb reverb(test_rate, {.seconds = Seconds(seconds), .wet = 1});
      const auto [left, right] = run(reverb, input);
      EXPECT_TRUE(correlation.holds(product(left, right) / std::sqrt(energy(left) * energy(right))));
      EXPECT_NEAR(to_db(rms(left) / rms(right)), 0, 1);
    }
  }
}

// Abel and Huang's echo density: the share of samples beyond one standard deviation, over that of Gaussian
// noise.
TEST(Reverb, IsAsDenseAsNoiseAfterATenthOfASecond) {
  const Samples tail = tail_of({}, 1).left;
  ErrorBound shortfall("density_shortfall", 0.2);
  for (int first = test_rate / 10; first < 40000; first += 960) {
    const Samples window = slice(tail, first, first + 960);
    const double deviation = rms(window);
    const auto beyond =
        std::ranges::count_if(window, [&](float sample) { return std::abs(sample) > deviation; });
    EXPECT_TRUE(shortfall.holds(1 - beyond / 960.0 / std::erfc(1 / std::numbers::sqrt2))) << first;
  }
}

// A metallic ring or a flutter is a period in the tail, and so a peak in its autocorrelation.
TEST(Reverb, HasNoPeriodInItsTail) {
  constexpr int rate = 16000;
  const Stereo both = tail_of({.seconds = 20s, .damping = 0}, 1.5, rate);
  ErrorBound likeness("autocorrelation", 0.13);
  for (const Samples& tail : {slice(both.left, rate / 2), slice(both.right, rate / 2)}) {
    const double whole = energy(tail);
    for (int lag = 1; lag < rate / 8; ++lag)
      EXPECT_TRUE(likeness.holds(product(tail, tail, lag) / whole)) << lag;
  }
}

TEST(Reverb, MixesDryAndTailByWet) {
  const Stereo input(noise(8192, 1), noise(8192, 2));
  const auto render = [&](float wet) {
    dsp::Reverb reverb(test_rate, {.wet = wet});
    return run(reverb, input).right;
  };
  EXPECT_EQ(render(0), input.right);
  Samples expected = render(1);
  for (int i = 0; i < input.frames(); ++i) expected[i] = 0.75f * input.right[i] + 0.25f * expected[i];
  EXPECT_LT(max_difference(render(0.25f), expected), 1e-6);
}

TEST(Reverb, PreDelayOnlyShiftsTheTail) {
  const Samples plain = tail_of({.seconds = 0.5s}, 0.4).left;
  for (const int frames : {1, 31, 33, 4801, test_rate}) {
    const Samples late = tail_of({.seconds = 0.5s, .pre_delay = Seconds(1.0 * frames / test_rate)}, 1.5).left;
    EXPECT_EQ(peak(slice(late, 0, frames)), 0);
    EXPECT_EQ(max_difference(slice(late, frames, frames + plain.size()), plain), 0) << frames;
  }
}

TEST(Reverb, ReachesTheLastOfARunOfPreDelays) {
  dsp::Reverb reverb(test_rate, {.wet = 1});
  const auto drag = [&](int frame) {
    if (frame <= 1024) reverb.set({.wet = 1, .pre_delay = Seconds(frame / 10240.0)}, change_frames);
  };
  run(reverb, Stereo(Samples(4096)), drag);
  EXPECT_EQ(run(reverb, Stereo(impulse(test_rate / 4))), tail_of({.pre_delay = 0.1s}, 0.25));
}

TEST(Reverb, EasesInOnASoundAlreadyPlaying) {
  const auto roughness = [](int ease_frames) {
    dsp::Reverb reverb(test_rate, {.wet = 1});
    reverb.ease_in(ease_frames);
    return max_step(run(reverb, Stereo(Samples(test_rate / 2, 0.5f))).left);
  };
  EXPECT_LT(roughness(change_frames), roughness(0) / 10);
}

/// The network a frame at a time, with its delays as plain arrays and its matrix written out.
Stereo plain_network(const dsp::ReverbNetwork& network, Stereo signal) {
  using Network = dsp::ReverbNetwork;
  const auto& gain = network.gains.target();
  const auto past = [](const Samples& line, int frame) { return frame < 0 ? 0 : line[frame]; };
  const auto filtered = [&](const Samples& line, int frame, int direct, int smeared) {
    float sum = gain[direct] * past(line, frame);
    for (int i = 1; i <= network.smear; ++i) sum += gain[smeared] * past(line, frame - i);
    return sum;
  };
  const auto sign = [](int row, int column) {
    return std::popcount<unsigned>(row & column) % 2 ? -1.0f : 1.0f;
  };
  const Stereo input = signal;
  std::vector<Samples> diffusers(Network::diffuser_count, input.left), lines(Network::line_count, input.left);
  for (int n = 0; n < input.frames(); ++n) {
    float feed[] = {filtered(input.left, n, Network::input_direct, Network::input_smeared),
                    filtered(input.right, n, Network::input_direct, Network::input_smeared)};
    for (int i = 0; i < Network::diffuser_count; ++i) {
      const float delayed =
          gain[Network::diffuser_loss + i] * past(diffusers[i], n - network.diffusers[i].frames);
      diffusers[i][n] = feed[i / 4] + Network::diffusion * delayed;
      feed[i / 4] = delayed - Network::diffusion * diffusers[i][n];
    }
    float read[Network::line_count];
    signal.left[n] = signal.right[n] = 0;
    for (int i = 0; i < Network::line_count; ++i) {
      read[i] = filtered(lines[i], n - network.lines[i].frames, Network::line_direct + i,
                         Network::line_smeared + i);
      constexpr float group_signs[] = {1, 1, -1, 1};
      constexpr int right_rows[] = {2, 3, 1, 0};
      signal.left[n] += group_signs[i / 4] * sign(i / 4, i) * read[i];
      signal.right[n] += group_signs[i / 4] * sign(right_rows[i / 4], i) * read[i];
    }
    for (int row = 0; row < Network::line_count; ++row) {
      float sum = sign(2, row) * feed[(row / 4 + row) % 2];
      for (int i = 0; i < Network::line_count; ++i) sum += sign(row % 4 * 4 + row / 4, i) * read[i];
      lines[Network::lines_by_row[row]][n] = sum;
    }
  }
  return signal;
}

TEST(Reverb, EveryTargetMatchesThePlainNetwork) {
  for (const int rate : {8000, 48000, 96000}) {
    const mixtide::Reverb params{.wet = 1, .damping = 0.8f};
    dsp::ReverbNetwork network;
    dsp::choose_reverb_delays(network, rate);
    network.gains.move_to(dsp::reverb_gains(network, params, rate), 0);
    const int frames = rate / 4 / test_quantum * test_quantum;
    const Stereo input(noise(frames, 1), noise(frames, 2)), expected = plain_network(network, input);
    for_each_simd_target([&] {
      dsp::Reverb reverb(rate, params);
      const Stereo output = run(reverb, input);
      EXPECT_LT(max_difference(output.left, expected.left), 1e-6) << rate;
      EXPECT_LT(max_difference(output.right, expected.right), 1e-6) << rate;
    });
  }
}

}  // namespace
}  // namespace mixtide::test
