// Loading in the background, the cache, and streams from files.
#include <cstring>

#include "tests/support/allocations.hpp"
#include "tests/support/faulty_files.hpp"

namespace mixtide::test {
namespace {

TEST(Loading, AHandleWorksWhileItsFileLoads) {
  FaultyFiles files;
  files.add("a.wav", Samples(4800, 0.5f));
  EngineRig rig(files.options({.output = Output::host}));
  files.stalled = true;
  const Voice cancelled = rig.play("a.wav");
  const Voice kept = rig.play("./b/../a.wav");
  const Preload preload = rig.preload_many({"a.wav", "missing.wav"});
  EXPECT_EQ(peak(rig.run(1024)), 0);
  EXPECT_EQ(kept.state(), VoiceState::loading);
  EXPECT_EQ(preload.progress(), 0);
  cancelled.stop();
  kept.set_volume(0.5f);
  files.stalled = false;

  EXPECT_NE(failure(preload.wait()).find("missing.wav"), std::string::npos);
  EXPECT_EQ(preload.progress(), 1);
  EXPECT_EQ(rig.run(4800), Samples(4800, 0.25f));
  EXPECT_EQ(rig.end_of(cancelled).start, std::nullopt);
  EXPECT_EQ(files.opened, 2);
}

TEST(Loading, APlayStoppedAtOnceIsNeverHeard) {
  FaultyFiles files;
  files.add("a.wav", Samples(4800, 0.5f));
  EngineRig rig(files.options());
  for (const bool stream : {false, true}) rig.play("a.wav", {.stream = stream}).stop();
  EXPECT_EQ(peak(rig.run(1024)), 0);
  EXPECT_EQ(rig.count(Outcome::stopped), 2);
}

TEST(Loading, BadFilesFailByNameAndTakeNobodysVoice) {
  FaultyFiles files;
  files.add("empty.wav", {});
  for (const Output output : {Output::offline, Output::host}) {
    EngineRig rig(files.options({.output = output, .voices = output == Output::offline ? 1 : 8}));
    const Voice bystander = rig.play(dc_clip(0, 48000), {.loop = true, .priority = -1});
    for (const std::string name : {"missing.wav", "empty.wav"}) {
      for (const bool stream : {false, true}) {
        if (stream && name == "empty.wav") bystander.stop();
        const Voice voice = rig.play(name, {.loop = true, .stream = stream});
        run_until(rig, [&] { return voice.state() == VoiceState::ended; });
        rig.update();
        EXPECT_EQ(rig.end_of(voice).outcome, Outcome::failed);
        EXPECT_NE(rig.end_of(voice).message.find(name), std::string::npos) << rig.end_of(voice).message;
      }
    }
    EXPECT_EQ(rig.count(Outcome::stolen), 0);
  }
}

TEST(Loading, ALoopPastTheFileIsClampedAndNamesIt) {
  FaultyFiles files;
  files.add("loop.wav", Samples(300, 0.5f), LoopPoints{100, 900});
  for (const bool stream : {false, true}) {
    EngineRig rig(files.options());
    rig.play("loop.wav", {.loop = true, .stream = stream});
    EXPECT_EQ(rig.run(2000), Samples(2000, 0.5f));
    ASSERT_EQ(rig.count(EventKind::warning), 1);
    EXPECT_TRUE(rig.events[0].message.starts_with("loop.wav: ")) << rig.events[0].message;
  }
}

TEST(Loading, ClipsComeFromMemoryAndStayUntilUnloaded) {
  FaultyFiles files;
  const std::string bytes = read_bytes(files.add("a.wav", counting(256, 256)));
  EngineRig rig({.cache_bytes = 0});
  must(rig.load_from_memory("beep", std::as_bytes(std::span(bytes))));
  rig.update();
  rig.play_music("beep", {.loop = false});
  must(rig.bus("music").set_volume(1));
  EXPECT_EQ(rig.run(256), counting(256, 256));
  EXPECT_TRUE(failure(rig.load_from_memory("text", std::as_bytes(std::span("words")))).starts_with("text"));
  rig.unload("beep");
  EXPECT_FALSE(rig.find_clip("beep"));
}

TEST(Cache, EvictsTheLeastRecentlyUsedOfWhatNothingHolds) {
  FaultyFiles files;
  for (const char* name : {"a", "b", "c", "d"}) files.add(name, Samples(1000, 0.1f));
  EngineRig rig(files.options({.cache_bytes = 24000}));
  const auto cached = [&] {
    rig.run(512);
    std::string names;
    for (const char* name : {"a", "b", "c", "d"}) names += rig.find_clip(name) ? name : "";
    return names;
  };
  for (const char* name : {"a", "b", "c", "a", "d"}) must(rig.load(name));
  EXPECT_EQ(cached(), "acd");

  const Voice playing = rig.play("c", {.loop = true});
  Clip held = rig.find_clip("a");
  const CacheStats stats = rig.cache_stats();
  EXPECT_EQ((std::array{stats.count, stats.bytes, stats.budget, stats.evictable}),
            (std::array<std::size_t, 4>{3, 24000, 24000, 8000}));
  rig.set_cache_budget(0);
  EXPECT_EQ(cached(), "ac");
  held = {};
  playing.stop();
  EXPECT_EQ(cached(), "");
}

TEST(Unloading, StopsItsVoicesWithoutAClickAndThenFrees) {
  FaultyFiles files;
  files.add("sine.wav", sine(100, 0.5, 48000, 48000, std::numbers::pi / 2));
  for (const bool stream : {false, true}) {
    EngineRig rig(files.options());
    rig.heard.reserve(10000);
    const Voice voice = rig.play("sine.wav", {.loop = true, .stream = stream});
    rig.run(sine_peak);
    const std::size_t loaded = heap_bytes();
    rig.unload("./sine.wav");
    EXPECT_EQ(peak(slice(rig.run(1024), 240)), 0);
    EXPECT_LE(max_step(rig.heard), click_free);
    EXPECT_EQ(rig.end_of(voice).reason, Reason::unloaded);
    rig.run(128);
    EXPECT_LT(heap_bytes(), loaded - 350'000);
  }
}

TEST(Lifetime, AnEndCallbackMayUnloadLoadAndPlay) {
  FaultyFiles files;
  files.add("a.wav", Samples(100, 0.5f));
  files.add("b.wav", Samples(1000, 0.25f));
  EngineRig rig(files.options());
  std::vector<std::thread::id> callers;
  rig.play("a.wav", {.on_end = [&] {
             callers.push_back(std::this_thread::get_id());
             rig.unload_all();
             must(rig.load("b.wav"));
             rig.play("b.wav");
           }});
  rig.run(128);
  EXPECT_EQ(rig.run(1000), Samples(1000, 0.25f));
  EXPECT_EQ(callers, std::vector{std::this_thread::get_id()});
}

TEST(Lifetime, AnEngineMayMoveOrCloseWithVoicesAndLoadsPending) {
  FaultyFiles files;
  for (int i = 0; i < 16; ++i) files.add(std::to_string(i), Samples(48000, 0.01f));
  Preload outlives;
  {
    Engine first = must(Engine::open(files.options({.output = Output::host})));
    Voice voice;
    for (int i = 0; i < 64; ++i) voice = first.play(std::to_string(i % 16), {.stream = i % 5 == 0});
    outlives = first.preload("15");
    Engine second = must(Engine::open({.output = Output::host}));
    second = std::move(first);
    EXPECT_TRUE(voice.set_volume(0.5f));
    EXPECT_EQ(second.stats().voices, 64);
  }
  EXPECT_TRUE(outlives.done());
}

TEST(Streaming, AnIntroAndItsLoopEqualTheirConcatenation) {
  FaultyFiles files;
  Samples expected = noise(36000, 1);
  files.add("theme.wav", expected, LoopPoints{24000, 36000});
  while (expected.size() < 120'000) expected.push_back(expected[expected.size() - 12000]);
  EngineRig rig(files.options());
  rig.play("theme.wav", {.loop = true, .stream = true});
  EXPECT_EQ(max_difference(rig.run(expected.size()), expected), 0);
}

TEST(Streaming, MusicPausesResumesAndRewinds) {
  FaultyFiles files;
  const Samples samples = noise(200'000, 2);
  files.add("theme.wav", samples);
  EngineRig rig(files.options());
  must(rig.bus("music").set_volume(1));
  rig.play_music(std::filesystem::path("theme.wav"), {.fade_in = 10ms});
  EXPECT_NEAR(rig.run(128 * 1000)[240], samples[240] / 2, 1e-6);
  rig.music().pause();
  rig.run(1024);
  rig.music().resume();
  EXPECT_EQ(rig.run(1024).back(), samples[128 * 1000 + 240 + 1023]);
  rig.music().seek(0s);
  EXPECT_EQ(slice(rig.run(1024), 240), slice(samples, 240, 1024));
  EXPECT_EQ(rig.cache_stats().count, 0);
}

TEST(Streaming, AStalledReaderBlocksNobody) {
  FaultyFiles files;
  files.add("long.wav", Samples(480'000, 0.25f));
  EngineRig rig(files.options({.output = Output::host}));
  rig.play(mono_clip(Samples(100, 0.5f)), {.pan = -1.0f, .loop = true});
  const Voice streamed = rig.play("long.wav", {.pan = 1.0f, .stream = true});
  run_until(rig, [&] { return streamed.position() > 0s; });
  // The reader stays stalled for all of these calls, so one that waited for it would never return.
  files.stalled = true;
  rig.run(96000);
  rig.play("long.wav", {.stream = true}).stop();
  rig.play("long.wav").stop();
  streamed.seek(5s);
  EXPECT_EQ(rig.stereo(128).back(), 0);
  EXPECT_GE(rig.count(EventKind::underrun), 1);
  files.stalled = false;
  run_until(rig, [&] { return streamed.position() > 5.1s; });
  EXPECT_EQ(rig.heard, Samples(rig.heard.size(), 0.5f));
}

TEST(Streaming, AFileThatBreaksOrShrinksMidPlayEndsItsVoice) {
  for (const bool truncate : {false, true}) {
    FaultyFiles files;
    const auto file = files.add("long.wav", sine(100, 0.5, 480'000));
    EngineRig rig(files.options());
    const Voice voice = rig.play("long.wav", {.stream = true});
    rig.run(1024);
    if (truncate) std::filesystem::resize_file(file, 8 * 120'120);
    files.broken = !truncate;
    rig.run(200'000);
    EXPECT_LE(rig.end_of(voice).frame, 120'200);
    EXPECT_GT(rig.end_of(voice).frame, 60'000);
    if (rig.end_of(voice).outcome == Outcome::failed) {
      EXPECT_LE(max_step(rig.heard), click_free);
    } else {
      EXPECT_TRUE(truncate && rig.count(EventKind::warning) == 1);
    }
  }
}

TEST(Streaming, AnHourLongFileTakesUnderTwoMebibytes) {
  constexpr std::uint32_t data_bytes = 3600U * 48000 * 4;
  const TempDir folder;
  std::string header = read_bytes(write_wav(folder / "empty.wav", {}, 48000, 2, {}, 16));
  const std::uint32_t riff_bytes = data_bytes + header.size() - 8;
  std::memcpy(&header[4], &riff_bytes, 4);
  std::memcpy(&header[header.size() - 4], &data_bytes, 4);
  std::filesystem::resize_file(folder.write("hour.wav", header), header.size() + data_bytes);

  Engine engine = must(Engine::open({.output = Output::offline, .root = folder.path()}));
  Samples out(2 * 48000);
  const std::size_t before = heap_bytes();
  const Voice voice = engine.play("hour.wav", {.stream = true});
  std::size_t most = 0;
  for (int minute = 0; minute < 60; ++minute) {
    voice.seek(minute * 1min);
    engine.render(out);
    most = std::max(most, heap_bytes() - before);
  }
  EXPECT_EQ(voice.duration(), 1h);
  EXPECT_NEAR(voice.position().count(), 59 * 60 + 1, 0.01);
  EXPECT_LT(most, 2U << 20U);
  std::cout << "one stream: " << most / 1024 << " KiB\n";
}

}  // namespace
}  // namespace mixtide::test
