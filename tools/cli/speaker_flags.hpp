#pragma once

#include <mixtide/mixer_options.hpp>
#include "io/src/internal/paths.hpp"

namespace mixtide::cli {

/// `--speakers` and `--hrtf`.
struct SpeakerFlags {
  std::optional<Speakers> speakers{};
  std::string hrtf{};

  /// Overrides a scene's settings, or an engine's options.
  template <class Settings>
  void apply_to(Settings& settings) const {
    if (speakers) settings.speakers = speakers;
    if (hrtf.empty()) return;
    settings.hrtf = detail::path_of(hrtf);
    if (!settings.speakers) settings.speakers = Speakers::headphones;
  }
};

}  // namespace mixtide::cli
