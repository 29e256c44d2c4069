#include "dsp/effects/reverb_tuning.hpp"

#include <cmath>
#include <numbers>

#include "dsp/base/decibels.hpp"

namespace mixtide::dsp {
namespace {

using Network = ReverbNetwork;

// Lengths spread evenly in ratio make the echoes arrive at an even rate from the start, so that short decays
// are straight too. Their sum, 0.7 s, is the number of resonances a hertz: too few would ring like metal.
constexpr double shortest_line = 0.010;
constexpr double longest_line = 0.110;
/// Where each length sits in the matrix. The short lines carry most of a short tail, and of the orders tried,
/// this one left the two sides least correlated and the octaves most even.
constexpr std::array<int, Network::line_count> lines_by_length{12, 7, 4, 9, 10, 11, 3,  14,
                                                               15, 0, 6, 1, 8,  5,  13, 2};
constexpr std::array<double, Network::diffusers_per_channel> diffuser_seconds{0.0013, 0.0029, 0.0047, 0.0079};
/// The right channel's diffusers against the left's.
constexpr double right_stretch = 1.13;

/// The tail's energy gain for each second of `seconds`: -10.1 dB at 1.5 s.
constexpr double energy_per_second = 0.09772 / 1.5;
constexpr double mid_frequency = 1000;
/// At full damping, the extra loss in the treble and the most allowed at the mid frequency, over the plain
/// loss.
constexpr double treble_loss = 3;
constexpr double most_mid_loss = 0.07;

/// Prime lengths share no period.
int next_prime(int from) {
  for (int divisor = 2; divisor * divisor <= from; ++divisor) {
    if (from % divisor == 0) return next_prime(from + 1);
  }
  return from;
}

/// How much of a small smeared share is lost at the mid frequency. In the treble about all of it is.
double mid_share(int smear, int rate) {
  double kept = 0;
  for (int i = 1; i <= smear; ++i) kept += std::cos(2 * std::numbers::pi * mid_frequency * i / rate);
  return 1 - kept / smear;
}

/// The energy gain of an allpass whose delay has this gain.
double diffuser_energy(double gain) {
  const double direct = Network::diffusion * Network::diffusion, loop = gain * gain;
  return direct + (1 - direct) * (1 - direct) * loop / (1 - direct * loop);
}

/// The energy of all passes through the lines, when each keeps this share.
double recirculated(double kept) {
  return kept / (1 - kept);
}

}  // namespace

void choose_reverb_delays(Network& network, int rate) noexcept {
  int previous = DelayLine::run;
  const auto longer_prime = [&](double seconds) {
    return previous = next_prime(std::max(static_cast<int>(seconds * rate), previous + 1));
  };
  for (int i = 0; i < Network::diffusers_per_channel; ++i) {
    network.diffusers[i].frames = longer_prime(diffuser_seconds[i]);
    network.diffusers[Network::diffusers_per_channel + i].frames =
        longer_prime(diffuser_seconds[i] * right_stretch);
  }
  for (int i = 0; i < Network::line_count; ++i) {
    const double seconds =
        shortest_line * std::pow(longest_line / shortest_line, i / (Network::line_count - 1.0));
    network.lines[lines_by_length[i]].frames = longer_prime(seconds);
  }
  // Keeps the damping's corner near 5 kHz.
  network.smear = std::clamp(static_cast<int>(std::lround(rate / 22000.0)), 1, DelayLine::history);
}

Network::Ramps::Values reverb_gains(const Network& network, const mixtide::Reverb& params,
                                    int rate) noexcept {
  const double seconds = static_cast<float>(params.seconds.count());
  const double decay_time = seconds * (1 - db_to_gain(-60 / params.decay)) / 0.9;
  const double loss = 60 * nepers_per_db / (decay_time * rate);  // In nepers a frame.
  const double smear = network.smear, mid = mid_share(network.smear, rate);
  const double damping = std::pow(params.damping, 2) * std::min(treble_loss, most_mid_loss / mid);

  Network::Ramps::Values gains{};
  const auto put = [&](int index, double value) { gains[index] = static_cast<float>(value); };
  put(Network::wet, params.wet);

  // Every delay loses in proportion to its length, so all resonances die together.
  std::array<double, 2> diffused{1, 1};
  for (int i = 0; i < Network::diffuser_count; ++i) {
    const double gain = std::exp(-loss * network.diffusers[i].frames);
    put(Network::diffuser_loss + i, gain);
    diffused[i / Network::diffusers_per_channel] *= diffuser_energy(gain);
  }
  double kept_mid = 0, kept_treble = 0;
  for (int i = 0; i < Network::line_count; ++i) {
    const double line_loss = loss * network.lines[i].frames;
    const double smeared = -std::expm1(-damping * line_loss * (smear + 1) / smear) * smear / (smear + 1);
    // What the smear takes from the mid frequency is given back.
    const double gain = std::exp(-line_loss + mid * smeared * (1 - smeared));
    // A quarter makes the Hadamard matrix lossless.
    put(Network::line_direct + i, gain * (1 - smeared) / 4);
    put(Network::line_smeared + i, gain * smeared / smear / 4);
    kept_mid += std::exp(-2 * line_loss) / Network::line_count;
    kept_treble +=
        gain * gain * ((1 - smeared) * (1 - smeared) + smeared * smeared / smear) / Network::line_count;
  }

  const double energy = recirculated(kept_mid) * (diffused[0] + diffused[1]) / 2;
  // Treble that dies sooner carries less energy. The input's treble is lifted by most of the shortfall and
  // the whole tail by a little, which keeps both the mid level and the total, whatever the damping.
  const double shortfall = recirculated(kept_mid) / recirculated(kept_treble);
  const double level = std::sqrt(energy_per_second * seconds / energy) * std::pow(shortfall, 0.035);
  const double lift = std::pow(shortfall, 0.43) - 1;
  put(Network::input_direct, level * (1 + lift));
  put(Network::input_smeared, -level * lift / smear);
  return gains;
}

}  // namespace mixtide::dsp
