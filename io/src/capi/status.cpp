// What an engine reports: events, figures and devices.
#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<Event> {
  using C = mixtide_event;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.kind, x.kind);
    pair(c.message, x.message);
    pair(c.frame, x.frame);
    pair(c.voice, x.voice);
    pair(c.sound, x.sound);
    pair(c.bus, x.bus);
    pair(c.outcome, x.outcome);
    pair(c.reason, x.reason);
    pair(c.start, x.start);
    pair(c.rival, x.rival);
    pair(c.marker, x.marker);
    pair(c.beat, x.beat);
    pair(c.bar, x.bar);
    pair(c.beat_in_bar, x.beat_in_bar);
  }
};

template <>
struct Mirror<MixerOptions> {
  using C = mixtide_engine_info;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.rate, x.rate);
    pair(c.quantum, x.quantum);
    pair(c.voices, x.voices);
    pair(c.audible_voices, x.audible_voices);
    pair(c.steal, x.steal);
    pair(c.resampler, x.resampler);
    pair(c.limiter, x.limiter);
    pair(c.steal_after, x.steal_after);
    pair(c.seed, x.seed);
  }
};

template <>
struct Mirror<MixerStats> {
  using C = mixtide_stats;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.voices, x.voices);
    pair(c.mixed_voices, x.mixed_voices);
    pair(c.virtual_voices, x.virtual_voices);
    pair(c.ringing, x.ringing);
    pair(c.played, x.played);
    pair(c.stolen, x.stolen);
    pair(c.rejected, x.rejected);
    pair(c.underruns, x.underruns);
    pair(c.synced, x.synced);
  }
};

template <>
struct Mirror<DeviceInfo> {
  using C = mixtide_device_info;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.index, x.index);
    pair(c.name, x.name);
    pair(c.api, x.api);
    pair(c.channels, x.channels);
    pair(c.rate, x.rate);
    pair(c.is_default, x.is_default);
    pair(c.latency, x.latency);
  }
};

template <>
struct Mirror<DeviceStatus> {
  using C = mixtide_device_status;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.state, x.state);
    pair(c.name, x.name);
    pair(c.rate, x.rate);
    pair(c.channels, x.channels);
    pair(c.buffer, x.buffer);
    pair(c.load, x.load);
    pair(c.latency, x.latency);
    pair(c.xruns, x.xruns);
  }
};

namespace {

template <class Enum>
const char* name_of(std::int32_t value, std::int32_t last) {
  return value >= 0 && value <= last ? to_string(static_cast<Enum>(value)) : "unknown";
}

}  // namespace
}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

int32_t mixtide_poll_event(mixtide_engine* engine, mixtide_event* event, size_t size) {
  return guard_value(0, [&] {
    need(event, "event");
    check_size(size);
    const auto polled = state(engine).events.poll();
    if (!polled) return 0;
    mixtide_event c = to_c(polled->event, fresh_texts<mixtide_poll_event>());
    c.dropped = polled->dropped;
    write_sized(event, size, c);
    return 1;
  });
}

const char* mixtide_event_kind_name(int32_t kind) {
  return name_of<EventKind>(kind, MIXTIDE_EVENT_MARKER);
}

const char* mixtide_outcome_name(int32_t outcome) {
  return name_of<Outcome>(outcome, MIXTIDE_OUTCOME_FAILED);
}

const char* mixtide_reason_name(int32_t reason) {
  return name_of<Reason>(reason, MIXTIDE_REASON_UNREADABLE);
}

const char* mixtide_voice_state_name(int32_t state) {
  return name_of<VoiceState>(state, MIXTIDE_VOICE_ENDED);
}

mixtide_result mixtide_get_engine_info(mixtide_engine* engine, mixtide_engine_info* info, size_t size) {
  return guard([&] {
    mixtide_engine_info c = to_c(cpp(engine).options());
    c.latency = cpp(engine).latency();
    c.speakers = static_cast<int32_t>(cpp(engine).speakers());
    c.channels = channels_of(cpp(engine).speakers());
    write_sized(info, size, c);
  });
}

mixtide_result mixtide_get_stats(mixtide_engine* engine, mixtide_stats* stats, size_t size) {
  return guard([&] { write_sized(stats, size, to_c(cpp(engine).stats())); });
}

mixtide_result mixtide_get_spectrum(mixtide_engine* engine, uint8_t* bins, size_t count) {
  return guard([&] { unwrap(cpp(engine).spectrum(need_array(bins, count, "bins"))); });
}

mixtide_result mixtide_list_devices(mixtide_device_info* devices, size_t size, size_t capacity,
                                    size_t* count) {
  const ListOutput output(devices, size, capacity, count);
  return guard([&] {
    need(count, "count");
    Texts& texts = fresh_texts<mixtide_list_devices>();
    output.write(unwrap(list_devices()), [&](const DeviceInfo& device) { return to_c(device, texts); });
  });
}

mixtide_result mixtide_get_device_status(mixtide_engine* engine, mixtide_device_status* status, size_t size) {
  return guard([&] {
    write_sized(status, size, to_c(cpp(engine).device_status(), fresh_texts<mixtide_get_device_status>()));
  });
}

mixtide_result mixtide_switch_device(mixtide_engine* engine, const char* device) {
  return guard([&] { unwrap(cpp(engine).switch_device(need(device, "device"))); });
}

mixtide_result mixtide_suspend_device(mixtide_engine* engine) {
  return guard([&] { cpp(engine).suspend_device(); });
}

mixtide_result mixtide_resume_device(mixtide_engine* engine) {
  return guard([&] { cpp(engine).resume_device(); });
}
