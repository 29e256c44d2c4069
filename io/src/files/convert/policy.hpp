// What a conversion will do, decided from the source's headers alone.
#pragma once

#include <mixtide/audio_reader.hpp>
#include <mixtide/convert.hpp>

namespace mixtide::detail {

/// Whether a source is copied as it is into a folder. Encoding it again would lose quality and save little.
bool passes_through(const AudioReader& source, FileFormat target, const ConvertOptions& options);

struct Target {
  WriteOptions options{};
  std::optional<LoopPoints>
      source_loop{};  ///< In the source's frames, if it is usable. Then options has one too.
  std::vector<std::string> warnings{};  ///< What is lost or changed. They leave out the file's name.
};

/// The closest that `format` comes to a source and to what was asked for. A value that was asked for and
/// cannot be met is left as it is, for the writer to refuse.
Target choose_target(const AudioFormat& source, const Encoding& encoding, Frames frames, FileFormat format,
                     const ConvertOptions& options);

}  // namespace mixtide::detail
