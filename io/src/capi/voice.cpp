// Calls on one voice.
#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<VoiceInfo> {
  using C = mixtide_voice_info;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.state, x.state);
    pair(c.voice, x.voice);
    pair(c.sound, x.sound);
    pair(c.bus, x.bus);
    pair(c.time, x.position);
    pair(c.duration, x.duration);
    pair(c.begun, x.begun);
    pair(c.is_virtual, x.is_virtual);
    pair(c.music, x.music);
    pair(c.loop, x.loop);
    pair(c.priority, x.priority);
    pair(c.volume, x.volume);
    pair(c.fade, x.fade);
    pair(c.distance_gain, x.distance_gain);
    pair(c.distance, x.distance);
    pair(c.pan, x.pan);
    pair(c.pitch, x.pitch);
    pair(c.gain_db, x.gain_db);
    pair(c.start, x.start);
    pair(c.listener, x.listener);
    pair(c.azimuth, x.azimuth);
    pair(c.elevation, x.elevation);
    pair(c.spread, x.spread);
    pair(c.cone_gain, x.cone_gain);
    pair(c.doppler, x.doppler);
    pair(c.driven_volume, x.driven_volume);
    pair(c.driven_pitch, x.driven_pitch);
    pair(c.beat, x.beat);
    pair(c.beats_per_bar, x.beats_per_bar);
  }
};

namespace {

// A voice that has ended is no rare event, so saying so must not allocate either.
template <class Setter>
mixtide_result set(mixtide_engine* engine, mixtide_voice id, Setter setter) noexcept {
  return guard([&]() -> mixtide_result {
    const Voice voice = cpp(engine).voice(id);
    if (setter(voice)) return MIXTIDE_OK;
    if (voice.state() >= VoiceState::stopping) return fail(MIXTIDE_ERROR_STALE, "the voice has ended");
    return fail(MIXTIDE_ERROR_INVALID_ARGUMENT,
                "a value is NaN or infinite, or the voice's source cannot loop or seek");
  });
}

/// The same for a setter that says why it failed.
template <class Setter>
mixtide_result set_named(mixtide_engine* engine, mixtide_voice id, Setter setter) noexcept {
  return set(engine, id, [&](Voice voice) {
    if (voice.state() == VoiceState::ended) return false;
    unwrap(setter(voice));
    return true;
  });
}

/// Empty for MIXTIDE_UNSET.
template <class T, class C>
std::optional<T> given(const C& c) {
  std::optional<T> value;
  read_field(c, value);
  return value;
}

template <class T, class Getter>
T get(mixtide_engine* engine, mixtide_voice id, Getter getter, T otherwise = 0) noexcept {
  return guard_value(otherwise, [&] {
    Texts none;
    return write_field<T>((cpp(engine).voice(id).*getter)(), none);
  });
}

}  // namespace
}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

mixtide_result mixtide_voice_stop(mixtide_engine* engine, mixtide_voice voice, double over) {
  return set(engine, voice, [&](Voice v) { return v.stop(to_over(over)); });
}

mixtide_result mixtide_voice_pause(mixtide_engine* engine, mixtide_voice voice, double over) {
  return set(engine, voice, [&](Voice v) { return v.pause(to_over(over)); });
}

mixtide_result mixtide_voice_resume(mixtide_engine* engine, mixtide_voice voice, double over) {
  return set(engine, voice, [&](Voice v) { return v.resume(to_over(over)); });
}

mixtide_result mixtide_voice_seek(mixtide_engine* engine, mixtide_voice voice, double to) {
  return set(engine, voice, [&](Voice v) { return v.seek(Seconds{to}); });
}

mixtide_result mixtide_voice_set_volume(mixtide_engine* engine, mixtide_voice voice, float volume,
                                        double over) {
  return set(engine, voice, [&](Voice v) { return v.set_volume(volume, to_over(over)); });
}

mixtide_result mixtide_voice_set_pan(mixtide_engine* engine, mixtide_voice voice, float pan, double over) {
  return set(engine, voice, [&](Voice v) { return v.set_pan(pan, to_over(over)); });
}

