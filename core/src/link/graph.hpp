// The bus tree as the renderer sees it: compiled by control, never changed afterwards, and freed by control
// once the renderer has published a later epoch. State that must survive an edit lives in the objects it
// points to.
#pragma once

#include <atomic>
#include <memory>
#include <variant>
#include <vector>

#include "dsp/base/ramp.hpp"
#include "dsp/dynamics/compressor.hpp"
#include "dsp/dynamics/ducker.hpp"
#include "dsp/effects/filter.hpp"
#include "dsp/effects/gain.hpp"
#include "dsp/effects/reverb.hpp"

namespace mixtide::detail {

inline constexpr int master_bus = 0;

/// In the order of mixtide::Effect. A custom effect has no parameters of ours.
using EffectParams = std::variant<dsp::FilterParams, dsp::ReverbParams, dsp::CompressorParams,
                                  dsp::GainParams, std::monostate>;

struct InsertPlan {
  std::shared_ptr<dsp::Effect> effect;
  EffectParams params;
};

/// The renderer's state for one connection between buses.
struct RouteState {
  dsp::Ramp gain;
  std::atomic<bool> gone{false};  ///< It was removed and has faded, so later graphs may leave it out.
};

/// A bus's way to its parent, or a send.
struct RoutePlan {
  int from;
  int to;
  float gain;
  bool leaving;
  std::shared_ptr<RouteState> state;
};

/// The renderer's state for one duck rule.
struct DuckState {
  DuckState(int rate, const dsp::DuckParams& params) : ducker(rate, params) {}
  dsp::Ducker ducker;
  bool dismissed = false;
  std::atomic<bool> gone{false};  ///< As for a route.
};

struct DuckPlan {
  int trigger;
  dsp::DuckParams params;
  bool leaving;
  std::shared_ptr<DuckState> state;
};

struct BusPlan {
  std::vector<InsertPlan> inserts;
  std::vector<DuckPlan> ducks;
  /// Summed in this order, which is that of their making: the bits do not depend on the order of the buses.
  std::vector<RoutePlan> inputs;
  std::vector<const RoutePlan*> outputs;
};

struct Graph {
  std::uint64_t epoch = 0;
  std::vector<BusPlan> buses;  ///< By index.
  std::vector<int> order;      ///< Every bus comes before those it feeds.
};

}  // namespace mixtide::detail
