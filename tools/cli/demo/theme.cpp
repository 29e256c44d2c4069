// The demo's music: a pad, a bass, a picked arpeggio, a tune on electric piano, and a light beat.
#include <array>
#include <utility>

#include "tools/cli/demo/synth.hpp"

namespace mixtide::cli::demo {
namespace {

constexpr double beat = 60.0 / 96;
constexpr double last_beat = 28;
constexpr double ring_out = 3.5;  // Seconds after the last beat.

// Notes are MIDI numbers. Upper voices stay around middle C and move by small steps.
struct Chord {
  double start;  // Beats, as is the length.
  double length;
  int bass;
  std::array<int, 4> upper;
};
constexpr std::array<Chord, 9> chords{{
    {0, 4, 48, {55, 59, 62, 64}},   // Cmaj9
    {4, 4, 45, {55, 59, 60, 64}},   // Am9
    {8, 4, 41, {55, 57, 60, 64}},   // Fmaj9
    {12, 4, 43, {55, 59, 62, 64}},  // G6
    {16, 4, 40, {55, 59, 62, 67}},  // Em7
    {20, 4, 45, {55, 60, 64, 67}},  // Am7
    {24, 2, 38, {57, 60, 64, 65}},  // Dm9
    {26, 2, 43, {55, 59, 62, 65}},  // G7
    {28, 4, 36, {55, 60, 62, 64}},  // Cadd9
}};

struct Note {
  double start;
  int pitch;
};
// It rests where the voice speaks.
constexpr std::array<Note, 21> tune{{{0, 76},  {1.5, 79},  {2, 74},  {3, 71},    {4, 72},  {5.5, 76},
                                     {6, 71},  {7, 69},    {13, 71}, {13.5, 74}, {14, 76}, {15, 79},
                                     {16, 83}, {17.5, 79}, {18, 76}, {19, 74},   {20, 76}, {21.5, 72},
                                     {22, 69}, {23, 72},   {28, 72}}};

class Score {
 public:
  /// It begins on beat `first`.
  explicit Score(double first = 0)
      : first_(first),
        sound_{2, std::vector<float>(2 * std::lround(((last_beat - first) * beat + ring_out) * rate))} {}

  /// Adds `wave` from beat `start`, eased in and out so that no note clicks.
  void add(double start, double length, double attack, double release, double gain, double pan, auto wave) {
    const double angle = (pan + 1) * std::numbers::pi / 4;
    const double left = gain * std::cos(angle);
    const double right = gain * std::sin(angle);
    auto at = static_cast<std::size_t>(std::lround((start - first_) * beat * rate)) * 2;
    for (int i = 0; i < length * rate && at < sound_.samples.size(); ++i, at += 2) {
      const double t = static_cast<double>(i) / rate;
      const double sample = wave(t) * ease(t / attack) * ease((length - t) / release);
      sound_.samples[at] += static_cast<float>(sample * left);
      sound_.samples[at + 1] += static_cast<float>(sample * right);
    }
  }
  Sound finish(float peak = 0.7f) { return normalised(std::move(sound_), peak); }

