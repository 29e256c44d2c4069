#include "io/web/module/reports.hpp"

#include <fmt/core.h>

#include "io/web/module/script.hpp"

namespace mixtide::web {
namespace {

using detail::scene::json_string;

std::string list_json(const auto& items, const auto& to_text) {
  std::string list;
  for (const auto& item : items) list.append(list.empty() ? "" : ",").append(to_text(item));
  return '[' + list + ']';
}

template <class T>
std::string or_null(const std::optional<T>& value) {
  return value ? fmt::format("{}", *value) : "null";
}

std::string clip_json(const Clip& clip) {
  if (const auto error = clip.error()) return fmt::format(R"({{"error":{}}})", json_string(error->message()));
  const AudioFormat format = clip.format();
  return fmt::format(
      R"({{"rate":{},"channels":{},"frames":{},"duration":{},"bytes":{},"compressed":{},"loop":{}}})",
      format.rate, format.channels, clip.frames(), clip.duration().count(), clip.bytes(), clip.compressed(),
      format.loop ? fmt::format(R"({{"start":{},"end":{}}})", format.loop->start, format.loop->end) : "null");
}

}  // namespace

std::string event_json(const Event& event, int voice, int rival) {
  const std::string ending =
      event.kind != EventKind::voice_ended
          ? ""
          : fmt::format(R"(,"outcome":"{}","reason":"{}","start":{})", to_string(event.outcome),
                        to_string(event.reason), or_null(event.start));
  return fmt::format(
      R"({{"event":{{"kind":"{}","message":{},"frame":{},"bus":{}{}}},"voice":{},"rival":{}}})",
      to_string(event.kind), json_string(event.message), event.frame, json_string(event.bus), ending, voice,
      rival);
}

std::string holding_json(int number, const std::vector<Clip>& clips, std::size_t settled) {
  if (settled == clips.size())
    return fmt::format(R"({{"holding":{},"clips":{}}})", number, list_json(clips, clip_json));
  return fmt::format(R"({{"holding":{},"progress":{}}})", number,
                     static_cast<double>(settled) / static_cast<double>(clips.size()));
}

std::string voices_json(const Host& host) {
  return list_json(host.mixer().voices(), [&](const VoiceInfo& it) {
    return fmt::format(
        R"({{"voice":{},"bus":{},"state":"{}","begun":{},"isVirtual":{},"music":{},"loop":{},"priority":{},)"
        R"("position":{},"duration":{},"volume":{},"fade":{},"distanceGain":{},"distance":{},"pan":{},)"
        R"("pitch":{},"gainDb":{},"start":{}}})",
        host.number_of(it.voice), json_string(it.bus), to_string(it.state), it.begun, it.is_virtual, it.music,
        it.loop, it.priority, it.position.count(), it.duration.count(), it.volume, it.fade, it.distance_gain,
        or_null(it.distance), it.pan, it.pitch, it.gain_db, or_null(it.start));
  });
}

std::span<const double> Status::take(const Host& host) {
  const Mixer& mixer = host.mixer();
  if (std::vector<Bus> buses = mixer.buses(); buses != buses_) {
    buses_ = std::move(buses);
    tell(fmt::format(R"({{"buses":{}}})",
                     list_json(buses_, [](const Bus& bus) { return json_string(bus.name()); })));
  }
  numbers_.clear();
  const auto put = [&](auto... values) { numbers_.insert(numbers_.end(), {static_cast<double>(values)...}); };
  const MixerStats stats = mixer.stats();
  const CacheStats cache = host.library().cache.stats();
  const Listener listener = mixer.listener();
  put(mixer.now(), host.number_of(mixer.music()), stats.voices, stats.mixed_voices, stats.virtual_voices,
      stats.ringing, stats.played, stats.stolen, stats.rejected, stats.underruns, cache.count, cache.bytes,
      cache.budget, cache.evictable, listener.position.x, listener.position.y, listener.position.z,
      listener.angle);
  for (const Bus& bus : buses_) {
    const BusMeter meter = bus.meter();
    put(bus.volume(), bus.muted(), bus.paused(), meter.peak, meter.rms, meter.duck_gain, meter.reduction_db);
  }
  for (const auto& [number, voice] : host.voices()) {
    put(number, voice.state(), voice.is_virtual(), voice.position().count(), voice.duration().count(),
        voice.volume(), voice.pan(), voice.pitch(), voice.looping());
  }
  return numbers_;
}

}  // namespace mixtide::web
