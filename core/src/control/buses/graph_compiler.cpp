#include "core/src/control/buses/graph_compiler.hpp"

#include <algorithm>
#include <map>

#include "core/src/control/buses/routing.hpp"

namespace mixtide::detail {
namespace {

template <class Plan>
bool gone(const Plan& plan) {
  return plan.state->gone.load(std::memory_order_relaxed);
}

dsp::DuckParams duck_params(const DuckRule& rule) {
  const auto seconds = [](Seconds time) { return static_cast<float>(std::clamp(time.count(), 0.0, 3600.0)); };
  return {rule.amount, seconds(rule.attack), seconds(rule.release), rule.threshold, seconds(rule.hold)};
}

}  // namespace

GraphCompiler::Compiled GraphCompiler::compile(std::span<const BusSettings> buses,
                                               const NameMap<int>& index) {
  Compiled compiled{std::make_unique<Graph>()};
  Graph& graph = *compiled.graph;
  graph.epoch = ++epoch_;
  graph.buses.resize(buses.size());
  states_.resize(buses.size());
  for (std::size_t bus = 0; bus < buses.size(); ++bus) {
    BusState& state = states_[bus];
    compiled.bytes += update_inserts(state, *buses[bus].effects);
    update_ducks(state, *buses[bus].duck, index);
    graph.buses[bus].inserts = state.inserts;
    graph.buses[bus].ducks = state.ducks;
    compiled.bytes += 2 * sizeof(BusPlan) + state.inserts.size() * sizeof(InsertPlan) +
                      state.ducks.size() * sizeof(DuckPlan);
  }
  compiled.complete = update_routes(buses, index, graph);
  compiled.bytes += routes_.size() * 2 * sizeof(RoutePlan);
  return compiled;
}

void GraphCompiler::drop_tails(int bus) {
  if (bus < std::ssize(states_)) states_[bus].effects.clear();
}

bool GraphCompiler::routes_fading() const {
  return std::ranges::any_of(routes_, [](const RoutePlan& route) { return route.leaving && !gone(route); });
}

/// Gives roughly the memory that new effects took.
std::size_t GraphCompiler::update_inserts(BusState& state, const std::vector<Effect>& effects) {
  if (state.effects == effects && state.inserts.size() == effects.size()) return 0;
  const std::vector<int> kept = match_effects(state.effects, effects);
  std::vector<InsertPlan> inserts;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < effects.size(); ++i) {
    inserts.push_back(factory_.plan(effects[i], kept[i] < 0 ? nullptr : state.inserts[kept[i]].effect));
    if (kept[i] < 0) bytes += std::holds_alternative<Reverb>(effects[i]) ? 16 * size_.rate : 4096;
  }
  state.effects = effects;
  state.inserts = std::move(inserts);
  return bytes;
}

/// A rule keeps the state of the one with the same trigger. One that is removed stays until it has let go.
void GraphCompiler::update_ducks(BusState& state, const std::vector<DuckRule>& rules,
                                 const NameMap<int>& index) const {
  std::vector<DuckPlan> ducks;
  for (const DuckRule& rule : rules) {
    DuckPlan plan{index.at(rule.trigger), duck_params(rule), false, nullptr};
    const auto old = std::ranges::find_if(state.ducks, [&](const DuckPlan& duck) {
      return duck.state && !duck.leaving && duck.trigger == plan.trigger;
    });
    plan.state = old != state.ducks.end() ? std::move(old->state)
                                          : std::make_shared<DuckState>(size_.rate, plan.params);
    ducks.push_back(std::move(plan));
  }
  for (DuckPlan& old : state.ducks) {
    if (old.state && !gone(old)) ducks.push_back({old.trigger, old.params, true, std::move(old.state)});
  }
  state.ducks = std::move(ducks);
}

/// Likewise for routes. The way to the parent and any sends to the same bus are one route.
bool GraphCompiler::update_routes(std::span<const BusSettings> buses, const NameMap<int>& index,
                                  Graph& graph) {
  std::map<std::pair<int, int>, float> wanted;
  for (int bus = 0; bus < std::ssize(buses); ++bus) {
    if (buses[bus].parent) wanted[{bus, index.at(*buses[bus].parent)}] += 1;
    for (const Send& send : *buses[bus].sends) wanted[{bus, index.at(send.to)}] += send.gain;
  }

  std::erase_if(routes_, gone<RoutePlan>);
  Feeds feeds(buses.size());
  for (RoutePlan& route : routes_) {
    feeds[route.from].push_back(route.to);
    if (route.leaving) continue;
    const auto still = wanted.extract({route.from, route.to});
    route.leaving = still.empty();
    route.gain = still.empty() ? 0 : still.mapped();
  }
  bool complete = true;
  // Not routes_fading(): a route that has gone since the erasing above is still in `feeds`.
  const bool fading = std::ranges::any_of(routes_, &RoutePlan::leaving);
  for (const auto& [ends, gain] : wanted) {
    if (fading && !find_path(feeds, ends.second, ends.first).empty()) {
      complete = false;
      continue;
    }
    feeds[ends.first].push_back(ends.second);
    routes_.push_back({ends.first, ends.second, gain, false, std::make_shared<RouteState>()});
  }

  graph.order = render_order(feeds);
  for (const RoutePlan& route : routes_) graph.buses[route.to].inputs.push_back(route);
  for (const BusPlan& bus : graph.buses) {
    for (const RoutePlan& route : bus.inputs) graph.buses[route.from].outputs.push_back(&route);
  }
  return complete;
}

}  // namespace mixtide::detail
