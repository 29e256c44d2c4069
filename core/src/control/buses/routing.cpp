#include "core/src/control/buses/routing.hpp"

#include <algorithm>

namespace mixtide::detail {

std::vector<int> find_path(const Feeds& feeds, int from, int to) {
  std::vector<int> came_from(feeds.size(), -1);
  came_from[from] = from;
  std::vector<int> reached{from};
  for (std::size_t i = 0; i < reached.size() && came_from[to] < 0; ++i) {
    for (const int next : feeds[reached[i]]) {
      if (came_from[next] >= 0) continue;
      came_from[next] = reached[i];
      reached.push_back(next);
    }
  }
  if (came_from[to] < 0) return {};
  std::vector<int> path{to};
  while (path.back() != from) path.push_back(came_from[path.back()]);
  std::ranges::reverse(path);
  return path;
}

std::vector<int> render_order(const Feeds& feeds) {
  std::vector<int> inputs_left(feeds.size());
  for (const auto& targets : feeds) {
    for (const int target : targets) ++inputs_left[target];
  }
  std::vector<int> order;
  for (int bus = 0; bus < std::ssize(feeds); ++bus) {
    if (inputs_left[bus] == 0) order.push_back(bus);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const int target : feeds[order[i]]) {
      if (--inputs_left[target] == 0) order.push_back(target);
    }
  }
  return order;
}

}  // namespace mixtide::detail
