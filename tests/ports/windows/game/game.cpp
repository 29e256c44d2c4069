// Prints the peak of a tone played through the DLLs, after using the C API on threads that then end.
#include <algorithm>
#include <cstdio>
#include <string_view>
#include <thread>
#include <vector>

#include <mixtide/mixtide.h>
#include <mixtide/engine.hpp>

int main() {
  int told = 0;
  for (int i = 0; i < 200; ++i) {
    std::thread([&] {
      mixtide_load_mix(nullptr, "none", 0);
      told += std::string_view(mixtide_last_error()).find("engine") != std::string_view::npos ? 1 : 0;
    }).join();
  }
  auto engine = mixtide::Engine::open({.output = mixtide::Output::offline});
  if (!engine || told != 200) return 1;
  engine->play(std::filesystem::path(u8"Сцена ü/音.wav"));
  std::vector<float> samples(48000);
  engine->render(samples);
  std::printf("%f\n", *std::ranges::max_element(samples));
}