mixtide_result mixtide_voice_set_pitch(mixtide_engine* engine, mixtide_voice voice, float pitch,
                                       double over) {
  return set(engine, voice, [&](Voice v) { return v.set_pitch(pitch, to_over(over)); });
}

mixtide_result mixtide_voice_set_gain_db(mixtide_engine* engine, mixtide_voice voice, float gain_db,
                                         double over) {
  return set(engine, voice, [&](Voice v) { return v.set_gain_db(gain_db, to_over(over)); });
}

mixtide_result mixtide_voice_fade_to(mixtide_engine* engine, mixtide_voice voice, float gain, double over) {
  return set(engine, voice, [&](Voice v) { return v.fade_to(gain, to_over(over)); });
}

mixtide_result mixtide_voice_set_loop(mixtide_engine* engine, mixtide_voice voice, int32_t loop) {
  return set(engine, voice, [&](Voice v) { return v.set_loop(loop != 0); });
}

mixtide_result mixtide_voice_set_lowpass(mixtide_engine* engine, mixtide_voice voice, float frequency,
                                         double over) {
  return set(engine, voice, [&](Voice v) { return v.set_lowpass(given<float>(frequency), to_over(over)); });
}

mixtide_result mixtide_voice_set_highpass(mixtide_engine* engine, mixtide_voice voice, float frequency,
                                          double over) {
  return set(engine, voice, [&](Voice v) { return v.set_highpass(given<float>(frequency), to_over(over)); });
}

mixtide_result mixtide_voice_set_position(mixtide_engine* engine, mixtide_voice voice,
                                          mixtide_position position, double over) {
  return set(engine, voice, [&](Voice v) { return v.set_position(to_position(position), to_over(over)); });
}

mixtide_result mixtide_voice_clear_position(mixtide_engine* engine, mixtide_voice voice, double over) {
  return set(engine, voice, [&](Voice v) { return v.clear_position(to_over(over)); });
}

mixtide_result mixtide_voice_set_falloff(mixtide_engine* engine, mixtide_voice voice,
                                         const mixtide_falloff* falloff, double over) {
  return set(engine, voice, [&](Voice v) {
    const mixtide_falloff given = read_struct<Falloff>(falloff);
    action::Set change{.over = to_over(over)};
    Mirror<Falloff>::fields(given, change.to, [](const auto& from, auto& to) { read_field(from, to); });
    return detail::set_values(v, change);
  });
}

mixtide_result mixtide_voice_set_velocity(mixtide_engine* engine, mixtide_voice voice,
                                          mixtide_position velocity, double over) {
  return set(engine, voice, [&](Voice v) { return v.set_velocity(to_position(velocity), to_over(over)); });
}

mixtide_result mixtide_voice_set_doppler(mixtide_engine* engine, mixtide_voice voice, float scale,
                                         double over) {
  return set(engine, voice, [&](Voice v) { return v.set_doppler(scale, to_over(over)); });
}

mixtide_result mixtide_voice_set_direction(mixtide_engine* engine, mixtide_voice voice,
                                           mixtide_position direction, double over) {
  return set(engine, voice,
             [&](Voice v) { return v.set_direction(given<Position>(direction), to_over(over)); });
}

mixtide_result mixtide_voice_set_cone(mixtide_engine* engine, mixtide_voice voice, mixtide_cone cone,
                                      double over) {
  return set(engine, voice, [&](Voice v) { return v.set_cone(given<Cone>(cone), to_over(over)); });
}

mixtide_result mixtide_voice_set_spread(mixtide_engine* engine, mixtide_voice voice, float spread,
                                        double over) {
  return set(engine, voice, [&](Voice v) { return v.set_spread(spread, to_over(over)); });
}

mixtide_result mixtide_voice_set_radius(mixtide_engine* engine, mixtide_voice voice, float radius,
                                        double over) {
  return set(engine, voice, [&](Voice v) { return v.set_radius(radius, to_over(over)); });
}

mixtide_result mixtide_voice_set_relative(mixtide_engine* engine, mixtide_voice voice, int32_t relative,
                                          double over) {
  return set(engine, voice, [&](Voice v) { return v.set_relative(relative != 0, to_over(over)); });
}

