// Buses and what is set on them.
#include "io/src/capi/bus_mirrors.hpp"

namespace mixtide::detail::capi {
namespace {

/// Kinds that share a field give it the same default.
mixtide_effect default_effect() {
  mixtide_effect c{};
  Texts none;
  for_each_effect_kind([&](const auto&, const auto& values) { c = to_c(values, none, c); });
  return c;
}

mixtide_effect effect_to_c(const Effect& effect, Texts& texts) {
  mixtide_effect c = default_effect();
  describe(effect, [&](const auto& kind, const auto& values) {
    c = to_c(values, texts, c);
    c.type = kind.c_type;
  });
  if (const auto* custom = std::get_if<CustomInsert>(&effect)) c.custom = handle_of(custom->get());
  return c;
}

// A chain that was read back can be set again, even though the caller has released its custom effects.
std::shared_ptr<CustomEffect> custom_effect(mixtide_engine* engine, mixtide_custom_effect handle) {
  if (auto held = state(engine).handles.find<CustomEffect>(handle)) return held;
  for (const Bus& bus : cpp(engine).buses()) {
    const BusSettings settings = bus.settings();
    for (const Effect& effect : *settings.effects) {
      const auto* custom = std::get_if<std::shared_ptr<CustomEffect>>(&effect);
      if (handle != 0 && custom != nullptr && handle_of(custom->get()) == handle) return *custom;
    }
  }
  Handles::refuse_stale();
}

Effect read_effect(mixtide_engine* engine, const mixtide_effect& c) {
  if (c.type == MIXTIDE_EFFECT_CUSTOM) return custom_effect(engine, c.custom);
  std::optional<Effect> effect;
  for_each_effect_kind([&]<class Kind>(const auto& kind, const Kind&) {
    if (kind.c_type == c.type) effect = to_cpp<Kind>(c);
  });
  if (!effect) refuse(MIXTIDE_ERROR_INVALID_ARGUMENT, "an effect's type is none of MIXTIDE_EFFECT_*");
  return *effect;
}

std::vector<Effect> read_effects(mixtide_engine* engine, const mixtide_effect* effects, std::size_t count) {
  return read_list(effects, count, default_effect(),
                   [&](const mixtide_effect& c) { return read_effect(engine, c); });
}

template <class X>
std::vector<X> read_all(const typename Mirror<X>::C* items, std::size_t count) {
  return read_list(items, count, defaults<X>(), to_cpp<X>);
}

BusSettings read_edit(mixtide_engine* engine, const mixtide_bus_edit& c) {
  auto edit = to_cpp<BusSettings>(c);
  read_field(c.remove, edit.remove);
  if (c.effects != nullptr || c.effect_count != 0)
    edit.effects = read_effects(engine, c.effects, c.effect_count);
  if (c.duck_rules != nullptr || c.duck_rule_count != 0)
    edit.duck = read_all<DuckRule>(c.duck_rules, c.duck_rule_count);
  if (c.sends != nullptr || c.send_count != 0) edit.sends = read_all<Send>(c.sends, c.send_count);
  return edit;
}

mixtide_bus_info bus_info(const Bus& bus, Texts& texts) {
  const BusSettings settings = bus.settings();
  mixtide_bus_info info{};
  Mirror<BusSettings>::fields(info, settings,
                              [&]<class C>(C& to, const auto& from) { to = write_field<C>(from, texts); });
  info.paused = bus.paused();
  return info;
}

}  // namespace
}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

Sends mixtide::detail::capi::read_sends(const mixtide_send* sends, std::size_t count) {
  if (sends == nullptr && count == 0) return {};
  // One too many is enough to be refused.
  std::array<Send, limits::sends_per_voice + 1> list;
  std::size_t size = 0;
  read_each(sends, std::min(count, list.size()), defaults<Send>(),
            [&](const mixtide_send& send) { list[size++] = to_cpp<Send>(send); });
  return std::span<const Send>(list).first(size);
}

void mixtide_effect_init(mixtide_effect* effect, size_t size) {
  init_sized(effect, size, default_effect());
}

void mixtide_duck_rule_init(mixtide_duck_rule* rule, size_t size) {
  init_sized(rule, size, defaults<DuckRule>());
}

void mixtide_send_init(mixtide_send* send, size_t size) {
  init_sized(send, size, defaults<Send>());
}

void mixtide_bus_edit_init(mixtide_bus_edit* edit, size_t size) {
  init_sized(edit, size, defaults<BusSettings>());
}

mixtide_result mixtide_create_bus(mixtide_engine* engine, const char* bus, const char* parent) {
  return guard(
      [&] { unwrap(cpp(engine).create_bus(need(bus, "bus"), parent != nullptr ? parent : "master")); });
}

mixtide_result mixtide_bus_set_volume(mixtide_engine* engine, const char* bus, float volume, double over) {
  return guard([&] { unwrap(bus_of(engine, bus).set_volume(volume, to_over(over))); });
}

mixtide_result mixtide_bus_set_pitch(mixtide_engine* engine, const char* bus, float pitch, double over) {
  return guard([&] { unwrap(bus_of(engine, bus).set_pitch(pitch, to_over(over))); });
}

mixtide_result mixtide_bus_set_muted(mixtide_engine* engine, const char* bus, int32_t muted, double over) {
  return guard([&] { unwrap(bus_of(engine, bus).set_muted(muted != 0, to_over(over))); });
}

