#include "dsp/voice/sinc_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mixtide::dsp {
namespace {

// At 16 taps these trade the stop band (about -80 dB) against droop (under 0.1 dB at two thirds of Nyquist).
constexpr double beta = 8.0;
constexpr double cutoff = 0.93;

double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-10; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

/// The weights for a playhead `fraction` past a frame, scaled so that a constant stays constant.
std::vector<double> weights(int taps, double stretch, double fraction) {
  const int half = taps / 2;
  std::vector<double> row(taps);
  for (int tap = 0; tap < taps; ++tap) {
    const double offset = tap - (half - 1) - fraction;
    const double angle = std::numbers::pi * offset * cutoff / stretch;
    const double edge = offset / half;
    const double window = bessel_i0(beta * std::sqrt(std::max(0.0, 1 - edge * edge)));
    row[tap] = window * (angle == 0 ? 1 : std::sin(angle) / angle);
  }
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& weight : row) weight /= sum;
  return row;
}

SincTable make_table(double stretch) {
  const int taps = 8 * static_cast<int>(std::ceil(2 * stretch));
  // A stretched kernel is smoother, and needs fewer rows for the same error.
  const int phase_bits = fine_phase_bits - std::ilogb(stretch);
  const int phases = 1 << phase_bits;
  SincTable table{to_step(stretch), taps, phase_bits,
                  hwy::AllocateAligned<float>(std::size_t{2} * taps * phases)};
  std::vector<double> row = weights(taps, stretch, 0);
  for (int phase = 0; phase < phases; ++phase) {
    std::vector<double> next = weights(taps, stretch, (phase + 1.0) / phases);
    float* out = table.rows.get() + 2 * taps * phase;
    for (int tap = 0; tap < taps; ++tap) {
      out[tap] = static_cast<float>(row[tap]);
      out[taps + tap] = static_cast<float>(next[tap] - row[tap]);
    }
    row = std::move(next);
  }
  return table;
}

}  // namespace

SincTables::SincTables() {
  tables_.push_back(make_table(1));
  for (int octave = 1; octave < max_stretch; octave *= 2) {
    for (int eighths = 9; eighths <= 16; ++eighths) tables_.push_back(make_table(octave * eighths / 8.0));
  }
}

const SincTables& SincTables::get() {
  // Never destroyed: an engine in a static object may still be rendering while the process exits.
  static const auto* const tables = new SincTables;
  return *tables;
}

}  // namespace mixtide::dsp
