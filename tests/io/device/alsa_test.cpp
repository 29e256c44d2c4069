// ALSA's own devices, and what the library leaves to the process.
#include <alsa/asoundlib.h>
#include <jack/jack.h>

#include "io/src/device/backends/sound_system.hpp"
#include "tests/io/device/game.hpp"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define MIXTIDE_LEAK_CHECK
#endif
#endif

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using testing::IsEmpty;

TEST(AlsaDevice, ANullDefaultKeepsToRealTime) {
  using Clock = std::chrono::steady_clock;
  NoDevice machine;
  machine.configure_alsa("pcm.!default { type null }\n");
  machine.use();
  const auto before = Clock::now();
  Game game;
  const auto after = Clock::now();
  ASSERT_TRUE(game.runs_for(48000));
  const auto pace = [&](Clock::time_point start) {
    const double clock = static_cast<double>(game->now()) / 48000;
    return clock / Seconds(Clock::now() - start).count();
  };
  EXPECT_LT(pace(before), 1.1);
  EXPECT_TRUE(eventually([&] { return pace(after) > 0.9; }));
  EXPECT_EQ(game->device_status().state, DeviceState::running);
  EXPECT_EQ(game->device_status().name, "default");
  EXPECT_THAT(game.kinds(), IsEmpty());
}

TEST(AlsaDevice, OnePluggedInWhileAnotherPlaysIsListedAndSwitchedTo) {
  PulseServer server;
  server.use();
  Game game({.buffer = safe_buffer});
  game.loop_tone();
  EXPECT_EQ(must(list_devices()).size(), 1);
  EXPECT_EQ(game->device_status().state, DeviceState::running);

  server.plug_in_headphones();
  EXPECT_EQ(must(list_devices()).size(), 2);
  ASSERT_TRUE(game.runs_for(3 * safe_buffer));
  ASSERT_TRUE(eventually([&] { return server.streams() == 1; }));
  ASSERT_TRUE(game.runs_for(3 * safe_buffer));
  EXPECT_NEAR(tone_level(server.record(1s)(), server.options()), 0.5, 0.002);
  must(game->switch_device("headphones"));
  EXPECT_TRUE(eventually([&] { return server.streams(0) == 0 && server.streams(1) == 1; }));
  EXPECT_THAT(game.kinds(), IsEmpty());
}

// The server's channels are front, rear, centre, LFE and side.
TEST(AlsaDevice, SurroundReachesTheRightSpeakersOfPulseAudio) {
  PulseServer server({.channels = 8});
  server.use();
  const std::pair<Speakers, std::vector<double>> cases[]{{Speakers::surround_5_1, {1, 2, 5, 6, 3, 4, 0, 0}},
                                                         {Speakers::surround_7_1, {1, 2, 5, 6, 3, 4, 7, 8}}};
  for (const auto& [layout, numbers] : cases) {
    Game game({.buffer = safe_buffer, .speakers = layout});
    game->play(numbered_channels(channels_of(layout)), {.loop = true});
    ASSERT_TRUE(game.runs_for(3 * safe_buffer));
    EXPECT_EQ(game->device_status().channels, channels_of(layout));
    expect_numbers(server.record(1s)(), numbers);
  }
  // It claims 32 channels, whatever it plays on.
  EXPECT_EQ(Game({.speakers = Speakers::automatic})->speakers(), Speakers::stereo);
}

TEST(AlsaDevice, APlugIsTakenForTheCardBehindIt) {
  for (const int channels : {2, 6}) {
    NoDevice machine;
    std::string bindings;
    for (int i = 0; i < channels; ++i)
      bindings += "bindings." + std::to_string(i) + " { slave a; channel " + std::to_string(i) + " }\n";
    machine.configure_alsa(
        "pcm.!default { type plug; slave.pcm { type multi; slaves.a { pcm { type null }; channels " +
        std::to_string(channels) + " }\n" + bindings + "} }\n");
    machine.use();
    EXPECT_EQ(detail::sound_system::wiring("default", 128), detail::usual_alsa_wiring(channels));
  }
}

TEST(AlsaDevice, ACardsOwnChannelMapIsFollowed) {
#ifdef MIXTIDE_LEAK_CHECK
  const __lsan::ScopedDisabler
      unchecked;  // ALSA's null device never frees the map that it is configured with.
#endif
  NoDevice machine;
  machine.configure_alsa("pcm.!default { type null; chmap [ \"FL,FR,FC,LFE,RL,RR\" ] }\n");
  machine.use();
  EXPECT_EQ(detail::sound_system::wiring("A card (default)", 6), detail::wav_wiring(6));
  EXPECT_EQ(detail::sound_system::wiring("default", 8), detail::usual_alsa_wiring(8));
}

TEST(AlsaDevice, AnEmptyConfigurationIsNoDevice) {
  NoDevice machine;
  machine.configure_alsa("");
  machine.use();
  EXPECT_THAT(must(list_devices()), IsEmpty());
}

TEST(DeviceLayer, LeavesTheProcessHandlersAloneAndKeepsAlsaQuiet) {
  NoDevice machine;
  machine.configure_alsa("pcm.!default { type hw; card nowhere }\n");
  machine.use();
  const auto alsa_handler = snd_lib_error;
  const auto jack_handler = jack_error_callback;
  testing::internal::CaptureStderr();
  Game().close();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::Not(testing::HasSubstr("ALSA lib")));
  EXPECT_EQ(snd_lib_error, alsa_handler);
  EXPECT_EQ(jack_error_callback, jack_handler);
}

}  // namespace
}  // namespace mixtide::test
