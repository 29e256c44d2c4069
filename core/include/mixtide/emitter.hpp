#pragma once

#include <string>

#include <mixtide/voice.hpp>

namespace mixtide {

class Mixer;

/// The sound an entity should be making.
struct EmitterSettings {
  std::string sound{};
  BusName bus{};  ///< The sound definition's, or else "sfx".
  float volume = 1;
  float pitch = 1;
  bool loop = false;
  bool play_on_awake = false;  ///< Start on being enabled, and again when `sound` changes.
  bool spatial = false;
  Position position{};
  float min_distance = 100;
  float max_distance = 1000;
  Attenuation attenuation = Attenuation::inverse;
  float rolloff = 1;
  int priority = 0;
  bool enabled = true;
  bool operator==(const EmitterSettings&) const = default;
};

/// The declarative form of a voice, for entity systems: assign the settings every frame, and only what
/// changed is sent. Disabling or destroying it stops its voice. It may outlive its mixer.
class MIXTIDE_API Emitter {
 public:
  /// An emitter tied to no mixer, which stays silent.
  Emitter() = default;
  /// A silent emitter, until its first set().
  explicit Emitter(Mixer& mixer);
  Emitter(Emitter&& other) noexcept;
  Emitter& operator=(Emitter&& other) noexcept;
  ~Emitter();

  /// Brings the voice in line with `settings`.
  void set(const EmitterSettings& settings);
  /// Starts the sound from its beginning, if enabled.
  Voice play();
  /// Stops the voice until the next play() or awakening.
  void stop(Over over = {});
  /// The latest voice, which may have ended.
  Voice voice() const noexcept { return voice_; }

 private:
  std::uint64_t mixer_ = 0;
  EmitterSettings settings_{.enabled = false};
  Voice voice_;
};

}  // namespace mixtide
