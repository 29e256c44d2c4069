#include "dsp/spatial/hrtf_targets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace mixtide::dsp {
namespace {

using Direction = std::array<float, 3>;

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
/// On each side of the head.
constexpr int grid_points = 600;
/// The cosine of 12 degrees. A point with no measurement so near is in a gap.
constexpr float covered = 0.978f;
constexpr float gap_weight = 0.05f;
/// From the start of the filters to the middle of the head. Sound reaches an ear up to 0.4 ms sooner.
constexpr float centre_seconds = 0.0005f;
/// Loudspeakers and anechoic rooms give out below this, where a head makes little difference anyway.
constexpr float lowest_measured_hz = 200;
constexpr float highest_equalised_hz = 17000;
/// As a power, over the mean.
constexpr float most_boost = 1000;

struct Pick {
  const Measurement* measurement;
  Direction direction;
  float weight;
};

/// Lays an even grid over the sphere, and gives each point the measurement that suits it best.
std::vector<Pick> pick_measurements(std::span<const Measurement> measurements) {
  std::vector<Pick> picks;
  std::map<const Measurement*, float> shares;
  for (int i = 0; i < 2 * grid_points; ++i) {
    const int turn = i / 2;
    const float y = (static_cast<float>(turn) + 0.5f) / grid_points, radius = std::sqrt(1 - y * y);
    const float angle = 2.3999632f * static_cast<float>(turn) + 1;
    const Direction point{radius * std::cos(angle), i % 2 == 0 ? y : -y, radius * std::sin(angle)};
    const auto distance = [&](const Measurement& m, float sideways) {
      const float dx = m.direction[0] - point[0], dy = m.direction[1] - point[1],
                  dz = m.direction[2] - point[2];
      return dx * dx + sideways * dy * dy + dz * dz;
    };
    const auto nearest = [&](float sideways) {
      return &*std::ranges::min_element(measurements, {},
                                        [&](const auto& m) { return distance(m, sideways); });
    };
    if (const Measurement* const found = nearest(1); distance(*found, 1) < 2 - 2 * covered) {
      shares[found] += 1;
    } else {
      // One that is as far to the side has the right delay between the ears.
      picks.push_back({nearest(30), point, gap_weight});
    }
  }
  for (const auto& [measurement, share] : shares)
    picks.push_back({measurement, measurement->direction, share});
  return picks;
}

/// The first frame within 12 dB of the peak.
int onset_of(std::span<const float> response) {
  float peak = 0;
  for (const float x : response) peak = std::max(peak, std::abs(x));
  return static_cast<int>(std::ranges::find_if(response, [&](float x) { return std::abs(x) >= peak / 4; }) -
                          response.begin());
}

/// The median time at which sound arrives, in frames.
float time_of_flight(const std::vector<Pick>& picks) {
  std::vector<float> onsets;
  for (const Pick& pick : picks) {
    for (int ear = 0; ear < 2; ++ear)
      onsets.push_back(static_cast<float>(onset_of(pick.measurement->ears[ear])) +
                       pick.measurement->delays[ear]);
  }
  std::ranges::sort(onsets);
  return onsets[onsets.size() / 2];
}

/// The spectrum of a response that is moved `shift` frames later, and fades out before the transform ends.
Spectrum shifted_spectrum(std::span<const float> response, float shift, RealFft& fft) {
  const auto size = static_cast<float>(fft.size());
  std::vector<float> samples(fft.size());
  const float whole = std::floor(shift);
  for (std::size_t i = 0; i < response.size(); ++i) {
    const float at = static_cast<float>(i) + whole;
    if (at < -size / 8 || at >= size * 7 / 8) continue;
    samples[static_cast<int>(at + size) % fft.size()] = response[i] * std::min(3.5f - 4 * at / size, 1.0f);
  }
  Spectrum spectrum(fft.bins());
  fft.forward(samples.data(), spectrum.data());
  for (int k = 0; k < fft.bins(); ++k)
    spectrum[k] *= std::polar(1.0f, -full_turn * static_cast<float>(k) * (shift - whole) / size);
  return spectrum;
}

/// The minimum-phase filter that gives each ear a mean power of one half. It is empty for silence.
Spectrum equaliser_for(const std::vector<HrtfTarget>& targets, int top_bin, RealFft& fft) {
  std::vector<double> power(fft.bins());
  double mean = 0;
  for (int k = 0; k < fft.bins(); ++k) {
    for (const HrtfTarget& target : targets) {
      for (const Spectrum& ear : target.ears)
        power[k] += target.weight * std::norm(std::complex<double>(ear[k]));
    }
    mean += power[k] / fft.bins();
  }
  if (!(mean > 1e-30 && mean < 1e30)) return {};
  Spectrum spectrum(fft.bins());
  for (int k = 0; k < fft.bins(); ++k) {
    const double least = std::max(mean / most_boost, k > top_bin ? power[top_bin] : 0);
    spectrum[k] = static_cast<float>(-std::log(std::max(power[k], least)) / 2 / fft.size());
  }
  // Folding the cepstrum onto its causal half gives the phase.
  std::vector<float> cepstrum(fft.size());
  fft.inverse(spectrum.data(), cepstrum.data());
  for (int i = 1; i < fft.size() / 2; ++i) {
    cepstrum[i] *= 2;
    cepstrum[fft.size() - i] = 0;
  }
  fft.forward(cepstrum.data(), spectrum.data());
  for (std::complex<float>& bin : spectrum) bin = std::exp(bin);
  return spectrum;
}

/// Below `first` each response becomes a plain delay. What all directions have in common there, which may be
/// an inverted microphone, is turned to the delay of `centre`.
void extend_bass(HrtfTargets& targets, int first, int size) {
  const auto delay = [&](int k) {
    return std::polar(1.0f, -full_turn * static_cast<float>(k) * targets.centre / static_cast<float>(size));
  };
  std::complex<float> common;
  for (const HrtfTarget& target : targets.directions)
    common += target.weight * (target.ears[0][first] + target.ears[1][first]) / delay(first);
  for (HrtfTarget& target : targets.directions) {
    for (Spectrum& ear : target.ears) {
      if (common.real() < 0) std::ranges::transform(ear, ear.begin(), std::negate());
      const std::complex<float> edge = ear[first] / delay(first);
      for (int k = 0; k < first; ++k) {
        const float share = static_cast<float>(k) / static_cast<float>(first);
        ear[k] =
            delay(k) * std::polar(std::lerp(std::sqrt(0.5f), std::abs(edge), share), share * std::arg(edge));
      }
    }
  }
}

}  // namespace

