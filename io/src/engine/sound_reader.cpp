#include "io/src/engine/sound_reader.hpp"

#include <algorithm>

#include "io/src/files/errors.hpp"

namespace mixtide::detail {

Result<std::unique_ptr<SoundReader>> SoundReader::open(std::unique_ptr<File> file, const std::string& name,
                                                       std::span<const DecoderFactory> decoders) {
  auto reader = std::make_unique<SoundReader>();
  reader->name_ = name;
  reader->file_ = std::move(file);
  const Result<> opened =
      without_exceptions(ErrorCode::bad_file, name, [&] { return reader->open_with(decoders); });
  if (!opened) return opened.error();
  return reader;
}

Result<> SoundReader::open_with(std::span<const DecoderFactory> decoders) {
  for (; file_ && !games_ && !decoders.empty(); decoders = decoders.first(decoders.size() - 1))
    games_ = decoders.back()(*file_, name_);
  if (games_) {
    const Result<StreamInfo> info = games_->open();
    const Result<> usable = info ? check_format(info->format, limits::min_sound_rate) : info.error();
    if (!usable) return about(name_, usable.error());
    info_ = *info;
    if (info_.frames.value_or(0) <= 0) info_.frames.reset();
    return {};
  }
  auto own = AudioReader::open(std::move(file_), name_);
  if (!own) return own.error();
  info_ = {own->format(), own->frames(), own->encoding().bits, own->markers()};
  own_ = *std::move(own);
  return {};
}

Result<Frames> SoundReader::read(Frames first, std::span<float> samples) {
  if (own_) {
    if (auto sought = own_->seek(first); !sought) return sought.error();
    return own_->read(samples);
  }
  // A stated length holds, so that a sound is the same loaded and streamed.
  const int channels = info_.format.channels;
  const Frames wanted =
      std::clamp<Frames>(info_.frames.value_or(INT64_MAX) - first, 0, std::ssize(samples) / channels);
  if (wanted == 0) return 0;
  return without_exceptions(ErrorCode::bad_file, name_, [&]() -> Result<Frames> {
    const Result<Frames> frames = games_->read(first, samples.first(wanted * channels));
    if (!frames) return about(name_, frames.error());
    return std::clamp<Frames>(*frames, 0, wanted);
  });
}

}  // namespace mixtide::detail
