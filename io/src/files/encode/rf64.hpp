// WAV past 4 GiB. libsndfile's own RF64 gives even small files a header that many readers refuse, and drops
// their loop points. So a file starts as plain WAV with a spare chunk, and changes its header if it has to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <mixtide/units.hpp>

namespace mixtide::detail {

/// The size of the JUNK chunk's body, which becomes the ds64 chunk's.
inline constexpr std::size_t ds64_bytes = 28;

/// The RF64 header, of the same length, for a WAV header that ends with the data chunk's size.
std::string to_rf64_header(std::string_view wav_header, std::uint64_t file_bytes, Frames frames);

}  // namespace mixtide::detail
