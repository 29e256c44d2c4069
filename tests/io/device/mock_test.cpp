// Losses, freezes and switches on mock devices, where every time is exact.
#include "tests/io/device/game.hpp"
#include "tests/io/device/mock_machine.hpp"

namespace mixtide::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MockDevices : public testing::Test {
 protected:
  /// Opens an engine that loops `clip`, and lets it play for a while.
  void start(const std::string& device = "", const Clip& clip = dc_clip()) {
    engine.emplace(must(machine.open({.device = device, .on_event = [this](const Event& event) {
                                        kinds.push_back(event.kind);
                                        message = event.message;
                                      }})));
    engine->play(clip, {.loop = true});
    run(200ms);
  }

  void run(std::chrono::milliseconds length) { machine.run(*engine, length); }
  DeviceStatus status() const { return engine->device_status(); }

  /// How many milliseconds pass before the engine is in that state; at most 10,000.
  int time_to(DeviceState state) {
    int passed = 0;
    for (; passed < 10'000 && status().state != state; ++passed) run(1ms);
    return passed;
  }

  /// A level of 0.5 spread over 5 ms.
  static constexpr double fade_step = 0.5 / 240;

  MockMachine machine;
  MockDevice& speakers = machine.plug_in({"Speakers"});
  MockDevice& headphones = machine.plug_in({"Headphones"});
  std::vector<EventKind> kinds;
  std::string message;  // Of the latest event.
  std::optional<Engine> engine;
};

TEST_F(MockDevices, ALossIsNoticedInFiftyMillisecondsAndTheClockGoesOn) {
  start("Speakers");
  const Frames before = engine->now();
  speakers.present = false;
  const int noticed = time_to(DeviceState::silent);
  EXPECT_LE(noticed, 51);
  run(1s);
  EXPECT_THAT(kinds, ElementsAre(lost));
  EXPECT_THAT(message, HasSubstr("\"Speakers\" has gone"));
  // To within one round of the watch.
  EXPECT_NEAR(engine->now() - before, 48 * (noticed + 1000), 48 * 50);
  EXPECT_EQ(speakers.streams + headphones.streams, 0);
}

TEST_F(MockDevices, ADeviceIsBackWithinThreeSecondsAfterAnOutageOfAnyLength) {
  start("Speakers");
  for (const auto outage : {60ms, 700ms, 5000ms, 20'000ms, 21'000ms}) {
    kinds.clear();
    speakers.present = false;
    run(outage);
    speakers.present = true;
    speakers.heard.clear();
    EXPECT_LE(time_to(DeviceState::running), 2100) << outage.count();
    run(20ms);
    EXPECT_THAT(kinds, ElementsAre(lost, restored));
    EXPECT_EQ(speakers.heard.back(), 0.5f);
    EXPECT_NEAR(max_step(speakers.heard), fade_step, 1e-6);
  }
}

TEST_F(MockDevices, AnEngineThatNamedNoDeviceMovesOnlyWhenItsOwnGoes) {
  speakers.present = false;
  start();
  speakers.present = true;
  run(3s);
  EXPECT_EQ(status().name, "Headphones");
  headphones.present = false;
  run(300ms);
  EXPECT_EQ(status().name, "Speakers");
  EXPECT_EQ(speakers.heard.back(), 0.5f);
  EXPECT_THAT(kinds, ElementsAre(lost, restored));
}

TEST_F(MockDevices, AnIndexStillMeansItsDeviceWhenTheListShifts) {
  start("1");
  speakers.present = headphones.present = false;
  run(100ms);
  headphones.present = true;
  machine.plug_in({"HDMI"});
  run(1s);
  EXPECT_EQ(status().name, "Headphones");
}

TEST_F(MockDevices, AFreezeIsALossAfterASecondAndItsTimeIsMadeUp) {
  start("Speakers");
  speakers.frozen = true;
  run(900ms);
  speakers.frozen = false;
  run(100ms);
  EXPECT_THAT(kinds, IsEmpty());

  const Frames before = engine->now();
  speakers.frozen = true;
  // A second, the latency and two buffers, rounded up to the watch's rounds.
  const int noticed = time_to(DeviceState::silent);
  EXPECT_GE(noticed, 1020);
  EXPECT_LE(noticed, 1101);
  EXPECT_THAT(message, HasSubstr("has stopped playing"));
  run(1s);
  EXPECT_NEAR(engine->now() - before, 48 * (noticed + 1000), 48 * 70);

  speakers.frozen = false;
  run(100ms);
  EXPECT_THAT(kinds, ElementsAre(lost, restored));
  EXPECT_EQ(speakers.heard.back(), 0.5f);
  EXPECT_EQ(speakers.streams, 1);
}

TEST_F(MockDevices, AHaltedProcessHasLostNothing) {
  start();
  speakers.frozen = true;
  for (int i = 0; i < 60'000; ++i) machine.nap();
  run(1ms);
  speakers.frozen = false;
  run(2s);
  EXPECT_THAT(kinds, IsEmpty());
}

TEST_F(MockDevices, ADeviceThatRefusesIsAnErrorIfNamedAndOneWarningIfAwaited) {
  speakers.refuses = true;
  EXPECT_EQ(failure(machine.open({.device = "Speakers"})),
            "cannot open sound device \"Speakers\": it is busy");
  speakers.present = headphones.present = false;
  start();
  speakers.present = true;
  run(10s);
  EXPECT_THAT(kinds, ElementsAre(lost, EventKind::warning));
  EXPECT_THAT(message, HasSubstr("it is busy"));
  speakers.refuses = false;
  run(2100ms);
  EXPECT_THAT(kinds, ElementsAre(lost, EventKind::warning, restored));
}

TEST_F(MockDevices, ANewRateKeepsThePitchAndIsNoNews) {
  start("", stereo_clip(sine(1000, 0.5, 4800)));
  speakers.rate = 44100;
  run(200ms);
  speakers.heard.clear();
  run(200ms);
  EXPECT_EQ(status().rate, 44100);
  EXPECT_NEAR(fit_tone(speakers.heard, 1000, 44100).amplitude, 0.5, 0.001);
  EXPECT_THAT(kinds, IsEmpty());

  speakers.rate = 4000;
  run(200ms);
  EXPECT_THAT(kinds, ElementsAre(lost));
  EXPECT_THAT(message, HasSubstr("4000 Hz"));
}

TEST_F(MockDevices, ASwitchFadesBothAndKeepsTheCountOfXruns) {
  headphones.channels = 1;
  start();
  speakers.heard.clear();
  speakers.late = true;
  must(engine->switch_device("head"));
  headphones.late = true;
  run(100ms);
  EXPECT_EQ(status().name, "Headphones");
  EXPECT_EQ(status().xruns, 2);
  EXPECT_EQ(speakers.streams, 0);
  EXPECT_EQ(speakers.heard.back(), 0);
  EXPECT_EQ(headphones.heard.back(), 0.5f);
  for (const MockDevice* each : {&speakers, &headphones}) EXPECT_NEAR(max_step(each->heard), fade_step, 1e-6);
  EXPECT_THAT(kinds, IsEmpty());
}

TEST_F(MockDevices, TheSystemsDefaultIsFollowedWithAFade) {
  start();
  for (MockDevice* next : {&headphones, &speakers}) {
    MockDevice& last = next == &speakers ? headphones : speakers;
    speakers.heard.clear();
    headphones.heard.clear();
    const Frames before = engine->now();
    machine.chosen = next->name;
    run(250ms);
    EXPECT_EQ(status().name, next->name);
    EXPECT_EQ(last.streams, 0);
    EXPECT_EQ(last.heard.back(), 0);
    EXPECT_EQ(next->heard.back(), 0.5f);
    for (const MockDevice* each : {&last, next}) EXPECT_NEAR(max_step(each->heard), fade_step, 1e-6);
    EXPECT_NEAR(engine->now() - before, 48 * 250, 48 * 30);
  }
  EXPECT_THAT(kinds, IsEmpty());
}

TEST_F(MockDevices, ANamedDeviceIsKeptWhenTheDefaultChanges) {
  start("Speakers");
  speakers.heard.clear();
  machine.chosen = "Headphones";
  run(1s);
  EXPECT_THAT(headphones.heard, IsEmpty());
  EXPECT_EQ(speakers.heard, Samples(48000, 0.5f));
}

TEST_F(MockDevices, ASwitchThatFailsChangesNothing) {
  start();
  speakers.heard.clear();
  headphones.refuses = true;
  EXPECT_THAT(failure(engine->switch_device("Headphones")), HasSubstr("it is busy"));
  headphones.refuses = false;
  headphones.frozen = true;
  const auto asked = machine.now();
  EXPECT_FALSE(engine->switch_device("Headphones"));
  EXPECT_LE(machine.now() - asked, 5500ms);
  run(100ms);
  EXPECT_EQ(headphones.streams, 0);
  EXPECT_GT(speakers.heard.size(), 5 * 48000);
  EXPECT_EQ(speakers.heard, Samples(speakers.heard.size(), 0.5f));
  EXPECT_THAT(kinds, IsEmpty());
}

TEST_F(MockDevices, ASwitchEndsAnOutage) {
  start("Speakers");
  speakers.present = false;
  run(1s);
  must(engine->switch_device(""));
  speakers.present = true;
  run(3s);
  EXPECT_EQ(status().name, "Headphones");
  EXPECT_THAT(kinds, ElementsAre(lost, restored));
}

TEST_F(MockDevices, SuspendResumeAndCloseKeepTheirLimitsOnAFrozenDevice) {
  start();
  const auto time_of = [&](const auto& call) {
    const auto asked = machine.now();
    call();
    return machine.now() - asked;
  };
  speakers.frozen = true;
  EXPECT_LE(time_of([&] { engine->suspend_device(); }), 500ms);
  const Frames stood_at = engine->now();
  run(3s);
  EXPECT_EQ(engine->now(), stood_at);
  EXPECT_EQ(speakers.streams, 0);
  EXPECT_LE(time_of([&] { engine->resume_device(); }), 2s);
  EXPECT_EQ(status().state, DeviceState::silent);

  speakers.frozen = false;
  run(100ms);
  EXPECT_THAT(kinds, ElementsAre(lost, restored));
  speakers.frozen = true;
  EXPECT_LE(time_of([&] { engine.reset(); }), 2s);
  EXPECT_EQ(speakers.streams, 0);
}

TEST_F(MockDevices, ADeviceThatKeepsNoTimeLeavesTheClockToTheWall) {
  speakers.speed = 2000;
  start();
  run(800ms);
  EXPECT_NEAR(engine->now(), 48000, 48 * 15);
  EXPECT_EQ(status().state, DeviceState::running);
  EXPECT_EQ(speakers.streams, 0);
  EXPECT_THAT(kinds, IsEmpty());
}

}  // namespace
}  // namespace mixtide::test
