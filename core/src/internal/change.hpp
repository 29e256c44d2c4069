#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mixtide/mixer.hpp>
#include <mixtide/scene_event.hpp>

namespace mixtide::detail {

/// Something that the renderer did, with every random pick, steal and group call resolved into single voices.
/// Doing the same on the same frames, in a mixer whose pool never fills, gives the same bits.
struct Change {
  Frames frame = 0;  ///< The quantum boundary on which it took effect.
  /// A play's `sound` is the name loaded or streamed; empty for a bare clip, stream or source.
  std::optional<Action> what{};
  /// In place of an action: something that none describes, such as an underrun, shaped the sound from here
  /// on.
  std::string gap{};
  VoiceId voice = 0;  ///< Whose number the action's `id` is.
  Clip clip{};        ///< For a play, the clip if it was played bare.
};

/// Takes the changes since the last call. Empty without MixerSetup::journal.
MIXTIDE_API std::vector<Change> take_changes(Mixer& mixer);

}  // namespace mixtide::detail
