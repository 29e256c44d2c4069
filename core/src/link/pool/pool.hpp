#pragma once

#include <span>
#include <vector>

#include "core/src/link/link.hpp"
#include "core/src/link/pool/steal_order.hpp"
#include "dsp/base/decibels.hpp"

namespace mixtide::detail {

/// A gain below this, -80 dB, cannot be heard.
inline constexpr float audible_floor = 1e-4f;

/// What the pool's rules know of a voice: the values last asked of it.
struct PoolVoice {
  VoiceId id = 0;
  VoiceValues values{};
  float fade = 1;
  float design_volume = 1;
  bool music = false;
  bool stopped = false;
  bool enrolled = false;    ///< It is on the list of music, or of instances.
  bool in_pool = false;     ///< It counts toward MixerOptions::voices.
  std::uint32_t place = 0;  ///< In the pool.
  Frames born = 0;
  Instances* instances = nullptr;
  PoolVoice* older = nullptr;  ///< Among those.
  PoolVoice* newer = nullptr;
};

/// What a play brings to its admission.
struct Newcomer {
  int priority;
  bool music;
  SharedSound* sound;
  int max_instances;
  Frames cooldown;
  Frames called;
  Frames start;
  bool in_earshot;

  bool too_soon_after(std::optional<Frames> last) const noexcept {
    return last && std::abs(start - *last) < cooldown;
  }
};

/// Whether a play gets a place. If it takes another's, `verdict` is the victim's.
struct Ruling {
  Outcome outcome = Outcome::finished;
  Reason reason = Reason::end_of_sound;
  PoolVoice* victim = nullptr;

  bool rejected() const noexcept { return outcome == Outcome::rejected; }
};

/// Who has a place among the voices alive, and whose place a newcomer may take. Control keeps one, to answer
/// a play at once. The renderer keeps another once calls are dated, to admit each on its own frame.
class Pool {
 public:
  /// It allocates only if more than `capacity` voices are in it.
  Pool(const MixerOptions& options, Side side, std::size_t capacity);

  bool full() const noexcept { return in_pool_ >= size_; }
  /// By its distance alone.
  float reach(const VoiceValues& values) const noexcept {
    if (!values.position) return 1;
    return distance_gain(hearing_.distance(*values.position, values.relative, values.listener),
                         values.falloff());
  }

  Newcomer newcomer(const VoiceSpec& spec, const VoiceValues& values) const noexcept {
    return {values.priority, spec.music,  spec.sound, spec.max_instances,
            spec.cooldown,   spec.called, spec.start, spec.music || reach(values) >= audible_floor};
  }
  /// Starts its sound's cooldown, unless it is out of earshot.
  void note_played(const Newcomer& play) const noexcept {
    if (play.sound != nullptr && play.in_earshot) play.sound->of(side_).last_played = play.start;
  }
  /// Changes nothing: the caller stops the victim, and enrols the newcomer.
  Ruling rule(const Newcomer& play) noexcept;
  void enrol(PoolVoice& voice, SharedSound* sound);
  /// The voice is on its way out. With `lingers` it keeps its place until that is needed.
  void stop(PoolVoice& voice, bool lingers) noexcept;

  /// Keeps the value of a `set` or `fade`, and ignores any other command.
  void take(PoolVoice& voice, const Command& command) noexcept;
  /// After a change to a voice's priority or looping, or with `gain_only` to how loud it is.
  void reorder(const PoolVoice& voice, bool gain_only) noexcept {
    if (ordered_ && (!gain_only || order_.by_loudness()) && voice.in_pool) order_.update(standing(voice));
  }
  /// Takes a command for which for_hearing() holds.
  void hear(const Command& command) noexcept;
  const Hearing& hearing() const noexcept { return hearing_; }
  /// Tracks that have not been stopped, oldest first.
  std::span<PoolVoice* const> music() const noexcept { return music_; }

 private:
  Standing standing(const PoolVoice& voice) const noexcept;
  float loudness(const PoolVoice& voice) const noexcept;
  /// Whether a voice that the policy would let go may go for this newcomer.
  bool yields(const PoolVoice& voice, const Newcomer& play) const noexcept;
  Ruling rule_on_instances(const Instances& instances, const Newcomer& play) const noexcept;
  PoolVoice* victim(const Newcomer& play) noexcept;
  void make_room(std::size_t capacity);

  Side side_;
  int size_;
  int quantum_;
  int in_pool_ = 0;
  std::vector<PoolVoice*> places_;  // Null where free.
  std::vector<std::uint32_t> free_;
  std::vector<PoolVoice*> music_;
  StealOrder order_;
  bool ordered_ = false;  // The order is kept only from when the pool is first full.
  Hearing hearing_;
  bool loudness_stale_ = false;
};

// What a play does is inline, so that it is made in one pass.

inline Ruling Pool::rule(const Newcomer& play) noexcept {
  const Instances* instances = play.sound != nullptr ? &play.sound->of(side_) : nullptr;
  if (instances != nullptr && play.too_soon_after(instances->last_played))
    return {Outcome::rejected, Reason::cooldown};
  if (play.music && music_.size() >= Dimensions::music_tracks)
    return {Outcome::stopped, Reason::replaced, music_.front()};
  if (instances != nullptr && play.max_instances > 0 && instances->count >= play.max_instances) {
    if (const Ruling ruling = rule_on_instances(*instances, play); ruling.outcome != Outcome::finished)
      return ruling;
  }
  if (!full()) return {};
  PoolVoice* taken = victim(play);
  return {taken != nullptr || play.music ? Outcome::stolen : Outcome::rejected, Reason::pool_full, taken};
}

inline void Pool::enrol(PoolVoice& voice, SharedSound* sound) {
  if (free_.empty()) [[unlikely]]
    make_room(2 * places_.size());
  voice.place = free_.back();
  free_.pop_back();
  places_[voice.place] = &voice;
  voice.in_pool = true;
  voice.enrolled = voice.music || sound != nullptr;
  ++in_pool_;
  if (voice.music) music_.push_back(&voice);
  if (ordered_ && !voice.music) order_.add(standing(voice));
  voice.instances = sound != nullptr ? &sound->of(side_) : nullptr;
  if (Instances* instances = voice.instances) {
    voice.older = std::exchange(instances->newest, &voice);
    voice.newer = nullptr;
    (voice.older != nullptr ? voice.older->newer : instances->oldest) = &voice;
    ++instances->count;
  }
}

inline Standing Pool::standing(const PoolVoice& voice) const noexcept {
  return {make_id(serial_of(voice.id), voice.place),
          voice.values.priority,
          voice.values.loop,
          voice.stopped,
          voice.born,
          order_.by_loudness() ? loudness(voice) : 0};
}

}  // namespace mixtide::detail
