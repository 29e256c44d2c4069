// The demo's sound effects.
#include "tools/cli/demo/synth.hpp"

namespace mixtide::cli::demo {

Sound chime() {
  const double frequency = frequency_of(84);
  return traced(1.2, 0.6f, [=](double t) {
    const double partials = sine(frequency, t) * std::exp(-4 * t) +
                            0.3 * sine(2 * frequency, t) * std::exp(-7 * t) +
                            0.12 * sine(4.2 * frequency, t) * std::exp(-16 * t);
    return partials * ease(t / 0.002) * ease((1.2 - t) / 0.3);
  });
}

Sound hum() {
  // Every frequency is a whole number of hertz, so the second joins up with itself. G3 and D4 suit the theme.
  return traced(1, 0.5f, [](double t) {
    const double brightness = 0.62 + 0.1 * sine(3, t);
    return (harmonics(196, t, brightness) + 0.6 * harmonics(294, t, brightness)) * (1 + 0.4 * sine(13, t));
  });
}

Sound drone() {
  Noise noise(4);
  return traced(1, 0.5f, [&](double t) {
    const double motors = harmonics(220, t, 0.8) + 0.7 * harmonics(331, t, 0.75);
    return motors + noise() * (0.25 + 0.2 * sine(22, t));
  });
}

Sound blip() {
  const double frequency = frequency_of(81);
  return traced(0.16, 0.5f, [=](double t) {
    return harmonics(frequency, t, 0.3) * std::exp(-24 * t) * ease(t / 0.003) * ease((0.16 - t) / 0.05);
  });
}

Sound step(int variant) {
  Noise noise(variant);
  Resonator board;
  const double knock = 170 + 22 * variant;
  return traced(0.2, 0.6f, [&](double t) {
    const double scuff = board(noise() * std::exp(-70 * t), 1100 + 150 * variant, 700);
    const double wood = sine(knock, t) * std::exp(-38 * t) + 0.5 * sine(2.7 * knock, t) * std::exp(-55 * t);
    return (wood + 1.5 * scuff) * ease(t / 0.001) * ease((0.2 - t) / 0.05);
  });
}

}  // namespace mixtide::cli::demo
