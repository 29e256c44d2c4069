#pragma once

#include <memory>
#include <span>

#include <mixtide/mix.hpp>

#include "core/src/control/buses/inserts.hpp"
#include "core/src/control/name_map.hpp"

namespace mixtide::detail {

/// Turns bus settings into graphs, each of which carries on the state of the one before.
class GraphCompiler {
 public:
  explicit GraphCompiler(const Dimensions& size) : size_(size), factory_(size) {}

  struct Compiled {
    std::unique_ptr<Graph> graph;
    std::size_t bytes = 0;  ///< Roughly what it adds to memory.
    /// False if a route had to be left out, as it would close a cycle with one that is still fading.
    bool complete = true;
  };
  /// `buses` have passed check_buses(), and `index` has their places.
  Compiled compile(std::span<const BusSettings> buses, const NameMap<int>& index);
  /// Makes the next graph start a bus's built-in effects afresh.
  void drop_tails(int bus);
  /// Whether any route is still fading out.
  bool routes_fading() const;

 private:
  struct BusState {
    std::vector<Effect> effects;
    std::vector<InsertPlan> inserts;
    std::vector<DuckPlan> ducks;
  };

  std::size_t update_inserts(BusState& state, const std::vector<Effect>& effects);
  void update_ducks(BusState& state, const std::vector<DuckRule>& rules, const NameMap<int>& index) const;
  bool update_routes(std::span<const BusSettings> buses, const NameMap<int>& index, Graph& graph);

  Dimensions size_;
  InsertFactory factory_;
  std::vector<BusState> states_;
  std::vector<RoutePlan> routes_;  // In order of making.
  std::uint64_t epoch_ = 0;
};

}  // namespace mixtide::detail
