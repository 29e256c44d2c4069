#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <mixtide/audio_reader.hpp>
#include <mixtide/loudness.hpp>
#include <mixtide/progress.hpp>

namespace mixtide {

/// What decoding a whole file shows.
struct AudioInfo {
  Encoding encoding{};
  AudioFormat format{};
  Frames frames = 0;  ///< The true length, whatever the file declares.
  Loudness loudness{};
  std::vector<std::string> warnings{};  ///< Each names the file.
  std::vector<Marker> markers{};        ///< Its cue points, in order of time.
};

/// How to inspect a file.
struct InspectOptions {
  bool true_peak = true;  ///< Off is several times as fast.
  ProgressCallback progress{};
};

/// Decodes and measures a file, in constant memory.
MIXTIDE_API Result<AudioInfo> inspect_audio(const std::filesystem::path& path,
                                            const InspectOptions& options = {});

}  // namespace mixtide
