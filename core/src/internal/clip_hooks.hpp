// What a library needs in order to keep compressed clips. Such a clip holds its file, which only the library
// understands, and its first frames. Each of its voices is a stream that starts on those.
#pragma once

#include <mixtide/clip.hpp>
#include <mixtide/stream.hpp>

namespace mixtide::detail {

/// The frames that are held decoded, and that a voice plays while its decoder opens.
inline constexpr Frames compressed_head = 8192;

/// Whether a sound would take less memory as a compressed clip than decoded. Not if its length is unknown.
MIXTIDE_API bool smaller_compressed(const StreamInfo& info, std::uint64_t file_bytes) noexcept;
/// Before anyone else has the clip. Plays are streams from now on, unless a plain finish() makes it an
/// ordinary clip after all.
MIXTIDE_API void expect_compressed(ClipBuilder& builder, std::shared_ptr<void> file);
/// In place of finish(), once the head has been added as floats, so that it is just what a stream would give.
MIXTIDE_API Result<> finish_compressed(ClipBuilder& builder, Frames frames, std::size_t file_bytes);

/// What was given to expect_compressed(), or null.
MIXTIDE_API void* compressed_file(const Clip& clip) noexcept;
/// A stream for one voice of such a clip. If the clip has been found `ready` then so is the stream, and its
/// decoder must be quick to open.
MIXTIDE_API Stream stream_of_clip(const Clip& clip, bool ready, std::unique_ptr<StreamDecoder> decoder);

}  // namespace mixtide::detail
