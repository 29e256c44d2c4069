// CocosDenshion::SimpleAudioEngine. Nothing here calls update(), because its games do not.
#include <gtest/gtest.h>
#include <mixtide/cocos/SimpleAudioEngine.h>

#include <set>

#include <mixtide/cocos.hpp>

#include "io/src/cocos/effect_ids.hpp"
#include "tests/support/audio_files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sound_servers.hpp"

namespace mixtide::test {
namespace {

using CocosDenshion::SimpleAudioEngine;

class Cocos : public testing::Test {
 protected:
  Cocos() {
    write_wav(folder / "left.wav", interleave(Samples(4800, 0.25f), Samples(4800, 0)), 48000, 2);
    write_wav(folder / "right.wav", interleave(Samples(4800, 0), Samples(4800, 0.25f)), 48000, 2);
    Samples rising(24000);
    for (std::size_t i = 0; i < rising.size(); ++i) rising[i] = i / 24000.0f;
    write_wav(folder / "rising.wav", interleave(rising, rising), 48000, 2);
    cocos::configure(options);
  }
  ~Cocos() override { SimpleAudioEngine::end(); }

  static Engine& engine() { return *must(cocos::engine()); }
  static Samples render(std::size_t frames) {
    Samples samples(2 * frames);
    engine().render(samples);
    return samples;
  }
  using Levels = std::pair<float, float>;
  /// Left and right, 1,024 frames on, when any default ramp is over.
  static Levels levels() {
    const Samples samples = render(1024);
    return {samples[2046], samples[2047]};
  }