mixtide_result mixtide_bus_set_parent(mixtide_engine* engine, const char* bus, const char* parent,
                                      double over) {
  return guard([&] { unwrap(bus_of(engine, bus).set_parent(need(parent, "parent"), to_over(over))); });
}

mixtide_result mixtide_bus_set_effects(mixtide_engine* engine, const char* bus, const mixtide_effect* effects,
                                       size_t count, double over) {
  return guard(
      [&] { unwrap(bus_of(engine, bus).set_effects(read_effects(engine, effects, count), to_over(over))); });
}

mixtide_result mixtide_bus_set_effect(mixtide_engine* engine, const char* bus, size_t index,
                                      const mixtide_effect* effect, double over) {
  return guard([&] {
    const Effect given = read_effect(engine, read_sized(need(effect, "effect"), default_effect()));
    unwrap(bus_of(engine, bus).set_effect(index, given, to_over(over)));
  });
}

mixtide_result mixtide_bus_remove(mixtide_engine* engine, const char* bus, double over) {
  return guard([&] { unwrap(bus_of(engine, bus).remove(to_over(over))); });
}

mixtide_result mixtide_bus_set_duck_rules(mixtide_engine* engine, const char* bus,
                                          const mixtide_duck_rule* rules, size_t count) {
  return guard([&] { unwrap(bus_of(engine, bus).set_duck_rules(read_all<DuckRule>(rules, count))); });
}

mixtide_result mixtide_bus_set_sends(mixtide_engine* engine, const char* bus, const mixtide_send* sends,
                                     size_t count, double over) {
  return guard([&] { unwrap(bus_of(engine, bus).set_sends(read_all<Send>(sends, count), to_over(over))); });
}

mixtide_result mixtide_edit_buses(mixtide_engine* engine, const mixtide_bus_edit* edits, size_t count,
                                  double over) {
  return guard([&] {
    const auto convert = [&](const mixtide_bus_edit& edit) { return read_edit(engine, edit); };
    unwrap(cpp(engine).apply({.buses = read_list(edits, count, defaults<BusSettings>(), convert)},
                             to_over(over)));
  });
}

mixtide_result mixtide_bus_stop(mixtide_engine* engine, const char* bus, double over) {
  return guard([&] { bus_of(engine, bus).stop(to_over(over)); });
}

mixtide_result mixtide_bus_pause(mixtide_engine* engine, const char* bus, double over) {
  return guard([&] { bus_of(engine, bus).pause(to_over(over)); });
}

mixtide_result mixtide_bus_resume(mixtide_engine* engine, const char* bus, double over) {
  return guard([&] { bus_of(engine, bus).resume(to_over(over)); });
}

mixtide_result mixtide_bus_clear(mixtide_engine* engine, const char* bus) {
  return guard([&] { bus_of(engine, bus).clear(); });
}

mixtide_result mixtide_bus_get_info(mixtide_engine* engine, const char* bus, mixtide_bus_info* info,
                                    size_t size) {
  return guard([&] {
    const Bus found = bus_of(engine, bus);  // First, for `bus` may be text that the last call gave.
    write_sized(info, size, bus_info(found, fresh_texts<mixtide_bus_get_info>()));
  });
}

mixtide_result mixtide_bus_get_meter(mixtide_engine* engine, const char* bus, mixtide_bus_meter* meter,
                                     size_t size) {
  return guard([&] { write_sized(meter, size, to_c(bus_of(engine, bus).meter())); });
}

mixtide_result mixtide_list_buses(mixtide_engine* engine, mixtide_bus_info* buses, size_t size,
                                  size_t capacity, size_t* count) {
  const ListOutput output(buses, size, capacity, count);
  return guard([&] {
    Texts& texts = fresh_texts<mixtide_list_buses>();
    output.write(cpp(engine).buses(), [&](const Bus& bus) { return bus_info(bus, texts); });
  });
}

mixtide_result mixtide_bus_list_effects(mixtide_engine* engine, const char* bus, mixtide_effect* effects,
                                        size_t size, size_t capacity, size_t* count) {
  const ListOutput output(effects, size, capacity, count);
  return guard([&] {
    const BusSettings settings = bus_of(engine, bus).settings();
    Texts& texts = fresh_texts<mixtide_bus_list_effects>();
    output.write(*settings.effects, [&](const Effect& effect) { return effect_to_c(effect, texts); });
  });
}

mixtide_result mixtide_bus_list_duck_rules(mixtide_engine* engine, const char* bus, mixtide_duck_rule* rules,
                                           size_t size, size_t capacity, size_t* count) {
  const ListOutput output(rules, size, capacity, count);
  return guard([&] {
    const BusSettings settings = bus_of(engine, bus).settings();
    Texts& texts = fresh_texts<mixtide_bus_list_duck_rules>();
    output.write(*settings.duck, [&](const DuckRule& rule) { return to_c(rule, texts); });
  });
}

mixtide_result mixtide_bus_list_sends(mixtide_engine* engine, const char* bus, mixtide_send* sends,
                                      size_t size, size_t capacity, size_t* count) {
  const ListOutput output(sends, size, capacity, count);
  return guard([&] {
    const BusSettings settings = bus_of(engine, bus).settings();
    Texts& texts = fresh_texts<mixtide_bus_list_sends>();
    output.write(*settings.sends, [&](const Send& send) { return to_c(send, texts); });
  });
}
