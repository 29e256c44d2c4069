#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <mixtide/audio_writer.hpp>
#include <mixtide/progress.hpp>

namespace mixtide {

/// How to convert files.
struct ConvertOptions {
  std::optional<FileFormat> format{};  ///< By default from the output's extension; Ogg for a folder.
  std::optional<int> bitrate{};        ///< As in WriteOptions.
  std::optional<int> bits{};           ///< As in WriteOptions; by default what holds the source's samples.
  std::optional<int> rate{};           ///< Hz. By default the source's, or the next that the format takes.
  bool reencode = false;               ///< Converts compressed input too, in place of passing it through.
  ProgressCallback progress{};
};

/// What convert_audio() did.
struct Converted {
  std::filesystem::path output{};       ///< Where the file is.
  bool passed_through = false;          ///< It is a copy of the input, byte for byte.
  std::vector<std::string> warnings{};  ///< Each names the file.
};

/// Converts one file to `output`, making its folders. Input that is already compressed is copied unchanged
/// only if it keeps its name, rate and bits, and `format` names a compressed one, as in the jobs of a plan
/// for a folder. The input is never replaced, and a failure leaves an earlier output as it was.
MIXTIDE_API Result<Converted> convert_audio(const std::filesystem::path& input,
                                            const std::filesystem::path& output,
                                            const ConvertOptions& options = {});

/// One call of convert_audio().
struct ConvertJob {
  std::filesystem::path input{};
  std::filesystem::path output{};
};

/// The files that some inputs stand for.
struct ConvertPlan {
  FileFormat format = FileFormat::ogg;           ///< Give this as ConvertOptions::format to every job.
  std::vector<ConvertJob> jobs{};                ///< In the inputs' order, and by name within a folder.
  std::vector<std::filesystem::path> skipped{};  ///< Files inside folders that are not audio.
  bool reencode = false;  ///< Give this as ConvertOptions::reencode. It is set if the output is one file.
};

/// Plans `mixtide convert INPUTS -o OUTPUT`, and writes nothing. `output` is a folder if it is one already,
/// ends in a slash, or the inputs are not a single file. Folders are searched to any depth and keep their
/// tree. Fails if two inputs would have one output, or an output would replace an input.
MIXTIDE_API Result<ConvertPlan> plan_conversion(const std::vector<std::filesystem::path>& inputs,
                                                const std::filesystem::path& output,
                                                const ConvertOptions& options = {});

}  // namespace mixtide