  TempDir folder;
  EngineOptions options{.output = Output::offline, .voices = 32, .limiter = false, .root = folder.path()};
  SimpleAudioEngine* audio = SimpleAudioEngine::getInstance();
};

TEST_F(Cocos, ALoopOutlivesAThousandOtherEffects) {
  const unsigned loop = audio->playEffect("left.wav", true);
  std::set<unsigned> ids{0, loop};
  for (int i = 0; i < 1000; ++i) {
    ASSERT_TRUE(ids.insert(audio->playEffect("right.wav")).second) << "ids are new, and never 0";
    ASSERT_EQ(channel(render(32), 0), Samples(32, 0.25f)) << "after " << i;
  }
  EXPECT_GT(engine().stats().stolen, 900U);
  audio->stopEffect(loop);
  EXPECT_EQ(levels().first, 0);
}

TEST_F(Cocos, OneFileHasManyIdsAndUnloadingStopsThem) {
  const unsigned first = audio->playEffect("left.wav", true);
  audio->playEffect("left.wav", true);
  audio->playEffect("left.wav", true);
  audio->playEffect("right.wav", true);
  EXPECT_EQ(levels(), Levels(0.75f, 0.25f));
  audio->stopEffect(first);
  EXPECT_EQ(levels(), Levels(0.5f, 0.25f));
  audio->unloadEffect("left.wav");
  EXPECT_EQ(levels(), Levels(0, 0.25f));
}

TEST_F(Cocos, CallsOnAllEffectsReachSinglePausesAndSpareTheMusic) {
  audio->playBackgroundMusic("right.wav", true);
  const unsigned first = audio->playEffect("left.wav", true);
  const unsigned second = audio->playEffect("left.wav", true);
  audio->pauseEffect(first);
  EXPECT_EQ(levels(), Levels(0.25f, 0.25f));
  audio->pauseAllEffects();
  EXPECT_EQ(levels(), Levels(0, 0.25f));
  audio->playEffect("left.wav", true, 1, 0, 0.5f);
  audio->resumeEffect(second);
  EXPECT_EQ(levels(), Levels(0.375f, 0.25f));

  audio->pauseBackgroundMusic();
  audio->resumeAllEffects();
  EXPECT_EQ(levels(), Levels(0.625f, 0));
  audio->resumeBackgroundMusic();
  audio->stopAllEffects();
  EXPECT_EQ(levels(), Levels(0, 0.25f));
}

TEST_F(Cocos, PitchPanAndGainApply) {
  write_wav(folder / "tone.wav", sine(500, 0.8, 9600));
  audio->playEffect("tone.wav", false, 2, 1, 0.5f);
  const Samples mix = render(4096);
  EXPECT_LT(peak(channel(mix, 0)), 1e-6);
  EXPECT_NEAR(fit_tone(slice(channel(mix, 1), 100), 1000).amplitude, 0.4, 0.004);
}

TEST_F(Cocos, VolumesStartAtOneAndReachWhatIsPlaying) {
  EXPECT_EQ(audio->getBackgroundMusicVolume(), 1);
  EXPECT_EQ(audio->getEffectsVolume(), 1);
  audio->playBackgroundMusic("right.wav", true);
  audio->playEffect("left.wav", true);
  EXPECT_EQ(levels(), Levels(0.25f, 0.25f));
  audio->setBackgroundMusicVolume(0.5f);
  audio->setEffectsVolume(0.25f);
  EXPECT_EQ(levels(), Levels(0.0625f, 0.125f));
  audio->setEffectsVolume(7);
  EXPECT_EQ(audio->getEffectsVolume(), 1);
  EXPECT_EQ(audio->getBackgroundMusicVolume(), 0.5f);
}

TEST_F(Cocos, MusicLoopsOnlyWhenAsked) {
  audio->preloadBackgroundMusic("left.wav");
  EXPECT_TRUE(audio->willPlayBackgroundMusic());
  EXPECT_FALSE(audio->isBackgroundMusicPlaying());
  audio->playBackgroundMusic("left.wav");
  EXPECT_TRUE(audio->isBackgroundMusicPlaying());
  EXPECT_EQ(std::ranges::count(render(12000), 0.25f), 4800);
  EXPECT_FALSE(audio->isBackgroundMusicPlaying());

  audio->playBackgroundMusic("left.wav", true);
  render(12000);
  EXPECT_EQ(levels().first, 0.25f);
  audio->pauseBackgroundMusic();
  EXPECT_FALSE(audio->isBackgroundMusicPlaying());
}

TEST_F(Cocos, RewindingRestartsTheTrackUntilItIsReleased) {
  constexpr double after_1024_frames = 1023 / 24000.0;
  audio->playBackgroundMusic("rising.wav");
  render(12800);
  audio->rewindBackgroundMusic();
  EXPECT_NEAR(levels().first, after_1024_frames, 0.011);
  render(25600);
  audio->rewindBackgroundMusic();
  EXPECT_NEAR(levels().first, after_1024_frames, 1e-6) << "after its end";
  audio->stopBackgroundMusic();
  audio->rewindBackgroundMusic();
  EXPECT_NEAR(levels().first, after_1024_frames, 1e-6) << "straight after a stop";
  audio->stopBackgroundMusic(true);
  audio->rewindBackgroundMusic();
  EXPECT_EQ(levels().first, 0);
}

TEST_F(Cocos, APreloadedEffectStaysUntilItIsUnloaded) {
  audio->preloadEffect("left.wav");
  audio->preloadEffect("right.wav");
  engine().trim_cache();
  EXPECT_EQ(engine().cache_stats().count, 2U);
  audio->unloadEffect("left.wav");
  EXPECT_EQ(engine().cache_stats().count, 1U);
}

TEST_F(Cocos, EndClosesTheEngineAndTheNextCallOpensAFreshOne) {
  const unsigned old = audio->playEffect("left.wav", true);
  audio->setEffectsVolume(0.5f);
  SimpleAudioEngine::end();
  SimpleAudioEngine::end();
  SimpleAudioEngine::sharedEngine()->playEffect("right.wav", true);
  audio->stopEffect(old);
  EXPECT_EQ(levels(), Levels(0, 0.25f));
}

TEST_F(Cocos, BadPathsAndOptionsAreLoggedAndHarmless) {
  std::string log;
  options.log = [&](std::string_view message) { log += message; };
  cocos::configure(options);
  audio->stopEffect(audio->playEffect(nullptr));
  audio->playBackgroundMusic(nullptr);
  audio->preloadEffect(nullptr);
  audio->unloadEffect(nullptr);
  EXPECT_NE(audio->playEffect("gone.wav"), 0U);
  EXPECT_EQ(levels(), Levels(0, 0));
  audio->stopAllEffects();
  EXPECT_NE(log.find("gone.wav"), std::string::npos) << log;

  SimpleAudioEngine::end();
  options.mix = folder / "no-mix.json";
  cocos::configure(options);
  EXPECT_NE(audio->playEffect("left.wav"), 0U);
  EXPECT_FALSE(audio->willPlayBackgroundMusic());
  EXPECT_NE(log.find("no-mix.json"), std::string::npos) << log;
  EXPECT_FALSE(cocos::engine());
}

#ifndef _WIN32  // It plays on JACK.
TEST_F(Cocos, AColdEffectIsHeardOnADeviceWithNoFurtherCall) {
  JackServer server;
  server.use();
  cocos::configure({.root = folder.path()});
  const auto heard = server.listen();
  audio->playEffect("left.wav", true);
  EXPECT_TRUE(eventually([&] { return peak(heard()) > 0.24; }));
  SimpleAudioEngine::end();
}
#endif

TEST_F(Cocos, TheListOfIdsStaysWithinTheEffectsAlive) {
  detail::EffectIds ids;
  const Voice loop = engine().play("left.wav", {.loop = true});
  const unsigned id = ids.add(loop);
  for (int i = 0; i < 10000; ++i) ids.add(Voice{});
  EXPECT_LE(ids.size(), 4U);
  EXPECT_EQ(ids.find(id), loop);
}

}  // namespace
}  // namespace mixtide::test
