// Choosing a device and playing on it, against private servers.
#include <sched.h>

#include <thread>

#include "tests/io/device/game.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Samples from_first_sound(const Samples& samples) {
  return {std::ranges::find_if(samples, [](float sample) { return sample != 0; }), samples.end()};
}

TEST(DevicePlayback, ReachesTheDeviceUnchangedAtAnyBufferSize) {
  JackServer server;
  server.use();
  const Samples played = noise(2 * 9600, 1);
  for (const int buffer : {0, 441}) {
    SCOPED_TRACE(buffer);
    Game game({.buffer = buffer});
    const auto heard = server.listen();
    ASSERT_TRUE(game.runs_for(2048));
    game->play(must(Clip::from_samples(played, {.channels = 2})));
    ASSERT_TRUE(eventually([&] { return from_first_sound(heard()).size() >= played.size(); }));
    EXPECT_LE(max_difference(slice(from_first_sound(heard()), 0, played.size()), played), 0x1p-30);

    const DeviceStatus status = game->device_status();
    EXPECT_EQ(status.state, DeviceState::running);
    EXPECT_EQ(status.name, "system");
    EXPECT_EQ(status.rate, 48000);
    EXPECT_EQ(status.channels, 2);
    EXPECT_EQ(status.buffer, 256);  // The cycle is the server's.
    EXPECT_GE(status.latency.count() * 48000, 255.9);
    EXPECT_GT(status.load, 0);
    EXPECT_THAT(game.kinds(), IsEmpty());
  }
}

template <class Server>
void expect_channels(int channels) {
  Server server({.channels = channels});
  server.use();
  Game game({.buffer = safe_buffer});
  game.loop(sine(1000, 0.5, 4800), sine(1000, 0.2, 4800));
  ASSERT_TRUE(game.runs_for(3 * safe_buffer));
  const Samples heard = server.record(1s)();
  EXPECT_NEAR(tone_level(heard, server.options(), 0), channels == 1 ? 0.35 : 0.5, 0.002);
  if (channels > 1) {
    EXPECT_NEAR(tone_level(heard, server.options(), 1), 0.2, 0.002);
  }
  for (int extra = 2; extra < channels; ++extra) EXPECT_EQ(peak(channel(heard, extra, channels)), 0);
}

class DeviceChannels : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, DeviceChannels, testing::Values(1, 4, 6), testing::PrintToStringParamName());

TEST_P(DeviceChannels, MonoGetsTheMeanAndExtraOnesNothingOnJack) {
  expect_channels<JackServer>(GetParam());
}

TEST_P(DeviceChannels, MonoGetsTheMeanAndExtraOnesNothingOnPulse) {
  expect_channels<PulseServer>(GetParam());
}

TEST(DevicePlayback, SuspendResumeAndCloseFadeAndTheClockStandsStill) {
  JackServer server;
  server.use();
  Game game;
  const Samples level(4800, 0.5f);
  const Voice voice = game.loop(level, level);
  ASSERT_TRUE(game.runs_for(2048));
  const auto heard = server.listen();
  const auto settles_at = [&](float value) {
    return eventually([&] {
      const Samples samples = heard();
      return samples.size() > 9600 && std::count(samples.end() - 4800, samples.end(), value) == 4800;
    });
  };
  ASSERT_TRUE(settles_at(0.5f));

  game->suspend_device();
  game->suspend_device();
  const Frames stood_at = game->now();
  EXPECT_EQ(game->device_status().state, DeviceState::suspended);
  ASSERT_TRUE(settles_at(0));
  EXPECT_TRUE(eventually([&] { return run({"jack_lsp"}).out.find("Mixtide") == std::string::npos; }));
  EXPECT_EQ(game->now(), stood_at);

  game->resume_device();
  game->resume_device();
  ASSERT_TRUE(settles_at(0.5f));
  EXPECT_THAT(run({"jack_lsp"}).out, HasSubstr("Mixtide:out_0"));
  EXPECT_TRUE(voice.playing());
  EXPECT_THAT(game.kinds(), IsEmpty());

  game.close();
  ASSERT_TRUE(settles_at(0));
  // 0.5 spread over 5 ms.
  EXPECT_NEAR(max_step(from_first_sound(channel(heard(), 0))), 0.5 / 240, 1e-5);
}

