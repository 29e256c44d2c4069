// The fields of buses, effects, duck rules and sends.
#pragma once

#include "core/src/params/bus_params.hpp"
#include "core/src/params/effect_params.hpp"
#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {

template <class Kind>
  requires requires { descriptor<Kind>.params; }
struct Mirror<Kind> {
  using C = mixtide_effect;
  static void fields(auto& c, auto& x, auto pair) {
    table_fields(descriptor<Kind>.params, c, x, pair);
    if constexpr (requires { x.file; }) pair(c.file, x.file);
    if constexpr (requires { x.id; }) pair(c.id, x.id);
  }
};

template <>
struct Mirror<DuckRule> {
  using C = mixtide_duck_rule;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.trigger, x.trigger);
    table_fields(duck_params, c, x, pair);
  }
};

template <>
struct Mirror<Send> {
  using C = mixtide_send;
  static void fields(auto& c, auto& x, auto pair) {
    table_fields(send_params, c, x, pair);
    pair(c.to, x.to);
  }
};

template <>
struct Mirror<BusSettings> {
  using C = mixtide_bus_edit;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.name, x.name);
    pair(c.parent, x.parent);
    pair(c.volume, x.volume);
    pair(c.muted, x.muted);
    pair(c.pitch, x.pitch);
  }
};

template <>
struct Mirror<BusMeter> {
  using C = mixtide_bus_meter;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.peak, x.peak);
    pair(c.rms, x.rms);
    pair(c.duck_gain, x.duck_gain);
    pair(c.reduction_db, x.reduction_db);
  }
};

}  // namespace mixtide::detail::capi
