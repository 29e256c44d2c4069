#include "io/src/files/read_through.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/files/errors.hpp"

namespace mixtide::detail {

Result<Frames> read_through(AudioReader& reader, const std::string& name, const ProgressCallback& progress,
                            const std::function<Result<>(std::span<float>)>& take) {
  constexpr Frames block_frames = 16384;
  const int channels = reader.format().channels;
  std::vector<float> block(block_frames * channels);
  for (Frames done = 0;;) {
    const Result<Frames> count = reader.read(block);
    if (!count) return count.error();
    if (const Result<> taken = take(std::span(block).first(*count * channels)); !taken) return taken.error();
    done += *count;
    const bool ended = *count < block_frames;
    const double fraction = static_cast<double>(done) / std::max<Frames>(*reader.frames(), 1);
    if (progress && !progress(ended ? 1 : fraction))
      return Error(ErrorCode::cancelled, about(name, "cancelled"));
    if (ended) return done;
  }
}

std::optional<std::string> loop_fault(const std::optional<LoopPoints>& loop, Frames frames) {
  if (!loop || (loop->start < loop->end && loop->end <= frames)) return std::nullopt;
  return fmt::format("its loop from frame {} to {} is empty or not within its {} frames", loop->start,
                     loop->end, frames);
}

}  // namespace mixtide::detail
