#pragma once

#include <algorithm>
#include <memory>
#include <mutex>

#include "core/src/link/source.hpp"
#include "core/src/sources/sample_store.hpp"

namespace mixtide::detail {

/// A clip's samples. They never change once the clip is ready.
struct ClipData final : Source {
  void copy(Frames first, int count, Planes out, int from) noexcept override {
    const SampleStore& store = from == folded ? front : all_round;
    from = std::max(from, 0);
    for (int c = 0; c < std::min(store.channels() - from, 2); ++c) store.copy(from + c, first, count, out[c]);
  }

  /// Whether its plays are streams, because it is compressed or may yet be.
  bool streamed() const noexcept {
    return file != nullptr && (load_state() == LoadState::loading || file_bytes > 0);
  }

  SampleStore front;      ///< Its one or two channels.
  SampleStore all_round;  ///< Its `surround` ones.
  /// With a file, the stores may hold only the first frames; see clip_hooks.hpp.
  std::shared_ptr<void> file;
  std::size_t file_bytes = 0;

  /// `front` again as floats, made when Clip::samples() first asks a 16-bit clip for them.
  std::vector<float> widened;
  std::mutex widening;
  std::atomic<std::size_t> widened_bytes{0};
};

}  // namespace mixtide::detail
