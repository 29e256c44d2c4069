// The demo's voice: a buzz and a breath through four resonances that glide from vowel to vowel.
#include <array>
#include <span>

#include "tools/cli/demo/synth.hpp"

namespace mixtide::cli::demo {
namespace {

// The first three formants, in Hz.
using Mouth = std::array<double, 3>;
constexpr Mouth ah{780, 1250, 2700};
constexpr Mouth eh{600, 1900, 2750};
constexpr Mouth ee{330, 2400, 3100};
constexpr Mouth oh{520, 950, 2650};
constexpr Mouth oo{360, 900, 2600};
constexpr Mouth uh{560, 1400, 2650};
constexpr Mouth el{380, 1150, 2950};
constexpr Mouth ar{450, 1200, 1750};

struct Segment {
  Mouth mouth;
  double length;
  double pitch;  // Hz.
  double voice;
  double breath = 0.02;
};

Sound speak(std::span<const Segment> line) {
  double length = 0;
  for (const Segment& segment : line) length += segment.length;
  Segment now = line.front();
  now.voice = now.breath = 0;
  auto target = line.begin();
  double target_start = 0;
  double cycles = 0;
  double last_pulse = 0;
  Noise noise(2);
  std::array<Resonator, 4> tract;
  return traced(length, 0.7f, [&](double t) {
    if (t >= target_start + target->length && target + 1 != line.end()) target_start += (target++)->length;
    auto glide = [](double& value, double goal, double time) { value += (goal - value) / (time * rate); };
    for (std::size_t i = 0; i < now.mouth.size(); ++i) glide(now.mouth[i], target->mouth[i], 0.028);
    glide(now.pitch, target->pitch, 0.06);
    glide(now.voice, target->voice, 0.02);
    glide(now.breath, target->breath, 0.015);

    cycles += now.pitch * (1 + 0.008 * sine(5.3, t) + 0.004 * sine(12.7, t)) / rate;
    const double pulse = harmonics(1, cycles, 0.84);
    // A share of the pulse's slope gives the upper formants something to ring with.
    double sample = now.voice * (pulse + 8 * (pulse - last_pulse)) + 0.4 * now.breath * noise();
    last_pulse = pulse;
    constexpr std::array<double, 3> bandwidths{130, 140, 190};
    for (std::size_t i = 0; i < bandwidths.size(); ++i)
      sample = tract[i](sample, now.mouth[i], bandwidths[i]);
    return tract[3](sample, 3900, 320) * ease((length - t) / 0.05);
  });
}

}  // namespace

// After "Hello! How are you?"
Sound hello() {
  constexpr std::array<Segment, 15> line{{{eh, 0.09, 200, 0, 0.25},
                                          {eh, 0.13, 215, 0.9},
                                          {el, 0.10, 235, 0.7},
                                          {oh, 0.22, 275, 1},
                                          {oh, 0.14, 205, 0.9},
                                          {oo, 0.16, 170, 0.6},
                                          {ah, 0.22, 200, 0, 0},
                                          {ah, 0.10, 205, 0, 0.25},
                                          {ah, 0.17, 220, 0.8},
                                          {oo, 0.11, 225, 0.8},
                                          {ah, 0.22, 270, 0.9},
                                          {ar, 0.11, 240, 0.8},
                                          {ee, 0.13, 195, 0.8},
                                          {oo, 0.34, 165, 0.9},
                                          {oo, 0.12, 160, 0, 0}}};
  return speak(line);
}

// After "Away we go!"
Sound away() {
  constexpr std::array<Segment, 11> line{{{uh, 0.13, 195, 0.8},
                                          {oo, 0.11, 200, 0.6},
                                          {eh, 0.20, 260, 1},
                                          {ee, 0.14, 255, 0.9},
                                          {oo, 0.10, 220, 0.6},
                                          {ee, 0.14, 210, 0.9},
                                          {{250, 1600, 2300}, 0.07, 200, 0.1},
                                          {oh, 0.20, 265, 1},
                                          {oh, 0.14, 200, 0.9},
                                          {oo, 0.18, 160, 0.6},
                                          {oo, 0.12, 155, 0, 0}}};
  return speak(line);
}

}  // namespace mixtide::cli::demo
