// The parts that a build may leave out. Code asks with `if constexpr`, so that all of it is always compiled.
#pragma once

#include <string>
#include <string_view>

#include <mixtide/result.hpp>

namespace mixtide::detail {

struct BuildOption {
  bool built;
  std::string_view option;

  constexpr explicit operator bool() const noexcept { return built; }
  /// The error for `what`, which needs this part.
  Error left_out(std::string_view what, ErrorCode code = ErrorCode::bad_file) const {
    return {code, std::string(what).append(" needs Mixtide to be built with ").append(option).append("=ON")};
  }
};

inline constexpr BuildOption with_sndfile{MIXTIDE_WITH_SNDFILE != 0, "MIXTIDE_WITH_SNDFILE"};
inline constexpr BuildOption with_vorbis{MIXTIDE_WITH_VORBIS != 0, "MIXTIDE_WITH_VORBIS"};
inline constexpr BuildOption with_opus{MIXTIDE_WITH_OPUS != 0, "MIXTIDE_WITH_OPUS"};
inline constexpr BuildOption with_flac{MIXTIDE_WITH_FLAC != 0, "MIXTIDE_WITH_FLAC"};
inline constexpr BuildOption with_mp3{MIXTIDE_WITH_MP3 != 0, "MIXTIDE_WITH_MP3"};
inline constexpr BuildOption with_encoders{MIXTIDE_WITH_ENCODERS != 0, "MIXTIDE_WITH_ENCODERS"};
inline constexpr BuildOption with_soxr{MIXTIDE_WITH_SOXR != 0, "MIXTIDE_WITH_SOXR"};
inline constexpr BuildOption with_analysis{MIXTIDE_WITH_ANALYSIS != 0, "MIXTIDE_WITH_ANALYSIS"};
inline constexpr BuildOption with_sofa{MIXTIDE_WITH_SOFA != 0, "MIXTIDE_WITH_SOFA"};
inline constexpr BuildOption with_device{MIXTIDE_WITH_DEVICE != 0, "MIXTIDE_WITH_DEVICE"};
inline constexpr BuildOption with_jack{MIXTIDE_WITH_JACK != 0, "MIXTIDE_WITH_JACK"};
inline constexpr BuildOption with_portaudio{MIXTIDE_WITH_PORTAUDIO != 0, "MIXTIDE_WITH_PORTAUDIO"};

}  // namespace mixtide::detail
