#pragma once

#include <functional>

#include <mixtide/atomic_file.hpp>
#include <mixtide/progress.hpp>

namespace mixtide::detail {

/// The way from floats to integers. Samples wait on disk until the last is known, since only then is it known
/// whether they must be turned down, or dithered.
class IntegerStage {
 public:
  /// `spool` is never committed.
  IntegerStage(AtomicFile spool, int bits);

  Result<> add(std::span<const float> samples);
  /// How far those so far and those `to_come` must be turned down to fit. 0 if they do.
  double excess_db(std::span<const float> to_come = {}) const;
  /// Gives `take` every sample as a whole number, `block` at a time, turned down by at least excess_db().
  Result<> drain(double turn_down_db, std::size_t block,
                 const std::function<Result<>(std::span<float>)>& take, const ProgressCallback& progress);

 private:
  AtomicFile spool_;
  int bits_;
  float full_scale_;
  float peak_ = 0;
  bool whole_ = true;  // Every sample is on a step already.
};

}  // namespace mixtide::detail
