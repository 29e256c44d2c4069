// Which speaker each channel of a mix reaches, on mock devices.
#include <numbers>

#include "tests/io/device/game.hpp"
#include "tests/io/device/mock_machine.hpp"

namespace mixtide::test {
namespace {

class SurroundDevices : public testing::Test {
 protected:
  void start(Speakers layout, const std::string& device = "") {
    engine.emplace(must(machine.open({.device = device, .speakers = layout})));
    engine->play(numbered_channels(channels_of(engine->speakers())), {.loop = true});
    machine.run(*engine, 100ms);
  }

  static constexpr double h = std::numbers::sqrt2 / 2;
  MockMachine machine;
  std::optional<Engine> engine;
};

TEST_F(SurroundDevices, EachChannelReachesItsSpeaker) {
  using detail::named_wiring, detail::usual_alsa_wiring, detail::wav_wiring;
  using Names = std::vector<std::string>;
  const std::tuple<Speakers, detail::Wiring, std::vector<double>> cases[]{
      {Speakers::surround_5_1, wav_wiring(6), {1, 2, 3, 4, 5, 6}},
      {Speakers::surround_5_1, usual_alsa_wiring(6), {1, 2, 5, 6, 3, 4}},
      {Speakers::surround_7_1, usual_alsa_wiring(8), {1, 2, 5, 6, 3, 4, 7, 8}},
      {Speakers::surround_5_1, wav_wiring(10), {1, 2, 3, 4, 5, 6, 0, 0, 0, 0}},
      {Speakers::quad, wav_wiring(6), {1, 2, 0, 0, 3, 4}},
      {Speakers::quad, usual_alsa_wiring(6), {1, 2, 3, 4, 0, 0}},
      {Speakers::stereo, named_wiring(Names{"aux", "in_FR", "in_FL"}), {0, 2, 1}},
      {Speakers::quad,
       named_wiring(Names{"rear-left", "rear-right", "front-left", "front-right"}),
       {3, 4, 1, 2}},
      {Speakers::quad, named_wiring(Names{"in_1", "in_2", "in_rr", "in_4"}), {1, 2, 3, 4}},
      // Too few: the centre goes to the front pair 3 dB down, and the LFE is dropped.
      {Speakers::surround_5_1, usual_alsa_wiring(5), {1 + 3 * h, 2 + 3 * h, 5, 6, 0}},
      {Speakers::surround_5_1, wav_wiring(2), {1 + 8 * h, 2 + 9 * h}},
      {Speakers::surround_5_1, wav_wiring(1), {1.5 + 8.5 * h}}};
  MockDevice& device = machine.plug_in({"Speakers"});
  for (const auto& [layout, wiring, numbers] : cases) {
    device.speakers = wiring;
    start(layout);
    expect_numbers(device.last_frame, numbers);
    EXPECT_EQ(engine->device_status().channels, wiring.size());
  }
}

TEST_F(SurroundDevices, TheFoldDownFollowsASwitchAndALoss) {
  MockDevice& cinema = machine.plug_in({.name = "Cinema", .speakers = detail::usual_alsa_wiring(6)});
  const MockDevice& laptop = machine.plug_in({"Laptop"});
  start(Speakers::surround_5_1, "Laptop");
  must(engine->switch_device(""));
  machine.run(*engine, 100ms);
  expect_numbers(cinema.last_frame, {1, 2, 5, 6, 3, 4});

  cinema.present = false;
  machine.run(*engine, 1s);
  ASSERT_EQ(engine->device_status().name, "Laptop");
  expect_numbers(laptop.last_frame, {1 + 8 * h, 2 + 9 * h});
  EXPECT_LT(max_step(slice(laptop.heard, laptop.heard.size() - 45'000, laptop.heard.size())), 0.002);

  cinema.present = true;
  cinema.last_frame.clear();
  must(engine->switch_device("Cinema"));
  machine.run(*engine, 100ms);
  expect_numbers(cinema.last_frame, {1, 2, 5, 6, 3, 4});
}

TEST_F(SurroundDevices, AutomaticTakesTheLayoutThatTheDeviceHasOnOpening) {
  start(Speakers::automatic);
  EXPECT_EQ(engine->speakers(), Speakers::stereo);

  machine.plug_in({"Laptop"});
  MockDevice& device = machine.plug_in({"Cinema"});
  const std::pair<int, Speakers> cases[]{{1, Speakers::stereo},       {2, Speakers::stereo},
                                         {32, Speakers::stereo},      {4, Speakers::quad},
                                         {8, Speakers::surround_7_1}, {6, Speakers::surround_5_1}};
  for (const auto& [channels, layout] : cases) {
    device.channels = channels;
    start(Speakers::automatic, "Cinema");
    EXPECT_EQ(engine->speakers(), layout) << channels;
  }
  expect_numbers(device.last_frame, {1, 2, 3, 4, 5, 6});
  EXPECT_FALSE(machine.open({.device = "Opera", .speakers = Speakers::automatic}));
}

}  // namespace
}  // namespace mixtide::test
