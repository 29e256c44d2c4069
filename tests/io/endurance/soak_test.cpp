// A day and an hour of engine time, which takes the clock past 2^32 frames.
#include <random>

#include "tests/support/allocations.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/faulty_files.hpp"

namespace mixtide::test {
namespace {

TEST(Soak, TwentyFiveHoursLeaveMemoryFlatAndTimeExact) {
  // The brief run covers the same time more thinly: one burst of voices a minute instead of one a second.
  const Frames seconds_per_burst = effort(60, 1);
  FaultyFiles files;
  for (int i = 0; i < 8; ++i) files.add(std::to_string(i), noise(3000 + 4000 * i, i, 0.02f), {}, 44100);
  std::uint64_t ends = 0;
  Engine engine = must(Engine::open(files.options(
      {.output = Output::offline,
       .quantum = static_cast<int>(effort(1024, 128)),
       .voices = 16,
       .limiter = false,
       .cache_bytes = 400'000,
       .on_event = [&](const Event& e) { ends += e.kind == EventKind::voice_ended ? 1 : 0; }})));
  // A virtual loop of one second at another rate: after whole seconds it must be back at its start.
  const Voice metronome =
      engine.play(mono_clip(Samples(44100), 44100), {.volume = 0.0f, .loop = true, .priority = 1});
  const Clip impulse = stereo_clip({1});
  std::mt19937 random(1);
  Samples second(2 * 48000);
  std::size_t after_an_hour = 0, most = 0;
  constexpr Frames seconds = 25 * 3600;

  for (Frames at = 0; at < seconds; ++at) {
    const bool burst = at % seconds_per_burst == 0;
    if (burst) {
      for (int i = 0; i < 20; ++i) {
        engine.play(std::to_string(random() % 8),
                    {.pan = 1.0f, .pitch = 1 + static_cast<float>(random() % 100) / 100, .stream = i == 19});
      }
      if (at % 600 == 0)
        must(engine.bus("sfx").set_effects({at % 1200 == 0 ? Effect(Filter{}) : Effect(Gain{-3})}));
      engine.play(impulse, {.bus = "ui", .priority = 1, .start = at * 48000 + 30001});
    }
    engine.render(second);
    engine.update();
    if (!burst) continue;
    ASSERT_EQ(second[2 * 30001], 1.0f) << "second " << at;
    std::size_t& highest = at < 3600 ? after_an_hour : most;
    highest = std::max(highest, heap_bytes());
  }

  EXPECT_GT(engine.now(), Frames{1} << 32);
  const double drift =
      metronome.position().count() - static_cast<double>(engine.now() - seconds * 48000) / 48000;
  EXPECT_LE(std::abs(drift), 1.5 / 44100);
  EXPECT_LT(most, after_an_hour + 256 * 1024);
  EXPECT_EQ(ends + engine.stats().voices, engine.stats().played);
  std::cout << engine.stats().played << " plays; heap " << after_an_hour / 1024
            << " KiB in the first hour, at most " << most / 1024 << " KiB after; drift " << drift * 44100
            << " frames\n";
}

TEST(Limits, AreRefusedByName) {
  EXPECT_EQ(failure(Engine::open({.output = Output::host, .voices = 65537})),
            "voices is 65537; the limit is 1 to 65536");
  EXPECT_EQ(failure(Engine::open({.output = Output::host, .quantum = 100})),
            "quantum is 100; it must be a power of two from 32 to 1024");
  EXPECT_EQ(failure(Engine::open({.output = Output::host, .rate = 0})),
            "rate is 0; the limit is 8000 to 384000");
  EXPECT_EQ(failure(Clip::from_samples(Samples(9), {48000, 9})),
            "9 channels is outside the limit of 1 to 8 channels");
  EXPECT_EQ(failure(ClipBuilder().begin({48000, 2}, (1 << 26) + 1)),
            "the sound decodes to more than the limit of 512 MiB for one clip; stream it instead");
}

TEST(Limits, TheLargestPoolPlaysEveryVoice) {
  EngineRig rig({.output = Output::host, .voices = 65536, .audible_voices = 65536});
  const Clip clip = dc_clip(1.0f / 65536, 200);
  for (int i = 0; i < 65536; ++i) rig.play(clip);
  EXPECT_EQ(rig.run(256)[100], 1);
  EXPECT_EQ(rig.count(Outcome::finished), 65536);
}

}  // namespace
}  // namespace mixtide::test
