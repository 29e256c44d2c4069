// Devices that are missing, die, freeze and come back.
#include <thread>

#include "tests/io/device/game.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

enum class Kind { jack, pulse };

class DeviceOutage : public testing::TestWithParam<Kind> {
 protected:
  DeviceOutage() {
    if (GetParam() == Kind::jack) {
      server = std::make_unique<JackServer>();
    } else {
      server = std::make_unique<PulseServer>();
    }
    server->use();
  }

  static EngineOptions options() { return {.buffer = GetParam() == Kind::pulse ? safe_buffer : 0}; }

  double heard(Game& game) const {
    EXPECT_TRUE(game.runs_for(3 * safe_buffer));
    return tone_level(server->record(1s)(), server->options());
  }

  std::unique_ptr<SoundServer> server;
};

std::string kind_name(const testing::TestParamInfo<Kind>& each) {
  return each.param == Kind::jack ? "Jack" : "Pulse";
}

INSTANTIATE_TEST_SUITE_P(, DeviceOutage, testing::Values(Kind::jack, Kind::pulse), kind_name);

TEST_P(DeviceOutage, KilledAndBackAtAnotherRate) {
  Game game(options());
  const Voice tone = game.loop_tone();
  ASSERT_TRUE(game.runs_for(4800));
  server->kill();
  ASSERT_TRUE(game.reaches(DeviceState::silent));

  // A sound played meanwhile passes unheard, and does not wait for the device.
  const Voice shot = game->play(must(Clip::from_samples(noise(4800, 1))));
  ASSERT_TRUE(game.runs_for(9600));
  EXPECT_THAT(game.kinds(), ElementsAre(lost));
  EXPECT_EQ(shot.state(), VoiceState::ended);

  server->start({.rate = 44100});
  ASSERT_TRUE(game.reaches(DeviceState::running));
  // PulseAudio takes any rate, and resamples by itself.
  EXPECT_EQ(game->device_status().rate, GetParam() == Kind::jack ? 44100 : 48000);
  EXPECT_TRUE(tone.set_volume(0.5f));
  EXPECT_NEAR(heard(game), 0.25, 0.002);
  EXPECT_THAT(game.kinds(), ElementsAre(lost, restored));
}

TEST_P(DeviceOutage, FrozenAndThawed) {
  Game game(options());
  game.loop_tone();
  server->freeze();
  ASSERT_TRUE(game.reaches(DeviceState::silent));
  // Long enough for the search to be stuck too.
  ASSERT_TRUE(game.runs_for(96000));
  EXPECT_THAT(game.kinds(), ElementsAre(lost));

  server->thaw();
  ASSERT_TRUE(game.reaches(DeviceState::running));
  // The old stream wakes too. If it still had the renderer, each would get half of the tone's pieces.
  EXPECT_NEAR(heard(game), 0.5, 0.002);
  EXPECT_THAT(game.kinds(), ElementsAre(lost, restored));
}

TEST_P(DeviceOutage, FrozenAndReplacedThenStoppedAndStarted) {
  Game game(options());
  game.loop_tone();
  server->freeze();
  ASSERT_TRUE(game.reaches(DeviceState::silent));
  ASSERT_TRUE(game.runs_for(96000));
  server->start();
  ASSERT_TRUE(game.reaches(DeviceState::running));

  server->stop();
  ASSERT_TRUE(game.reaches(DeviceState::silent));
  server->start();
  ASSERT_TRUE(game.reaches(DeviceState::running));
  EXPECT_NEAR(heard(game), 0.5, 0.002);
  EXPECT_THAT(game.kinds(), ElementsAre(lost, restored, lost, restored));
}

TEST_P(DeviceOutage, ClosesBeforeTheLossIsNoticed) {
  Game on_frozen(options());
  on_frozen.loop_tone();
  server->freeze();
  on_frozen.close();
  // The abandoned stream calls back now, with its engine gone.
  server->thaw();

  Game on_killed(options());
  ASSERT_TRUE(on_killed.runs_for(9600));
  EXPECT_THAT(on_killed.kinds(), IsEmpty());
  server->kill();
  on_killed.close();
  EXPECT_THAT(must(list_devices()), IsEmpty());
}

