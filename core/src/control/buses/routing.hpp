// Pure functions on the connections between buses.
#pragma once

#include <vector>

namespace mixtide::detail {

/// For each bus, the buses that it feeds.
using Feeds = std::vector<std::vector<int>>;

/// The buses on a way from `from` to `to`, both included; empty if there is none.
std::vector<int> find_path(const Feeds& feeds, int from, int to);

/// Every bus, each before those it feeds. `feeds` has no cycle.
std::vector<int> render_order(const Feeds& feeds);

}  // namespace mixtide::detail
