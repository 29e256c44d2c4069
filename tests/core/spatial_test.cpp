// Distance, spatial pan and emitters.
#include <cmath>

#include "core/src/internal/change.hpp"
#include "core/src/internal/mixer_hooks.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

/// The gain and pan of a mono voice of level 1, from one stereo frame.
std::pair<double, double> gain_and_pan(const Samples& out, std::size_t frame) {
  const double left = out[2 * frame], right = out[2 * frame + 1];
  return {std::hypot(left, right), std::atan2(right, left) * 4 / std::numbers::pi - 1};
}

Clip one() {
  return mono_clip(Samples(100, 1));
}

TEST(Falloff, FollowsItsThreeFormulas) {
  const auto gain = [](Attenuation model, float d, float rolloff = 1) {
    return distance_gain(d, {100, 1000, model, rolloff});
  };
  EXPECT_FLOAT_EQ(gain(Attenuation::linear, 550), 0.5f);
  EXPECT_FLOAT_EQ(gain(Attenuation::linear, 800, 2), 0);
  EXPECT_FLOAT_EQ(gain(Attenuation::inverse, 250), 0.4f);
  EXPECT_FLOAT_EQ(gain(Attenuation::inverse, 250, 2), 0.25f);
  EXPECT_FLOAT_EQ(gain(Attenuation::exponential, 400, 0.5f), 0.5f);
  EXPECT_FLOAT_EQ(gain(Attenuation::inverse, 977.5f), 0.5f * 100 / 977.5f);
  for (const auto model : {Attenuation::linear, Attenuation::inverse, Attenuation::exponential}) {
    EXPECT_EQ(gain(model, 30), 1);
    EXPECT_EQ(gain(model, 1001, 0.1f), 0);
    EXPECT_EQ(gain(model, NAN), 0);
    EXPECT_EQ(distance_gain(40, {100, 50, model}), 1);
    EXPECT_EQ(distance_gain(0, {0, 0, model}), 1);
  }
  EXPECT_EQ(distance({1, 2, 3}, {3, 5, 9}), 7);
  EXPECT_EQ(spatial_pan({}, {}, 0), 0);
}

TEST(Spatial, HasItsGainFromTheFirstFrameAndWarnsOnceOfNoListener) {
  Rig rig;
  rig.play(one(), {.position = Position{0, 250}});
  EXPECT_NEAR(gain_and_pan(rig.stereo(128), 0).first, 0.4, 1e-6);
  rig.play(one(), {.position = Position{}});
  rig.run(128);
  EXPECT_EQ(rig.count(EventKind::warning), 1);
}

TEST(Spatial, PanTurnsWithTheListener) {
  Rig rig;
  rig.set_listener({});
  const Voice voice = rig.play(one(), {.loop = true, .position = Position{600, 0}});
  EXPECT_NEAR(gain_and_pan(rig.stereo(128), 0).second, 0.6, 1e-5);
  rig.set_listener({.angle = std::numbers::pi_v<float>});
  EXPECT_NEAR(gain_and_pan(rig.stereo(1024), 1023).second, -0.6, 1e-5);
  rig.set_listener({{600, -300}, std::numbers::pi_v<float> / 2});
  EXPECT_NEAR(gain_and_pan(rig.stereo(1024), 1023).second, 0.3, 1e-5);
  rig.set_listener({{5000, 0}});
  EXPECT_EQ(rig.run(1024).back(), 0);
  EXPECT_TRUE(voice.is_virtual());
  EXPECT_EQ(rig.count(EventKind::warning), 0);
}

TEST(Spatial, ASlowMoveFollowsItsPathAndAJumpDoesNot) {
  Rig rig;
  const Voice voice = rig.play(one(), {.loop = true, .position = Position{-2000, 0}});
  rig.run(128);
  voice.set_position({2000, 0}, 1s);
  const Samples out = rig.stereo(48000);
  EXPECT_NEAR(gain_and_pan(out, 24000).first, 1, 1e-3);
  EXPECT_NEAR(gain_and_pan(out, 30000).first, 0.2, 1e-3);
  EXPECT_NEAR(gain_and_pan(out, 30000).second, 0.5, 1e-3);
  EXPECT_LT(max_step(rig.heard), 1e-3);
  voice.set_position({-2000, 0});
  EXPECT_EQ(peak(rig.run(2000)), 0);
}

class OneClip : public SoundLibrary {
  Clip clip(std::string_view /*name*/) override { return one(); }
};

TEST(Emitter, SendsOnlyWhatChanged) {
  OneClip library;
  BasicRig rig(must(detail::create_mixer({.limiter = false}, {.library = &library, .journal = true})));
  int changes = 0;
  rig.run(128);
  detail::take_changes(rig);
  Emitter emitter(rig);
  EmitterSettings settings{
      .sound = "hum", .loop = true, .play_on_awake = true, .spatial = true, .position = {0, 250}};
  const auto frames = [&] {
    for (int i = 0; i < 8; ++i) {
      emitter.set(settings);
      rig.run(128);
    }
    changes += static_cast<int>(detail::take_changes(rig).size());
    return gain_and_pan(rig.stereo(128), 0).first;
  };
  EXPECT_NEAR(frames(), 0.4, 1e-6);
  EXPECT_EQ(changes, 1);
  settings.volume = 0.5f;
  settings.position = {0, 500};
  EXPECT_NEAR(frames(), 0.1, 1e-6);
  EXPECT_EQ(changes, 3);
  settings.spatial = false;
  EXPECT_NEAR(frames(), 0.5, 1e-6);
  settings.enabled = false;
  EXPECT_EQ(frames(), 0);
  settings.enabled = true;
  EXPECT_NEAR(frames(), 0.5, 1e-6);
  emitter = {};
  EXPECT_EQ(frames(), 0);
}

TEST(Emitter, PlaysAOneShotOnceAndMayOutliveItsMixer) {
  Emitter emitter;
  {
    Rig rig({}, std::make_unique<OneClip>());
    emitter = Emitter(rig);
    for (int i = 0; i < 10; ++i) {
      emitter.set({.sound = "ping", .volume = 1 - i / 20.0f, .play_on_awake = true});
      rig.run(128);
    }
    EXPECT_EQ(rig.stats().played, 1);
    EXPECT_TRUE(emitter.play().playing());
  }
  emitter.set({.sound = "pong", .play_on_awake = true});
  EXPECT_EQ(emitter.play(), Voice());
}

}  // namespace
}  // namespace mixtide::test
