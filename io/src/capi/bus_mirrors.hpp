// The fields of buses, effects, duck rules and sends.
#pragma once

#include "io/src/capi/engine.hpp"

namespace mixtide::detail::capi {

template <>
struct Mirror<Filter> {
  using C = mixtide_effect;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.filter, x.type);
    pair(c.frequency, x.frequency);
    pair(c.q, x.q);
    pair(c.gain_db, x.gain_db);
  }
};

template <>
struct Mirror<Reverb> {
  using C = mixtide_effect;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.seconds, x.seconds);
    pair(c.pre_delay, x.pre_delay);
    pair(c.wet, x.wet);
    pair(c.damping, x.damping);
    pair(c.decay, x.decay);
  }
};

template <>
struct Mirror<Compressor> {
  using C = mixtide_effect;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.threshold_db, x.threshold_db);
    pair(c.ratio, x.ratio);
    pair(c.knee_db, x.knee_db);
    pair(c.makeup_db, x.makeup_db);
    pair(c.attack, x.attack);
    pair(c.release, x.release);
  }
};

template <>
struct Mirror<Gain> {
  using C = mixtide_effect;
  static void fields(auto& c, auto& x, auto pair) { pair(c.gain_db, x.gain_db); }
};

template <>
struct Mirror<DuckRule> {
  using C = mixtide_duck_rule;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.trigger, x.trigger);
    pair(c.amount, x.amount);
    pair(c.threshold, x.threshold);
    pair(c.attack, x.attack);
    pair(c.release, x.release);
    pair(c.hold, x.hold);
  }
};

template <>
struct Mirror<Send> {
  using C = mixtide_send;
  static void fields(auto& c, auto& x, auto pair) {
    pair(c.gain, x.gain);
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
