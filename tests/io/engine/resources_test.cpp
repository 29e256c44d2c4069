// What an engine holds, and what waits for what.
#include "tests/support/allocations.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/faulty_files.hpp"

namespace mixtide::test {
namespace {

/// Gives every name the same WAV file, in which x[n] = n / 2^18, and counts.
struct CountedFiles {
  explicit CountedFiles(std::size_t frames = 240000) {
    const TempDir folder;
    const Samples ramp = counting(frames, 262144);
    bytes = read_bytes(write_wav(folder / "a.wav", interleave(ramp, ramp), 48000, 2));
  }

  struct Counted : File {
    explicit Counted(CountedFiles& owner) : files(owner) {
      files.most_open = std::max<int>(files.most_open, ++files.open);
    }
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    ~Counted() override { --files.open; }
    std::uint64_t size() const override { return file->size(); }
    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> into) override {
      ++files.reads;
      return file->read(offset, into);
    }
    CountedFiles& files;
    std::unique_ptr<File> file = open_memory(std::as_bytes(std::span(files.bytes)));
  };

  EngineOptions options(EngineOptions base = {}) {
    base.file_reader = [this](const std::filesystem::path& path) -> Result<std::unique_ptr<File>> {
      if (path.string().starts_with("missing")) return Error(ErrorCode::not_found, "no such file");
      while (path.string().starts_with("slow") && stalled) std::this_thread::sleep_for(1ms);
      const std::scoped_lock lock(mutex);
      if (keeps_order) order.push_back(path.string());
      return std::unique_ptr<File>(std::make_unique<Counted>(*this));
    };
    return base;
  }

