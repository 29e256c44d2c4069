// The capture's file: when it appears, what it holds, and what it costs.
#include <gmock/gmock.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>
#include <set>

#include "io/src/internal/paths.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/scene_folder.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Capture : public testing::Test {
 protected:
  EngineOptions options() const {
    return {.output = Output::offline, .limiter = false, .root = folder.path(), .capture = file};
  }
  void run(Engine& engine, std::size_t frames = 1280) {
    Samples block(2 * frames);
    engine.render(block);
    live.insert(live.end(), block.begin(), block.end());
  }
  /// The report also has the warnings that the commands give on opening the scene.
  RenderReport replay() const {
    RenderReport report = must(render_scene(must(read_scene(file)), {.output = folder / "again.wav"}));
    std::ranges::copy(check_scene(file).warnings, std::back_inserter(report.warnings));
    return report;
  }
  Samples replayed() const { return samples_of(folder / "again.wav"); }

  SceneFolder folder;
  std::filesystem::path file = folder / "run.json";
  Samples live;
};

TEST_F(Capture, IsCompletedAtClosingWithoutAnUpdateOrACallback) {
  folder.write("run.json", "earlier");
  int callbacks = 0;
  {
    EngineOptions given = options();
    given.on_event = [&](const Event&) { ++callbacks; };
    Engine opened = must(Engine::open(given));
    Engine engine = std::move(opened);
    engine.play("ramp.wav", {.offset = 0.99s, .start = 300, .on_end = [&] { ++callbacks; }});
    run(engine);
  }
  EXPECT_EQ(callbacks, 0);
  EXPECT_THAT(folder.files(), ElementsAre("dc.wav", "ramp.wav", "run.json", "tone.wav"));
  const RenderReport report = replay();
  EXPECT_EQ(report.frames, 1280);
  EXPECT_EQ(report.voices.at(0).start, Seconds(300 / 48000.0));
  EXPECT_EQ(replayed(), live);
}

TEST_F(Capture, AFailedOpenLosesNothing) {
  EngineOptions given = options();
  given.capture = folder / "nowhere/run.json";
  EXPECT_THAT(failure(Engine::open(given)), HasSubstr("nowhere/run.json"));

  given.capture = folder.write("run.json", "{}");
  given.channels = -1;
  EXPECT_FALSE(Engine::open(given));
  given.channels = 2;
  given.mix = "run.json";
  EXPECT_THAT(failure(Engine::open(given)), HasSubstr("would replace the mix"));
  EXPECT_EQ(read_bytes(file), "{}");
}

class CrashDeathTest : public Capture, public testing::WithParamInterface<void (*)()> {};

TEST_P(CrashDeathTest, LeavesACaptureThatRenders) {
  const auto game = [&](Engine& engine) {
    for (int step = 0; step < 30; ++step) {
      engine.play("tone.wav", {.volume = 0.01f * static_cast<float>(step)});
      run(engine, 4864);
      engine.update();
    }
  };
  {
    Engine engine = must(Engine::open(options()));
    game(engine);
  }
#ifdef _WIN32
  // With no fork(), the child runs this test from its start. It must write where its parent will look.
  if (const wchar_t* parents = _wgetenv(L"MIXTIDE_CAPTURE")) file = parents;
  _wputenv_s(L"MIXTIDE_CAPTURE", file.c_str());
#endif
  const auto crash = [&] {
    Engine engine = must(Engine::open(options()));
    game(engine);
    GetParam()();
  };
  folder.write("run.json", "earlier");
  EXPECT_DEATH(crash(), "");
#ifdef _WIN32
  _wputenv_s(L"MIXTIDE_CAPTURE", L"");
#endif
  EXPECT_THAT(folder.files(), ElementsAre("dc.wav", "ramp.wav", "run.json", "tone.wav"));
  EXPECT_GT(replay().frames, 30 * 4864 - 48000);
  EXPECT_EQ(replayed(), slice(live, 0, replayed().size()));
}

void end_at_once() {
  std::_Exit(1);
}

void end_by_fault() {
#ifndef _WIN32
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
#endif
  std::raise(SIGSEGV);
}

