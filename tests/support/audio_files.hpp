// Sound files for tests, written and parsed without the code under test.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <mixtide/audio_format.hpp>

#include "tests/support/signals.hpp"

namespace mixtide::test {

/// A number in `size` bytes, the lowest first.
std::string little(std::int64_t value, int size);
/// A RIFF chunk, padded to an even size.
std::string chunk(const std::string& id, const std::string& body);
/// The body of a `smpl` chunk with one forward loop, up to and including frame `last`.
std::string sampler_body(Frames start, Frames last);

/// Writes interleaved samples as a WAV, making its folders, and gives its path. `bits` is 16, 24, or 32 for
/// float. A loop goes into a `smpl` chunk.
std::filesystem::path write_wav(const std::filesystem::path& path, std::span<const float> samples,
                                int rate = 48000, int channels = 1, std::optional<LoopPoints> loop = {},
                                int bits = 32, std::uint32_t channel_mask = 0);

struct Audio {
  int rate = 0;
  int channels = 0;
  int bits = 0;
  Samples samples{};  ///< Interleaved.
  std::optional<LoopPoints> loop{};
  std::uint32_t channel_mask = 0;
  Frames frames() const { return std::ssize(samples) / channels; }
};

/// Parses a WAV of 16, 24 or 32-bit integers or 32-bit floats. Throws on anything else, or a wrong size
/// field.
Audio read_audio(const std::filesystem::path& path);

/// A row of the real sounds' manifest.tsv.
struct ManifestEntry {
  std::filesystem::path file;  ///< With its folder.
  int rate;
  int channels;
  Frames frames;
  double rms;  ///< Over all channels, to four decimals.
};

/// Empty when the real sounds are absent.
std::vector<ManifestEntry> read_manifest();

}  // namespace mixtide::test
