#include "io/src/files/convert/looped_rate.hpp"

#include <algorithm>
#include <memory>

namespace mixtide::detail {
namespace {

// The source from frame `origin` on.
FrameSource shifted(const FrameSource& source, Frames origin) {
  return [source, origin](Frames first, std::span<float> samples) { return source(origin + first, samples); };
}

// The loop, repeated for ever both ways.
FrameSource repeated(const FrameSource& source, int channels, LoopPoints loop) {
  return [=](Frames first, std::span<float> samples) -> Result<> {
    const Frames period = loop.end - loop.start;
    for (Frames at = (first % period + period) % period; !samples.empty(); at = 0) {
      const auto piece = samples.first(std::min<Frames>(std::ssize(samples), (period - at) * channels));
      if (Result<> read = source(loop.start + at, piece); !read) return read;
      samples = samples.subspan(piece.size());
    }
    return {};
  };
}

}  // namespace

FrameSource looped_at_rate(const FrameSource& source, int channels, int from, int to, LoopPoints was,
                           LoopPoints now) {
  const auto intro = std::make_shared<RateConverter>(shifted(source, was.start), channels, from, to);
  const auto loop = std::make_shared<RateConverter>(repeated(source, channels, was), channels,
                                                    was.end - was.start, now.end - now.start);
  const auto tail = std::make_shared<RateConverter>(shifted(source, was.end), channels, from, to);
  return [=](Frames first, std::span<float> samples) -> Result<> {
    while (!samples.empty()) {
      const bool in_tail = first >= now.end;
      RateConverter& converter = in_tail ? *tail : first < now.start ? *intro : *loop;
      Frames count = std::ssize(samples) / channels;
      if (!in_tail) count = std::min(count, (first < now.start ? now.start : now.end) - first);
      if (Result<> read =
              converter.read(first - (in_tail ? now.end : now.start), samples.first(count * channels));
          !read)
        return read;
      samples = samples.subspan(count * channels);
      first += count;
    }
    return {};
  };
}

}  // namespace mixtide::detail
