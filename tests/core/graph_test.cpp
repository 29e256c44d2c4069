// Compiling bus graphs while the renderer changes the state that they share.
#include <chrono>
#include <string>
#include <thread>
#include <utility>

#include <gtest/gtest.h>

#include "core/src/control/buses/graph_compiler.hpp"
#include "core/src/internal/bus_rules.hpp"

namespace mixtide::test {
namespace {

void finish_fades(const detail::Graph& graph) {
  for (const detail::BusPlan& bus : graph.buses) {
    for (const detail::RoutePlan& route : bus.inputs) {
      if (route.leaving) route.state->gone = true;
    }
  }
}

// A bus on a cycle has no place in the order, so it would go unheard and its effects be freed while in use.
TEST(Graphs, HoldEveryBusWheneverAFadingRouteEnds) {
  std::vector<BusSettings> edits(32);
  for (std::size_t i = 0; i < edits.size(); ++i) edits[i].name = std::to_string(i);
  edits[0].parent = "1";
  std::vector<BusSettings> buses = merge_buses(default_buses(), edits);
  detail::NameMap<int> index;
  for (const BusSettings& bus : buses) index.emplace(bus.name, static_cast<int>(index.size()));
  detail::GraphCompiler compiler{detail::Dimensions(MixerOptions{})};
  ASSERT_TRUE(compiler.compile(buses, index).complete);

  std::string child = "0";
  std::string parent = "1";
  for (int round = 0; round < 200; ++round) {
    std::swap(child, parent);
    buses[index.at(child)].parent = parent;
    buses[index.at(parent)].parent = "master";
    const auto turning = compiler.compile(buses, index);
    ASSERT_FALSE(turning.complete);

    const std::jthread renderer([&] {
      std::this_thread::sleep_for(std::chrono::microseconds(round));
      finish_fades(*turning.graph);
    });
    for (bool complete = false; !complete;) {
      const auto compiled = compiler.compile(buses, index);
      ASSERT_EQ(compiled.graph->order.size(), buses.size()) << "round " << round;
      complete = compiled.complete;
    }
  }
}

}  // namespace
}  // namespace mixtide::test