  std::string bytes;
  std::atomic<int> open{0};
  std::atomic<int> most_open{0};
  std::atomic<int> reads{0};
  std::atomic<bool> stalled{false};  ///< Opening a name that starts with "slow" waits while it is set.
  bool keeps_order = false;
  std::vector<std::string> order;
  std::mutex mutex;
};

float ramp_at(Frames frame) {
  return static_cast<float>(frame) / 262144;
}

TEST(Names, LeaveNothingBehindOnceTheyHaveGone) {
  CountedFiles files(10);
  const Clip clip = dc_clip(0.5f, 10);
  const int count = static_cast<int>(effort(8000, 200000));
  using Use = std::function<void(Engine&, const std::string&)>;
  const Use nothing = [](Engine&, const std::string&) {};
  const std::vector<std::pair<Use, Use>> uses{
      {[](Engine& engine, const std::string& name) { engine.play("missing " + name); }, nothing},
      {[](Engine& engine, const std::string& name) { engine.play(name); }, nothing},
      {[](Engine& engine, const std::string& name) { engine.play(name, {.stream = true}); }, nothing},
      {[](Engine& engine, const std::string& name) { engine.find_clip(name), engine.unload(name); }, nothing},
      {[](Engine& engine, const std::string& name) {
         engine.at(engine.now() + 1, [&] { engine.stop_sound(name); });
       },
       nothing},
      {[](Engine& engine, const std::string& name) { engine.define_sound(name, {.files = {name + ".wav"}}); },
       [](Engine& engine, const std::string& name) { engine.undefine_sound(name); }},
      {[&](Engine& engine, const std::string& name) { engine.add_clip(name, clip); },
       [](Engine& engine, const std::string& name) { engine.unload(name); }},
  };
  for (const auto& use : uses) {
    Engine engine = must(Engine::open(
        files.options({.output = Output::offline, .cache_bytes = 0, .on_event = [](const Event&) {}})));
    Samples out(512);
    const std::size_t before = heap_bytes();
    for (const Use& step : {use.first, use.second}) {
      for (int i = 0; i < count; ++i) {
        step(engine, "a name that is too long to be a small string " + std::to_string(i));
        if (i % (count / 80) != count / 80 - 1) continue;
        engine.render(out);
        engine.update();
      }
    }
    engine.render(out);
    engine.update();
    EXPECT_LT(heap_bytes(), before + 1'000'000) << &use - uses.data();
  }
}

TEST(Streams, ThatAreReplacedWhileTheRendererIsStalledAreLetGo) {
  for (const Output output : {Output::host, Output::offline}) {
    CountedFiles files;
    Engine engine = must(Engine::open(files.options({.output = output})));
    const std::size_t before = heap_bytes();
    for (int i = 0; i < 150; ++i) {
      const Voice track = engine.play_music("a");
      while (track.state() == VoiceState::loading) std::this_thread::sleep_for(detail::shortest_sleep);
    }
    for (int wait = 0; wait < 10000 && output == Output::host && files.open > 4; ++wait)
      std::this_thread::sleep_for(1ms);
    EXPECT_LE(files.open, 10);
    EXPECT_LT(heap_bytes(), before + 8'000'000);
  }
}

TEST(Streams, OutOfEarshotKeepTimeWithNoFileOrPages) {
  CountedFiles files;
  EngineRig rig(files.options());
  rig.set_listener({});
  rig.heard.reserve(200000);
  const std::size_t before = heap_bytes();
  std::vector<Voice> voices(100);
  for (Voice& voice : voices)
    voice = rig.play("a", {.loop = true, .stream = true, .position = Position{5000, 0}});
  rig.run(28800);
  const int reads = files.reads;
  rig.run(124800);
  EXPECT_EQ(files.reads, reads);
  EXPECT_EQ(files.open, 0);
  EXPECT_LT(heap_bytes(), before + 1'000'000);

  voices[7].set_position({});
  const Samples heard = rig.run(4800);
  EXPECT_FLOAT_EQ(heard[2400], ramp_at(153600 + 2400));
  EXPECT_LT(max_step(heard), 0.003);
  EXPECT_EQ(files.open, 1);
  EXPECT_EQ(rig.count(EventKind::underrun), 0U);
}

TEST(Streams, NeverHoldAllOfAProcesssFiles) {
  CountedFiles files(5000);
  EngineRig rig(files.options());
  for (int i = 0; i < 1020; ++i) rig.play("a", {.loop = true, .stream = true, .position = Position{5000, 0}});
  rig.run(1280);
  EXPECT_LE(files.most_open, 520);
  EXPECT_EQ(rig.stats().virtual_voices, 1020);
}

TEST(Streams, PlayOnWhileAnotherTakesLongToOpen) {
  CountedFiles files;
  EngineRig rig(files.options({.output = Output::host}));
  const Voice music = rig.play_music("a", {.bus = "sfx"});
  run_until(rig, [&] { return music.position() > 0s; });
  files.stalled = true;
  rig.play("slow", {.stream = true});
  // Twice as long as a stream holds ahead.
  run_until(rig, [&] { return music.position() > 3s || rig.now() > 2'000'000; });
  files.stalled = false;
  EXPECT_GT(music.position(), 3s);
}

TEST(Loads, ThatTheGameWaitsForGoAheadOfPreloads) {
  CountedFiles files(100);
  files.keeps_order = true;
  files.stalled = true;
  Engine engine = must(Engine::open(files.options({.output = Output::host})));
  const Preload level = engine.preload_many({"slow", "1", "2", "3", "4"});
  engine.play("new");
  engine.play("3");
  files.stalled = false;
  must(level.wait());
  std::erase(files.order, "slow");
  EXPECT_EQ(files.order, (std::vector<std::string>{"new", "3", "1", "2", "4"}));
}

TEST(LateStarts, AStreamOrLoopJoinsInTimeAndAOneShotPlaysWhole) {
  for (const bool dated : {false, true}) {
    for (const PlayOptions& kind : {PlayOptions{.stream = true}, {.loop = true}, {}}) {
      CountedFiles files;
      files.stalled = true;
      EngineRig rig(files.options({.output = Output::host}));
      PlayOptions options = kind;
      if (!dated) options.start = 240;
      Voice voice;
      rig.at(dated ? 240 : -1, [&] { voice = rig.play("slow", options); });
      rig.run(4800);
      files.stalled = false;
      run_until(rig, [&] { return rig.heard.back() != 0; });
      const Frames began = *rig.voices().at(0).start;
      const float last = rig.run(512).back();
      EXPECT_EQ(last, ramp_at(std::ssize(rig.heard) - 1 - (kind.stream || kind.loop ? 240 : began)));
      EXPECT_LT(max_step(rig.heard), 0.002);
    }
  }
}

}  // namespace
}  // namespace mixtide::test
