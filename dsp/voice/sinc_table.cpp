#include "dsp/voice/sinc_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "dsp/base/block.hpp"

namespace mixtide::dsp {
namespace {

// At 16 taps these trade images (90 dB down, for tones up to two thirds of Nyquist) against droop (0.1 dB
// there). A stretched kernel has taps to spare, and so can be cut off a little higher.
constexpr double beta = 9.5;
constexpr double short_cutoff = 0.94;
constexpr double stretched_cutoff = 0.95;

double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-8 * sum; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

/// The weights for a playhead `fraction` past a frame, scaled so that a constant stays constant.
std::vector<double> weights(int taps, double stretch, double fraction) {
  const int half = taps / 2;
  const double cutoff = taps == short_taps ? short_cutoff : stretched_cutoff / stretch;
  std::vector<double> row(taps);
  for (int tap = 0; tap < taps; ++tap) {
    const double offset = tap - (half - 1) - fraction;
    const double angle = std::numbers::pi * offset * cutoff;
    const double edge = offset / half;
    const double window = bessel_i0(beta * std::sqrt(std::max(0.0, 1 - edge * edge)));
    row[tap] = window * (angle == 0 ? 1 : std::sin(angle) / angle);
  }
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& weight : row) weight /= sum;
  return row;
}

std::int16_t to_integer_weight(double weight) {
  return static_cast<std::int16_t>(std::lround(weight * 0x1p15));
}

/// Rounded so that they add up to exactly 1, which makes low tones cleaner.
IntegerWeights to_integer_weights(const SincCycle::Weights& exact) {
  IntegerWeights rounded{};
  std::ranges::transform(exact, rounded.begin(), to_integer_weight);
  while (const int excess = std::accumulate(rounded.begin(), rounded.end(), -(1 << 15))) {
    const int sign = excess > 0 ? 1 : -1;
    const auto error = [&](int tap) { return sign * (rounded[tap] - exact[tap] * 0x1p15); };
    int worst = 0;
    for (int tap = 1; tap < short_taps; ++tap) worst = error(tap) > error(worst) ? tap : worst;
    rounded[worst] = static_cast<std::int16_t>(rounded[worst] - sign);
  }
  return rounded;
}

}  // namespace

void SincTables::add_table(double stretch, double max_step) {
  // A tone just under the output's Nyquist frequency needs a little more than the stretch alone would give.
  const int taps =
      stretch == 1 ? short_taps : std::min(8 * static_cast<int>(std::ceil(2.15 * stretch)), max_taps);
  // A stretched kernel is smoother, and needs fewer rows for the same error.
  const int phase_bits = fine_phase_bits - std::ilogb(stretch);
  const int phases = 1 << phase_bits;
  std::vector<std::vector<double>> exact(phases + 1);
  for (int phase = 0; phase <= phases / 2; ++phase) {
    const std::vector<double> row = weights(taps, stretch, static_cast<double>(phase) / phases);
    exact[phases - phase].assign(row.rbegin(), row.rend());
    exact[phase] = row;
  }
  float* out = rows_.emplace_back(hwy::AllocateAligned<float>(std::size_t{2} * taps * phases)).get();
  tables_.push_back({to_step(max_step), taps, phase_bits, out});
  for (int phase = 0; phase < phases; ++phase, out += 2 * taps) {
    for (int tap = 0; tap < taps; ++tap) {
      out[tap] = static_cast<float>((exact[phase][tap] + exact[phase + 1][tap]) / 2);
      out[taps + tap] = static_cast<float>((exact[phase + 1][tap] - exact[phase][tap]) * 0x1p-32);
    }
  }
}

/// Its weights are read from the short table, so a voice sounds the same when it leaves the cycle.
void SincTables::add_cycle(int source_rate, int output_rate) {
  const Step step = to_step(static_cast<double>(source_rate) / output_rate);
  if (step == unit_step || std::ranges::count(cycle_tables_, step, &SincTable::max_step) > 0) return;
  const int phases = output_rate / std::gcd(source_rate, output_rate);
  const int advance = source_rate / std::gcd(source_rate, output_rate);
  const int turns = (max_lanes + phases - 1) / phases;
  SincCycle cycle{phases, turns * phases, turns * advance, std::vector<std::uint16_t>(phases)};
  SincTable table = tables_.front();
  for (int output = 0; output < cycle.outputs + max_lanes; ++output) {
    const int phase = output * advance % phases;
    if (output < phases) cycle.output_at_phase[phase] = static_cast<std::uint16_t>(output);
    cycle.frame.push_back(static_cast<std::uint16_t>(output * advance / phases));
    const int place = phase << fine_phase_bits;
    const float* row = table.rows + 2 * short_taps * (place / phases);
    const float between = (static_cast<float>(place % phases) / static_cast<float>(phases) - 0.5f) * 0x1p32f;
    SincCycle::Weights& exact = cycle.weights.emplace_back();
    for (int tap = 0; tap < short_taps; ++tap) exact[tap] = row[tap] + between * row[short_taps + tap];
    cycle.integer_weights.push_back(to_integer_weights(exact));
  }
  table.max_step = step;
  table.cycle = cycles_.emplace_back(std::make_unique<SincCycle>(std::move(cycle))).get();
  cycle_tables_.push_back(table);
}

SincTables::SincTables() {
  add_table(1, max_short_step);
  for (int octave = 1; octave < max_stretch; octave *= 2) {
    for (int eighths = 9; eighths <= 16; ++eighths) {
      const double stretch = octave * eighths / 8.0;
      if (stretch > max_short_step) add_table(stretch, stretch);
    }
  }

  integer_rows_.resize(1 << fine_phase_bits);
  const float* row = tables_.front().rows;
  for (IntegerRow& out : integer_rows_) {
    for (int tap = 0; tap < short_taps; ++tap) {
      out.middle[tap] = to_integer_weight(row[tap]);
      out.change[tap] = to_integer_weight(row[short_taps + tap] * 0x1p31);
    }
    row += 2 * short_taps;
  }
  tables_.front().integer_rows = integer_rows_.data();

  for (const int output_rate : {44100, 48000}) {
    for (const int source_rate : {8000, 11025, 16000, 22050, 24000, 32000, 44100, 48000})
      add_cycle(source_rate, output_rate);
  }
}

const SincTable& SincTables::settle(Step step, std::uint32_t& fraction) const noexcept {
  const auto table = std::ranges::find(cycle_tables_, step, &SincTable::max_step);
  if (table == cycle_tables_.end()) return for_step(step);
  const int phases = table->cycle->phases;
  const Step on_phase = (table->cycle->nearest_phase(fraction) * unit_step + phases - 1) / phases;
  if (std::abs(on_phase - fraction) > 2 * settle_frames || on_phase == unit_step) return for_step(step);
  fraction = static_cast<std::uint32_t>(on_phase);
  return *table;
}

const SincTables& SincTables::get() {
  // Never destroyed: an engine in a static object may still be rendering while the process exits.
  static const auto* const tables = new SincTables;
  return *tables;
}

}  // namespace mixtide::dsp
