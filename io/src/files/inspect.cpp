#include <mixtide/inspect.hpp>

#include "io/src/files/errors.hpp"
#include "io/src/files/read_through.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide {

Result<AudioInfo> inspect_audio(const std::filesystem::path& path, const InspectOptions& options) {
  const std::string name = detail::text_of(path);
  return detail::without_exceptions(ErrorCode::cancelled, name, [&]() -> Result<AudioInfo> {
    Result<AudioReader> reader = AudioReader::open(path);
    if (!reader) return reader.error();
    const AudioFormat& format = reader->format();
    Result<LoudnessMeter> meter =
        LoudnessMeter::create({format.rate, format.channels, options.true_peak, format.speakers});
    if (!meter) return detail::about(name, meter.error());

    const Result<Frames> frames =
        detail::read_through(*reader, name, options.progress, [&](std::span<float> samples) {
          meter->add(samples);
          return Result<>();
        });
    if (!frames) return frames.error();
    AudioInfo info{reader->encoding(),      format,           *frames, meter->loudness(),
                   reader->take_warnings(), reader->markers()};
    if (*frames == 0) info.warnings.push_back(detail::about(name, "it holds no audio"));
    if (const auto fault = detail::loop_fault(format.loop, *frames))
      info.warnings.push_back(detail::about(name, *fault));
    return info;
  });
}

}  // namespace mixtide
