#include "tests/support/signals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace mixtide::test {

Samples sine(double frequency, double amplitude, std::size_t frames, double rate, double phase) {
  Samples out(frames);
  for (std::size_t i = 0; i < frames; ++i) {
    out[i] = static_cast<float>(amplitude * std::sin(2 * std::numbers::pi * frequency * i / rate + phase));
  }
  return out;
}

Samples noise(std::size_t count, unsigned seed, float amplitude) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> value(-amplitude, amplitude);
  Samples out(count);
  for (float& sample : out) sample = value(random);
  return out;
}

Samples channel(std::span<const float> interleaved, int index, int channels) {
  Samples out;
  for (std::size_t i = index; i < interleaved.size(); i += channels) out.push_back(interleaved[i]);
  return out;
}

Samples interleave(std::span<const float> left, std::span<const float> right) {
  Samples out;
  for (std::size_t i = 0; i < left.size(); ++i) out.insert(out.end(), {left[i], right[i]});
  return out;
}

Samples slice(std::span<const float> samples, std::size_t from, std::size_t to) {
  to = std::min(to, samples.size());
  return {samples.begin() + std::min(from, to), samples.begin() + to};
}

double to_db(double amplitude) {
  return 20 * std::log10(amplitude);
}

double peak(std::span<const float> samples) {
  if (!all_finite(samples)) return INFINITY;
  double most = 0;
  for (const float sample : samples) most = std::max<double>(most, std::abs(sample));
  return most;
}

double rms(std::span<const float> samples) {
  double sum = 0;
  for (const double sample : samples) sum += sample * sample;
  return std::sqrt(sum / samples.size());
}

double max_step(std::span<const float> samples) {
  return max_difference(samples.first(samples.size() - 1), samples.subspan(1));
}

double max_difference(std::span<const float> a, std::span<const float> b) {
  if (a.size() != b.size() || !all_finite(a) || !all_finite(b)) return INFINITY;
  double most = 0;
  for (std::size_t i = 0; i < a.size(); ++i) most = std::max(most, std::abs(double{a[i]} - b[i]));
  return most;
}

bool all_finite(std::span<const float> samples) {
  return std::ranges::all_of(samples, [](float sample) { return std::isfinite(sample); });
}

double ToneFit::sinad_db() const {
  return to_db(amplitude / std::numbers::sqrt2 / residual_rms);
}

ToneFit fit_tone(std::span<const float> samples, double frequency, double rate) {
  const double omega = 2 * std::numbers::pi * frequency / rate;
  double ss = 0, cc = 0, sc = 0, xs = 0, xc = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double s = std::sin(omega * i), c = std::cos(omega * i);
    ss += s * s;
    cc += c * c;
    sc += s * c;
    xs += samples[i] * s;
    xc += samples[i] * c;
  }
  const double determinant = ss * cc - sc * sc;
  const double a = (xs * cc - xc * sc) / determinant, b = (xc * ss - xs * sc) / determinant;
  double left_over = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    left_over += std::pow(samples[i] - a * std::sin(omega * i) - b * std::cos(omega * i), 2);
  }
  return {std::hypot(a, b), std::sqrt(left_over / samples.size())};
}

}  // namespace mixtide::test
