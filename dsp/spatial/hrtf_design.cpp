#include "dsp/spatial/hrtf_design.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "dsp/spatial/hrtf_targets.hpp"

namespace mixtide::dsp {
namespace {

using PerChannel = std::array<float, field_channels>;

/// One ear's filters at one frequency.
struct ChannelGains {
  PerChannel real{};
  PerChannel imaginary{};
};

/// The length of the filters: 96 taps at 48 kHz. A third more would take 0.01 dB off the error for KEMAR.
constexpr double filter_seconds = 0.00199;
/// Third order cannot follow the phase round a head above this.
constexpr int magnitudes_from_hz = 1500;
constexpr double regularisation = 1e-4;
/// Each pass fits again from the phases that the filters had after they were cut to length.
constexpr int fitting_passes = 6;
/// A filter with less of the whole energy than this is left out.
constexpr double negligible_share = 1e-6;

/// For each target, what it adds to each channel in the weighted least-squares fit.
std::vector<PerChannel> least_squares(const std::vector<HrtfTarget>& targets) {
  constexpr int n = field_channels;
  // The normal equations, with the identity beside them. They are positive definite, so need no pivoting.
  double rows[n][2 * n]{};
  for (int i = 0; i < n; ++i) {
    for (const HrtfTarget& target : targets) {
      for (int j = 0; j < n; ++j) rows[i][j] += target.weight * target.harmonics[i] * target.harmonics[j];
    }
    rows[i][i] += regularisation * mean_square(i);
    rows[i][n + i] = 1;
  }
  for (int i = 0; i < n; ++i) {
    for (int other = 0; other < n; ++other) {
      const double factor = other == i ? 0 : rows[other][i] / rows[i][i];
      for (int j = 0; j < 2 * n; ++j) rows[other][j] -= factor * rows[i][j];
    }
  }
  std::vector<PerChannel> shares(targets.size());
  for (std::size_t t = 0; t < targets.size(); ++t) {
    for (int i = 0; i < n; ++i) {
      const double sum = std::inner_product(&rows[i][n], &rows[i][n] + n, targets[t].harmonics.begin(), 0.0);
      shares[t][i] = static_cast<float>(targets[t].weight * sum / rows[i][i]);
    }
  }
  return shares;
}

class HrtfFit {
 public:
  HrtfFit(const HrtfTargets& targets, int rate, RealFft& fft)
      : targets_(targets),
        shares_(least_squares(targets.directions)),
        rate_(rate),
        fft_(fft),
        bins_(fft.bins()) {}

  /// The first pass has no phases yet. Each bin takes those of the bin below, at the delay of the head's
  /// middle.
  void fit(bool first) {
    const auto turn =
        std::polar(1.0f, -2 * std::numbers::pi_v<float> * targets_.centre / static_cast<float>(fft_.size()));
    for (int k = 0; k < fft_.bins(); ++k) {
      const bool free_phase = k * rate_ > magnitudes_from_hz * fft_.size();
      for (int ear = 0; ear < 2; ++ear) {
        ChannelGains fitted;
        for (std::size_t t = 0; t < shares_.size(); ++t) {
          const HrtfTarget& target = targets_.directions[t];
          std::complex<float> wanted = target.ears[ear][k];
          if (free_phase) {
            const auto now = first ? heard(bins_[k - 1][ear], target) * turn : heard(bins_[k][ear], target);
            wanted = now * std::sqrt(power_of(wanted) / std::max(power_of(now), 1e-20f));
          }
          for (int c = 0; c < field_channels; ++c) {
            fitted.real[c] += shares_[t][c] * wanted.real();
            fitted.imaginary[c] += shares_[t][c] * wanted.imag();
          }
        }
        bins_[k][ear] = fitted;
      }
      restore_power(k);
    }
  }

