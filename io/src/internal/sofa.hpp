#pragma once

#include <mixtide/file_reader.hpp>

#include "core/src/internal/mixer_hooks.hpp"

namespace mixtide::detail {

/// Derives a headphone decoder from a SOFA file. An empty `reader` reads the disk.
Result<std::shared_ptr<const dsp::Hrtf>> read_sofa(const std::filesystem::path& file,
                                                   const FileReader& reader);

}  // namespace mixtide::detail
