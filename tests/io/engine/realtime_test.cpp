// What the audio thread and the game's hot calls never do, and what holds when threads race or stall.
#include <map>
#include <random>

#include "tests/support/allocations.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/faulty_files.hpp"
#include "tests/support/random_game.hpp"

namespace mixtide::test {
namespace {

#ifndef MIXTIDE_REALTIME_SANITIZER
TEST(Allocations, AreCounted) {
  const HeapUse use = heap_use_of([] { EXPECT_EQ(noise(10, 1).size(), 10); });
  EXPECT_EQ(use.allocations, 1);
  EXPECT_EQ(use.frees, 1);
}
#endif

TEST(Allocations, NoneInPlayingALoadedClipOrSettingAVoice) {
  FaultyFiles files;
  const std::string name = "a name too long for any small string.wav";
  const char* bus = "a bus whose name is also rather long";
  files.add(name, noise(500, 1));
  for (const StealPolicy policy : {StealPolicy::oldest, StealPolicy::quietest, StealPolicy::none}) {
    Engine engine = must(Engine::open(files.options(
        {.output = Output::host, .voices = 8, .steal = policy, .on_event = [](const Event&) {}})));
    const Clip clip = must(engine.load(name));
    must(engine.create_bus(bus));
    must(engine.define_sound("defined", {.files = {name, name}, .volume = Range{0, 1}, .max_instances = 2}));
    Samples out(256);
    const HeapUse use = heap_use_of([&] {
      // The second half runs with the renderer stalled and the queue full.
      for (int i = 0; i < 6000; ++i) {
        engine.play("defined");
        engine.play(clip, {.bus = bus, .volume = 0.5f, .position = Position{1, 2}});
        const Voice voice = engine.play(name, {.on_end = [&out] { out[0] = 0; }});
        voice.set_volume(0.5f), voice.set_pan(1), voice.set_pitch(2, 1s), voice.fade_to(0.5f),
            voice.set_loop(true);
        voice.set_lowpass(500), voice.set_position({3, 4}), voice.set_falloff({}), voice.set_priority(0);
        voice.set_bus(bus), voice.seek(1ms), voice.pause(), voice.resume(), voice.stop();
        engine.bus(bus).set_volume(0.5f);
        engine.set_listener({{static_cast<float>(i)}});
        if (i < 3000) engine.render(out);
      }
    });
    EXPECT_EQ(use.allocations, 0);
  }
}

TEST(Allocations, NoneInRenderWhateverTheGameDoes) {
  FaultyFiles files;
  RandomGame::stock(files.path());
  const TempDir folder;
  unsigned silent = 0;
  for (unsigned seed = 0; seed < effort(6, 200); ++seed) {
    Engine engine = must(
        Engine::open(files.options(RandomGame::in_world({.output = Output::host,
                                                         .quantum = 32 << seed % 6,
                                                         .voices = 24,
                                                         .audible_voices = 8,
                                                         .resampler = Resampler(seed % 3),
                                                         .capture = seed == 0 ? folder / "capture.json" : ""},
                                                        seed))));
    if (seed == 1 || seed == 4) must(engine.renderer().set_output({44100, 4}));
    RandomGame game(engine, seeded(seed), {.wild = seed % 2 == 1});
    Samples out(400);
    double loudest = 0;
    for (int i = 0; i < 3000; ++i) {
      game.step();
      const HeapUse use = heap_use_of([&] { engine.render(out); });
      ASSERT_EQ(use.allocations + use.frees, 0) << "seed " << seed << ", step " << i;
      loudest = std::max(loudest, peak(out));
    }
    silent += static_cast<unsigned>(loudest <= 0.01);
    EXPECT_LE(loudest, 0.8913) << "seed " << seed;
  }
  // Now and then a game mutes its master for the whole run.
  EXPECT_LE(silent, effort(0, 4));
}

#ifdef MIXTIDE_REALTIME_SANITIZER
TEST(RealtimeSanitizerDeathTest, CatchesAPlantedAllocation) {
  struct Careless : CustomEffect {
    void process(AudioBlock block) noexcept override { kept.resize(kept.size() + block.frames); }
    Samples kept;
  };
  Rig rig;
  must(rig.bus("sfx").set_effects({std::make_shared<Careless>()}));
  rig.play(dc_clip());
  EXPECT_DEATH(rig.run(128), "unsafe-library-call");
}
#endif

void stress(int callers, unsigned seed) {
  FaultyFiles files;
  RandomGame::stock(files.path());
  std::map<VoiceId, int> ends;
  const auto count_end = [&](const Event& event) {
    if (event.kind == EventKind::voice_ended) ++ends[event.voice.id()];
  };
  Engine engine = must(Engine::open(files.options(RandomGame::in_world({.output = Output::host,
                                                                        .voices = 24,
                                                                        .audible_voices = 8,
                                                                        .steal = StealPolicy(seed % 2),
                                                                        .thread_safe = callers > 1,
                                                                        .on_event = count_end},
                                                                       seed + callers - 1))));
  HeapUse audio_heap;
  std::jthread audio([&](const std::stop_token& stop) {
    Samples out(2 * 200);
    audio_heap = heap_use_of([&] {
      while (!stop.stop_requested()) {
        engine.render(out);
        if (peak(out) > 0.8913) std::abort();
        std::this_thread::yield();
      }
    });
  });

  std::vector<RandomGame> games;
  games.reserve(callers);
  for (int i = 0; i < callers; ++i) games.emplace_back(engine, seeded(seed * 10 + i));
  {
    std::vector<std::jthread> threads;
    threads.reserve(callers);
    for (RandomGame& game : games) {
      threads.emplace_back([&] {
        for (int i = 0; i < 8000; ++i) {
          game.step();
          if (i % 8 == 0) std::this_thread::yield();
        }
      });
    }
  }
  engine.schedule_at(0);
  engine.stop_all();
  engine.set_cache_budget(0);
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while ((engine.stats().voices > 0 || engine.cache_stats().count > 0) &&
         std::chrono::steady_clock::now() < deadline) {
    engine.update();
    std::this_thread::yield();
  }
  audio = {};
  engine.update();

  EXPECT_EQ(engine.stats().voices, 0);
  EXPECT_EQ(audio_heap.allocations + audio_heap.frees, 0);
  EXPECT_EQ(ends.size(), engine.stats().played);
  for (const RandomGame& game : games) {
    for (const Voice voice : game.voices()) ASSERT_EQ(ends[voice.id()], 1);
  }
  engine.unload_all();
  EXPECT_EQ(engine.cache_stats().bytes, 0);
}

TEST(Stress, OneGameThreadAgainstARunningRenderer) {
  for (unsigned seed = 0; seed < effort(2, 100); ++seed) stress(1, seed);
}

TEST(Stress, SeveralCallersWithThreadSafe) {
  for (unsigned seed = 0; seed < effort(2, 100); ++seed) stress(3, seed);
}

TEST(StalledRenderer, AMillionCommandsEndInTheWantedState) {
  Engine engine = must(Engine::open({.output = Output::host, .voices = 64, .limiter = false}));
  const Clip clip = dc_clip(0.5f);
  const Voice kept = engine.play(clip, {.loop = true, .priority = 1});
  const Voice doomed = engine.play(clip, {.loop = true, .priority = 1});
  const Bus sfx = engine.bus("sfx");
  Samples out(2 * 1024);
  engine.render(out);

  // Nothing renders from here on, so a call that waited for the renderer would never return.
  const std::size_t before = heap_bytes();
  std::size_t settled = 0;
  for (int i = 0; i < 200'000; ++i) {
    const float value = static_cast<float>(i % 100) / 100;
    kept.set_volume(value);
    kept.set_pan(value);
    sfx.set_volume(value);
    engine.play(clip, {.loop = i % 2 == 0, .priority = -1 - i % 2}).set_pitch(1 + value);
    if (i % 50 == 0)
      must(sfx.set_effects(i % 100 == 0 ? std::vector<Effect>{Reverb{}} : std::vector<Effect>{}));
    if (i % 1000 == 0) engine.update();
    if (i == 100'000) settled = heap_bytes();
  }
  EXPECT_LT(heap_bytes(), before + (48U << 20U));
  EXPECT_LT(heap_bytes(), settled + 4096);

  doomed.stop();
  for (const VoiceInfo& info : engine.voices()) {
    if (info.priority < 0) info.voice.stop();
  }
  kept.set_volume(0.5f);
  kept.set_pan(0);
  must(engine.apply({.buses = {{.name = "late", .volume = 0.5f},
                               {.name = "sfx", .volume = 0.25f, .effects = {{Gain{20}}}}}}));
  engine.play(clip, {.bus = "late", .loop = true});
  for (int i = 0; i < 10; ++i) {
    engine.render(out);
    engine.update();
  }
  EXPECT_NEAR(out.back(), 0.5 * 0.5 * 10 * 0.25 + 0.5 * 0.5, 1e-5);
  EXPECT_EQ(engine.stats().voices, 2);
  EXPECT_LT(heap_bytes(), before + (1U << 20U));
}

TEST(StalledRenderer, EveryPlayStillGetsItsOneEvent) {
  EngineRig rig({.output = Output::host, .voices = 16});
  const Clip clip = dc_clip(0.01f, 100);
  for (int i = 0; i < 30000; ++i) rig.play(clip);
  for (int i = 0; i < 4; ++i) rig.run(256);
  EXPECT_EQ(rig.count(Outcome::stolen), 30000 - 16);
  EXPECT_EQ(rig.count(Outcome::finished), 16);
  EXPECT_FLOAT_EQ(peak(rig.heard), 0.16f);
}

}  // namespace
}  // namespace mixtide::test