void end_by_exit() {
  std::exit(1);
}

INSTANTIATE_TEST_SUITE_P(Ends, CrashDeathTest, testing::Values(end_at_once, end_by_fault, end_by_exit));

TEST_F(Capture, KeepsUpWithALiveRunAndItsGaps) {
  EngineOptions given = options();
  given.output = Output::host;
  Engine engine = must(Engine::open(given));
  engine.play(must(Clip::from_samples(Samples(64))));
  run(engine);
  engine.update();
  EXPECT_TRUE(eventually([&] {
    const auto scene = read_scene(file);
    return scene && scene->duration == Seconds(1280 / 48000.0);
  }));
  EXPECT_THAT(replay().warnings, ElementsAre(HasSubstr("a sound with no file")));
}

#ifndef _WIN32  // It has no such limit.
using CaptureDeathTest = Capture;

// A limit on the size of files cuts a write short on any chosen byte, as a kill or a full disk would.
TEST_F(CaptureDeathTest, RendersWhereverAWriteIsCutShort) {
  folder.add("音.wav", Samples(64, 0.25f));
  const auto record = [&](rlim_t more) {
    EngineOptions given = options();
    given.rate = 8000;
    Engine engine = must(Engine::open(given));
    const auto step = [&] {
      engine.play("音.wav");
      engine.play("音.wav");
      run(engine, 4096);
      engine.update();
    };
    step();
    const rlimit limit{std::filesystem::file_size(file) + more, RLIM_INFINITY};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    step();
    std::raise(SIGKILL);
  };
  std::set<std::size_t> counts;
  for (rlim_t more = 0; more < 400; more += more < 50 ? 2 : 37) {
    EXPECT_EXIT(record(more), testing::KilledBySignal(SIGKILL), "");
    const RenderReport report = must(render_scene(must(read_scene(file))));
    EXPECT_EQ(report.frames, 2048 * std::ssize(report.voices)) << more;
    counts.insert(report.voices.size());
  }
  EXPECT_THAT(counts, ElementsAre(2, 4));
}
#endif

TEST_F(Capture, SaysSoWhenItHasTooManyGapsToList) {
  {
    Engine engine = must(Engine::open(options()));
    for (int i = 0; i < 100; ++i) {
      engine.add_clip(std::to_string(i), must(Clip::from_samples(Samples(64))));
      engine.play(std::to_string(i));
      run(engine, 128);
    }
  }
  EXPECT_THAT(replay().warnings, testing::Contains(HasSubstr("too many to list")));
}

TEST_F(Capture, PathsAreRelativeSoThatTheFolderCanMove) {
#ifdef _WIN32
  const std::string name = "game/音 1.wav";  // A name cannot hold quotes there.
#else
  const std::string name = "game/音 \"1\".wav";
#endif
  write_wav(folder / detail::path_of(name), Samples(2 * 4800, 0.25f), 48000, 2);
  std::filesystem::create_directories(folder / "game/bugs");
  file = folder / "game/bugs/run.json";
  {
    Engine engine = must(Engine::open(options()));
    engine.play(name);
    run(engine);
  }
  std::filesystem::rename(folder / "game", folder / "moved");
  file = folder / "moved/bugs/run.json";
  EXPECT_THAT(replay().warnings, IsEmpty());
  EXPECT_EQ(replayed(), Samples(2560, 0.25f));
}

TEST_F(Capture, ALoadedClipKeepsItsFile) {
  {
    Engine engine = must(Engine::open(options()));
    engine.play(must(engine.load("tone.wav")));
    engine.play_music(must(engine.load("ramp.wav")));
    run(engine);
  }
  EXPECT_THAT(replay().warnings, IsEmpty());
  EXPECT_EQ(replayed(), live);
}

