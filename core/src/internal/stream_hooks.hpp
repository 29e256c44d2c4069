// What an engine's streamer needs of a Stream, beyond refill(). They follow its rule for threads.
#pragma once

#include <mixtide/stream.hpp>

namespace mixtide::detail {

/// As Stream::refill(), but gives nothing where that would have to open a file, which may take long.
MIXTIDE_API std::optional<Refill> refill_if_open(const Stream& stream);
/// Closes its file until it next needs it, unless its voice is being mixed.
MIXTIDE_API void rest_unless_heard(const Stream& stream);
/// Whether its voice has no more use for it.
MIXTIDE_API bool abandoned(const Stream& stream) noexcept;

}  // namespace mixtide::detail
