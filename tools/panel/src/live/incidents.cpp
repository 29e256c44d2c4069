#include "tools/panel/src/live/incidents.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mixtide::detail::panel {
namespace {

constexpr std::size_t most_of_a_kind = 25;

}  // namespace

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
  if (event.kind != EventKind::beat && event.kind != EventKind::marker) add({event}, origin);
}

void Incidents::note(std::span<const ListedVoice> voices, std::optional<Frames> origin) {
  for (const auto& [voice, values, unheard] : voices) {
    // A loop comes back when there is room, and until then the list of voices has it.
    if (voice.loop || unheard != Unheard::crowded_out || !crowded_out_.insert(voice.voice.id()).second)
      continue;
    Event event{
        .kind = EventKind::voice_ended, .frame = engine_->now(), .sound = voice.sound, .bus = voice.bus};
    event.message = fmt::format(
        "all {} places in the mix went to voices that are louder, older or of a priority above {}",
        engine_->options().audible_voices, voice.priority);
    add({std::move(event), true}, origin);
  }
}

std::vector<Incident> Incidents::list() const {
  std::vector<Incident> all;
  for (const auto& entry : by_kind_) all.insert(all.end(), entry.second.begin(), entry.second.end());
  return all;
}

}  // namespace mixtide::detail::panel
