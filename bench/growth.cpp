// Work that must cost in proportion to its size. Each job is timed at two sizes on a new engine, together
// with the rendering that carries it out; `ratio` is the larger one's time over the smaller's.
#include <mixtide/engine.hpp>

#include "bench/race.hpp"
#include "bench/require.hpp"

namespace mixtide::bench {
namespace {

using namespace std::chrono_literals;

/// An engine whose renderer runs only when it is asked to.
struct Bench {
  explicit Bench(EngineOptions options = {}) : engine(open(std::move(options))) {}

  static Engine open(EngineOptions options) {
    options.output = Output::host;
    return need(Engine::open(std::move(options)));
  }
  void render(int frames = 128) {
    samples.resize(2 * static_cast<std::size_t>(frames));
    engine.render(samples);
  }
  /// The time of `work` and the next quantum.
  double time(const std::function<void()>& work) {
    render();
    engine.update();
    return wall_ns([&] {
      work();
      render();
    });
  }

  Engine engine;
  Clip clip = need(Clip::from_samples(std::vector(4800, 0.001f), {48000, 1}));
  std::vector<float> samples;
};

/// A game's frame of 16 ms with 500 spatial voices. Only the rendering is timed.
double listener_moves(int moves) {
  Bench bench({.audible_voices = 500});
  for (int i = 0; i < 500; ++i)
    bench.engine.play(bench.clip, {.loop = true, .position = Position{static_cast<float>(i), 50}});
  bench.render(768);
  for (int i = 1; i <= moves; ++i)
    bench.engine.set_listener({{300.0f * static_cast<float>(i) / static_cast<float>(moves)}});
  const double ns = wall_ns([&] { bench.render(768); });
  require(bench.engine.stats().mixed_voices == 500, "not every voice was mixed");
  return ns;
}

double create_buses(int count) {
  Bench bench;
  return bench.time([&] {
    for (int i = 0; i < count; ++i) need(bench.engine.create_bus(std::to_string(i)));
  });
}

/// Each bus has a voice, an effect and a duck rule.
double on_each_bus(int count, const std::function<void(const Bus&)>& act) {
  Bench bench;
  std::vector<Bus> buses;
  for (int i = 0; i < count; ++i) {
    const Bus bus = buses.emplace_back(need(bench.engine.create_bus(std::to_string(i))));
    need(bus.set_effects({Gain{-1}}));
    need(bus.set_ducking({"voice"}));
    bench.engine.play(bench.clip, {.bus = bus.name(), .loop = true});
  }
  return bench.time([&] { std::ranges::for_each(buses, act); });
}

}  // namespace

void declare_growth(const Session& session) {
  const auto add = [&](const std::string& name, int base, int many, const std::function<double(int)>& job) {
    declare("growth/" + name, session.rounds, [=](benchmark::State& state) {
      race(state, {{"base", [&] { return job(base); }}, {"many", [&] { return job(many); }}});
      state.counters["ratio"] = state.counters["many"] / state.counters["base"];
    });
  };
  const auto add_for_buses = [&](const std::string& name, const std::function<void(const Bus&)>& act) {
    add(name, 25, 250, [act](int count) { return on_each_bus(count, act); });
  };
  add("listener_moves", 1, 1000, listener_moves);
  add("create_buses", 25, 250, create_buses);
  add_for_buses("edit_buses", [](const Bus& bus) { need(bus.set_effects({Gain{-2}, Filter{}})); });
  add_for_buses("route_buses", [](const Bus& bus) { need(bus.set_sends({{"ui", 0.5f}})); });
  add_for_buses("pause_buses", [](const Bus& bus) { bus.pause(); });
}

}  // namespace mixtide::bench
