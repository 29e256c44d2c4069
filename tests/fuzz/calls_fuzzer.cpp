// Any bytes, read as a game's calls. The output stays under the ceiling, and every play ends exactly once.
#include <map>

#include "tests/support/faulty_files.hpp"
#include "tests/support/random_game.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace mixtide;
  static test::FaultyFiles files;
  [[maybe_unused]] static const bool stocked = (test::RandomGame::stock(files.path()), true);
  std::size_t at = 0;
  const auto draw = [&]() -> std::uint8_t { return at < size ? data[at++] : 0; };

  std::map<VoiceId, int> ends;
  Engine engine = test::must(Engine::open(files.options(test::RandomGame::in_world(
      {
          .output = Output::offline,
          .rate = std::array{8000, 44100, 48000}[draw() % 3],
          .quantum = 32 << draw() % 6,
          .voices = 1 + draw() % 16,
          .audible_voices = 1 + draw() % 8,
          .steal = StealPolicy(draw() % 3),
          .steal_after = Seconds(draw() % 3 * 0.01),
          .resampler = Resampler(draw() % 3),
          .on_event =
              [&](const Event&
                      event) { ends[event.voice.id()] += event.kind == EventKind::voice_ended ? 1 : 0; },
      },
      size))));
  test::RandomGame game(engine, draw, {.wild = true});
  test::Samples out(2048 * channels_of(engine.speakers()));
  while (at < size) {
    game.step();
    const auto block = std::span(out).first(channels_of(engine.speakers()) * std::size_t{draw()});
    engine.render(block);
    if (test::peak(block) > 0.8913) std::abort();
  }

  engine.schedule_at(0);
  engine.stop_all();
  for (int i = 0; i < 2; ++i) engine.render(out);
  engine.update();
  for (const Voice voice : game.voices()) {
    if (ends[voice.id()] != 1) std::abort();
  }
  return 0;
}
