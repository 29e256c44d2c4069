// Test signals, and measurements that owe nothing to the code under test.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mixtide::test {

using Samples = std::vector<float>;

Samples sine(double frequency, double amplitude, std::size_t frames, double rate = 48000, double phase = 0);
/// Uniform in -amplitude..amplitude, the same for the same seed.
Samples noise(std::size_t count, unsigned seed, float amplitude = 0.5f);

/// One channel of interleaved samples.
Samples channel(std::span<const float> interleaved, int index, int channels = 2);
Samples interleave(std::span<const float> left, std::span<const float> right);
/// Samples `from` up to `to`, which is cut to the signal's end.
Samples slice(std::span<const float> samples, std::size_t from, std::size_t to = SIZE_MAX);

double to_db(double amplitude);
double peak(std::span<const float> samples);
double rms(std::span<const float> samples);
/// The largest difference between neighbouring samples.
double max_step(std::span<const float> samples);
/// The largest difference between two signals; infinite if their lengths differ or either has NaN.
double max_difference(std::span<const float> a, std::span<const float> b);
bool all_finite(std::span<const float> samples);

/// The sine of one frequency that fits a signal best, by least squares, and what is left over.
struct ToneFit {
  double amplitude;
  double residual_rms;
  /// Signal over noise and distortion.
  double sinad_db() const;
};
ToneFit fit_tone(std::span<const float> samples, double frequency, double rate = 48000);

}  // namespace mixtide::test
