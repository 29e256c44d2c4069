#include "tools/panel/src/api.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include <mixtide/scene_json.hpp>
#include "tools/panel/src/parameters.hpp"
#include "tools/panel/src/refusal.hpp"
#include "tools/panel/src/waveform.hpp"

namespace mixtide::detail::panel {
namespace {

using Json = nlohmann::json;

std::string text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// A float as a double takes 17 digits to write.
double level(float value) {
  return std::round(value * 1e6) / 1e6;
}

// A request's object, which may have only these keys.
Json parse(const std::string& body, std::initializer_list<std::string_view> keys) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth <= limits::scene_depth) return true;
    throw Refusal(Status::bad_request, fmt::format("nested past the limit of {}", limits::scene_depth));
  };
  Json json;
  try {
    json = Json::parse(body, shallow);
  } catch (const Json::exception& error) {
    throw Refusal(Status::bad_request, fmt::format("the request is not JSON: {}", error.what()));
  }
  if (!json.is_object()) throw Refusal(Status::bad_request, "the request must be a JSON object");
  for (const auto& item : json.items()) {
    if (std::ranges::count(keys, item.key()) > 0) continue;
    throw Refusal(Status::bad_request, fmt::format("unknown key \"{}\"", item.key()));
  }
  return json;
}

template <class T>
T field(const Json& object, const char* key, const std::optional<T>& otherwise = {}) {
  const auto found = object.find(key);
  if (found == object.end() && otherwise) return *otherwise;
  const auto fits = [](const Json& value) -> std::pair<bool, const char*> {
    if (std::same_as<T, bool>) return {value.is_boolean(), "true or false"};
    if (std::same_as<T, std::string>) return {value.is_string(), "a string"};
    if (std::same_as<T, double>) return {value.is_number() && value >= 0, "a number from 0"};
    return {value.is_number_unsigned(), "a whole number from 0"};
  };
  const auto [valid, wanted] = fits(found == object.end() ? Json() : *found);
  if (!valid) throw Refusal(Status::bad_request, fmt::format("\"{}\" must be {}", key, wanted));
  return found->template get<T>();
}

SoundFile sound_file(const Json& request) {
  return {field<std::string>(request, "sound"), field<std::size_t>(request, "file", 0)};
}

// As in a mix file, except that every key is there and `duck` is always a list.
Json describe_buses(const Snapshot& now) {
  Json buses = Json::parse(or_refuse(to_json(Mix{now.mix.buses}), Status::internal)).at("buses");
  for (const auto& [bus, place, id] : now.mix.customs) {
    buses[bus]["effects"][place] = {{"type", "custom"}, {"id", id}};
  }
  for (std::size_t i = 0; i < buses.size(); ++i) {
    Json& duck = buses[i]["duck"];
    if (!duck.is_array()) duck = duck.is_null() ? Json::array() : Json::array({duck});
    const BusMeter& meter = now.meters[i];
    buses[i]["meter"] = {{"peak", level(meter.peak)},
                         {"rms", level(meter.rms)},
                         {"duckGain", level(meter.duck_gain)},
                         {"reductionDb", level(meter.reduction_db)}};
  }
  return buses;
}

Json describe(const ListedVoice& listed) {
  const VoiceInfo& voice = listed.info;
  return {{"id", voice.voice.id()},
          {"sound", voice.sound},
          {"bus", voice.bus},
          {"state", to_string(voice.state)},
          {"virtual", voice.is_virtual},
          {"gain", level(voice.volume * voice.fade * voice.distance_gain)},
          {"priority", voice.priority},
          {"position", voice.position.count()},
          {"duration", voice.duration.count()},
          {"values", changed_values(listed.values)}};
}

Json describe(const Event& event) {
  Json json = {{"frame", event.frame}, {"kind", to_string(event.kind)}, {"message", event.message}};
  if (event.kind != EventKind::voice_ended) return json;
  json.update({{"sound", event.sound},
               {"bus", event.bus},
               {"outcome", to_string(event.outcome)},
               {"reason", to_string(event.reason)}});
  return json;
}

Json describe(const Audition& audition) {
  return {{"sound", audition.sound},
          {"file", audition.file ? Json(*audition.file) : Json()},
          {"position", audition.position.count()}};
}

