#pragma once

#include "io/src/internal/engine_ref.hpp"

namespace mixtide::detail::panel {

/// A voice that the panel started.
struct Audition {
  std::string sound{};
  std::size_t file = 0;  ///< Among the sound's files.
  bool picked = false;   ///< By the definition, and not by the request.
  std::string path{};    ///< Empty if it plays layers.
  Voice voice{};
  Seconds position{0};
};

/// The panel's own plays. Game thread.
class Auditions {
 public:
  explicit Auditions(EngineRef engine) : engine_(engine) {}

  /// Plays a defined sound as the game would.
  void play(const std::string& name, const SoundDefinition& sound);
  /// Leaves the panel one voice of the sound, at `offset` in that file.
  void play(const std::string& name, SoundDefinition sound, std::size_t file, Seconds offset);
  /// Stops those of one sound, defined or not, or with no name all.
  void stop(const std::string& name);
  /// Those that still sound, oldest first.
  const std::vector<Audition>& list();

 private:
  EngineRef engine_;
  std::vector<Audition> all_;
};

}  // namespace mixtide::detail::panel
