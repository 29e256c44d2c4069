#include "io/src/files/rate_converter.hpp"

#if MIXTIDE_WITH_SOXR
#include <soxr.h>
#endif

#include <algorithm>
#include <cmath>
#include <numeric>
#include "io/src/build_options.hpp"

namespace mixtide::detail {

RateConverter::RateConverter(FrameSource source, int channels, Frames from, Frames to)
    : source_(std::move(source)),
      channels_(channels),
      from_(from / std::gcd(from, to)),
      to_(to / std::gcd(from, to)) {}

Result<> RateConverter::read(Frames first, std::span<float> samples) {
  if (from_ == to_) return source_(first, samples);
  if constexpr (with_soxr) {
    if (converter_ == nullptr || first != next_output_) {
      if (Result<> started = start_before(first); !started) return started;
    }
    return pull(samples);
  }
  return with_soxr.left_out("changing the rate", ErrorCode::invalid_argument);
}

#if MIXTIDE_WITH_SOXR

namespace {

Error rate_error(const char* cause) {
  return {ErrorCode::limit, std::string("cannot change the rate: ") + cause};
}

}  // namespace

RateConverter::~RateConverter() {
  soxr_delete(converter_);
}

// Starts where a frame of each rate coincide, at least a filter's length early.
Result<> RateConverter::start_before(Frames first) {
  constexpr Frames block_frames = 4096;
  const Frames early = first - 512 * (to_ / from_ + 1);
  const Frames steps = early / to_ - (early < 0 ? 1 : 0);
  next_input_ = steps * from_;
  next_output_ = steps * to_;
  input_.resize(block_frames * channels_);
  unused_ = {};

  soxr_delete(converter_);
  soxr_error_t error = nullptr;
  // The defaults are interleaved floats, 20-bit quality and one thread.
  converter_ = soxr_create(from_, to_, channels_, &error, nullptr, nullptr, nullptr);
  if (error != nullptr) return rate_error(error);
  std::vector<float> unwanted;
  while (next_output_ < first) {
    unwanted.resize(std::min(block_frames, first - next_output_) * channels_);
    if (Result<> pulled = pull(unwanted); !pulled) return pulled;
  }
  return {};
}

Result<> RateConverter::pull(std::span<float> samples) {
  while (!samples.empty()) {
    if (unused_.empty()) {
      if (Result<> read = source_(next_input_, input_); !read) return read;
      next_input_ += input_.size() / channels_;
      unused_ = input_;
    }
    std::size_t used = 0;
    std::size_t made = 0;
    if (const char* error = soxr_process(converter_, unused_.data(), unused_.size() / channels_, &used,
                                         samples.data(), samples.size() / channels_, &made)) {
      return rate_error(error);
    }
    unused_ = unused_.subspan(used * channels_);
    samples = samples.subspan(made * channels_);
    next_output_ += made;
  }
  return {};
}

#else

RateConverter::~RateConverter() = default;

#endif

Frames at_rate(Frames frames, int from, int to) {
  return from == to ? frames : std::llround(static_cast<double>(frames) * to / from);
}

}  // namespace mixtide::detail