template <class T>
Json describe(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(describe(item));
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

std::string state(Link& link, const std::string& /*body*/) {
  Snapshot now;
  link.mailbox.run([&] { now = link.editor.snapshot(); });
  return text({{"rate", now.rate},
               {"frame", now.now},
               {"file", now.file},
               {"unsaved", now.unsaved},
               {"transport", now.transport},
               {"buses", describe_buses(now)},
               {"spectrum", now.spectrum},
               {"voices", describe(now.voices)},
               {"incidents", describe(now.incidents)},
               {"auditions", describe(now.auditions)},
               {"device",
                {{"state", name_of(now.device.state)},
                 {"name", now.device.name},
                 {"load", level(now.device.load)},
                 {"xruns", now.device.xruns}}},
               {"counts",
                {{"voices", now.stats.voices},
                 {"mixed", now.stats.mixed_voices},
                 {"virtual", now.stats.virtual_voices},
                 {"stolen", now.stats.stolen},
                 {"rejected", now.stats.rejected}}}});
}

std::string parameters(Link& /*link*/, const std::string& /*body*/) {
  return text(describe_parameters());
}

std::string sounds(Link& link, const std::string& /*body*/) {
  std::map<std::string, SoundDefinition> all;
  link.mailbox.run([&] { all = link.editor.sounds(); });
  Json list = Json::array();
  for (const auto& [name, sound] : all) {
    const BusName& bus = sound.defaults.bus;
    list.push_back({{"name", name}, {"bus", bus.empty() ? "sfx" : bus.view()}, {"files", sound.files}});
  }
  return text({{"sounds", list}});
}

std::string waveform(Link& link, const std::string& body) {
  const SoundFile which = sound_file(parse(body, {"sound", "file"}));
  SampleSource source;
  link.mailbox.run([&] { source = link.editor.samples(which); });
  const Waveform wave = outline(source, [&] { return link.mailbox.closed(); });
  Json peaks = Json::array();
  for (const float peak : wave.peaks) peaks.push_back(level(peak));
  return text({{"duration", wave.duration.count()}, {"peaks", peaks}});
}

// Takes the custom effects out of a request. Whatever else is amiss, parse_mix() names.
std::vector<CustomPlace> take_customs(Json& request) {
  std::vector<CustomPlace> customs;
  Json& buses = request["buses"];
  for (std::size_t bus = 0; buses.is_array() && bus < buses.size(); ++bus) {
    if (!buses[bus].contains("effects") || !buses[bus]["effects"].is_array()) continue;
    for (std::size_t place = 0; Json& effect : buses[bus]["effects"]) {
      if (effect.contains("type") && effect["type"] == "custom") {
        customs.push_back({bus, place, field<std::uint64_t>(effect, "id")});
        effect = {{"type", "gain"}, {"gainDb", 0}};
      }
      ++place;
    }
  }
  return customs;
}

std::string edit(Link& link, const std::string& body) {
  // Not "sounds": whoever could define one could have any file read.
  Json request = parse(body, {"buses"});
  PlainBuses edits{.customs = take_customs(request)};
  edits.buses = or_refuse(parse_mix(text(request)), Status::bad_request).buses;
  link.mailbox.run([&] { link.editor.edit(std::move(edits)); });
  return "{}";
}

std::string play(Link& link, const std::string& body) {
  const Json request = parse(body, {"sound", "file", "offset"});
  const SoundFile which = sound_file(request);
  const Seconds offset{field<double>(request, "offset", 0)};
  link.mailbox.run(
      [&] { request.size() == 1 ? link.editor.play(which.sound) : link.editor.play(which, offset); });
  return "{}";
}

std::string stop(Link& link, const std::string& body) {
  const auto sound = field<std::string>(parse(body, {"sound"}), "sound");
  link.mailbox.run([&] { link.editor.stop(sound); });
  return "{}";
}

std::string transport(Link& link, const std::string& body) {
  const bool playing = field<bool>(parse(body, {"play"}), "play");
  link.mailbox.run([&] { link.editor.transport(playing); });
  return "{}";
}

std::string save(Link& link, const std::string& body) {
  parse(body, {});
  link.mailbox.run([&] { link.editor.save(); });
  return "{}";
}

}  // namespace

std::span<const Route> routes() {
  static constexpr Route all[] = {
      {false, "state", state},   {false, "parameters", parameters},
      {false, "sounds", sounds}, {true, "waveform", waveform},
      {true, "edit", edit},      {true, "play", play},
      {true, "stop", stop},      {true, "transport", transport},
      {true, "save", save},
  };
  return all;
}

std::string error_json(std::string_view message) {
  return text({{"error", message}});
}

}  // namespace mixtide::detail::panel
