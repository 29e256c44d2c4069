#include "io/web/module/reports.hpp"

#include <fmt/core.h>

#include "core/src/internal/readings.hpp"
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

std::string send_json(const Send& send) {
  return fmt::format(R"({{"to":{},"gain":{}}})", json_string(send.to), send.gain);
}

std::string layer_json(const VoiceInfo::Layer& layer) {
  return fmt::format(R"({{"name":{},"volume":{},"driven":{}}})", json_string(layer.name), layer.volume,
                     layer.driven);
}

std::string target_json(const MixTarget& target) {
  const auto text = [](std::string_view key, const std::string& value) {
    return value.empty() ? "" : fmt::format(R"("{}":{},)", key, json_string(value));
  };
  const int* index = std::get_if<int>(&target.effect);
  const std::string* id = std::get_if<std::string>(&target.effect);
  const std::string effect = index != nullptr ? fmt::format(R"("effect":{},)", *index)
                             : id != nullptr  ? text("effect", *id)
                                              : "";
  return fmt::format(R"({{{}{}{}{}{}"key":{}}})", text("bus", target.bus), effect, text("send", target.send),
                     text("sound", target.sound), text("layer", target.layer), json_string(target.key));
}

std::string cause_json(const Driven::Cause& cause) {
  return fmt::format(R"({{"name":{},"snapshot":{},"input":{},"value":{}}})", json_string(cause.name),
                     cause.snapshot, cause.input, cause.value);
}

/// The members that only its kind has.
std::string particulars_json(const Event& event) {
  if (event.kind == EventKind::marker) return R"(,"marker":)" + json_string(event.marker);
  if (event.kind == EventKind::beat)
    return fmt::format(R"(,"beat":{},"bar":{},"beatInBar":{})", event.beat, event.bar, event.beat_in_bar);
  if (event.kind != EventKind::voice_ended) return "";
  return fmt::format(R"(,"outcome":"{}","reason":"{}","start":{})", to_string(event.outcome),
                     to_string(event.reason), or_null(event.start));
}

}  // namespace

std::string number_json(std::optional<float> number) {
  return or_null(number);
}

std::string driven_json(const std::vector<Driven>& list) {
  return list_json(list, [](const Driven& it) {
    return fmt::format(R"({{"target":{},"multiplies":{},"set":{},"heard":{},"causes":{}}})",
                       target_json(it.target), it.multiplies, or_null(it.set), or_null(it.heard),
                       list_json(it.causes, cause_json));
  });
}

std::string event_json(const Event& event, int voice, int rival) {
  return fmt::format(
      R"({{"event":{{"kind":"{}","message":{},"frame":{},"bus":{}{}}},"voice":{},"rival":{}}})",
      to_string(event.kind), json_string(event.message), event.frame, json_string(event.bus),
      particulars_json(event), voice, rival);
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
        R"("pitch":{},"gainDb":{},"start":{},"listener":{},"azimuth":{},"elevation":{},"spread":{},)"
        R"("coneGain":{},"doppler":{},"sends":{},"drivenVolume":{},"drivenPitch":{},"beat":{},)"
        R"("beatsPerBar":{},"layers":{}}})",
        host.number_of(it.voice), json_string(it.bus), to_string(it.state), it.begun, it.is_virtual, it.music,
        it.loop, it.priority, it.position.count(), it.duration.count(), it.volume, it.fade, it.distance_gain,
        or_null(it.distance), it.pan, it.pitch, it.gain_db, or_null(it.start), or_null(it.listener),
        or_null(it.azimuth), or_null(it.elevation), it.spread, it.cone_gain, it.doppler,
        list_json(it.sends, send_json), it.driven_volume, it.driven_pitch, or_null(it.beat), it.beats_per_bar,
        list_json(it.layers, layer_json));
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
  put(mixer.now(), host.number_of(mixer.music()), stats.voices, stats.mixed_voices, stats.virtual_voices,
      stats.ringing, stats.played, stats.stolen, stats.rejected, stats.underruns, stats.synced, cache.count,
      cache.bytes, cache.budget, cache.evictable, mixer.speakers() == Speakers::headphones);
  const auto put_point = [&](Position point) { put(point.x, point.y, point.z); };
  for (int index = 0; index < limits::listeners; ++index) {
    const Listener listener = mixer.listener(index);
    put(listener.enabled, listener.position.x, listener.position.y, listener.position.z, listener.angle);
    put_point(listener.up);
    put_point(listener.velocity);
    for (const std::optional<Position>& point : {listener.forward, listener.focus}) {
      put(point.has_value());
      if (point) put_point(*point);
    }
  }
  for (const Bus& bus : buses_) {
    const BusMeter meter = bus.meter();
    put(bus.volume(), bus.pitch(), bus.muted(), bus.paused(), meter.peak, meter.rms, meter.duck_gain,
        meter.reduction_db);
  }
  for (const auto& [number, voice] : host.voices()) {
    put(number, voice.state(), voice.is_virtual(), voice.position().count(), voice.duration().count(),
        voice.volume(), voice.pan(), voice.pitch(), voice.looping());
    const detail::Pace pace = detail::pace_of(host.mixer(), voice);
    put(pace.place, pace.speed, pace.since, pace.floor, pace.stands, pace.seeks);
  }
  return numbers_;
}

}  // namespace mixtide::web
