// Where the C API meets other threads: custom effects and sources, thread_safe, and a device.
#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "tests/io/capi/fixture.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {
namespace {

struct Custom {
  int rate = 0;
  int destroyed = 0;
  std::int64_t frames_left = 1000;
};

void count_destroy(void* user) {
  ++static_cast<Custom*>(user)->destroyed;
}

TEST_F(CApi, ACustomEffectLivesAsLongAsItsHandleOrItsChain) {
  Custom custom;
  auto callbacks = made(mixtide_effect_callbacks_init);
  callbacks.user = &custom;
  callbacks.destroy = count_destroy;
  callbacks.prepare = [](void* user, std::int32_t rate, std::int32_t) {
    static_cast<Custom*>(user)->rate = rate;
  };
  auto effect = made(mixtide_effect_init);
  effect.type = MIXTIDE_EFFECT_CUSTOM;
  EXPECT_EQ(mixtide_custom_effect_create(engine, &callbacks, &effect.custom), MIXTIDE_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(std::exchange(custom.destroyed, 0), 1);

  callbacks.process = [](void*, float* const* channels, std::int32_t count, std::int32_t frames) {
    for (int i = 0; i < frames; ++i) channels[count - 1][i] *= -0.5f;
  };
  EXPECT_OK(mixtide_custom_effect_create(engine, &callbacks, &effect.custom));
  EXPECT_OK(mixtide_bus_set_effects(engine, "sfx", &effect, 1, 0));
  EXPECT_OK(mixtide_custom_effect_release(engine, effect.custom));
  mixtide_play(engine, "dc.wav", &looping);
  EXPECT_EQ(level(), -0.25f);
  EXPECT_EQ(custom.rate, 48000);

  std::size_t count = 0;
  EXPECT_OK(mixtide_bus_list_effects(engine, "sfx", &effect, sizeof effect, 1, &count));
  EXPECT_OK(mixtide_bus_set_effects(engine, "sfx", &effect, 1, 0));
  EXPECT_EQ(level(), -0.25f);
  EXPECT_EQ(custom.destroyed, 0);
  EXPECT_OK(mixtide_bus_set_effects(engine, "sfx", nullptr, 0, MIXTIDE_UNSET));
  EXPECT_EQ(level(), 0.5f);
  EXPECT_EQ(custom.destroyed, 1);
  EXPECT_EQ(mixtide_bus_set_effects(engine, "sfx", &effect, 1, 0), MIXTIDE_ERROR_STALE);
  reopen();
}

TEST_F(CApi, APulledSourcePlaysUntilItFallsShort) {
  Custom custom;
  auto source = made(mixtide_source_callbacks_init);
  source.channels = 2;
  source.user = &custom;
  source.destroy = count_destroy;
  source.pull = [](void* user, float* samples, std::int64_t frames) {
    std::int64_t& left = static_cast<Custom*>(user)->frames_left;
    frames = std::min(frames, left);
    std::fill_n(samples, 2 * frames, 0.25f);
    left -= frames;
    return frames;
  };
  mixtide_play_source(engine, &source, nullptr);
  EXPECT_EQ(std::ranges::count(render(2048), 0.25f), 2000);
  EXPECT_EQ(custom.destroyed, 1);

  source.channels = 0;
  mixtide_play_source(engine, &source, nullptr);
  mixtide_play_source(nullptr, &source, nullptr);
  render(128);
  EXPECT_EQ(custom.destroyed, 3) << "after failures too";
  reopen();
}

TEST_F(CApi, AnotherThreadFeedsAPushSourceWithoutThreadSafe) {
  const mixtide_audio_format format{sizeof format, 48000, 2, 0, 0};
  mixtide_push_source source = 0;
  EXPECT_OK(mixtide_push_source_create(engine, &format, 1, &source));
  std::thread feeder([&] {
    const Samples packet(2 * 48, 0.25f);
    for (int i = 0; i < 200; ++i) mixtide_push_source_push(engine, source, packet.data(), packet.size());
  });
  for (int i = 0; i < 200; ++i) {
    mixtide_push_source other = 0;
    EXPECT_OK(mixtide_push_source_create(engine, nullptr, 0.01, &other));
  }
  feeder.join();
  EXPECT_EQ(mixtide_push_source_get_queued(engine, source), 9600);

  const mixtide_voice voice = mixtide_play_push_source(engine, source, nullptr);
  EXPECT_EQ(level(), 0.25f);
  EXPECT_EQ(render(12000).back(), 0);
  EXPECT_EQ(mixtide_push_source_get_underruns(engine, source), 1U);
  EXPECT_EQ(mixtide_voice_is_playing(engine, voice), 1);
  EXPECT_OK(mixtide_push_source_release(engine, source));
  render(2048);
  EXPECT_EQ(mixtide_voice_get_state(engine, voice), MIXTIDE_VOICE_ENDED);
}

TEST_F(CApi, WithThreadSafeEveryPlayOfEveryThreadEndsOnce) {
  options.output = MIXTIDE_OUTPUT_HOST;
  options.thread_safe = 1;
  options.voices = 16;
  reopen();
  std::atomic<int> ends = 0;
  const auto poll = [&] {
    for (const mixtide_event& event : events()) ends += event.kind == MIXTIDE_EVENT_VOICE_ENDED;
  };
  const auto game = [&] {
    for (int i = 0; i < 200; ++i) {
      mixtide_clip clip = 0;
      EXPECT_OK(mixtide_load(engine, "dc.wav", &clip));
      mixtide_voice_set_pan(engine, mixtide_play_clip(engine, clip, nullptr), 1, MIXTIDE_UNSET);
      EXPECT_OK(mixtide_clip_release(engine, clip));
      mixtide_update(engine);
      poll();
    }
  };
  {
    const std::jthread one(game), two(game), three(game);
    for (int i = 0; i < 100; ++i) render(128);
  }
  for (int i = 0; i < 100; ++i) render(1024);
  poll();
  EXPECT_EQ(ends, 600);
}

#ifndef _WIN32  // It plays on JACK.
TEST(CApiDevice, ListsPlaysSuspendsAndResumes) {
  JackServer server;
  server.use();
  mixtide_device_info device;
  std::size_t count = 0;
  EXPECT_OK(mixtide_list_devices(&device, sizeof device, 1, &count));
  ASSERT_EQ(count, 1U);
  EXPECT_STREQ(device.name, "system");

  mixtide_engine* engine = nullptr;
  EXPECT_OK(mixtide_open(nullptr, &engine));
  const auto state = [&] {
    mixtide_device_status status{};
    EXPECT_OK(mixtide_get_device_status(engine, &status, sizeof status));
    return status.state;
  };
  EXPECT_TRUE(eventually([&] { return mixtide_now(engine) > 0 && state() == MIXTIDE_DEVICE_RUNNING; }));
  EXPECT_NE(mixtide_switch_device(engine, "no such device"), MIXTIDE_OK);
  EXPECT_OK(mixtide_suspend_device(engine));
  EXPECT_TRUE(eventually([&] { return state() == MIXTIDE_DEVICE_SUSPENDED; }));
  EXPECT_OK(mixtide_resume_device(engine));
  EXPECT_TRUE(eventually([&] { return state() == MIXTIDE_DEVICE_RUNNING; }));
  mixtide_close(engine);
}
#endif

}  // namespace
}  // namespace mixtide::test