TEST_F(Capture, MarksWhatCannotBeReplayedAndStillOpens) {
  struct Nothing : CustomEffect {
    void process(AudioBlock /*block*/) noexcept override {}
  };
  {
    Engine engine = must(Engine::open(options()));
    engine.play("dc.wav");
    run(engine, 4864);
    const Clip silence = must(Clip::from_samples(Samples(9600)));
    engine.add_clip("made", silence);
    must(engine.bus("sfx").set_effects({std::make_shared<Nothing>(), Gain{-6}}, 0s));
    const Voice voices[] = {engine.play("made"), engine.play(must(Clip::from_samples(Samples(9600)))),
                            engine.play(must(PushSource::create({})))};
    for (int step = 0; step < 3; ++step) {
      run(engine);
      for (const Voice& voice : voices) step == 0 ? voice.set_pan(1) : voice.stop();
      engine.update();
    }
  }
  EXPECT_THAT(replay().warnings,
              UnorderedElementsAre(
                  AllOf(HasSubstr("0.101 s"),
                        HasSubstr("a custom effect, or a response with no file, was put on the bus 'sfx'")),
                  HasSubstr("'made' played from memory"), HasSubstr("a sound with no file"),
                  HasSubstr("a custom source")));
  // They happen to be silent, so all that is left is right.
  EXPECT_EQ(replayed(), live);
}

TEST_F(Capture, MarksAnUnderrun) {
  folder.add("long.wav", Samples(2'000'000, 0.25f));
  std::atomic<bool> stalled = false;
  struct Stalling : File {
    Stalling(std::unique_ptr<File> real, std::atomic<bool>& flag) : file(std::move(real)), stalled(flag) {}
    std::uint64_t size() const override { return file->size(); }
    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
      stalled.wait(true);
      return file->read(offset, bytes);
    }
    std::unique_ptr<File> file;
    std::atomic<bool>& stalled;
  };
  {
    EngineOptions given = options();
    given.output = Output::host;
    given.file_reader = [&](const std::filesystem::path& path) -> Result<std::unique_ptr<File>> {
      return std::unique_ptr<File>(std::make_unique<Stalling>(must(open_file(path)), stalled));
    };
    Engine engine = must(Engine::open(given));
    engine.play_music("long.wav");
    EXPECT_TRUE(eventually([&] {
      run(engine, 128);
      return live.back() != 0;
    }));
    stalled = true;
    run(engine, 400'000);
    stalled = false;
    stalled.notify_all();
  }
  EXPECT_THAT(replay().warnings, ElementsAre(HasSubstr("ran out of decoded sound")));
}

TEST_F(Capture, OpensAfterUpdateWasCalledTooSeldom) {
  {
    Engine engine = must(Engine::open(options()));
    const Voice voice = engine.play("dc.wav");
    run(engine, 128);
    const Voice waiting = engine.play("dc.wav", {.start = 48000});
    for (int call = 0; call < 300'000; ++call) waiting.set_priority(call);
    must(engine.create_bus("late"));
    run(engine, 128);
    engine.update();
    voice.set_bus("late");
    run(engine, 128);
  }
  EXPECT_THAT(replay().warnings, ElementsAre(HasSubstr("too seldom")));
}

TEST_F(Capture, MemoryStaysFlat) {
  folder.add("blip.wav", Samples(64, 0.1f));
  const Clip bare = must(Clip::from_samples(Samples(64)));
  Engine engine = must(Engine::open(options()));
  Samples block(256);
  const auto churn = [&](int quanta) {
    for (int quantum = 0; quantum < quanta; ++quantum) {
      for (int play = 0; play < 4; ++play)
        (play == 0 ? engine.play("blip.wav") : engine.play(bare)).set_pan(0.5f);
      engine.render(block);
      engine.update();
    }
    return heap_bytes();
  };
  const std::size_t early = churn(3000);
  // Keeping these changes would take tens of megabytes.
  const std::size_t late = churn(20'000);
  EXPECT_LT(late, early + (8U << 20U));
}

TEST_F(Capture, GameCallsAllocateNothing) {
  Engine engine = must(Engine::open(options()));
  const Clip clip = must(engine.load("dc.wav"));
  const HeapUse use = heap_use_of([&] {
    for (int play = 0; play < 100; ++play) engine.play("dc.wav").set_volume(0.5f);
  });
  EXPECT_EQ(use.allocations, 0U);
}

}  // namespace
}  // namespace mixtide::test