 private:
  double first_;
  Sound sound_;
};

void add_pad(Score& score, const Chord& chord) {
  const bool last = chord.start == last_beat;
  const double length = last ? ring_out : chord.length * beat + 0.35;
  for (int note : chord.upper) {
    // Two slightly detuned copies, one to each side.
    for (double side : {-1.0, 1.0}) {
      const double frequency = frequency_of(note) * (1 + side * 0.0017);
      score.add(chord.start, length, 0.35, last ? 2.8 : 0.45, 0.045, 0.7 * side,
                [=](double t) { return harmonics(frequency, t, 0.5); });
    }
  }
}

void add_bass(Score& score, const Chord& chord) {
  const double frequency = frequency_of(chord.bass);
  auto pluck = [&](double start, double length, double gain) {
    score.add(chord.start + start, length, 0.008, length / 5, gain, 0, [=](double t) {
      return harmonics(frequency, t, 0.25 + 0.3 * std::exp(-5 * t)) * std::exp(-1.1 * t);
    });
  };
  if (chord.start == last_beat) return pluck(0, ring_out, 0.3);
  pluck(0, 1.5 * beat, 0.27);
  pluck(1.5, 0.5 * beat, 0.16);
  if (chord.length == 4) pluck(2, 2 * beat, 0.22);
}

void add_arpeggio(Score& score, const Chord& chord) {
  constexpr std::array<std::size_t, 8> pattern{0, 2, 1, 3, 0, 3, 2, 1};
  const bool last = chord.start == last_beat;
  for (std::size_t i = 0; i < (last ? 4 : static_cast<std::size_t>(2 * chord.length)); ++i) {
    const std::size_t voice = last ? i : pattern[i];
    const double frequency = frequency_of(chord.upper[voice] + 12);
    score.add(chord.start + static_cast<double>(i) * (last ? 0.1 : 0.5), 0.8, 0.003, 0.3,
              i % 2 == 0 ? 0.1 : 0.07, 0.3 * static_cast<double>(voice) - 0.45,
              [=](double t) { return harmonics(frequency, t, 0.6 * std::exp(-7 * t)) * std::exp(-5 * t); });
  }
}

void add_tune(Score& score) {
  for (std::size_t i = 0; i < tune.size(); ++i) {
    const double frequency = frequency_of(tune[i].pitch);
    const double held = i + 1 < tune.size() ? std::min(2.0, tune[i + 1].start - tune[i].start) : 4;
    score.add(tune[i].start, held * beat + 0.25, 0.005, 0.3, 0.17, 0.1, [=](double t) {
      return sine(frequency, t, 1.3 * std::exp(-3 * t) * sine(frequency, t)) * std::exp(-1.6 * t);
    });
  }
}

void add_beat(Score& score) {
  Noise noise(1);
  for (int eighth = 8; eighth < 2 * last_beat; ++eighth) {
    if (eighth % 4 == 0) {
      score.add(eighth / 2.0, 0.25, 0.002, 0.1, 0.22, 0,
                [](double t) { return sine(52, t, 9 * (1 - std::exp(-40 * t))) * std::exp(-16 * t); });
    }
    score.add(eighth / 2.0, 0.1, 0.006, 0.04, eighth % 2 == 1 ? 0.016 : 0.008, 0.35,
              [&, body = Resonator(), last = 0.0](double t) mutable {
                const double sample = body(noise(), 7000, 3500);
                return (sample - std::exchange(last, sample)) * std::exp(-35 * t) * 2;
              });
  }
}

/// A snare on the off beats and a shaker on every sixteenth, from beat `first`.
void add_drums(Score& score, int first) {
  Noise noise(2);
  for (int sixteenth = 4 * first; sixteenth < 4 * last_beat; ++sixteenth) {
    if (sixteenth % 8 == 4) {
      score.add(sixteenth / 4.0, 0.2, 0.001, 0.08, 0.2, -0.15,
                [&](double t) { return noise() * std::exp(-24 * t) + sine(196, t) * std::exp(-30 * t); });
    }
    score.add(sixteenth / 4.0, 0.06, 0.008, 0.03, sixteenth % 4 == 2 ? 0.04 : 0.02, -0.5,
              [&, last = 0.0](double t) mutable {
                const double sample = noise();
                return (sample - std::exchange(last, sample)) * std::exp(-40 * t);
              });
  }
}

/// Sixteenths that climb through two octaves of the chord.
void add_run(Score& score, const Chord& chord) {
  for (int i = 0; i < 8; ++i) {
    const double frequency = frequency_of(chord.upper[i % 4] + 12 + 12 * (i >> 2));
    score.add(chord.start + 0.25 * i, 0.6, 0.003, 0.3, 0.11, 0.15 * i - 0.5,
              [=](double t) { return harmonics(frequency, t, 0.5 * std::exp(-6 * t)) * std::exp(-6 * t); });
  }
}

}  // namespace

Sound drums() {
  Score score;
  add_drums(score, 0);
  return score.finish(0.3f);
}

Sound finale() {
  constexpr int first = 24;
  Score score(first);
  for (const Chord& chord : chords) {
    if (chord.start < first) continue;
    add_pad(score, chord);
    add_bass(score, chord);
    add_run(score, chord);
  }
  add_drums(score, first);
  return score.finish();
}

Sound theme() {
  Score score;
  for (const Chord& chord : chords) {
    add_pad(score, chord);
    add_bass(score, chord);
    add_arpeggio(score, chord);
  }
  add_tune(score);
  add_beat(score);
  return score.finish();
}

}  // namespace mixtide::cli::demo
