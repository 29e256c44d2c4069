// How scenes spell things. Reading and writing both walk these lists, so they cannot drift apart.
//
// `k(key, field)` is an optional key and `k.needs(key, field)` a required one. `k.clamped` takes a parameter
// with the range that the engine clamps to, and `k.within` one outside whose range a value is an error.
// `k.flag` and `k.unless` are keys that are not written while they are false, or have the value given.
#pragma once

#include <limits>

#include <mixtide/scene.hpp>
#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"
#include "core/src/params/settings.hpp"
#include "core/src/params/voice_params.hpp"

namespace mixtide::detail::scene {

inline constexpr int format_version = 1;

// In the order of Action.
inline constexpr auto verbs =
    words("play", "music", "set", "fade", "seek", "stop", "pause", "resume", "stopMusic", "bus", "listener",
          "preload", "unload", "speakers", "parameter", "snapshot", "links");
static_assert(verbs.size() == std::variant_size_v<Action>);

void table_keys(auto& k, const auto& table, auto& holder) {
  for_each_row(table, [&](const auto& param) { k.clamped(param, param.field(holder)); });
}

void keys(auto& k, Space& space) {
  for_each_row(space_settings, [&](const auto& setting) { k.within(setting, setting.field(space)); });
}

void keys(auto& k, Cone& cone) {
  const Param& angle = std::get<voice_param("cone")>(voice_params);
  k.clamped({"inner", Unit::none, angle.low, angle.high}, cone.inner);
  k.clamped({"outer", Unit::none, angle.low, angle.high}, cone.outer);
  k.clamped({"outerGain", Unit::gain, 0, 1}, cone.outer_gain);
}

void keys(auto& k, SceneSettings& settings) {
  for_each_row(engine_settings, [&](const auto& setting) { k.within(setting, setting.field(settings)); });
  k("space", settings.space);
}

void keys(auto& k, Effect& effect) {
  if (auto* convolution = std::get_if<Convolution>(&effect)) k.needs("file", convolution->file);
  describe(effect, [&](const auto& kind, auto& values) {
    if constexpr (requires { values.id; }) k("id", values.id);
    table_keys(k, kind.params, values);
  });
}

void keys(auto& k, DuckRule& rule) {
  k.needs("trigger", rule.trigger);
  table_keys(k, duck_params, rule);
}

void keys(auto& k, Send& send) {
  k.needs("to", send.to);
  table_keys(k, send_params, send);
}

void keys(auto& k, BusSettings& bus) {
  k.needs("name", bus.name);
  table_keys(k, bus_keys, bus);
  k.flag("remove", bus.remove);
}

void keys(auto& k, PlayOptions& options) {
  k("bus", options.bus);
  table_keys(k, play_params, options);
  k("sends", options.sends);
  k("markers", options.markers);
  k("layers", options.layers);
  k("parameters", options.parameters);
}

void keys(auto& k, SoundLayer& layer) {
  k.needs("file", layer.file);
  k.clamped(bus_volume, layer.volume);
  k.flag("loop", layer.loop);
}

/// The files that a definition is made of.
void part_keys(auto& k, SoundDefinition& sound) {
  k("layers", sound.layers);
  sound.layers.empty() ? k.needs("files", sound.files) : static_cast<void>(k("files", sound.files));
  k("intro", sound.intro);
  k.unless("order", sound.order, PickOrder::random);
  k.flag("playlist", sound.playlist);
}

void keys(auto& k, SoundDefinition& sound) {
  part_keys(k, sound);
  k.within({"maxInstances", Unit::none, 0, std::numeric_limits<int>::max()}, sound.max_instances);
  k("cooldown", sound.cooldown);
  k("bus", sound.defaults.bus);
  for_each_row(play_params, [&](const auto& param) {
    auto& value = param.field(sound.defaults);
    if constexpr (std::same_as<decltype(value), std::optional<float>&>) {
      if (param.key == "volume") return k.ranged(param, value, sound.volume);
      if (param.key == "pitch") return k.ranged(param, value, sound.pitch);
    }
    k.clamped(param, value);
  });
  k("sends", sound.defaults.sends);
  k("markers", sound.defaults.markers);
}

void keys(auto& k, Parameter& parameter) {
  k("value", parameter.value);
  k("glide", parameter.glide);
}

void keys(auto& k, MixTarget& target) {
  k("bus", target.bus);
  k.unless("effect", target.effect, {});
  k("send", target.send);
  k("sound", target.sound);
  k("layer", target.layer);
  k.needs("key", target.key);
}

void keys(auto& k, ParameterLink& link) {
  k.needs("parameter", link.parameter);
  keys(k, link.target);
  k.needs("points", link.points);
}

void keys(auto& k, SnapshotValue& value) {
  keys(k, value.target);
  k.needs("value", value.value);
}

void drive_keys(auto& k, Mix& mix) {
  k("parameters", mix.parameters);
  k("links", mix.links);
  k("snapshots", mix.snapshots);
}

void keys(auto& k, Mix& mix) {
  k("buses", mix.buses);
  k("sounds", mix.sounds);
  drive_keys(k, mix);
}

template <OneOf<action::Play, action::Music> Start>
void keys(auto& k, Start& play) {
  action::Recorded& recorded = play.recorded;
  k("parts", recorded.parts);
  if (!recorded.parts) k.needs("sound", play.sound);
  k("as", recorded.as);
  k("id", play.id);
  keys(k, play.options);
  if constexpr (std::same_as<Start, action::Music>) {
    k("crossFade", play.options.cross_fade);
    k("follow", play.options.follow);
  }
  k("first", recorded.first);
  k("seed", recorded.seed);
  k("loaded", recorded.loaded);
  k.within({"lead", Unit::none, 0, 1e6}, recorded.lead);
  k("start", play.start);
  k("late", play.late);
  if (play.start && play.late) k.refuse(R"(give only one of "start" and "late")");
}

void keys(auto& k, action::Set& set) {
  k("id", set.id);
  k("sound", set.sound);
  k("bus", set.to.bus);
  for_each_row(voice_params, [&](const auto& param) {
    if (!param.clearable || !k.null(param.key, set.cleared)) k.clamped(param, param.field(set.to));
  });
  k("sends", set.to.sends);
  k("layers", set.to.layers);
  k("over", set.over);
  if (set.id.empty() == set.sound.empty()) k.refuse(R"(give either "id" or "sound")");
}

void keys(auto& k, action::Fade& fade) {
  k.needs("id", fade.id);
  k.needs("to", fade.to);
  k("over", fade.over);
  k("curve", fade.curve);
}

void keys(auto& k, action::Seek& seek) {
  k.needs("id", seek.id);
  k.needs("to", seek.to);
}

void keys(auto& k, OneOf<action::Stop, action::Pause, action::Resume> auto& group) {
  k("id", group.id);
  k("sound", group.sound);
  k("bus", group.bus);
  k("over", group.over);
  if constexpr (requires { group.alone; }) k.flag("alone", group.alone);
  if constexpr (requires { group.join; }) {
    k("start", group.start);
    k.flag("join", group.join);
    if ((group.start || group.join) && group.id.empty()) k.refuse(R"("start" and "join" go with an "id")");
  }
  if (!group.id.empty() + !group.sound.empty() + !group.bus.empty() > 1) {
    k.refuse(R"(give only one of "id", "sound" and "bus")");
  }
}

void keys(auto& k, action::StopMusic& stop) {
  k("over", stop.over);
}

void keys(auto& k, action::Buses& buses) {
  if (k.lists("buses", buses.edits)) {
    k.needs("buses", buses.edits);
  } else {
    buses.edits.resize(1);
    keys(k, buses.edits[0]);
  }
  k("over", buses.over);
}

void keys(auto& k, action::Listen& listen) {
  k("position", listen.position);
  k("angle", listen.angle);
  if (!k.null("forward", listen.no_forward)) k("forward", listen.forward);
  k("up", listen.up);
  k("velocity", listen.velocity);
  if (!k.null("focus", listen.no_focus)) k("focus", listen.focus);
  k.within({"index", Unit::none, 0, limits::listeners - 1}, listen.index);
  k("enabled", listen.enabled);
  k("over", listen.over);
  if (listen.forward == Position{} || listen.up == Position{})
    k.refuse(R"("forward" and "up" cannot be zero)");
}

void keys(auto& k, action::Switch& change) {
  k.needs("to", change.to);
  k("over", change.over);
  if (change.to > Speakers::headphones) k.refuse(R"(only "stereo" and "headphones" can be switched to)");
}

void keys(auto& k, action::SetParameter& set) {
  k.needs("name", set.name);
  k("id", set.id);
  k.needs("to", set.to);
  k("over", set.over);
}

void keys(auto& k, action::Snapshot& snapshot) {
  k.needs("name", snapshot.name);
  k.clamped(fade_param, snapshot.to);
  k("over", snapshot.over);
}

void keys(auto& k, action::Links& links) {
  drive_keys(k, links.mix);
  k("over", links.over);
}

/// What every event may have.
void sync_keys(auto& k, SceneEvent& event) {
  k("sync", event.sync);
  k("syncTo", event.sync_to);
  if (event.sync.empty() && !event.sync_to.empty()) k.refuse(R"("syncTo" goes with "sync")");
}

void keys(auto& k, OneOf<action::Preload, action::Unload> auto& load) {
  k.needs("sound", load.sound);
}

}  // namespace mixtide::detail::scene
