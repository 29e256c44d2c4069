// The position being heard, against what a mock device is playing at that instant.
#include "tests/io/device/mock_machine.hpp"

namespace mixtide::test {
namespace {

class HeardPosition : public testing::Test {
 protected:
  /// The sound's level is a tenth of its time, so a sample says where it is from.
  void start(Output output = Output::device) {
    engine.emplace(must(machine.open({.output = output})));
    voice = engine->play(stereo_clip(counting(480'000, 480'000)));
    if (output == Output::device) run(1500ms);
  }
  void run(std::chrono::milliseconds length) { machine.run(*engine, length); }
  double heard() const { return voice.heard_position().count(); }

  MockMachine machine;
  MockDevice& speakers = machine.plug_in({"Speakers"});
  std::optional<Engine> engine;
  Voice voice;
};

TEST_F(HeardPosition, IsTheSampleThatLeavesTheDeviceAtAnyRateOfPolling) {
  for (const auto& [rate, latency] : {std::pair{48000, 10ms}, {44000, 80ms}, {96000, 25ms}}) {
    speakers.rate = rate;
    speakers.latency = latency;
    start();
    for (const auto pause : {1ms, 1ms, 3ms, 7ms, 17ms, 101ms, 1234ms, 2ms}) {
      run(pause);
      const double told = heard();
      // The next callback's first frame is heard `latency` after it is made.
      const std::size_t before = speakers.heard.size();
      Seconds ahead = latency;
      for (; speakers.heard.size() == before; ahead += 1ms) run(1ms);
      EXPECT_NEAR(told, 10 * speakers.heard[before] - ahead.count(), 1e-4) << rate << " " << pause.count();
    }
    engine.reset();
  }
}

TEST_F(HeardPosition, RisesEvenlyThoughCallbacksComeInBursts) {
  speakers.burst = 4;
  speakers.latency = 40ms;
  start();
  for (int i = 0; i < 1000; ++i) {
    const double before = heard();
    run(1ms);
    ASSERT_NEAR(heard() - before, 0.001, 0.00005) << i;
  }
}

TEST_F(HeardPosition, StandsWhileTheDeviceIsStalledOrSuspendedAndThenGoesOn) {
  start();
  for (const bool suspend : {false, true}) {
    const double lag = voice.position().count() - heard();
    speakers.frozen = !suspend;
    if (suspend) engine->suspend_device();
    run(100ms);
    const double stood = heard();
    run(500ms);
    EXPECT_EQ(heard(), stood);
    EXPECT_LE(stood, voice.position().count());
    speakers.frozen = false;
    engine->resume_device();
    for (int i = 0; i < 200; ++i) {
      const double before = heard();
      run(1ms);
      ASSERT_GE(heard(), before);
      ASSERT_LT(heard() - before, 0.0011);
    }
    // To within a callback and a quantum, which are the steps of position().
    EXPECT_NEAR(voice.position().count() - heard(), lag, 0.008);
  }
}

TEST_F(HeardPosition, KeepsWithTheMixWhileTheDeviceIsLost) {
  start();
  speakers.present = false;
  for (int i = 0; i < 2000; ++i) {
    const double before = heard();
    run(1ms);
    ASSERT_LE(heard(), voice.position().count() + 1e-9);
    if (i > 200) {
      ASSERT_NEAR(heard() - before, 0.001, 0.0001) << i;
    }
  }
  EXPECT_NEAR(heard(), voice.position().count(), 0.04);
}

TEST_F(HeardPosition, AHostIsTakenToHoldOneCallback) {
  start(Output::host);
  Samples block(2 * 960);
  for (int ms = 0; ms < 1500; ++ms, machine.nap()) {
    if (ms % 20 == 0) engine->render(block);
    ASSERT_NEAR(heard(), std::max(0, ms - 20) / 1000.0, 1e-6) << ms;
  }
}

TEST_F(HeardPosition, OfflineItOwesNothingToTheWallClock) {
  start(Output::offline);
  Samples block(2 * 960);
  engine->render(block);
  EXPECT_NEAR(heard(), 0.02, 1e-9);
  run(7ms);
  EXPECT_NEAR(heard(), 0.02, 1e-9);
}

}  // namespace
}  // namespace mixtide::test
