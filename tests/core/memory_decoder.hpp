#pragma once

#include <algorithm>

#include <mixtide/stream.hpp>

#include "tests/support/signals.hpp"

namespace mixtide::test {

struct MemoryDecoder : StreamDecoder {
  MemoryDecoder(Samples interleaved, StreamInfo given)
      : samples(std::move(interleaved)), info(std::move(given)) {}
  Result<StreamInfo> open() override { return info; }
  Result<Frames> read(Frames first, std::span<float> out) override {
    if (first >= fails_from) return Error(ErrorCode::bad_file, "the disc is scratched");
    const int channels = info.format.channels;
    const Samples piece = slice(samples, first * channels, first * channels + out.size());
    std::ranges::copy(piece, out.begin());
    return std::ssize(piece) / channels;
  }
  Samples samples;
  StreamInfo info;
  Frames fails_from = INT64_MAX;
};

}  // namespace mixtide::test
