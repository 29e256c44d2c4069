#include "core/src/access.hpp"
#include "core/src/internal/clip_hooks.hpp"
#include "core/src/sources/clip_data.hpp"
#include "core/src/sources/stream_feeder.hpp"

namespace mixtide::detail {

bool smaller_compressed(const StreamInfo& info, std::uint64_t file_bytes) noexcept {
  const double channels = info.format.channels;
  const double decoded = static_cast<double>(info.frames.value_or(0)) * channels * (info.bits <= 16 ? 2 : 4);
  return file_bytes > 0 &&
         static_cast<double>(file_bytes) + compressed_head * channels * sizeof(float) < decoded;
}

void expect_compressed(ClipBuilder& builder, std::shared_ptr<void> file) {
  Access::data(builder.clip())->file = std::move(file);
}

Result<> finish_compressed(ClipBuilder& builder, Frames frames, std::size_t file_bytes) {
  ClipData& data = *Access::data(builder.clip());
  data.length = std::min(frames, endless);
  data.file_bytes = file_bytes;
  return builder.finish();
}

void* compressed_file(const Clip& clip) noexcept {
  return clip ? Access::data(clip)->file.get() : nullptr;
}

Stream stream_of_clip(const Clip& clip, bool ready, std::unique_ptr<StreamDecoder> decoder) {
  static_assert(compressed_head % StreamPages::page_frames == 0);
  Stream stream(std::move(decoder));
  Access::feeder(stream)->pages()->belong_to(Access::data(clip), ready ? compressed_head : 0);
  return stream;
}

}  // namespace mixtide::detail