HrtfTargets hrtf_targets(std::span<const Measurement> measurements, int rate, RealFft& fft) {
  if (measurements.empty()) return {};
  const std::vector<Pick> picks = pick_measurements(measurements);
  HrtfTargets targets{{}, centre_seconds * static_cast<float>(rate)};
  const float shift = targets.centre - time_of_flight(picks);
  float weights = 0;
  for (const Pick& pick : picks) weights += pick.weight;
  for (const auto& [measured, direction, weight] : picks) {
    targets.directions.push_back({harmonics(direction[0], direction[1], direction[2]),
                                  weight / weights,
                                  {shifted_spectrum(measured->ears[0], shift + measured->delays[0], fft),
                                   shifted_spectrum(measured->ears[1], shift + measured->delays[1], fft)}});
  }

  const auto bin_of = [&](float hz) {
    return std::min(
        static_cast<int>(std::ceil(hz * static_cast<float>(fft.size()) / static_cast<float>(rate))),
        fft.bins() * 9 / 10);
  };
  const Spectrum equaliser = equaliser_for(targets.directions, bin_of(highest_equalised_hz), fft);
  if (equaliser.empty()) return {};
  for (HrtfTarget& target : targets.directions) {
    for (Spectrum& ear : target.ears) std::ranges::transform(ear, equaliser, ear.begin(), std::multiplies());
  }
  extend_bass(targets, bin_of(lowest_measured_hz), fft.size());
  return targets;
}

}  // namespace mixtide::dsp
