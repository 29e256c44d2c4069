#pragma once

#include <hwy/aligned_allocator.h>

#include <vector>

#include "dsp/voice/step.hpp"

namespace mixtide::dsp {

/// The `phase_bits` of every table that is stretched less than an octave.
inline constexpr int fine_phase_bits = 6;

/// A Kaiser-windowed sinc, sampled at 2^phase_bits fractions of a frame. Each row holds `taps` weights and
/// then their differences to the next row: without interpolation between rows, even 1,024 of them reach only
/// 65 dB.
struct SincTable {
  Step max_step;  ///< Band-limited for steps up to this.
  int taps;       ///< A multiple of 8. The first weighs the frame taps/2 - 1 before the playhead.
  int phase_bits;
  hwy::AlignedFreeUniquePtr<float[]> rows;
};

/// The tables for every step, built once and shared by all mixers. Above a step of 1 the kernel is stretched,
/// in eighths of an octave, so that its cutoff follows the output's Nyquist frequency.
class SincTables {
 public:
  /// Past this stretch the cost per frame would have no bound, so some aliasing is let through instead.
  static constexpr int max_stretch = 16;
  static constexpr int max_taps = 16 * max_stretch;

  /// The first call allocates, so it is not for the audio thread.
  static const SincTables& get();

  const SincTable& for_step(Step step) const noexcept {
    const SincTable* table = tables_.data();
    while (table->max_step < step && table != &tables_.back()) ++table;
    return *table;
  }

 private:
  SincTables();
  std::vector<SincTable> tables_;
};

}  // namespace mixtide::dsp
