// The listener, distance curves and emitters.
#include "core/src/params/settings.hpp"
#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<Listener> {
  using C = mixtide_listener;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.position, x.position);
    pair(c.angle, x.angle);
    pair(c.forward, x.forward);
    pair(c.up, x.up);
    pair(c.velocity, x.velocity);
    pair(c.focus, x.focus);
    pair(c.index, x.index);
    pair(c.enabled, x.enabled);
  }
};

template <>
struct Mirror<Space> {
  using C = mixtide_space;
  static void fields(auto& c, auto& x, auto pair) { table_fields(space_settings, c, x, pair); }
};

Space read_space(const mixtide_space* space) {
  return from_c<Space>(space);
}

template <>
struct Mirror<EmitterSettings> {
  using C = mixtide_emitter_settings;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.enabled, x.enabled);
    pair(c.sound, x.sound);
    pair(c.bus, x.bus);
    pair(c.volume, x.volume);
    pair(c.pitch, x.pitch);
    pair(c.loop, x.loop);
    pair(c.play_on_awake, x.play_on_awake);
    pair(c.spatial, x.spatial);
    pair(c.position, x.position);
    Mirror<Falloff>::fields(c, x, pair);
    pair(c.priority, x.priority);
    table_fields(space_params, c, x, pair);
  }
};

}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

void mixtide_falloff_init(mixtide_falloff* falloff, size_t size) {
  init_sized(falloff, size, defaults<Falloff>());
}

void mixtide_space_init(mixtide_space* space, size_t size) {
  init_sized(space, size, defaults<Space>());
}

void mixtide_listener_init(mixtide_listener* listener, size_t size) {
  init_sized(listener, size, defaults<Listener>());
}

mixtide_result mixtide_set_listener(mixtide_engine* engine, const mixtide_listener* listener, double over) {
  return guard([&]() -> mixtide_result {
    const auto to = from_c<Listener>(listener);
    unwrap(check_listener(to));
    if (cpp(engine).set_listener(to, to_over(over))) return MIXTIDE_OK;
    return fail(MIXTIDE_ERROR_INVALID_ARGUMENT, "the time is NaN or infinite");
  });
}

mixtide_result mixtide_get_listener_at(mixtide_engine* engine, int32_t index, mixtide_listener* listener,
                                       size_t size) {
  return guard([&] { write_sized(listener, size, to_c(cpp(engine).listener(index))); });
}

mixtide_result mixtide_get_listener(mixtide_engine* engine, mixtide_listener* listener, size_t size) {
  return mixtide_get_listener_at(engine, 0, listener, size);
}

float mixtide_distance(mixtide_position a, mixtide_position b) {
  return distance(to_position(a), to_position(b));
}

float mixtide_distance_gain(float distance, const mixtide_falloff* falloff) {
  return guard_value(0.0f, [&] { return distance_gain(distance, from_c<Falloff>(falloff)); });
}

float mixtide_spatial_pan(mixtide_position source, const mixtide_listener* listener, float max_distance) {
  return guard_value(
      0.0f, [&] { return spatial_pan(to_position(source), from_c<Listener>(listener), max_distance); });
}

void mixtide_emitter_settings_init(mixtide_emitter_settings* settings, size_t size) {
  init_sized(settings, size, defaults<EmitterSettings>());
}

mixtide_result mixtide_emitter_create(mixtide_engine* engine, mixtide_emitter* emitter) {
  return guard_handle(emitter, [&] {
    need(emitter, "emitter");
    *emitter = state(engine).handles.add(std::make_shared<Emitter>(cpp(engine)));
  });
}

mixtide_result mixtide_emitter_release(mixtide_engine* engine, mixtide_emitter emitter) {
  return guard([&] { state(engine).handles.release<Emitter>(emitter); });
}

mixtide_result mixtide_emitter_set(mixtide_engine* engine, mixtide_emitter emitter,
                                   const mixtide_emitter_settings* settings) {
  return guard([&] {
    // One buffer carries the name from frame to frame, so that a long one allocates nothing.
    thread_local std::string buffer;
    buffer.clear();
    EmitterSettings wanted{.sound = std::exchange(buffer, {})};
    const auto c = read_struct<EmitterSettings>(settings);
    read_fields(c, wanted);
    wanted.sends = read_sends(c.sends, c.send_count);
    state(engine).handles.at<Emitter>(emitter)->set(wanted);
    buffer = std::move(wanted.sound);
  });
}

mixtide_voice mixtide_emitter_play(mixtide_engine* engine, mixtide_emitter emitter) {
  return guard_voice([&] { return state(engine).handles.at<Emitter>(emitter)->play(); });
}

mixtide_result mixtide_emitter_stop(mixtide_engine* engine, mixtide_emitter emitter, double over) {
  return guard([&] { state(engine).handles.at<Emitter>(emitter)->stop(to_over(over)); });
}

mixtide_voice mixtide_emitter_get_voice(mixtide_engine* engine, mixtide_emitter emitter) {
  return guard_voice([&] { return state(engine).handles.at<Emitter>(emitter)->voice(); });
}
