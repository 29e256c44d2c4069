#pragma once

#include <string>
#include <vector>

#include <mixtide/mix.hpp>
#include <mixtide/voice.hpp>

namespace mixtide {

/// A bus's levels over the last 100 ms or so, taken after its fader, and for the master after the limiter.
struct BusMeter {
  float peak = 0;          ///< Amplitude.
  float rms = 0;           ///< Amplitude, as if all its power were in two channels.
  float duck_gain = 1;     ///< 1 when not ducked.
  float reduction_db = 0;  ///< How far its compressors are turning it down; 0 or more.
};

/// A small copyable handle onto one bus: input, inserts, duck, volume and mute, then its parent and sends.
/// Once the bus has been removed, or its mixer has gone, it is as an empty handle. An edit that fails changes
/// nothing, and is also reported to the log.
class MIXTIDE_API Bus {
 public:
  /// A handle onto nothing, on which every edit fails.
  Bus() = default;

  /// False for an empty handle, which is what an unknown name gives.
  explicit operator bool() const;
  /// The bus's name.
  std::string name() const;
  /// Everything that is set on the bus.
  BusSettings settings() const;
  /// The volume last set.
  float volume() const;
  /// The pitch last set.
  float pitch() const;
  /// Whether it is muted.
  bool muted() const;
  /// Whether pause() holds this bus itself.
  bool paused() const;
  /// The present levels. Any thread may read them.
  BusMeter meter() const;

  /// 0..1. Allocates nothing.
  Result<> set_volume(float volume, Over over = {}) const;
  /// 1/64..8. Multiplies the pitch of its voices and of those under it, for slow motion.
  Result<> set_pitch(float pitch, Over over = {}) const;
  /// A stage of its own: the volume stays as set.
  Result<> set_muted(bool muted, Over over = {}) const;
  /// Replaces the chain. The n-th effect of a kind keeps its state and ramps; other changes crossfade.
  Result<> set_effects(std::vector<Effect> effects, Over over = {}) const;
  /// Replaces one effect of the chain. If the kind stays the same it ramps, and the call allocates nothing.
  Result<> set_effect(std::size_t index, const Effect& effect, Over over = {}) const;
  /// Replaces the duck rules with this one.
  Result<> set_ducking(const DuckRule& rule) const;
  /// Replaces the duck rules; the lowest gain among them wins.
  Result<> set_duck_rules(std::vector<DuckRule> rules) const;
  /// Replaces the sends.
  Result<> set_sends(std::vector<Send> sends, Over over = {}) const;
  /// Crossfades to another parent.
  Result<> set_parent(std::string parent, Over over = {}) const;
  /// Crossfades its voices and children to its parent, which its sound definitions then name too. Sends,
  /// duck rules, links and snapshot values that name it go. The five default buses cannot be removed.
  Result<> remove(Over over = {}) const;

  /// Stops the voices of this bus and of those under it. Tails ring on.
  void stop(Over over = {}) const;
  /// Holds those voices, and any played there later, apart from their own pause.
  void pause(Over over = {}) const;
  /// Undoes pause().
  void resume(Over over = {}) const;
  /// Like stop(), and silences the effects' tails within 20 ms too. The chains stay.
  void clear() const;

  bool operator==(const Bus&) const = default;

 private:
  friend struct detail::Access;
  std::uint64_t mixer_ = 0;
  std::uint32_t id_ = 0;
};

}  // namespace mixtide
