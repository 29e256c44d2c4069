#include "tools/panel/src/live/incidents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mixtide::detail::panel {
namespace {

constexpr std::size_t most_of_a_kind = 25;
constexpr float least_gain = 1e-4f;  // Below it a voice is virtual, however much room there is.

}  // namespace

bool UnheardReasons::silences(const std::string& bus) {
  if (const auto known = silent_.find(bus); known != silent_.end()) return known->second;
  const BusSettings settings = mixer_.bus(bus).settings();
  return silent_[bus] = settings.muted == true || settings.volume == 0.0f ||
                        (settings.parent && settings.sends->empty() && silences(*settings.parent));
}

Unheard UnheardReasons::of(const VoiceInfo& voice) {
  if (!voice.is_virtual || voice.state != VoiceState::playing) return Unheard::no;
  const float gain =
      voice.volume * voice.fade * (voice.gain_db == 0 ? 1 : std::pow(10.0f, voice.gain_db / 20));
  if (gain < least_gain) return Unheard::silent;
  if (gain * voice.distance_gain < least_gain) return Unheard::out_of_earshot;
  return silences(voice.bus) ? Unheard::bus_silent : Unheard::crowded_out;
}

void Incidents::add(Incident incident, std::optional<Frames> origin) {
  const Event& event = incident.event;
  const bool of_voice = event.kind == EventKind::voice_ended;
  if (origin)
    incident.scene_time =
        Seconds(static_cast<double>(std::max<Frames>(event.frame - *origin, 0)) / engine_->options().rate);
  const int kind = incident.crowded_out ? -1
                   : of_voice           ? 100 + static_cast<int>(event.outcome)
                                        : static_cast<int>(event.kind);
  std::vector<Incident>& kept = by_kind_[kind];
  auto place = std::ranges::find_if(kept, [&](const Incident& old) {
    return old.event.sound == event.sound &&
           (of_voice ? old.event.reason == event.reason : old.event.message == event.message);
  });
  if (place != kept.end()) {
    incident.count += place->count;
  } else if (kept.size() < most_of_a_kind) {
    place = kept.emplace(kept.end());
  } else {
    place = std::ranges::min_element(kept, {}, [](const Incident& old) { return old.event.frame; });
  }
  *place = std::move(incident);
}

void Incidents::note(const Event& event, std::optional<Frames> origin) {
  if (event.kind == EventKind::voice_ended) {
    crowded_out_.erase(event.voice.id());
    if (event.outcome == Outcome::finished || event.outcome == Outcome::stopped) return;
  }
  if (event.kind == EventKind::voice_ended || !event.message.empty()) add({event}, origin);
}

void Incidents::look_for_crowding(std::optional<Frames> origin) {
  const Frames now = engine_->now();
  const MixerOptions& options = engine_->options();
  if (now - looked_ < options.rate / 40) return;
  looked_ = now;
  const MixerStats stats = engine_->stats();
  if (std::exchange(played_, stats.played) != stats.played) last_play_ = now;
  // Often after a play, so that a short sound is not missed.
  const bool due = now - last_play_ < options.rate / 16 || now - scanned_ >= options.rate / 4;
  if (!due || stats.virtual_voices == 0 || stats.mixed_voices < options.audible_voices) return;
  scanned_ = now;
  UnheardReasons reasons(*engine_);
  std::size_t room = most_of_a_kind;
  for (const VoiceInfo& voice : engine_->voices()) {
    // A loop comes back when there is room, and until then the list of voices has it.
    if (voice.loop || reasons.of(voice) != Unheard::crowded_out || crowded_out_.contains(voice.voice.id()))
      continue;
    if (room-- == 0) break;
    crowded_out_.insert(voice.voice.id());
    Event event{.kind = EventKind::voice_ended, .frame = now, .sound = voice.sound, .bus = voice.bus};
    event.message = fmt::format(
        "all {} places in the mix went to voices that are louder, older or of a priority above {}",
        options.audible_voices, voice.priority);
    add({std::move(event), true}, origin);
  }
}

std::vector<Incident> Incidents::list() const {
  std::vector<Incident> all;
  for (const auto& entry : by_kind_) all.insert(all.end(), entry.second.begin(), entry.second.end());
  return all;
}

}  // namespace mixtide::detail::panel
