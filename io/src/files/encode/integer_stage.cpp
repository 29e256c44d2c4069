#include "io/src/files/encode/integer_stage.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace mixtide::detail {

IntegerStage::IntegerStage(AtomicFile spool, int bits)
    : spool_(std::move(spool)), bits_(bits), full_scale_(std::ldexp(1.0f, bits - 1)) {}

Result<> IntegerStage::add(std::span<const float> samples) {
  for (const float sample : samples) {
    peak_ = std::max(peak_, std::abs(sample));
    whole_ = whole_ && sample * full_scale_ == std::rint(sample * full_scale_);
  }
  return spool_.write_at(spool_.size(), std::as_bytes(samples));
}

// Leaves a step for the highest integer, which is one short of full scale, and one for the dither.
double IntegerStage::excess_db(std::span<const float> to_come) const {
  float peak = peak_;
  for (const float sample : to_come) peak = std::max(peak, std::abs(sample));
  return peak > 1 ? 20 * std::log10(peak / (1 - 2.0 / full_scale_)) : 0;
}

Result<> IntegerStage::drain(double turn_down_db, std::size_t block,
                             const std::function<Result<>(std::span<float>)>& take,
                             const ProgressCallback& progress) {
  turn_down_db = std::max(excess_db(), turn_down_db);
  const double scale = full_scale_ * std::pow(10, -turn_down_db / 20);
  const bool dithers = bits_ <= 16 && (!whole_ || turn_down_db > 0);
  std::mt19937 random;  // The standard fixes its seed and its numbers.
  std::vector<float> samples;
  for (std::uint64_t at = 0; at < spool_.size(); at += block * sizeof(float)) {
    samples.resize(std::min<std::uint64_t>(block, (spool_.size() - at) / sizeof(float)));
    if (Result<> read = spool_.read_at(at, std::as_writable_bytes(std::span(samples))); !read) return read;
    for (float& sample : samples) {
      double steps = sample * scale;
      // Triangular, a step each way. Digital silence stays silent.
      if (dithers && sample != 0) {
        const auto halves = static_cast<std::uint32_t>(random());
        steps += (static_cast<double>(halves >> 16U) - (halves & 0xffffU)) / 65536;
      }
      sample = static_cast<float>(std::clamp<double>(std::rint(steps), -full_scale_, full_scale_ - 1));
    }
    if (Result<> taken = take(samples); !taken) return taken;
    if (progress && !progress(static_cast<double>(at) / spool_.size()))
      return Error(ErrorCode::cancelled, "cancelled");
  }
  return {};
}

}  // namespace mixtide::detail
