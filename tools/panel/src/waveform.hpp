#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include <mixtide/clip.hpp>

namespace mixtide::detail::panel {

/// Where a file's samples are to be had: from a clip, which may still be loading, or else from disk.
struct SampleSource {
  Clip clip{};
  std::filesystem::path path{};
};

/// A sound's outline.
struct Waveform {
  Seconds duration{0};
  std::vector<float> peaks{};  ///< Over all channels, in at most 512 equal stretches.
};

/// Server thread. Reads a file in constant memory. Throws a Refusal if it cannot, or once `cancelled`.
Waveform outline(const SampleSource& source, const std::function<bool()>& cancelled);

}  // namespace mixtide::detail::panel
