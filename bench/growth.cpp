// Work that must cost in proportion to its size. Each job is timed at two sizes on a new engine, together
// with the rendering that carries it out; `ratio` is the larger one's time over the smaller's.
#include <mixtide/audio_writer.hpp>
#include <mixtide/engine.hpp>

#include "bench/race.hpp"
#include "bench/require.hpp"
#include "tests/support/folders.hpp"

namespace mixtide::bench {
namespace {

using namespace std::chrono_literals;
using test::TempDir;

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

std::vector<std::string> names_for(int count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (int i = 0; i < count; ++i) names.push_back("sound " + std::to_string(i) + ".wav");
  return names;
}

/// Every name is the same short file in memory.
EngineOptions with_files(const TempDir& folder) {
  const std::filesystem::path file = folder / "a.wav";
  AudioWriter writer = need(AudioWriter::create(file, {48000, 1}));
  need(writer.write(std::vector(64, 0.001f)));
  need(writer.commit());
  const auto bytes = std::make_shared<const std::string>(test::read_bytes(file));
  return {.voices = 4096, .file_reader = [bytes](const std::filesystem::path&) {
            return open_memory(std::as_bytes(std::span(*bytes)));
          }};
}

double preload_many(int count) {
  const TempDir folder;
  Bench bench(with_files(folder));
  const auto names = names_for(count);
  return bench.time([&] { need(bench.engine.preload_many(names).wait()); });
}

double add_clips(int count) {
  Bench bench;
  const auto names = names_for(count);
  return bench.time([&] {
    for (const std::string& name : names) bench.engine.add_clip(name, bench.clip);
  });
}

/// Each name has a clip of its own, with a voice that was played by the name and one that was not.
double on_each_sound(int count, const std::function<void(Engine&, const std::vector<std::string>&)>& act) {
  Bench bench({.voices = 4096});
  const auto names = names_for(count);
  for (const std::string& name : names) {
    const Clip clip = need(Clip::from_samples(std::vector(480, 0.001f)));
    bench.engine.add_clip(name, clip);
    bench.engine.play(name, {.loop = true});
    bench.engine.play(clip, {.loop = true});
  }
  return bench.time([&] { act(bench.engine, names); });
}

double custom_sources(int count) {
  Bench bench({.voices = 4096});
  std::vector<std::shared_ptr<PushSource>> sources(count);
  for (auto& source : sources) source = need(PushSource::create({48000, 1}, 1ms));
  return bench.time([&] {
    for (const auto& source : sources) bench.engine.play(source);
  });
}

double captured_clips(int count) {
  const TempDir folder;
  EngineOptions options = with_files(folder);
  options.capture = folder / "run.json";
  Bench bench(std::move(options));
  const auto names = names_for(count);
  const Preload loaded = bench.engine.preload_many(names);
  need(loaded.wait());
  return bench.time([&] {
    for (const std::string& name : names) bench.engine.play(bench.engine.find_clip(name));
    bench.render();
    bench.engine.update();
  });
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
  const auto add_for_sounds = [&](const std::string& name,
                                  const std::function<void(Engine&, const std::vector<std::string>&)>& act) {
    add(name, 200, 2000, [act](int count) { return on_each_sound(count, act); });
  };
  add("preload_many", 400, 4000, preload_many);
  add("add_clip", 400, 4000, add_clips);
  add_for_sounds("unload", [](Engine& engine, const auto& names) {
    for (const std::string& name : names) engine.unload(name);
  });
  add_for_sounds("unload_all", [](Engine& engine, const auto&) { engine.unload_all(); });
  add_for_sounds("stop_sound", [](Engine& engine, const auto& names) {
    for (const std::string& name : names) engine.stop_sound(name);
  });
  add("custom_sources", 400, 4000, custom_sources);
  add("captured_clips", 400, 4000, captured_clips);
  add("listener_moves", 1, 1000, listener_moves);
  add("create_buses", 25, 250, create_buses);
  add_for_buses("edit_buses", [](const Bus& bus) { need(bus.set_effects({Gain{-2}, Filter{}})); });
  add_for_buses("route_buses", [](const Bus& bus) { need(bus.set_sends({{"ui", 0.5f}})); });
  add_for_buses("pause_buses", [](const Bus& bus) { bus.pause(); });
}

}  // namespace mixtide::bench
