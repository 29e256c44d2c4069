// Opens the panel on an engine, and prints its address.
#include <cstdio>

#include <mixtide/panel.hpp>

int main() {
  auto engine = mixtide::Engine::open({.output = mixtide::Output::offline});
  if (!engine) return 1;
  const auto panel = mixtide::Panel::open(*engine);
  if (!panel) return 1;
  std::puts(panel->url().c_str());
}
