// Parameters, links and snapshots.
#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<MixTarget> {
  using C = mixtide_target;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.bus, x.bus);
    pair(c.send, x.send);
    pair(c.sound, x.sound);
    pair(c.layer, x.layer);
    pair(c.key, x.key);
  }
};

namespace {

constexpr mixtide_target no_target{0, MIXTIDE_UNSET, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr};

MixTarget target_to_cpp(const mixtide_target& c) {
  auto target = to_cpp<MixTarget>(c);
  if (!is_unset(c.effect)) target.effect = c.effect;
  if (c.effect_id != nullptr && *c.effect_id != '\0') target.effect = c.effect_id;
  return target;
}

MixTarget read_target(const mixtide_target* c) {
  return target_to_cpp(read_sized(need(c, "target"), no_target));
}

mixtide_target target_to_c(const MixTarget& target, Texts& texts) {
  mixtide_target c = to_c(target, texts, no_target);
  const auto* id = std::get_if<std::string>(&target.effect);
  if (const int* index = std::get_if<int>(&target.effect)) c.effect = *index;
  c.effect_id = texts.keep(id != nullptr ? *id : "");
  c.size = sizeof c;
  return c;
}

float known(std::optional<float> value, const char* kind, const char* name) {
  if (!value) refuse_unknown(kind, name);
  return *value;
}

void list_driven(const std::vector<Driven>& list, const auto& output) {
  Texts& texts = fresh_texts<mixtide_list_driven>();
  thread_local std::forward_list<mixtide_target> targets;
  targets.clear();
  std::vector<mixtide_driven> all;
  for (const Driven& each : list) {
    targets.push_front(target_to_c(each.target, texts));
    for (const Driven::Cause& cause : each.causes) {
      all.push_back({0, static_cast<int32_t>(cause.snapshot), texts.keep(cause.name), &targets.front(),
                     cause.input, cause.value, write_field<float>(each.set, texts),
                     write_field<float>(each.heard, texts)});
    }
  }
  output.write(all, std::identity());
}

}  // namespace
}  // namespace mixtide::detail::capi

using namespace mixtide;
using namespace mixtide::detail::capi;

mixtide_result mixtide_set_parameter(mixtide_engine* engine, const char* name, float value, double over) {
  return guard([&] { unwrap(cpp(engine).set_parameter(need(name, "name"), value, to_over(over))); });
}

float mixtide_get_parameter(mixtide_engine* engine, const char* name) {
  return guard_value(0.0f,
                     [&] { return known(cpp(engine).parameter(need(name, "name")), "parameter", name); });
}

mixtide_result mixtide_set_snapshot(mixtide_engine* engine, const char* name, float weight, double over) {
  return guard([&] { unwrap(cpp(engine).set_snapshot(need(name, "name"), weight, to_over(over))); });
}

float mixtide_get_snapshot(mixtide_engine* engine, const char* name) {
  return guard_value(0.0f, [&] { return known(cpp(engine).snapshot(need(name, "name")), "snapshot", name); });
}

void mixtide_target_init(mixtide_target* target, size_t size) {
  init_sized(target, size, no_target);
}

mixtide_result mixtide_define_parameter(mixtide_engine* engine, const char* name, float value, double glide) {
  return guard([&] {
    unwrap(cpp(engine).apply(
        {.parameters = {{need(name, "name"), {value, to_over(glide).value_or(Parameter{}.glide)}}}}));
  });
}

mixtide_result mixtide_undefine_parameter(mixtide_engine* engine, const char* name) {
  return guard([&] { cpp(engine).undefine_parameter(need(name, "name")); });
}

mixtide_result mixtide_link(mixtide_engine* engine, const char* parameter, const mixtide_target* target,
                            const mixtide_link_point* points, size_t count) {
  return guard([&] {
    ParameterLink link{need(parameter, "parameter"), read_target(target)};
    for (const auto [x, y] : need_array(points, count, "points")) link.points.push_back({x, y});
    unwrap(cpp(engine).apply({.links = {std::move(link)}}));
  });
}

mixtide_result mixtide_unlink(mixtide_engine* engine, const char* parameter, const mixtide_target* target) {
  return guard([&] { cpp(engine).unlink(need(parameter, "parameter"), read_target(target)); });
}

mixtide_result mixtide_define_snapshot(mixtide_engine* engine, const char* name,
                                       const mixtide_target* targets, const float* values, size_t count) {
  return guard([&] {
    auto next = need_array(values, count, "values").begin();
    Mix mix;
    mix.snapshots[need(name, "name")] = read_list(targets, count, no_target, [&](const mixtide_target& c) {
      return SnapshotValue{target_to_cpp(c), *next++};
    });
    unwrap(cpp(engine).apply(mix));
  });
}

mixtide_result mixtide_undefine_snapshot(mixtide_engine* engine, const char* name) {
  return guard([&] { cpp(engine).undefine_snapshot(need(name, "name")); });
}

mixtide_result mixtide_list_parameters(mixtide_engine* engine, const char** names, size_t capacity,
                                       size_t* count) {
  const ListOutput output(names, capacity, count);
  return guard([&] {
    Texts& texts = fresh_texts<mixtide_list_parameters>();
    output.write(cpp(engine).mix().parameters, [&](const auto& each) { return texts.keep(each.first); });
  });
}

mixtide_result mixtide_list_snapshots(mixtide_engine* engine, const char** names, size_t capacity,
                                      size_t* count) {
  const ListOutput output(names, capacity, count);
  return guard([&] {
    Texts& texts = fresh_texts<mixtide_list_snapshots>();
    output.write(cpp(engine).mix().snapshots, [&](const auto& each) { return texts.keep(each.first); });
  });
}

mixtide_result mixtide_list_driven(mixtide_engine* engine, mixtide_driven* driven, size_t size,
                                   size_t capacity, size_t* count) {
  const ListOutput output(driven, size, capacity, count);
  return guard([&] { list_driven(cpp(engine).driven(), output); });
}

mixtide_result mixtide_voice_list_driven(mixtide_engine* engine, mixtide_voice voice, mixtide_driven* driven,
                                         size_t size, size_t capacity, size_t* count) {
  const ListOutput output(driven, size, capacity, count);
  return guard([&] {
    const Voice handle = cpp(engine).voice(voice);
    if (handle.state() == mixtide::VoiceState::ended) refuse(MIXTIDE_ERROR_STALE, "the voice has ended");
    list_driven(handle.driven(), output);
  });
}
