// The device layer's parts that need no server.
#include <gmock/gmock.h>

#include <thread>

#include <mixtide/mixer.hpp>

#include "io/src/device/device_choice.hpp"
#include "io/src/device/device_news.hpp"
#include "io/src/device/feed.hpp"
#include "io/src/device/silent_output.hpp"
#include "tests/support/results.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

const std::vector<DeviceInfo> folder{{.index = 0, .name = "HDA Intel: HDMI 1 (hw:0,3)"},
                                     {.index = 1, .name = "sysdefault"},
                                     {.index = 2, .name = "default", .is_default = true},
                                     {.index = 3, .name = "Kopfhörer: USB Audio (hw:7,0)"}};

detail::PlaybackClock& unread_clock() {
  static detail::PlaybackClock clock(detail::Scheduler::system(), 48000);
  return clock;
}

TEST(DeviceChoice, TakesAnIndexANameOrAPartOfOne) {
  const std::pair<const char*, int> cases[]{{"", 2},     {"1", 1},    {"default", 2},  {"sysd", 1},
                                            {"hdmi", 0}, {"hw:7", 3}, {"Kopfhörer", 3}};
  for (const auto& [wanted, index] : cases)
    EXPECT_EQ(must(detail::choose_device(folder, wanted)).index, index) << wanted;
}

TEST(DeviceChoice, SaysWhatThereIs) {
  EXPECT_EQ(failure(detail::choose_device(folder, "fault")),
            R"("fault" fits several sound devices: 1 "sysdefault", 2 "default")");
  // A number is never part of a name, although one name has a 7.
  for (const char* wanted : {"7", "99999999999999999999", "-1", "{}"})
    EXPECT_THAT(failure(detail::choose_device(folder, wanted)),
                testing::HasSubstr("there are: 0 \"HDA Intel"))
        << wanted;
}

TEST(DeviceNews, KeepsTheLatestEventsIfNobodyAsks) {
  detail::DeviceNews news;
  for (int i = 0; i < 1000; ++i) news.post(EventKind::warning, std::to_string(i));
  const std::vector<Event> events = news.take_events();
  ASSERT_EQ(events.size(), 64);
  EXPECT_EQ(events.back().message, "999");
  EXPECT_TRUE(news.take_events().empty());
}

class DeviceFeed : public testing::Test {
 protected:
  DeviceFeed() {
    mixer.play(must(Clip::from_samples(Samples(2000, 0.5f), {.channels = 2})), {.loop = true});
    feed.set_format(48000, {});
  }

  /// The left channel of some callbacks of 100 frames.
  Samples callbacks(int count) {
    Samples samples(count * 200, 9.0f);
    for (int i = 0; i < count; ++i) feed.fill(&samples[i * 200], 100, false);
    return channel(samples, 0);
  }

  Mixer mixer = must(Mixer::create({.quantum = 32, .limiter = false}));
  detail::Feed feed;
};

TEST_F(DeviceFeed, RendersOnlyWhileItIsLentTheRenderer) {
  EXPECT_EQ(callbacks(1), Samples(100));
  EXPECT_EQ(mixer.now(), 0);
  feed.lend(mixer.renderer(), unread_clock(), false);
  EXPECT_EQ(callbacks(8), Samples(800, 0.5f));
  feed.take_back();
  EXPECT_EQ(callbacks(1), Samples(100));
  EXPECT_EQ(mixer.now(), 800);
}

TEST_F(DeviceFeed, FadesOverFiveMillisecondsAndRendersNoFurther) {
  feed.lend(mixer.renderer(), unread_clock(), true);
  const Samples in = callbacks(4);
  feed.fade_out();
  const Samples out = callbacks(4);
  for (int i = 0; i < 400; ++i) {
    const double gain = std::min(1.0, (i + 1) / 240.0);
    ASSERT_NEAR(in[i], 0.5 * gain, 1e-6) << i;
    ASSERT_NEAR(out[i], 0.5 * (1 - gain), 1e-6) << i;
  }
  EXPECT_TRUE(feed.faded_out());
  EXPECT_EQ(mixer.now(), 400 + 240);
}

TEST_F(DeviceFeed, HandsTheRendererBetweenThreadsThatNeverStop) {
  std::vector<detail::Feed> feeds(100);
  for (detail::Feed& each : feeds) each.set_format(48000, {});
  std::atomic<bool> done = false;
  std::atomic<Frames> sounded = 0;
  const auto stream = [&](std::size_t first) {
    while (!done) {
      for (std::size_t i = first; i < feeds.size(); i += 2) {
        float samples[64];
        feeds[i].fill(samples, 32, false);
        sounded += std::ranges::count_if(samples, [](float sample) { return sample != 0; }) / 2;
      }
      std::this_thread::yield();
    }
  };
  std::thread even(stream, 0);
  std::thread odd(stream, 1);
  for (detail::Feed& each : feeds) {
    const Frames before = mixer.now();
    each.lend(mixer.renderer(), unread_clock(), false);
    while (mixer.now() == before) std::this_thread::yield();
    each.take_back();
  }
  done = true;
  even.join();
  odd.join();
  // Every frame rendered went to one stream, but for the silent last frame of any fade that got to its end.
  EXPECT_NEAR(mixer.now() - mixer.renderer().buffered_frames() - sounded, 50, 50);
}

TEST(SilentOutput, KeepsThePaceAndMakesUpForAtMostTwoSeconds) {
  Mixer mixer = must(Mixer::create());
  Clock::time_point now{};
  detail::SilentOutput silence({}, now);
  for (int i = 0; i < 1000; ++i) silence.advance(mixer.renderer(), unread_clock(), now += 10'010us);
  EXPECT_NEAR(mixer.now(), 480480, 128);
  now += 1h;
  for (int i = 0; i < 100; ++i) silence.advance(mixer.renderer(), unread_clock(), now);
  EXPECT_NEAR(mixer.now(), 480480 + 96000, 128);
}

TEST(LoadMeter, GivesTheRecentShareOfRealTime) {
  detail::LoadMeter meter(48000);
  EXPECT_EQ(meter.load(), 0);
  Seconds inside{0};
  const auto start = Clock::now();
  meter.time(4800, [&] {
    for (const auto begun = Clock::now(); inside < 30ms;) inside = Clock::now() - begun;
  });
  const Seconds outside = Clock::now() - start;
  EXPECT_GE(meter.load(), 0.9 * inside.count() / 0.1);
  EXPECT_LE(meter.load(), 1.1 * outside.count() / 0.1);
  for (int i = 0; i < 20; ++i) meter.time(4800, [] {});
  EXPECT_LT(meter.load(), 0.03);
}

}  // namespace
}  // namespace mixtide::test
