#include "io/src/files/convert/rate_converter.hpp"

#include <soxr.h>

namespace mixtide::detail {

RateConverter::RateConverter(int from, int to, int channels) : channels_(channels) {
  // The defaults are interleaved floats, 20-bit quality and one thread.
  if (from != to) converter_ = soxr_create(from, to, channels, &error_, nullptr, nullptr, nullptr);
}

RateConverter::~RateConverter() {
  soxr_delete(converter_);
}

Result<std::span<const float>> RateConverter::process(std::span<const float> samples) {
  if (samples.empty() || (converter_ == nullptr && error_ == nullptr)) return samples;
  return run(samples.data(), samples.size() / channels_);
}

Result<std::span<const float>> RateConverter::finish() {
  if (converter_ == nullptr && error_ == nullptr) return std::span<const float>();
  return run(nullptr, 0);
}

Result<std::span<const float>> RateConverter::run(const float* samples, std::size_t frames) {
  constexpr std::size_t room = 4096;
  output_.clear();
  for (std::size_t made = room; error_ == nullptr && (frames > 0 || made == room);) {
    const std::size_t before = output_.size();
    output_.resize(before + room * channels_);
    std::size_t used = 0;
    error_ = soxr_process(converter_, samples, frames, &used, &output_[before], room, &made);
    output_.resize(before + made * channels_);
    if (samples != nullptr) samples += used * channels_;
    frames -= used;
  }
  if (error_ != nullptr) return Error(ErrorCode::limit, std::string("cannot change the rate: ") + error_);
  return std::span<const float>(output_);
}

}  // namespace mixtide::detail
