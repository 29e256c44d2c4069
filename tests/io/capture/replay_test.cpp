// A captured run, rendered again, gives the same bits.
#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>
#include <random>
#include <thread>

#include "tests/support/random_game.hpp"
#include "tests/support/scene_folder.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;

EngineOptions prepare_game(const SceneFolder& folder) {
  RandomGame::stock(folder.path());
  const auto mix = folder.write("mix.json", R"({
    "buses": [{"name": "music", "duck": {"trigger": "voice"}}, {"name": "sfx", "volume": 0.7},
              {"name": "a", "effects": [{"type": "reverb", "seconds": 0.3}]}]})");
  return {
      .mix = mix, .voices = 8, .audible_voices = 4, .root = folder.path(), .capture = folder / "run.json"};
}

struct Replay {
  Samples samples;
  bool ran_dry;
  bool has_gaps;
};

Replay replay(const std::filesystem::path& capture, const std::filesystem::path& output) {
  const RenderReport report = must(render_scene(must(read_scene(capture)), {.output = output}));
  for (const SceneVoice& voice : report.voices) EXPECT_NE(voice.outcome, Outcome::rejected);
  const std::string text = read_bytes(capture);
  return {samples_of(output), text.find("ran out of decoded") != std::string::npos,
          text.find("\"gaps\"") != std::string::npos};
}

/// The frame on which two runs first differ, or -1.
Frames first_difference(const Samples& live, const Samples& again, int channels) {
  const auto place = std::ranges::mismatch(live, again).in1;
  return place == live.end() ? -1 : (place - live.begin()) / channels;
}

// MIXTIDE_REPLAY_SEEDS sets the number of games, which is otherwise 40.
// Loads and streams run on their own threads, so voices begin late by however long those happen to take.
TEST(Replay, RandomGamesGiveTheSameBits) {
  const SceneFolder folder;
  const char* wanted = std::getenv("MIXTIDE_REPLAY_SEEDS");
  const int seeds = wanted != nullptr ? std::stoi(wanted) : 40;
  int compared = 0;
  int compared_with_threads = 0;
  int audible = 0;
  std::uint64_t stolen = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    EngineOptions options = RandomGame::in_world(prepare_game(folder), seed);
    const int channels = channels_of(*options.speakers);
    options.output = seed % 4 == 3 ? Output::offline : Output::host;
    options.rate = seed % 3 == 0 ? 44100 : 48000;
    options.quantum = 32 << (seed % 5);
    options.resampler = static_cast<Resampler>(seed / 2 % 3);
    options.limiter = seed % 6 != 0;
    const bool threaded_streams = seed % 4 == 1;
    Samples live;
    {
      Engine engine = must(Engine::open(options));
      RandomGame game(engine, seeded(seed), {.replayable = true, .streams = seed % 2 == 1});
      std::mt19937 random(seed);
      for (int step = 0; step < 150; ++step) {
        for (auto calls = random() % 6; calls > 0; --calls) game.step();
        // Rendering outruns real time, and so would leave the loader and the streams far behind.
        if (step % 8 == 2) must(engine.preload_many({"set", "sub/3", "4", "5", "stems", "list"}).wait());
        if (threaded_streams) std::this_thread::sleep_for(1ms);
        Samples block(channels * (1 + random() % 500));
        engine.render(block);
        live.insert(live.end(), block.begin(), block.end());
        if (random() % 3 == 0) engine.update();
      }
      stolen += engine.stats().stolen;
      live = slice(live, channels * engine.latency());
    }
    const Replay again = replay(options.capture, folder / "again.wav");
    audible += peak(live) > 0.01 ? 1 : 0;
    // A stream on its own thread may run dry. Otherwise only dated bus edits that clash leave a gap.
    EXPECT_TRUE(threaded_streams || !again.ran_dry) << "seed " << seed;
    if (again.has_gaps) continue;
    ++compared;
    compared_with_threads += threaded_streams ? 1 : 0;
    EXPECT_EQ(first_difference(live, again.samples, channels), -1) << "seed " << seed;
  }
  EXPECT_GE(compared, seeds * 2 / 3);
  EXPECT_GT(compared_with_threads, 0);
  EXPECT_GE(audible, seeds * 3 / 4);
  EXPECT_GT(stolen, 10U * seeds);
}

TEST(Replay, ALiveScoreWithSyncedTransitionsGivesTheSameBits) {
  const SceneFolder folder;
  EngineOptions options = prepare_game(folder);
  options.output = Output::host;
  Samples live;
  int transitions = 0;
  options.on_event = [&](const Event& event) {
    transitions += event.reason == Reason::replaced && event.start ? 1 : 0;
  };
  {
    Engine engine = must(Engine::open(options));
    const RandomGame score(engine, seeded(0));
    must(engine.preload_many({"stems", "list", "2"}).wait());
    engine.play_music("stems");
    std::atomic<bool> over = false;
    std::thread audio([&] {
      for (Samples block(2 * 200); !over; std::this_thread::sleep_for(500us)) {
        engine.render(block);
        live.insert(live.end(), block.begin(), block.end());
      }
    });
    std::mt19937 random(3);
    for (int call = 0; call < 24; ++call) {
      const MusicOptions track{.cross_fade = 20ms * (random() % 3),
                               .bpm = 800,
                               .curve = FadeCurve::equal_power,
                               .follow = static_cast<Follow>(random() % 3)};
      must(engine.sync(std::array{"beat", "bar", "end"}[random() % 3],
                       [&] { engine.play_music(std::array{"stems", "list", "2"}[call % 3], track); }));
      must(engine.set_parameter("0", static_cast<float>(call % 2)));
      const Frames next = engine.now() + static_cast<Frames>(random() % 20000);
      EXPECT_TRUE(eventually([&] { return engine.now() > next; }));
      engine.update();
    }
    over = true;
    audio.join();
    live = slice(live, 2 * engine.latency());
  }
  const Replay again = replay(options.capture, folder / "again.wav");
  EXPECT_GE(transitions, 8);
  EXPECT_FALSE(again.has_gaps);
  EXPECT_EQ(first_difference(live, again.samples, 2), -1);
}

