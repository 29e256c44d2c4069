// What each format that Mixtide writes can hold. Messages here leave out the file's name.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include <mixtide/audio_writer.hpp>

namespace mixtide::detail {

struct FormatTraits {
  std::string_view name;
  std::string_view extension;
  int channels;                  ///< The most.
  std::span<const int> rates{};  ///< Rising; empty if it takes any up to `max_rate`.
  int max_rate;
  int max_bits = 0;             ///< 0 if it is lossy.
  bool holds_speakers = false;  ///< Other layouts than the usual ones.
  bool compressed = true;
};

const FormatTraits& traits(FileFormat format);

inline AudioFormat format_of(const WriteOptions& options) {
  return {options.rate, options.channels, options.loop, options.speakers};
}

/// The warning for a sound that did not fit a format of integers.
std::string turned_down(double db);

/// `format` if there is one, or else what the extension says.
Result<FileFormat> format_for(const std::filesystem::path& path, std::optional<FileFormat> format);

/// Every bitrate in kbit/s that a lossy format takes at this rate and channel count, rising.
std::vector<int> bitrates(FileFormat format, int rate, int channels);

/// The value closest to `wanted`; of two as close, the higher. There must be one.
int nearest(std::span<const int> values, int wanted);

/// Checks options that have their format, and fills in the default bits and bitrate. Vorbis is left without a
/// bitrate, to encode at constant quality.
Result<WriteOptions> resolve(WriteOptions options);

}  // namespace mixtide::detail