TEST(DevicePlayback, SwitchesAndStaysPutOnFailure) {
  PulseServer server;
  server.plug_in_headphones();
  server.use();
  const auto plays_on = [&](int sink) {
    return eventually([&] { return server.streams(sink) == 1 && server.streams(1 - sink) == 0; });
  };
  Game game({.device = "PHONES", .buffer = safe_buffer});
  game.loop_tone();
  EXPECT_EQ(game->device_status().name, "headphones");
  EXPECT_EQ(game->device_status().buffer, safe_buffer);
  EXPECT_TRUE(plays_on(1));

  EXPECT_THAT(failure(game->switch_device("hdmi")),
              AllOf(HasSubstr("\"hdmi\""), HasSubstr("\"headphones\""), HasSubstr("\"default\"")));
  must(game->switch_device("headphones"));
  EXPECT_EQ(game->device_status().name, "headphones");
  EXPECT_TRUE(plays_on(1));

  must(game->switch_device(""));
  EXPECT_EQ(game->device_status().name, "default");
  EXPECT_TRUE(plays_on(0));
  ASSERT_TRUE(game.runs_for(3 * safe_buffer));
  EXPECT_NEAR(tone_level(server.record(1s)(), server.options()), 0.5, 0.002);

  game->suspend_device();
  const std::vector<DeviceInfo> devices = must(list_devices());
  const auto headphones = std::ranges::find(devices, "headphones", &DeviceInfo::name);
  ASSERT_NE(headphones, devices.end());
  must(game->switch_device(std::to_string(headphones->index)));
  EXPECT_EQ(game->device_status().state, DeviceState::suspended);
  game->resume_device();
  EXPECT_TRUE(plays_on(1));
  EXPECT_THAT(game.kinds(), IsEmpty());
}

TEST(DevicePlayback, EnginesAndListingsShareAProcess) {
  JackServer server;
  server.use();
  Game first;
  Game second;
  first.loop(sine(1000, 0.5, 4800), Samples(4800));
  second.loop(Samples(4800), sine(1000, 0.25, 4800));

  std::jthread lister([] { EXPECT_TRUE(list_devices()); });
  const std::vector<DeviceInfo> devices = must(list_devices());
  lister.join();
  ASSERT_EQ(devices.size(), 1);
  EXPECT_EQ(devices[0].index, 0);
  EXPECT_EQ(devices[0].name, "system");
  EXPECT_THAT(devices[0].api, HasSubstr("JACK"));
  EXPECT_EQ(devices[0].channels, 2);
  EXPECT_EQ(devices[0].rate, 48000);
  EXPECT_TRUE(devices[0].is_default);

  server.start({.rate = 44100});
  for (Game* game : {&first, &second})
    EXPECT_THAT(game->kinds(2), ElementsAre(EventKind::device_lost, EventKind::device_restored));
  const Samples heard = server.record(1s)();
  EXPECT_NEAR(tone_level(heard, server.options(), 0), 0.5, 0.002);
  EXPECT_NEAR(tone_level(heard, server.options(), 1), 0.25, 0.002);

  first.close();
  EXPECT_TRUE(second.runs_for(4800));
  EXPECT_EQ(second.kinds().size(), 2);
}

TEST(DevicePlayback, CountsXruns) {
  JackServer server;
  server.use();
  Game game;
  ASSERT_TRUE(game.runs_for(4800));
  const std::uint64_t before = game->device_status().xruns;
  server.freeze();
  std::this_thread::sleep_for(100ms);
  server.thaw();
  EXPECT_TRUE(eventually([&] { return game->device_status().xruns > before; }));
  game->suspend_device();
  game->resume_device();
  EXPECT_GT(game->device_status().xruns, before);
}

TEST(DevicePlayback, AlsaGetsRealTimeScheduling) {
  bool allowed = false;
  std::thread([&] {
    const sched_param priority{1};
    allowed = sched_setscheduler(0, SCHED_FIFO, &priority) == 0;
  }).join();
  if (!allowed) GTEST_SKIP() << "this user may not use real-time scheduling";

  PulseServer server;
  server.use();
  const Game game({.buffer = safe_buffer});
  int real_time = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task"))
    real_time += sched_getscheduler(std::stoi(task.path().filename())) == SCHED_FIFO ? 1 : 0;
  EXPECT_GE(real_time, 1);
}

TEST(DevicePlayback, RefusesAMissingDeviceAndABadBuffer) {
  JackServer server;
  server.use();
  const Result<Engine> missing = Engine::open({.device = "usb"});
  ASSERT_FALSE(missing);
  EXPECT_EQ(missing.error().code(), ErrorCode::device);
  EXPECT_THAT(missing.error().message(), AllOf(HasSubstr("\"usb\""), HasSubstr("0 \"system\"")));
  for (const int buffer : {-1, 16385})
    EXPECT_THAT(failure(Engine::open({.buffer = buffer})), HasSubstr("buffer"));
}

TEST(DevicePlayback, NeverStartsAJackServer) {
  // The JACK library would run this in place of a server.
  struct Tempting : NoDevice {
    std::filesystem::path mark = folder_ / "started";
    Tempting() {
      const auto script = folder_.write("server", "#!/bin/sh\ntouch \"$HOME/started\"\n");
      std::filesystem::permissions(script, std::filesystem::perms::owner_all);
      folder_.write(".jackdrc", script.string() + "\n");
      environment_.erase("JACK_NO_START_SERVER");
      environment_["JACK_START_SERVER"] = "1";
      environment_["HOME"] = folder_.path();
    }
  } machine;
  machine.use();
  EXPECT_THAT(must(list_devices()), IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(machine.mark));
}

}  // namespace
}  // namespace mixtide::test