TEST(Replay, ADatedEditThatClashedLeavesACaptureThatOpens) {
  const SceneFolder folder;
  {
    Engine engine = must(Engine::open({.output = Output::offline, .capture = folder / "run.json"}));
    engine.at(256, [&] { must(engine.bus("voice").set_ducking({"ui"})); });
    must(engine.bus("voice").set_parent("ui"));
    Samples block(2048);
    engine.render(block);
  }
  EXPECT_TRUE(replay(folder / "run.json", folder / "again.wav").has_gaps);
}

#ifndef _WIN32  // It plays on JACK.
TEST(Replay, ALiveRunOnJackGivesTheSameBits) {
  const SceneFolder folder;
  JackServer server;
  server.use();
  EngineOptions options = prepare_game(folder);
  options.device = "system";
  const auto heard = server.listen();
  Frames length = 0;
  {
    Engine engine = must(Engine::open(options));
    // On a busy machine a stream may run dry, which no replay can repeat.
    RandomGame game(engine, seeded(7), {.replayable = true, .streams = false});
    std::mt19937 random(7);
    // The device's own fade-in is not part of the mix, nor is its fade-out.
    ASSERT_TRUE(eventually([&] { return engine.now() > 9600; }));
    engine.play("dc.wav", {.priority = 5});
    ASSERT_TRUE(eventually([&] { return engine.stats().mixed_voices > 0; }));
    for (int call = 0; call < 600; ++call) {
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 5000));
      game.step();
      if (call % 5 == 0) engine.update();
    }
    length = engine.now();
    ASSERT_TRUE(eventually([&] { return engine.now() > length + 24000; }));
  }
  const Replay again = replay(options.capture, folder / "again.wav");
  ASSERT_FALSE(again.has_gaps);

  const auto first_sound = [](const Samples& samples) -> std::size_t {
    return std::ranges::find_if(samples, [](float sample) { return sample != 0; }) - samples.begin();
  };
  const Samples wanted = slice(again.samples, first_sound(again.samples), 2 * length);
  ASSERT_GT(wanted.size(), 48000U);
  Samples live;
  ASSERT_TRUE(eventually([&] {
    live = heard();
    live = slice(live, first_sound(live), first_sound(live) + wanted.size());
    return live.size() == wanted.size();
  }));
  // The recording holds 32-bit integers, so this is one of its steps.
  EXPECT_LE(max_difference(live, wanted), 0x1p-30);
}
#endif

// Release 1.0 wrote such a track's volume twice, and its setters as the values heard.
TEST(Replay, ATrackThatRelease1CapturedThroughADefinitionKeepsItsLevelAndPitch) {
  const SceneFolder folder;
  const Samples heard =
      channel(folder.hear(R"({"version": 1, "limiter": false, "resampler": "linear", "events": [
      {"at": 0, "do": "music", "sound": "track 1048576", "id": "1048576", "volume": 0.5, "loop": true, "fadeIn": 0, "crossFade": 0},
      {"at": 0, "do": "set", "id": "1048576", "bus": "sfx"},
      {"at": 0.2, "do": "set", "id": "1048576", "volume": 0.25, "pitch": 1, "over": 0}],
    "sounds": {"track 1048576": {"files": ["ramp.wav"], "volume": 0.5, "pitch": 2, "loop": true, "stream": false}},
    "duration": 0.4})"),
              0);
  EXPECT_NEAR(heard[4800], 0.5 * 0.2, 1e-5);
  EXPECT_NEAR(heard[14400], 0.25 * 0.5, 1e-5);
}

// version1.json is a capture made by version 1.0. It must go on opening, and sounding as it did.
TEST(Replay, AnOldCaptureKeepsItsMeaning) {
  const SceneFolder folder;
  const Samples heard = folder.hear(read_bytes(source_dir() / "tests/io/capture/version1.json"));
  EXPECT_THAT(check_scene(folder / "scene.json").warnings,
              testing::ElementsAre(testing::HasSubstr("from memory")));
  const Samples left = channel(heard, 0);
  ASSERT_EQ(left.size(), 19200U);
  // dc.wav at volume 0.5 from frame 300; its bus halved; music of a quarter at 0.8 added; the first paused.
  EXPECT_EQ(left[299], 0);
  EXPECT_EQ(left[300], 0.25f);
  EXPECT_NEAR(left[7000], 0.125, 1e-6);
  EXPECT_NEAR(left[12000], 0.225, 1e-6);
  EXPECT_NEAR(left[19000], 0.1, 1e-6);
}

}  // namespace
}  // namespace mixtide::test
