// The engine's state as JSON.
#include <algorithm>

#include <mixtide/scene_json.hpp>
#include "tools/panel/src/api.hpp"
#include "tools/panel/src/parameters.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

constexpr std::size_t most_voices = 200;

Json json_of(const ListedVoice& listed) {
  constexpr auto reasons = words("", "silent", "outOfEarshot", "busSilent", "crowdedOut");
  const VoiceInfo& voice = listed.info;
  Json json = {{"id", voice.voice.id()},
               {"sound", voice.sound},
               {"bus", voice.bus},
               {"state", to_string(voice.state)},
               {"virtual", voice.is_virtual},
               {"gain", rounded(voice.volume * voice.fade * voice.distance_gain)},
               {"priority", voice.priority},
               {"position", voice.position.count()},
               {"duration", voice.duration.count()},
               {"values", changed_values(listed.values)}};
  if (listed.unheard != Unheard::no) json["unheard"] = reasons[static_cast<std::size_t>(listed.unheard)];
  return json;
}

Json json_of(const Incident& incident) {
  const Event& event = incident.event;
  Json json = {{"frame", event.frame},
               {"kind", incident.crowded_out ? "crowdedOut" : to_string(event.kind)},
               {"message", event.message},
               {"count", incident.count}};
  if (incident.scene_time) json["sceneTime"] = incident.scene_time->count();
  if (!event.sound.empty() || event.kind == EventKind::voice_ended)
    json.update({{"sound", event.sound}, {"bus", event.bus}});
  if (event.kind == EventKind::voice_ended && !incident.crowded_out)
    json.update({{"outcome", to_string(event.outcome)}, {"reason", to_string(event.reason)}});
  return json;
}

Json json_of(const Audition& audition) {
  return {{"sound", audition.sound},
          {"file", audition.picked ? Json() : Json(audition.file)},
          {"playing", audition.path.empty() ? Json() : Json(audition.file)},
          {"position", audition.position.count()}};
}

template <class T>
Json list_of(const std::vector<T>& items, const auto& rank) {
  std::vector<const T*> order;
  order.reserve(items.size());
  for (const T& item : items) order.push_back(&item);
  std::ranges::sort(order, {}, [&](const T* item) { return std::pair(rank(*item), item); });
  Json list = Json::array();
  for (const T* item : order) list.push_back(json_of(*item));
  return list;
}

const char* name_of(DeviceState state) {
  switch (state) {
    case DeviceState::running: return "running";
    case DeviceState::silent: return "silent";
    case DeviceState::suspended: return "suspended";
    case DeviceState::none: break;
  }
  return "none";
}

// As in a mix file, except that every key is there and `duck` is always a list.
Json describe_buses(const PlainBuses& plain) {
  if (plain.buses.empty()) return Json::array();
  Json buses = Json::parse(or_refuse(to_json(Mix{plain.buses}), Status::internal)).at("buses");
  for (const auto& [bus, place, id] : plain.customs)
    buses[bus]["effects"][place] = {{"type", "custom"}, {"id", id}};
  for (Json& bus : buses) {
    Json& duck = bus["duck"];
    if (!duck.is_array()) duck = duck.is_null() ? Json::array() : Json::array({duck});
  }
  return buses;
}

Json json_of(const Listener& listener) {
  const auto spell = [](Position at) { return Json{rounded(at.x), rounded(at.y), rounded(at.z)}; };
  const Position ahead{-std::sin(listener.angle), std::cos(listener.angle), 0};
  return {{"index", listener.index},
          {"position", spell(listener.position)},
          {"forward", spell(listener.forward.value_or(ahead))},
          {"up", spell(listener.forward ? listener.up : Position{0, 0, 1})}};
}

Json json_of(const Driven& driven) {
  const Mix holder{.snapshots = {{"one", {{driven.target}}}}};
  Json json = {{"target", Json::parse(or_refuse(to_json(holder), Status::internal))["snapshots"]["one"][0]}};
  json["target"].erase("value");
  double factor = 1;
  for (const Driven::Cause& cause : driven.causes) factor *= cause.value;
  if (driven.multiplies) json["factor"] = rounded(factor);
  if (!driven.multiplies && driven.heard) json["heard"] = rounded(*driven.heard);
  return json;
}

Json describe_game(const GameState& now) {
  Json game = Json::parse(or_refuse(to_json(SceneSettings{.space = now.space})));
  for (const char* list : {"parameters", "snapshots", "driven", "listeners"}) game[list] = Json::array();
  for (const auto& [key, value] : now.values)
    game[key.part].push_back(
        {{"name", key.name}, {key.part == "parameters" ? "value" : "weight", rounded(value)}});
  for (const Driven& driven : now.driven) game["driven"].push_back(json_of(driven));
  for (const Listener& listener : now.listeners) game["listeners"].push_back(json_of(listener));
  if (!now.music) return game;
  Json& music = game["music"] = {{"sound", now.music->sound}, {"layers", Json::array()}};
  for (const auto& [name, volume, factor] : now.music->layers)
    music["layers"].push_back({{"name", name}, {"volume", rounded(volume * factor)}});
  if (now.music->beat)
    music.update({{"beat", *now.music->beat}, {"beatsPerBar", now.music->beats_per_bar}, {"bpm", now.bpm}});
  return game;
}

}  // namespace

Json describe_state(const EngineState& now) {
  Json buses = describe_buses(now.mix);
  for (std::size_t i = 0; i < buses.size(); ++i) {
    const BusMeter& meter = now.meters[i];
    buses[i]["meter"] = {{"peak", rounded(meter.peak)},
                         {"rms", rounded(meter.rms)},
                         {"duckGain", rounded(meter.duck_gain)},
                         {"reductionDb", rounded(meter.reduction_db)}};
  }
  const auto scene_time = static_cast<double>(now.now - now.scene_origin.value_or(0)) / now.rate;
  Json state = {{"rate", now.rate},
                {"frame", now.now},
                {"sceneTime", now.scene_origin ? Json(std::max(scene_time, 0.0)) : Json()},
                {"file", now.file},
                {"transport", now.transport},
                {"spectrum", now.spectrum},
                {"device",
                 {{"state", name_of(now.device.state)},
                  {"name", now.device.name},
                  {"load", rounded(now.device.load)},
                  {"xruns", now.device.xruns}}},
                {"counts",
                 {{"voices", now.stats.voices},
                  {"mixed", now.stats.mixed_voices},
                  {"virtual", now.stats.virtual_voices},
                  {"stolen", now.stats.stolen},
                  {"rejected", now.stats.rejected}}}};
  state["buses"] = std::move(buses);
  state.update(describe_game(now.game));
  state["held"] = describe_buses(now.asked);
  state["voices"] = list_of(fair_share(*now.voices, most_voices), [](const ListedVoice& voice) {
    return std::pair(voice.info.is_virtual, voice.info.voice.id());
  });
  state["incidents"] = list_of(now.incidents, [](const Incident& incident) { return -incident.event.frame; });
  state["auditions"] = list_of(now.auditions, [](const Audition& audition) { return audition.voice.id(); });
  return state;
}

}  // namespace mixtide::detail::panel
