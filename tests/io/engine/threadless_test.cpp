// An engine on a platform with no threads, whose jobs run from update() and from the calls that wait.
#include "tests/io/device/mock_machine.hpp"
#include "tests/support/faulty_files.hpp"
#include "tests/support/process.hpp"

namespace mixtide::test {
namespace {

class Threadless : public testing::Test {
 protected:
  /// All that the speakers have heard from the first sound on.
  Samples sounded() const {
    return {std::ranges::find_if(speakers.heard, [](float sample) { return sample != 0; }),
            speakers.heard.end()};
  }

  const std::ptrdiff_t threads_before = thread_count();
  FaultyFiles files;
  MockMachine machine;
  MockDevice& speakers = machine.plug_in({"Speakers"});
};

TEST_F(Threadless, UpdateLoadsAndStreams) {
  const Samples played = noise(3 * 48000, 1);
  files.add("a.wav", played);
  Engine engine = must(machine.open(files.options()));
  for (const bool stream : {false, true}) {
    SCOPED_TRACE(stream);
    speakers.heard.clear();
    files.opened = 0;
    engine.play("a.wav", {.stream = stream});
    for (int i = 0; i < 100; ++i) machine.nap();
    EXPECT_EQ(files.opened, 0);
    // A game at 20 frames a second.
    for (int i = 0; i < 3200; ++i) {
      if (i % 50 == 0) engine.update();
      machine.nap();
    }
    EXPECT_EQ(max_difference(slice(sounded(), 0, played.size()), played), 0);
    engine.unload_all();
  }
  EXPECT_LE(thread_count(), threads_before);
}

TEST_F(Threadless, ALongLoadHoldsUpNeitherAFrameNorTheMusic) {
  /// Reads 1 kB in a millisecond of the machine's time, at worst.
  struct SlowFile : File {
    SlowFile(MockMachine& owner, std::unique_ptr<File> real) : machine(owner), file(std::move(real)) {}
    std::uint64_t size() const override { return file->size(); }
    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
      for (owed += bytes.size(); owed >= 1000; owed -= 1000) machine.nap();
      return file->read(offset, bytes);
    }
    MockMachine& machine;
    std::unique_ptr<File> file;
    std::size_t owed = 0;
  };
  const Samples music = noise(10 * 48000, 1);
  files.add("music.wav", music);
  const auto level = files.add("level.wav", Samples(20 * 48000, 0.5f));
  EngineOptions options = files.options();
  options.file_reader = [&](const std::filesystem::path& path) -> Result<std::unique_ptr<File>> {
    if (path != level) return open_file(path);
    return std::unique_ptr<File>(std::make_unique<SlowFile>(machine, must(open_file(path))));
  };
  Engine engine = must(machine.open(options));
  engine.play("music.wav", {.stream = true});

  const Preload preload = engine.preload("level.wav");
  const auto asked = machine.now();
  engine.update();
  EXPECT_LT(machine.now() - asked, 200ms);
  EXPECT_FALSE(preload.done());
  must(preload.wait());
  EXPECT_EQ(preload.clips()[0].frames(), 20 * 48000);
  const Samples heard = sounded();
  EXPECT_GT(heard.size(), 3 * 48000);
  EXPECT_EQ(max_difference(heard, slice(music, 0, heard.size())), 0);
}

TEST_F(Threadless, LoadWaitsByWorkingAndAPreloadOutlivesItsEngine) {
  files.add("a.wav", Samples(4800, 0.5f));
  files.add("b.wav", Samples(4800, 0.5f));
  Preload outlives;
  {
    Engine engine = must(machine.open(files.options({.output = Output::host})));
    EXPECT_EQ(must(engine.load("a.wav")).frames(), 4800);
    EXPECT_FALSE(engine.load("missing.wav"));
    outlives = engine.preload("b.wav");
  }
  const Result<> waited = outlives.wait();
  ASSERT_FALSE(waited);
  EXPECT_EQ(waited.error().code(), ErrorCode::cancelled);
}

}  // namespace
}  // namespace mixtide::test
