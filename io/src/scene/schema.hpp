// How scenes spell things. Reading and writing both walk these lists, so they cannot drift apart.
//
// `k(key, field)` is an optional key and `k.needs(key, field)` a required one. `k.clamped` adds the range
// that the engine clamps to, and `k.within` a range outside which a value is an error.
#pragma once

#include <array>
#include <concepts>
#include <limits>
#include <string_view>

#include <mixtide/limits.hpp>
#include <mixtide/scene.hpp>

namespace mixtide::detail::scene {

inline constexpr int format_version = 1;

template <class... Text>
constexpr std::array<std::string_view, sizeof...(Text)> words(Text... text) {
  return {text...};
}

// Each in the order of its enum or variant.
constexpr auto names(StealPolicy /*tag*/) {
  return words("oldest", "quietest", "none");
}
constexpr auto names(Resampler /*tag*/) {
  return words("sinc", "cubic", "linear");
}
constexpr auto names(Attenuation /*tag*/) {
  return words("linear", "inverse", "exponential");
}
constexpr auto names(FilterType /*tag*/) {
  return words("lowpass", "highpass", "bandpass", "notch", "allpass", "peaking", "lowshelf", "highshelf");
}
inline constexpr auto effect_types = words("filter", "reverb", "compressor", "gain");
inline constexpr auto verbs = words("play", "music", "set", "fade", "seek", "stop", "pause", "resume",
                                    "stopMusic", "bus", "listener", "preload", "unload");
static_assert(verbs.size() == std::variant_size_v<Action>);

template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);

inline constexpr float lowest_pitch = 1.0f / 64;
inline constexpr float highest_pitch = 8;

void keys(auto& k, SceneSettings& settings) {
  k.within("rate", settings.rate, limits::min_rate, limits::max_rate);
  k.within("quantum", settings.quantum, 32, 1024);
  k.within("voices", settings.voices, 1, limits::voices);
  k.within("audibleVoices", settings.audible_voices, 1, limits::voices);
  k("steal", settings.steal);
  k("stealAfter", settings.steal_after);
  k("resampler", settings.resampler);
  k("limiter", settings.limiter);
  k("seed", settings.seed);
  k("cacheBytes", settings.cache_bytes);
}

void keys(auto& k, Filter& filter) {
  k("filter", filter.type);
  k("frequency", filter.frequency);
  k("q", filter.q);
  k("gainDb", filter.gain_db);
}

void keys(auto& k, Reverb& reverb) {
  k("seconds", reverb.seconds);
  k.clamped("wet", reverb.wet, 0, 1);
  k.clamped("damping", reverb.damping, 0, 1);
  k("preDelay", reverb.pre_delay);
  k("decay", reverb.decay);
}

void keys(auto& k, Compressor& compressor) {
  k("thresholdDb", compressor.threshold_db);
  k("ratio", compressor.ratio);
  k("kneeDb", compressor.knee_db);
  k("attack", compressor.attack);
  k("release", compressor.release);
  k("makeupDb", compressor.makeup_db);
}

void keys(auto& k, Gain& gain) {
  k.clamped("gainDb", gain.gain_db, -std::numeric_limits<float>::infinity(), 24);
}

void keys(auto& k, std::shared_ptr<CustomEffect>& /*effect*/) {
  k.refuse("a custom effect is code, which cannot be written as JSON");
}

void keys(auto& k, DuckRule& rule) {
  k.needs("trigger", rule.trigger);
  k.clamped("amount", rule.amount, 0, 1);
  k("attack", rule.attack);
  k("release", rule.release);
  k("threshold", rule.threshold);
  k("hold", rule.hold);
}

void keys(auto& k, Send& send) {
  k.needs("to", send.to);
  k.clamped("gain", send.gain, 0, 16);
}

void keys(auto& k, BusSettings& bus) {
  k.needs("name", bus.name);
  k("parent", bus.parent);
  k.clamped("volume", bus.volume, 0, 1);
  k("muted", bus.muted);
  k("effects", bus.effects);
  k("duck", bus.duck);
  k("sends", bus.sends);
}

/// What `play`, `set` and a sound definition share.
void voice_keys(auto& k, auto& voice) {
  k("bus", voice.bus);
  k.clamped("pan", voice.pan, -1, 1);
  k("loop", voice.loop);
  k("priority", voice.priority);
  k("lowpass", voice.lowpass);
  k("position", voice.position);
  k("minDistance", voice.min_distance);
  k("maxDistance", voice.max_distance);
  k("attenuation", voice.attenuation);
  k("rolloff", voice.rolloff);
}

/// All but volume and pitch, which a sound definition may give as ranges.
void start_keys(auto& k, PlayOptions& options) {
  voice_keys(k, options);
  k("loopStart", options.loop_start);
  k("loopEnd", options.loop_end);
  k("offset", options.offset);
  k("fadeIn", options.fade_in);
  k("stream", options.stream);
}

void keys(auto& k, SoundDefinition& sound) {
  k.needs("files", sound.files);
  k.ranged("volume", sound.defaults.volume, sound.volume, 0, 1);
  k.ranged("pitch", sound.defaults.pitch, sound.pitch, lowest_pitch, highest_pitch);
  k.within("maxInstances", sound.max_instances, 0, std::numeric_limits<int>::max());
  k("cooldown", sound.cooldown);
  start_keys(k, sound.defaults);
}

void keys(auto& k, Mix& mix) {
  k("buses", mix.buses);
  k("sounds", mix.sounds);
}

void keys(auto& k, action::Play& play) {
  k.needs("sound", play.sound);
  k("id", play.id);
  k.clamped("volume", play.options.volume, 0, 1);
  k.clamped("pitch", play.options.pitch, lowest_pitch, highest_pitch);
  start_keys(k, play.options);
  k("start", play.start);
}

void keys(auto& k, action::Music& music) {
  k.needs("sound", music.sound);
  k("id", music.id);
  k.clamped("volume", music.options.volume, 0, 1);
  k("loop", music.options.loop);
  k("fadeIn", music.options.fade_in);
  k("crossFade", music.options.cross_fade);
  k("start", music.start);
}

void keys(auto& k, action::Set& set) {
  k("id", set.id);
  k("sound", set.sound);
  k.clamped("volume", set.volume, 0, 1);
  k.clamped("pitch", set.pitch, lowest_pitch, highest_pitch);
  voice_keys(k, set);
  k("over", set.over);
  if (set.id.empty() == set.sound.empty()) k.refuse(R"(give either "id" or "sound")");
}

void keys(auto& k, action::Fade& fade) {
  k.needs("id", fade.id);
  k.needs("to", fade.to);
  k("over", fade.over);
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
  k("over", listen.over);
}

void keys(auto& k, OneOf<action::Preload, action::Unload> auto& load) {
  k.needs("sound", load.sound);
}

}  // namespace mixtide::detail::scene
