#pragma once

#include <functional>
#include <span>
#include <string>

#include <mixtide/audio_reader.hpp>
#include <mixtide/progress.hpp>

namespace mixtide::detail {

/// Decodes a whole file, gives each block to `take`, which may overwrite it, and counts the frames.
Result<Frames> read_through(AudioReader& reader, const std::string& name, const ProgressCallback& progress,
                            const std::function<Result<>(std::span<float>)>& take);

/// What is wrong with a sound's loop points, if anything is, now that its length is known.
std::optional<std::string> loop_fault(const std::optional<LoopPoints>& loop, Frames frames);

}  // namespace mixtide::detail
