#pragma once

#include <span>
#include <vector>

#include <mixtide/result.hpp>

struct soxr;

namespace mixtide::detail {

/// Changes a whole file's rate with libsoxr, adding no delay. At equal rates the samples pass unchanged.
class RateConverter {
 public:
  RateConverter(int from, int to, int channels);
  RateConverter(const RateConverter&) = delete;
  RateConverter& operator=(const RateConverter&) = delete;
  ~RateConverter();

  /// What is ready after `samples`, valid until the next call.
  Result<std::span<const float>> process(std::span<const float> samples);
  /// The rest, once the input has ended.
  Result<std::span<const float>> finish();

 private:
  Result<std::span<const float>> run(const float* samples, std::size_t frames);

  ::soxr* converter_ = nullptr;
  const char* error_ = nullptr;
  std::size_t channels_;
  std::vector<float> output_;
};

}  // namespace mixtide::detail
