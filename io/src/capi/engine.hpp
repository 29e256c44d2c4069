// What a mixtide_engine is, and the conversions that several parts of the C API share.
#pragma once

#include <mixtide/engine.hpp>

#include "core/src/params/voice_params.hpp"
#include "io/src/capi/event_queue.hpp"
#include "io/src/capi/fields.hpp"
#include "io/src/capi/handles.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): C's name
struct mixtide_engine {
  mixtide::Engine engine;
  mixtide::detail::capi::EventQueue events;
  mixtide::detail::capi::Handles handles;
  mixtide::detail::capi::Handles push_sources{true};  ///< Apart, because another thread feeds them.
  mixtide::Subscription subscription{};               ///< Fills `events`.
};

namespace mixtide::detail::capi {

inline mixtide_engine& state(mixtide_engine* engine) {
  return *need(engine, "engine");
}

inline Engine& cpp(mixtide_engine* engine) {
  return state(engine).engine;
}

/// Refuses an unknown name.
inline Bus bus_of(mixtide_engine* engine, const char* name) {
  const Bus bus = cpp(engine).bus(need(name, "bus"));
  if (!bus) refuse_unknown("bus", name);
  return bus;
}

inline Position to_position(mixtide_position position) noexcept {
  return {position.x, position.y, position.z};
}

/// Runs the body of a call that gives a voice's id, or 0.
template <class Body>
mixtide_voice guard_voice(Body body) noexcept {
  return guard_value(mixtide_voice{0}, [&] { return body().id(); });
}

/// Runs the body of a call that makes a handle, which is 0 if it fails.
template <class Body>
mixtide_result guard_handle(std::uint64_t* handle, Body body) noexcept {
  if (handle != nullptr) *handle = 0;
  return guard(body);
}

/// Allocates nothing.
PlayOptions play_options(const mixtide_play_options* options);
/// Nor does this, unless a name is long. With a null array and no count, none are given.
Sends read_sends(const mixtide_send* sends, std::size_t count);
Space read_space(const mixtide_space* space);
AudioFormat audio_format(const mixtide_audio_format* format);
/// The handle that an effect was made with; 0 if it was written in C++.
mixtide_custom_effect handle_of(const CustomEffect* effect);

template <>
struct Mirror<Falloff> {
  using C = mixtide_falloff;
  static void fields(auto& c, auto& x, auto pair) { table_fields(falloff_params, c, x, pair); }
};

}  // namespace mixtide::detail::capi
