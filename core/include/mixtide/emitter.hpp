#pragma once

#include <string>

#include <mixtide/voice.hpp>

namespace mixtide {

class Mixer;

/// The sound an entity should be making. What it leaves unset is the sound definition's, or else as in
/// PlayOptions. Its volume and pitch multiply the definition's.
struct EmitterSettings {
  std::string sound{};
  BusName bus{};  ///< The sound definition's, or else "sfx".
  float volume = 1;
  float pitch = 1;
  bool loop = false;           ///< False leaves it to the definition, as it does for `spatial`.
  bool play_on_awake = false;  ///< Start on being enabled, and again when `sound` changes.
  bool spatial = false;
  Position position{};
  std::optional<float> min_distance{};
  std::optional<float> max_distance{};
  std::optional<Attenuation> attenuation{};
  std::optional<float> rolloff{};
  std::optional<int> priority{};
  bool enabled = true;
  std::optional<Position> velocity{};
  std::optional<float> doppler{};
  std::optional<Position> direction{};
  std::optional<Cone> cone{};
  std::optional<float> spread{};
  std::optional<float> radius{};
  std::optional<bool> relative{};
  std::optional<int> listener{};
  Sends sends{};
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