TEST_P(DeviceOutage, GoneWhileSuspended) {
  Game game(options());
  game->suspend_device();
  server->kill();
  game->resume_device();
  EXPECT_EQ(game->device_status().state, DeviceState::silent);
  EXPECT_TRUE(game.runs_for(4800));

  game->suspend_device();
  server->start();
  game->resume_device();
  EXPECT_TRUE(game.reaches(DeviceState::running));
  EXPECT_THAT(game.kinds(2), ElementsAre(lost, restored));
}

using DeviceOutageDeathTest = DeviceOutage;
INSTANTIATE_TEST_SUITE_P(, DeviceOutageDeathTest, testing::Values(Kind::jack, Kind::pulse), kind_name);

TEST_P(DeviceOutageDeathTest, TheProcessExitsWithCallsStuck) {
  const auto play_and_exit = [this] {
    static Game closed_at_exit(options());
    static Game& never_closed = *new Game(options());
    never_closed.loop_tone();
    server->freeze();
    const bool silent = closed_at_exit.reaches(DeviceState::silent) && closed_at_exit.runs_for(96000);
    std::exit(silent ? 0 : 1);
  };
  EXPECT_EXIT(play_and_exit(), testing::ExitedWithCode(0), "");
}

TEST(NoDeviceAtStart, RunsSilentlyAtTheWallClocksPaceAndSaysSo) {
  NoDevice machine;
  machine.use();
  EXPECT_THAT(must(list_devices()), IsEmpty());
  EXPECT_THAT(failure(Engine::open({.device = "0"})), HasSubstr("there are none"));

  const auto before = std::chrono::steady_clock::now();
  Game game;
  const auto after = std::chrono::steady_clock::now();
  EXPECT_EQ(game->device_status().state, DeviceState::silent);
  ASSERT_THAT(game.kinds(), ElementsAre(lost));
  EXPECT_THAT(game.events()[0].message, HasSubstr("no sound device"));

  ASSERT_TRUE(game.runs_for(48000));
  const auto behind = [&](auto start) {
    const double clock = static_cast<double>(game->now()) / 48000;
    return Seconds(std::chrono::steady_clock::now() - start).count() - clock;
  };
  EXPECT_GT(behind(before), -0.01);
  EXPECT_TRUE(eventually([&] { return behind(after) < 0.05; }));
  EXPECT_THAT(game.kinds(), ElementsAre(lost));
}

TEST(NoDeviceAtStart, TakesOneThatArrivesAndWarnsOfOneThatWillNotOpen) {
  JackServer server({.started = false});
  server.use();
  Game game;
  game.loop_tone();

  server.start({.rate = 4000, .period = 32});
  ASSERT_THAT(game.kinds(2), ElementsAre(lost, EventKind::warning));
  EXPECT_THAT(game.events()[1].message, HasSubstr("4000 Hz"));

  server.start({.rate = 96000, .channels = 1});
  ASSERT_TRUE(game.reaches(DeviceState::running));
  EXPECT_NEAR(tone_level(server.record(1s)(), server.options()), 0.5, 0.002);
  EXPECT_EQ(game.kinds().back(), restored);
}

TEST(NoDeviceAtStart, AFrozenServerCountsAsNone) {
  JackServer server;
  server.use();
  server.freeze();
  std::thread lister([] { EXPECT_THAT(failure(list_devices()), HasSubstr("does not answer")); });
  Game game;
  lister.join();
  EXPECT_THAT(game.kinds(), ElementsAre(lost));
  EXPECT_TRUE(game.runs_for(4800));
  server.thaw();
  EXPECT_THAT(game.kinds(2), ElementsAre(lost, restored));
}

}  // namespace
}  // namespace mixtide::test
