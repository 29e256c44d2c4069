#include "core/src/link/pool/pool.hpp"

#include <utility>

namespace mixtide::detail {

Pool::Pool(const MixerOptions& options, Side side, std::size_t capacity)
    : side_(side),
      size_(options.voices),
      quantum_(options.quantum),
      order_(options.steal, to_frames(options.steal_after.count(), options.rate)),
      hearing_(options.speakers == Speakers::headphones) {
  make_room(capacity);
}

void Pool::make_room(std::size_t capacity) {
  order_.make_room(capacity);
  music_.reserve(capacity);
  free_.reserve(capacity);
  for (std::size_t place = capacity; place-- > places_.size();)
    free_.push_back(static_cast<std::uint32_t>(place));
  places_.resize(capacity);
}

void Pool::stop(PoolVoice& voice, bool lingers) noexcept {
  voice.stopped = true;
  if (std::exchange(voice.enrolled, false)) {
    if (voice.music) std::erase(music_, &voice);
    if (Instances* instances = voice.instances) {
      (voice.older != nullptr ? voice.older->newer : instances->oldest) = voice.newer;
      (voice.newer != nullptr ? voice.newer->older : instances->newest) = voice.older;
      --instances->count;
    }
  }
  if (!voice.in_pool) return;
  if (ordered_) order_.remove(voice.place);
  // A fading track leaves the pool, since music is never stolen and so could not make way.
  if (lingers && !voice.music) {
    if (ordered_) order_.add(standing(voice));
    return;
  }
  voice.in_pool = false;
  --in_pool_;
  places_[voice.place] = nullptr;
  free_.push_back(voice.place);
}

void Pool::take(PoolVoice& voice, const Command& command) noexcept {
  if (command.op < Op::set || command.op > Op::fade) return;
  store(command, voice.values);
  if (command.op == Op::fade) voice.fade = command.payload<FadeTarget>().gain;
  reorder(voice, false);
}

void Pool::hear(const Command& command) noexcept {
  hearing_.store(command);
  loudness_stale_ = order_.by_loudness();
}

float Pool::loudness(const PoolVoice& voice) const noexcept {
  const VoiceValues& values = voice.values;
  float gain = values.volume * voice.design_volume * voice.fade;
  if (values.gain_db != 0) gain *= static_cast<float>(dsp::db_to_gain(values.gain_db));
  return gain * reach(values);
}

bool Pool::yields(const PoolVoice& voice, const Newcomer& play) const noexcept {
  if (voice.stopped || play.music || voice.values.priority < play.priority) return true;
  return voice.values.priority == play.priority && (play.in_earshot || loudness(voice) < audible_floor);
}

/// The oldest instance that yields gives way. Music is never stolen, so tracks alone leave the ruling open.
Ruling Pool::rule_on_instances(const Instances& instances, const Newcomer& play) const noexcept {
  Ruling ruling;
  for (PoolVoice* voice = instances.oldest; voice != nullptr; voice = voice->newer) {
    if (voice->music) continue;
    if (yields(*voice, play)) return {Outcome::stolen, Reason::max_instances, voice};
    ruling = {Outcome::rejected, Reason::max_instances};
  }
  return ruling;
}

PoolVoice* Pool::victim(const Newcomer& play) noexcept {
  if (!ordered_) {
    ordered_ = true;
    for (const PoolVoice* voice : places_) {
      if (voice != nullptr && !voice->music) order_.add(standing(*voice));
    }
  }
  if (loudness_stale_) {
    loudness_stale_ = false;
    for (const PoolVoice* voice : places_) {
      if (voice != nullptr && voice->values.position) reorder(*voice, true);
    }
  }
  // The steal is made now, so a start far ahead does not make the others any older.
  auto place =
      order_.victim(play.music ? INT32_MAX : play.priority, std::min(play.start, play.called + quantum_));
  const auto may_go = [&](std::uint32_t each) { return yields(*places_[each], play); };
  if (place && !play.in_earshot && !may_go(*place)) place = order_.runner_up(play.priority, may_go);
  return place ? places_[*place] : nullptr;
}

}  // namespace mixtide::detail
