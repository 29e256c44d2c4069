#pragma once

#include <hwy/aligned_allocator.h>

#include <array>
#include <memory>
#include <vector>

#include "dsp/voice/step.hpp"

namespace mixtide::dsp {

/// The taps of the kernel that is not stretched, which nearly every voice uses.
inline constexpr int short_taps = 16;
/// The `phase_bits` of every table that is stretched less than an octave.
inline constexpr int fine_phase_bits = 7;

/// The short kernel's weights for 16-bit samples, in units of 2^-15. A row's magnitudes add up to less than
/// 2, so no sum of products overflows 32 bits.
struct alignas(32) IntegerWeights : std::array<std::int16_t, short_taps> {};
/// Those in the middle of one of the table's rows, and how much they change from there to its end.
struct alignas(64) IntegerRow {
  IntegerWeights middle, change;
};

/// The short kernel at a ratio of small whole numbers, such as 147 frames of 44.1 kHz to 160 of 48 kHz. The
/// playhead only ever stands on a few phases, so each has its own weights, in the order that they come round.
struct SincCycle {
  struct alignas(64) Weights : std::array<float, short_taps> {};

  int phases;   ///< The ratio's denominator.
  int outputs;  ///< In one turn: a multiple of `phases` that fills a vector.
  int frames;   ///< Of the source, in one turn.
  std::vector<std::uint16_t> output_at_phase{};
  // For each output of a turn, and then a vector more.
  std::vector<std::uint16_t> frame{};
  std::vector<Weights> weights{};
  std::vector<IntegerWeights> integer_weights{};

  /// From 0 up to `phases`, which is phase 0 of the next frame.
  int nearest_phase(std::uint32_t fraction) const noexcept {
    return static_cast<int>((Step{fraction} * phases + unit_step / 2) >> fraction_bits);
  }
};

/// A Kaiser-windowed sinc, with a row for each of 2^phase_bits parts of a frame. A row holds the `taps`
/// weights in its middle, and then how much they change over 2^-32 of it: without that slope, even 1,024 rows
/// reach only 65 dB.
struct SincTable {
  Step max_step;  ///< It serves steps up to this; with a cycle, only this.
  int taps;       ///< A multiple of 8. The first weighs the frame taps/2 - 1 before the playhead.
  int phase_bits;
  const float* rows;
  const IntegerRow* integer_rows = nullptr;  ///< Only the short kernel has them.
  const SincCycle* cycle = nullptr;
};

/// The tables for every step, built once and shared by all mixers. Above `max_short_step` the kernel is
/// stretched, in eighths of an octave, so that its cutoff follows the output's Nyquist frequency.
class SincTables {
 public:
  /// Up to this step, all that a source can hold folds back to above 20 kHz of a 48 kHz output, if at all.
  static constexpr double max_short_step = 7.0 / 6;
  /// Past this stretch the cost per frame would have no bound, so some aliasing is let through instead.
  static constexpr int max_stretch = 16;
  static constexpr int max_taps = short_taps * max_stretch;
  /// A step is rounded, so a playhead creeps off its cycle's phases. It must settle() within so many frames.
  static constexpr int settle_frames = 1 << 16;

  /// The first call allocates, so it is not for the audio thread.
  static const SincTables& get();

  const SincTable& for_step(Step step) const noexcept {
    const SincTable* table = tables_.data();
    while (table->max_step < step && table != &tables_.back()) ++table;
    return *table;
  }
  /// The same for a run that does not glide. If the step has a cycle and `fraction` is within 2^-15 of one of
  /// its phases, this gives the cycle's table, and moves `fraction` on to that phase.
  const SincTable& settle(Step step, std::uint32_t& fraction) const noexcept;

 private:
  SincTables();
  void add_table(double stretch, double max_step);
  void add_cycle(int source_rate, int output_rate);

  std::vector<SincTable> tables_;
  std::vector<SincTable> cycle_tables_;
  std::vector<hwy::AlignedFreeUniquePtr<float[]>> rows_;
  std::vector<IntegerRow> integer_rows_;
  std::vector<std::unique_ptr<SincCycle>> cycles_;
};

}  // namespace mixtide::dsp