  /// Cuts the filters to length, and returns them.
  Hrtf cut() {
    const auto taps = static_cast<int>(std::lround(filter_seconds * rate_));
    Hrtf hrtf{.rate = rate_, .mid = {}, .side = {}};
    Spectrum spectrum(fft_.bins());
    std::vector<float> samples(fft_.size());
    for (int c = 0; c < field_channels; ++c) {
      hrtf.mid[c].resize(taps);
      hrtf.side[c].resize(taps);
      for (int ear = 0; ear < 2; ++ear) {
        for (int k = 0; k < fft_.bins(); ++k)
          spectrum[k] = {bins_[k][ear].real[c], bins_[k][ear].imaginary[c]};
        fft_.inverse(spectrum.data(), samples.data());
        std::fill(samples.begin() + taps, samples.end(), 0.0f);
        for (int i = 0; i < taps; ++i) {
          const double window = std::min({1.0, 30.0 * (i + 1) / taps, 6.0 * (taps - i) / taps});
          samples[i] *= static_cast<float>(window / fft_.size());
          hrtf.mid[c][i] += samples[i] / 2;
          hrtf.side[c][i] += (ear == 0 ? samples[i] : -samples[i]) / 2;
        }
        fft_.forward(samples.data(), spectrum.data());
        for (int k = 0; k < fft_.bins(); ++k) {
          bins_[k][ear].real[c] = spectrum[k].real();
          bins_[k][ear].imaginary[c] = spectrum[k].imag();
        }
      }
    }
    return hrtf;
  }

 private:
  static float power_of(std::complex<float> x) { return x.real() * x.real() + x.imag() * x.imag(); }

  static std::complex<float> heard(const ChannelGains& gains, const HrtfTarget& target) {
    const PerChannel& y = target.harmonics;
    return {std::inner_product(y.begin(), y.end(), gains.real.begin(), 0.0f),
            std::inner_product(y.begin(), y.end(), gains.imaginary.begin(), 0.0f)};
  }

  /// What the fit cannot follow it leaves out, which would dull the treble.
  void restore_power(int k) {
    float wanted = 0, fitted = 1e-20f;
    for (int ear = 0; ear < 2; ++ear) {
      for (const HrtfTarget& target : targets_.directions)
        wanted += target.weight * power_of(target.ears[ear][k]);
      for (int c = 0; c < field_channels; ++c)
        fitted += mean_square(c) * power_of({bins_[k][ear].real[c], bins_[k][ear].imaginary[c]});
    }
    const float gain = std::min(std::sqrt(wanted / fitted), 2.0f);
    for (ChannelGains& gains : bins_[k]) {
      for (float& x : gains.real) x *= gain;
      for (float& x : gains.imaginary) x *= gain;
    }
  }

  const HrtfTargets& targets_;
  std::vector<PerChannel> shares_;
  int rate_;
  RealFft& fft_;
  std::vector<std::array<ChannelGains, 2>> bins_;
};

}  // namespace

Hrtf design_hrtf(std::span<const Measurement> measurements, int rate) {
  RealFft fft(rate / 87);
  const HrtfTargets targets = hrtf_targets(measurements, rate, fft);
  Hrtf hrtf{.rate = rate, .mid = {}, .side = {}};
  if (targets.directions.empty()) return hrtf;
  HrtfFit fit(targets, rate, fft);
  for (int pass = 0; pass < fitting_passes; ++pass) {
    fit.fit(pass == 0);
    hrtf = fit.cut();
  }
  const auto gain = static_cast<float>(1 / std::sqrt(std::max(pink_power(hrtf).total, 1e-12)));
  for (int c = 0; c < field_channels; ++c) {
    for (std::vector<float>* filter : {&hrtf.mid[c], &hrtf.side[c]}) {
      for (float& tap : *filter) tap *= gain;
      if (std::inner_product(filter->begin(), filter->end(), filter->begin(), 0.0) < negligible_share)
        filter->clear();
    }
  }
  return hrtf;
}

}  // namespace mixtide::dsp
