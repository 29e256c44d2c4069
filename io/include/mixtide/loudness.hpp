#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <mixtide/export.h>
#include <mixtide/result.hpp>

namespace mixtide {

/// How loud a whole sound is. Silence is minus infinity throughout.
struct Loudness {
  double peak_db = 0;                    ///< The largest sample, in dBFS.
  std::optional<double> true_peak_db{};  ///< The largest value between samples too, if it was asked for.
  double lufs = 0;  ///< Integrated, by ITU-R BS.1770. Minus infinity if under 0.4 s or under -70 LUFS.
};

/// What a LoudnessMeter is fed, and what it measures.
struct LoudnessOptions {
  int rate = 48000;
  int channels = 2;            ///< In WAV order.
  bool true_peak = false;      ///< Takes several times as long as the rest.
  std::uint32_t speakers = 0;  ///< As in AudioFormat.
};

/// Measures a sound piece by piece, in memory that does not grow with its length. One thread at a time; never
/// the audio thread.
class MIXTIDE_API LoudnessMeter {
 public:
  /// Fails on a rate or channel count outside Mixtide's limits.
  [[nodiscard]] static Result<LoudnessMeter> create(const LoudnessOptions& options = {});

  /// A meter that has been moved from can only be assigned to or destroyed.
  LoudnessMeter(LoudnessMeter&& other) noexcept;
  LoudnessMeter& operator=(LoudnessMeter&& other) noexcept;
  ~LoudnessMeter();

  /// Adds whole interleaved frames of finite samples.
  void add(std::span<const float> samples);
  /// Of everything added so far.
  Loudness loudness() const;

 private:
  struct State;
  explicit LoudnessMeter(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace mixtide
