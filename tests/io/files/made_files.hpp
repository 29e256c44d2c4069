// Files as real encoders make them, and ways to read them back.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include <mixtide/audio_reader.hpp>
#include <mixtide/audio_writer.hpp>

#include "tests/support/audio_files.hpp"
#include "tests/support/folders.hpp"

namespace mixtide::test {

inline constexpr int made_rate = 48000;
inline constexpr Frames made_frames = 144007;

/// Channel c is a tone of tone_of(c) Hz at amplitude 0.25, over noise that starts loud and stops half way, so
/// that a variable bitrate varies and no two places sound alike.
Samples programme(int channels, Frames frames = made_frames, int rate = made_rate);
double tone_of(int channel);

struct Recipe {
  std::string name;
  /// A shell command that makes `out` from `in.wav`, the programme in 16 bits.
  std::string command;
  std::string codec;
  int channels = 2;
  double error = 0;       ///< The largest RMS difference from the programme.
  Frames padding = 0;     ///< The most frames that an encoder with no way to state the length adds.
  double seek_error = 0;  ///< The largest difference between a sample after a seek and in a straight decode.
  int repeats = 1;        ///< Of the programme, end to end.
};

inline void PrintTo(const Recipe& recipe, std::ostream* out) {
  *out << recipe.name;
}

const std::vector<Recipe>& recipes();
/// Runs a recipe's command in `folder`, and gives the path of `out`.
std::filesystem::path make(const TempDir& folder, const std::string& command, int channels = 2);

struct Decoded {
  AudioFormat format;
  Encoding encoding;
  Samples samples;
  std::vector<std::string> warnings;
  Frames frames() const { return std::ssize(samples) / format.channels; }
};

/// Reads to the end with the code under test.
Decoded decode(AudioReader& reader);
Decoded decode(const std::filesystem::path& file);

/// Seeks to random places, the ends among them, and expects what a straight decode has there.
void expect_exact_seeks(const std::filesystem::path& file, const Decoded& straight, int seeks, double error);
/// Decodes, and expects that length to have been known on opening, and the same samples after seeks.
Decoded decode_and_seek(const std::filesystem::path& file, double seek_error = 0);

/// Writes with the code under test, `piece` samples at a time.
Result<> write(const std::filesystem::path& path, const Samples& samples, const WriteOptions& options = {},
               std::size_t piece = SIZE_MAX);

/// The RMS of the difference; infinite if the lengths differ.
double rms_difference(const Samples& a, const Samples& b);
/// The names in a folder, hidden ones too, sorted.
std::vector<std::string> names_in(const std::filesystem::path& folder);

/// Passes if `text` holds `part`, and otherwise shows both.
testing::AssertionResult says(const std::string& text, const std::string& part);
/// The same for what must be the only warning.
testing::AssertionResult says(const std::vector<std::string>& warnings, const std::string& part);

}  // namespace mixtide::test
