// What the demo's instruments share. Times are seconds.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tools/cli/demo/sounds.hpp"

namespace mixtide::cli::demo {

inline double frequency_of(int midi_note) {
  return 440 * std::exp2((midi_note - 69) / 12.0);
}

inline double sine(double frequency, double t, double phase = 0) {
  return std::sin(2 * std::numbers::pi * frequency * t + phase);
}

/// Rises smoothly from 0 to 1 as `x` does.
inline double ease(double x) {
  x = std::clamp(x, 0.0, 1.0);
  return x * x * (3 - 2 * x);
}

/// A tone whose harmonics each have `brightness` times the amplitude of the one below.
inline double harmonics(double frequency, double t, double brightness) {
  const double angle = 2 * std::numbers::pi * frequency * t;
  return (1 - brightness) * std::sin(angle) /
         (1 - 2 * brightness * std::cos(angle) + brightness * brightness);
}

/// White noise in -1..1, the same on every run.
class Noise {
 public:
  explicit Noise(unsigned seed) : random_(seed * 7919) {}
  double operator()() { return static_cast<double>(random_()) / std::minstd_rand::max() * 2 - 1; }

 private:
  std::minstd_rand random_;
};

/// A two-pole resonance with unit gain at 0 Hz.
class Resonator {
 public:
  double operator()(double input, double frequency, double bandwidth) {
    const double radius = std::exp(-std::numbers::pi * bandwidth / rate);
    const double b = 2 * radius * std::cos(2 * std::numbers::pi * frequency / rate);
    const double c = -radius * radius;
    const double output = (1 - b - c) * input + b * last_ + c * before_last_;
    before_last_ = last_;
    last_ = output;
    return output;
  }

 private:
  double last_ = 0;
  double before_last_ = 0;
};

inline Sound normalised(Sound sound, float peak) {
  float largest = 0;
  for (float sample : sound.samples) largest = std::max(largest, std::abs(sample));
  for (float& sample : sound.samples) sample *= peak / largest;
  return sound;
}

/// A mono sound from a function of time.
Sound traced(double length, float peak, auto wave) {
  Sound sound{.samples = std::vector<float>(std::lround(length * rate))};
  for (std::size_t i = 0; i < sound.samples.size(); ++i) {
    sound.samples[i] = static_cast<float>(wave(static_cast<double>(i) / rate));
  }
  return normalised(std::move(sound), peak);
}

}  // namespace mixtide::cli::demo
