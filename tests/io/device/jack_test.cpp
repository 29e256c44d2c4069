// JACK clients as devices, and what a JACK server can do while it lives.
#include <csignal>

#include "tests/io/device/game.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A client of two playback ports, or of those that are named.
class SoundCard {
 public:
  template <class... Names>
  explicit SoundCard(const std::string& name, Names... ports)
      : process_({MIXTIDE_JACK_SPEAKERS, name, ports...}) {
    EXPECT_TRUE(eventually([this] { return !process_.out().empty(); })) << process_.err();
  }
  ~SoundCard() { process_.wait(5s); }
  void crash() { process_.signal(SIGKILL); }

 private:
  Process process_;
};

/// What the engine's ports are connected to, as `jack_lsp` has it.
std::string connections() {
  return run({"jack_lsp", "--connections", "Mixtide"}).out;
}

std::string connected_to(const std::string& device) {
  return "Mixtide:out_0\n   " + device + ":playback_1\nMixtide:out_1\n   " + device + ":playback_2\n";
}

TEST(JackDevice, PortsWithNoLatencyStillCloseOnASuspendAndFreeze) {
  JackServer server;
  server.use();
  const SoundCard speakers("Speakers");
  Game game({.device = "Speakers"});
  EXPECT_NEAR(game->device_status().latency.count(), 256.0 / 48000, 1e-9);
  EXPECT_EQ(connections(), connected_to("Speakers"));
  game->suspend_device();
  EXPECT_TRUE(eventually([] { return connections().empty(); }));

  game->resume_device();
  ASSERT_TRUE(game.reaches(DeviceState::running));
  server.freeze();
  EXPECT_THAT(game.kinds(1), ElementsAre(lost));
  server.thaw();
  EXPECT_THAT(game.kinds(2), ElementsAre(lost, restored));
}

TEST(JackDevice, AClientThatEndsAndStartsAgainIsLostAndRestored) {
  JackServer server;
  server.use();
  std::optional<SoundCard> speakers("Speakers");
  Game game({.device = "Speakers"});
  game.loop_tone();
  for (const bool crash : {false, true}) {
    const std::size_t before = game.outages().size();
    if (crash) speakers->crash();
    speakers.reset();
    ASSERT_EQ(game.outages(before + 1).back(), lost);
    speakers.emplace("Speakers");
    EXPECT_TRUE(eventually([] { return connections() == connected_to("Speakers"); }, 3s));
    ASSERT_EQ(game.outages(before + 2).back(), restored);
  }
  EXPECT_NEAR(tone_level(server.record(1s, "Speakers")(), server.options()), 0.5, 0.002);
  EXPECT_THAT(game.outages(), ElementsAre(lost, restored, lost, restored));
}

TEST(JackDevice, EachClientIsListedAndHasItsOwnPorts) {
  JackServer server;
  server.use();
  const std::string names[]{"USB Audio (2)", "HDMI Speakers", "Speakers"};
  const SoundCard usb(names[0]);
  std::optional<SoundCard> hdmi(names[1]);
  const SoundCard speakers(names[2]);
  std::vector<std::string> listed;
  for (const DeviceInfo& device : must(list_devices())) {
    listed.push_back(device.name);
    EXPECT_EQ(device.channels, 2);
    EXPECT_EQ(device.is_default, device.name == "system");
  }
  EXPECT_THAT(listed, ElementsAre("system", names[0], names[1], names[2]));

  Game game;
  game.loop_tone();
  for (const std::string& name : names) {
    game->suspend_device();  // So that the next client has the same name.
    must(game->switch_device(name));
    game->resume_device();
    ASSERT_TRUE(game.reaches(DeviceState::running));
    EXPECT_EQ(connections(), connected_to(name));
  }
  // Another client's end is no loss, and a switch while playing leaves nothing behind.
  hdmi.reset();
  must(game->switch_device("USB"));
  EXPECT_TRUE(eventually([] { return connections().find("Speakers") == std::string::npos; }));
  EXPECT_NEAR(tone_level(server.record(1s, names[0])(), server.options()), 0.5, 0.002);
  EXPECT_THAT(game.kinds(), IsEmpty());
}

TEST(JackDevice, PortsThatNameTheirSpeakersAreConnectedByName) {
  JackServer server({.channels = 6});
  server.use();
  const SoundCard speakers("Cinema", "playback_FL", "playback_FR", "playback_SL", "playback_SR",
                           "playback_LFE", "playback_FC");
  Game game({.device = "Cinema", .speakers = Speakers::automatic});
  EXPECT_EQ(game->speakers(), Speakers::surround_5_1);
  game->play(numbered_channels(6), {.loop = true});
  ASSERT_TRUE(game.runs_for(2048));
  expect_numbers(server.record(1s, "Cinema")(), {1, 2, 5, 6, 4, 3});
}

TEST(JackDevice, PatchingTheSoundElsewhereIsNoLoss) {
  JackServer server;
  server.use();
  Game game;
  ASSERT_EQ(run({"jack_disconnect", "Mixtide:out_0", "system:playback_1"}).status, 0);
  ASSERT_TRUE(game.runs_for(9600));
  EXPECT_THAT(connections(), HasSubstr("Mixtide:out_0\nMixtide:out_1\n"));
  EXPECT_THAT(game.kinds(), IsEmpty());
}

TEST(JackDevice, TheServersRateIsFollowed) {
  JackServer server({.program = MIXTIDE_JACK_SWITCHER});
  server.use();
  const SoundCard speakers("Speakers");
  Game game({.device = "Speakers"});
  game.loop_tone();
  EXPECT_EQ(game->device_status().rate, 48000);
  server.signal(SIGUSR1);
  ASSERT_TRUE(eventually([&] { return game->device_status().rate == 44100; }));
  EXPECT_NEAR(tone_level(server.record(1s, "Speakers")(), {.rate = 44100}), 0.5, 0.002);
  EXPECT_THAT(game.kinds(), IsEmpty());
}

// Where ALSA has a default, as on any real machine, PortAudio joins the server too, and stays for the life of
// the process.
TEST(JackDeviceDeathTest, TheServerThatPortAudioJoinedEndsAndComesBack) {
  const auto play = [] {
    JackServer server;
    server.configure_alsa("pcm.!default { type hw; card 31 }\n");
    server.use();
    Game game;
    game.loop_tone();
    EXPECT_EQ(connections(), connected_to("system"));
    server.start();
    EXPECT_THAT(game.kinds(2), ElementsAre(lost, restored));
    EXPECT_NEAR(tone_level(server.record(1s)(), server.options()), 0.5, 0.002);
    server.stop();
    EXPECT_THAT(must(list_devices()), IsEmpty());
  };
  EXPECT_EXIT((play(), std::exit(HasFailure() ? 1 : 0)), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace mixtide::test