mixtide_result mixtide_voice_set_listener(mixtide_engine* engine, mixtide_voice voice, int32_t index) {
  return set(engine, voice, [&](Voice v) { return v.set_listener(given<int>(index)); });
}

mixtide_result mixtide_voice_set_sends(mixtide_engine* engine, mixtide_voice voice, const mixtide_send* sends,
                                       size_t count, double over) {
  return set(engine, voice, [&](Voice v) {
    if (v.state() == VoiceState::ended) return false;
    const Sends list = read_sends(sends, count);
    if (list.size() > limits::sends_per_voice) refuse(MIXTIDE_ERROR_LIMIT, "a voice has a limit of 4 sends");
    for (const Send& send : list) bus_of(engine, send.to.c_str());
    return v.set_sends(list, to_over(over));
  });
}

mixtide_result mixtide_voice_fade_along(mixtide_engine* engine, mixtide_voice voice, float gain, double over,
                                        int32_t curve) {
  return set(engine, voice, [&](Voice v) {
    return v.fade_to(gain, to_over(over), given<FadeCurve>(curve).value_or(FadeCurve::linear));
  });
}

mixtide_result mixtide_voice_set_layer(mixtide_engine* engine, mixtide_voice voice, const char* layer,
                                       float volume, double over) {
  return set_named(engine, voice,
                   [&](Voice v) { return v.set_layer(need(layer, "layer"), volume, to_over(over)); });
}

mixtide_result mixtide_voice_set_parameter(mixtide_engine* engine, mixtide_voice voice, const char* name,
                                           float value, double over) {
  return set_named(engine, voice,
                   [&](Voice v) { return v.set_parameter(need(name, "name"), value, to_over(over)); });
}

mixtide_result mixtide_voice_set_priority(mixtide_engine* engine, mixtide_voice voice, int32_t priority) {
  return set(engine, voice, [&](Voice v) { return v.set_priority(priority); });
}

mixtide_result mixtide_voice_set_bus(mixtide_engine* engine, mixtide_voice voice, const char* bus,
                                     double over) {
  return set(engine, voice, [&](Voice v) {
    bus_of(engine, bus);
    return v.set_bus(bus, to_over(over));
  });
}

int32_t mixtide_voice_get_state(mixtide_engine* engine, mixtide_voice voice) {
  return get<int32_t>(engine, voice, &Voice::state, MIXTIDE_VOICE_ENDED);
}

int32_t mixtide_voice_is_playing(mixtide_engine* engine, mixtide_voice voice) {
  return get<int32_t>(engine, voice, &Voice::playing);
}

int32_t mixtide_voice_is_virtual(mixtide_engine* engine, mixtide_voice voice) {
  return get<int32_t>(engine, voice, &Voice::is_virtual);
}

double mixtide_voice_get_time(mixtide_engine* engine, mixtide_voice voice) {
  return get<double>(engine, voice, &Voice::position);
}

double mixtide_voice_get_heard_time(mixtide_engine* engine, mixtide_voice voice) {
  return get<double>(engine, voice, &Voice::heard_position);
}

double mixtide_voice_get_duration(mixtide_engine* engine, mixtide_voice voice) {
  return get<double>(engine, voice, &Voice::duration);
}

float mixtide_voice_get_volume(mixtide_engine* engine, mixtide_voice voice) {
  return get<float>(engine, voice, &Voice::volume);
}

float mixtide_voice_get_pan(mixtide_engine* engine, mixtide_voice voice) {
  return get<float>(engine, voice, &Voice::pan);
}

float mixtide_voice_get_pitch(mixtide_engine* engine, mixtide_voice voice) {
  return get<float>(engine, voice, &Voice::pitch);
}

int32_t mixtide_voice_is_looping(mixtide_engine* engine, mixtide_voice voice) {
  return get<int32_t>(engine, voice, &Voice::looping);
}

mixtide_result mixtide_list_voices(mixtide_engine* engine, mixtide_voice_info* voices, size_t size,
                                   size_t capacity, size_t* count) {
  const ListOutput output(voices, size, capacity, count);
  return guard([&] {
    Texts& texts = fresh_texts<mixtide_list_voices>();
    output.write(cpp(engine).voices(), [&](const VoiceInfo& voice) { return to_c(voice, texts); });
  });
}
