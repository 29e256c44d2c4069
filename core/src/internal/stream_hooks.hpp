// What an engine's streamer needs of a Stream, beyond refill(). They follow its rule for threads.
#pragma once

#include <mixtide/clip.hpp>
#include <mixtide/stream.hpp>

namespace mixtide::detail {

/// As Stream::refill(), but gives nothing where that would have to open a file, which may take long.
MIXTIDE_API std::optional<Refill> refill_if_open(const Stream& stream);
/// Closes its file until it next needs it, unless its voice is being mixed.
MIXTIDE_API void rest_unless_heard(const Stream& stream);
/// Before the first refill: has its start decoded without waiting for a voice. `in_surround` is whether its
/// mixer has more than two channels.
MIXTIDE_API void prime(const Stream& stream, bool in_surround);
/// Any thread: how far that has come, and why it has failed.
MIXTIDE_API LoadState start_state(const Stream& stream) noexcept;
MIXTIDE_API std::optional<Error> error_of(const Stream& stream);
/// Any thread: it will never be played.
MIXTIDE_API void abandon(const Stream& stream) noexcept;

/// Whether its voice has no more use for it.
MIXTIDE_API bool abandoned(const Stream& stream) noexcept;

}  // namespace mixtide::detail
