// A game of 50 buses, 1,000 sounds and 1,000 voices, with the panel open, for benchmark.mjs. It prints the
// panel's address, and then for each line of its input the processor time of each update() since the last.
// The line "close" also closes the panel.
#include <fmt/core.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <ctime>
#include <iostream>
#include <thread>

#include <mixtide/panel.hpp>

namespace {

using namespace std::chrono_literals;

double thread_ms() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

void say(const std::string& line) {
  std::cout << line << std::endl;  // NOLINT(performance-avoid-endl): the reader is waiting.
}

int play(mixtide::Engine& engine, std::optional<mixtide::Panel> panel) {
  std::vector<mixtide::Voice> voices(1000);
  std::vector<float> samples(1600);
  std::vector<double> times;
  auto due = std::chrono::steady_clock::now();
  for (std::size_t frame = 0;; ++frame) {
    // One voice is replaced in each frame.
    for (std::size_t i = 0; i < voices.size(); ++i) {
      if (frame > 0 && i != frame % voices.size()) continue;
      voices[i].stop();
      const mixtide::Position place{static_cast<float>(i % 40) * 20 - 400,
                                    static_cast<float>(i % 25) * 30 - 400};
      voices[i] = engine.play(fmt::format("sound{}", i), {.loop = true, .position = place});
    }
    engine.render(samples);
    const double start = thread_ms();
    engine.update();
    times.push_back(thread_ms() - start);
    if (pollfd input{0, POLLIN, 0}; poll(&input, 1, 0) > 0) {
      std::string line;
      if (!std::getline(std::cin, line)) return 0;
      if (line == "close") panel.reset();
      say(fmt::format("{}", std::exchange(times, {})));
    }
    std::this_thread::sleep_until(due += 16667us);
  }
}

}  // namespace

int main() try {
  auto engine = mixtide::Engine::open({.mix = "mix.json", .output = mixtide::Output::host});
  auto panel = engine ? mixtide::Panel::open(*engine) : engine.error();
  say(panel ? panel->url() : panel.error().message());
  return panel ? play(*engine, *std::move(panel)) : 1;
} catch (const std::exception&) {
  return 1;
}
