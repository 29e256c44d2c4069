// What a conversion will do, decided from the source's headers alone.
#pragma once

#include <mixtide/audio_reader.hpp>
#include <mixtide/convert.hpp>

namespace mixtide::detail {

/// Whether a source is copied as it is. Encoding it again would lose quality and save little.
bool passes_through(const Encoding& source, FileFormat target, const ConvertOptions& options);

/// `output` with an extension that is true to a source that is copied there.
std::filesystem::path copy_name(std::filesystem::path output, const std::filesystem::path& input,
                                const Encoding& source);

struct Target {
  WriteOptions options{};
  std::vector<std::string> warnings{};  ///< What is lost or changed. They leave out the file's name.
};

/// The closest that `format` comes to a source and to what was asked for. A value that was asked for and
/// cannot be met is left as it is, for the writer to refuse.
Target choose_target(const AudioFormat& source, const Encoding& encoding, std::optional<Frames> frames,
                     FileFormat format, const ConvertOptions& options);

}  // namespace mixtide::detail
