#include "io/src/engine/clip_load.hpp"

#include <fmt/core.h>

#include "core/src/internal/clip_hooks.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/files/response.hpp"

namespace mixtide::detail {

ClipLoad::ClipLoad(SoundFiles& files, SoundPath sound, Storage storage, std::unique_ptr<File> file)
    : files_(files), sound_(std::move(sound)), file_(std::move(file)) {
  if (storage != Storage::compressed) return;
  compressed_ = std::make_shared<CompressedFile>(CompressedFile{sound_});
  expect_compressed(builder_, compressed_);
}

bool ClipLoad::step() {
  const Result<> done = without_exceptions(ErrorCode::bad_file, sound_.name, [&]() -> Result<> {
    if (!clip().shared()) return Error(ErrorCode::cancelled, about(sound_.name, "the load was cancelled"));
    return reader_ ? decode_piece() : open();
  });
  if (!done) builder_.fail(done.error());
  return static_cast<bool>(clip());
}

Clip ClipLoad::finish() {
  Clip held = clip();
  while (step()) {
  }
  return held;
}

Result<> ClipLoad::open() {
  if (!file_) {
    auto opened = files_.open_file(sound_);
    if (!opened) return opened.error();
    file_ = *std::move(opened);
  }
  if (compressed_ && file_) {
    if (auto kept = keep_bytes(); !kept) return kept;
  }
  auto reader = files_.decode(std::move(file_), sound_.name);
  if (!reader) return reader.error();
  reader_ = *std::move(reader);
  const StreamInfo& info = reader_->info();
  if (compressed_ && !smaller_compressed(info, bytes_.size())) compressed_.reset();
  builder_.set_markers(info.markers);
  piece_.resize(compressed_head * info.format.channels);
  Result<> begun = response_ ? check_response(info.format, info.frames) : Result<>();
  if (begun) {
    begun = builder_.begin(info.format, compressed_ ? compressed_head : info.frames.value_or(0),
                           response_ || files_.keeps_surround, response_ || compressed_ ? 32 : info.bits);
  }
  return begun ? begun : about(sound_.name, begun.error());
}

/// From here on the file is read from memory.
Result<> ClipLoad::keep_bytes() {
  if (file_->size() > limits::clip_bytes) {
    return Error(ErrorCode::limit,
                 fmt::format("{}: the file is over the limit of {} MiB for one clip; stream it instead",
                             sound_.name, limits::clip_bytes >> 20U));
  }
  bytes_.resize(file_->size());
  const Result<std::size_t> read = file_->read(0, bytes_);
  if (!read) return read.error();
  if (*read != bytes_.size())
    return Error(ErrorCode::bad_file, about(sound_.name, "the file shrank while it was being read"));
  file_ = open_memory(bytes_);
  return {};
}

Result<> ClipLoad::decode_piece() {
  const Result<Frames> frames = reader_->read(decoded_, piece_);
  if (!frames) return frames.error();
  Result<> built = builder_.append(std::span(piece_).first(*frames * reader_->info().format.channels));
  decoded_ += *frames;
  const bool last = *frames < compressed_head || compressed_;
  if (!built || last) files_.keep_warnings(*reader_);
  if (built && last) built = finish_clip();
  return built ? built : about(sound_.name, built.error());
}

Result<> ClipLoad::finish_clip() {
  if (decoded_ < compressed_head || !compressed_) return builder_.finish();
  const Frames frames = reader_->info().frames.value_or(0);
  reader_.reset();
  compressed_->bytes = std::move(bytes_);
  return finish_compressed(builder_, frames, compressed_->bytes.size());
}

}  // namespace mixtide::detail
