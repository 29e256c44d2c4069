// Dated calls, scopes and cues.
#include "tests/support/allocations.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

/// Gives each name a level of its own: "3" is 3/16.
struct NumberedLevels : SoundLibrary {
  Clip clip(std::string_view name) override { return dc_clip(static_cast<float>(name[0] - '0') / 16, 2000); }
};

void fill_queue(const Voice& voice) {
  for (int i = 0; i < 20000; ++i) voice.set_pan(0);
}

TEST(Timeline, CallsForOneFrameKeepTheirOrder) {
  for (const Frames frame : {1280, 1300}) {
    Rig rig;
    rig.schedule_at(frame);
    const Voice resumed = rig.play(dc_clip(), {.loop = true});
    resumed.pause(200ms);
    resumed.resume();
    const Voice raised = rig.play(dc_clip(0.25f), {.loop = true});
    raised.set_volume(0.2f, 200ms);
    raised.set_volume(0.8f);
    const Samples heard = rig.run(24000);
    EXPECT_EQ(heard[frame - 1], 0);
    for (const float sample : slice(heard, frame)) ASSERT_FLOAT_EQ(sample, 0.5f + 0.25f * 0.8f) << frame;
  }
}

TEST(Timeline, APlayThatIsStoppedOnItsOwnFrameIsNeverHeard) {
  for (const Over over : {Over(), Over(0s), Over(5ms)}) {
    Rig rig;
    rig.at(200, [&] { rig.play(dc_clip()).stop(over); });
    EXPECT_EQ(peak(rig.run(1024)), 0);
  }
}

TEST(Timeline, ADatedPlayHoldsUpNothing) {
  Rig rig;
  const Voice other = rig.play(dc_clip(), {.loop = true});
  rig.run(1280);
  rig.schedule_at(rig.now() + 240001);
  rig.play(dc_clip(0.25f));
  rig.schedule_at(rig.now());
  other.stop();
  const Samples heard = rig.run(241000);
  EXPECT_LT(heard[1], 0.5f);
  EXPECT_EQ(peak(slice(heard, 240, 240001)), 0);
  EXPECT_EQ(heard[240001], 0.25f);
}

TEST(Timeline, ADateHoldsBehindAFullQueue) {
  Rig rig;
  const Voice early = rig.play(dc_clip(0.25f), {.loop = true});
  fill_queue(early);
  const Voice held = rig.play(dc_clip(0.125f), {.loop = true});
  rig.schedule_at(4864);
  rig.play(dc_clip(), {.loop = true});
  early.set_volume(0, 0s);
  held.set_volume(0, 0s);
  while (rig.now() < 6400) rig.run(128);
  EXPECT_EQ(rig.heard[4863], 0.375f);
  EXPECT_EQ(rig.heard[4864], 0.5f);
  EXPECT_EQ(rig.heard.back(), 0.5f);
}

TEST(Timeline, ADatedCallChangesNothingUntilItsFrame) {
  Rig rig({.voices = 1});
  const Voice old = rig.play(dc_clip(0.5f, 48000));
  Voice next;
  rig.at(1000, [&] { old.set_volume(0.5f, 0s); });
  rig.at(5000, [&] { next = rig.play(dc_clip(0.125f)); });
  EXPECT_EQ(old.volume(), 1);
  rig.run(4992);
  EXPECT_EQ(rig.heard[1023], 0.5f);
  EXPECT_EQ(rig.heard[1024], 0.25f);
  EXPECT_EQ(old.volume(), 0.5f);
  EXPECT_EQ(old.state(), VoiceState::playing);
  EXPECT_EQ(rig.run(1024).back(), 0.125f);
  EXPECT_EQ(rig.end_of(old).outcome, Outcome::stolen);
  EXPECT_EQ(rig.end_of(old).rival, next);
}

TEST(Timeline, ADatedPlayIsAdmittedByThePoolOfItsOwnFrame) {
  Rig rig({.voices = 1, .steal = StealPolicy::none});
  const Voice brief = rig.play(dc_clip(0.5f, 1000));
  Voice too_early;
  Voice in_time;
  rig.at(500, [&] { too_early = rig.play(dc_clip()); });
  rig.at(2000, [&] { in_time = rig.play(dc_clip(0.25f, 100)); });
  EXPECT_EQ(rig.run(4096)[2000], 0.25f);
  EXPECT_EQ(rig.end_of(brief).outcome, Outcome::finished);
  EXPECT_EQ(rig.end_of(too_early).outcome, Outcome::rejected);
  EXPECT_EQ(rig.end_of(too_early).frame, 500);
  EXPECT_EQ(rig.end_of(in_time).outcome, Outcome::finished);
}

TEST(Timeline, ADatedCallOnManyFindsTheVoicesOfItsFrame) {
  Rig rig;
  rig.at(2560, [&] { rig.stop_all(); });
  rig.at(5120, [&] { rig.play(dc_clip(0.25f)); });
  rig.run(1280);
  rig.play(dc_clip(), {.loop = true});
  rig.run(5120);
  EXPECT_EQ(rig.heard[2559], 0.5f);
  EXPECT_EQ(rig.heard[5119], 0);
  EXPECT_EQ(rig.heard[5120], 0.25f);

  Voice later;
  rig.at(rig.now() + 1000, [&] { later = rig.play(dc_clip()); });
  rig.stop_all();
  EXPECT_EQ(peak(slice(rig.run(2048), 240)), 0);
  EXPECT_EQ(rig.end_of(later).outcome, Outcome::stopped);
}

TEST(Timeline, AnUndatedCallFollowsThoseThatHaveComeDue) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(), {.loop = true});
  rig.at(1270, [&] { voice.set_volume(0.25f, 0s); });
  rig.at(1280, [&] { voice.set_volume(0.5f, 0s); });
  rig.run(1280);
  voice.set_volume(0.75f, 0s);
  EXPECT_EQ(rig.run(128).front(), 0.375f);
  EXPECT_EQ(voice.volume(), 0.75f);
}

TEST(Timeline, ScopesPutTheDateBack) {
  Rig rig;
  rig.schedule_at(3000);
  rig.at(2000, [&] {
    rig.at(1000, [&] { rig.play(dc_clip(0.0625f)); });
    rig.play(dc_clip(0.125f));
  });
  rig.together([&] { rig.schedule_at(0); });
  rig.play(dc_clip(0.25f));
  const Samples heard = rig.run(3072);
  for (const auto& [frame, level] : {std::pair{1000, 0.0625f}, {2000, 0.125f}, {3000, 0.25f}})
    EXPECT_EQ(heard[frame] - heard[frame - 1], level) << frame;
}

TEST(Timeline, NestedScopesForOneFrameKeepTheirOrder) {
  Rig rig;
  const Voice voice = rig.play(dc_clip(), {.loop = true});
  const auto book = [&](Frames frame) {
    return rig.at(frame, [&] {
      voice.set_volume(0.25f, 0s);
      rig.at(frame, [&] { voice.set_volume(0.5f, 0s); });
      rig.together([&] { voice.set_volume(0.75f, 0s); });
    });
  };
  book(1280);
  EXPECT_TRUE(book(2560).cancel());
  const Samples heard = rig.run(3840);
  EXPECT_EQ(heard[1280], 0.375f);
  EXPECT_EQ(heard[2560], 0.25f) << "the inner cue is one of its own";
}

TEST(Timeline, ACancelledCueLeavesNoTrace) {
  const auto hear = [](bool with_cue) {
    Rig rig({.voices = 2}, std::make_unique<NumberedLevels>());
    must(rig.define_sound("any",
                          {.files = {"1", "2", "3", "4", "5"}, .volume = Range{0.5f, 1}, .cooldown = 10ms}));
    const Voice loop = rig.play(sine_clip(), {.loop = true});
    rig.play_music(sine_clip(), {.pitch = 1.5f});
    rig.at(2000, [&] { rig.bus("sfx").set_effects({Filter{}}); });
    std::vector<Voice> plays;
    const Cue cue = rig.at(1000, [&] {
      if (!with_cue) return;
      plays = {rig.play("any", {.priority = 9}), rig.play_music(dc_clip())};
      loop.stop();
      must(rig.create_bus("cave"));
      plays.push_back(rig.play(dc_clip(), {.bus = "cave"}));
      rig.bus("sfx").set_effects({Reverb{}});
      rig.bus("master").set_volume(0.1f);
      rig.set_listener({{500, 0}});
    });
    rig.run(896);
    EXPECT_EQ(cue.cancel(), with_cue);
    EXPECT_FALSE(cue.cancel());
    rig.play("any", {.priority = 1});
    rig.run(4800);
    for (const Voice voice : plays) EXPECT_EQ(rig.end_of(voice).outcome, Outcome::stopped);
    EXPECT_FALSE(rig.bus("cave"));
    EXPECT_EQ(rig.listener(), Listener{});
    return rig.heard;
  };
  EXPECT_EQ(max_difference(hear(true), hear(false)), 0);
}

TEST(Timeline, ACueThatHasBeenHeardCannotBeCancelled) {
  Rig rig;
  const Cue cue = rig.at(100, [&] { rig.play(dc_clip()); });
  rig.run(128);
  EXPECT_FALSE(cue.cancel());
  EXPECT_EQ(rig.run(128).back(), 0.5f);
  EXPECT_FALSE(Cue().cancel());
}

TEST(Timeline, TogetherIsHeardInOneQuantum) {
  Rig rig;
  const Voice first = rig.play(dc_clip(), {.loop = true});
  rig.run(128);
  rig.together([&] {
    first.set_volume(0, 0s);
    EXPECT_EQ(rig.run(256).back(), 0.5f) << "the renderer may run at any moment";
    rig.play(dc_clip(0.25f));
  });
  EXPECT_EQ(rig.run(128), Samples(128, 0.25f));
}

TEST(Timeline, TogetherIsHeardInOneQuantumBehindAFullQueue) {
  Rig rig;
  const Voice first = rig.play(dc_clip(), {.loop = true});
  const Voice second = rig.play(dc_clip(), {.volume = 0, .loop = true});
  rig.run(128);
  for (int round = 0; round < 9001; ++round) {
    rig.together([&] {
      first.set_volume(static_cast<float>(round % 2), 0s);
      first.set_pan(0);
      second.set_volume(static_cast<float>(1 - round % 2), 0s);
    });
  }
  for (int quantum = 0; quantum < 4; ++quantum) EXPECT_EQ(rig.run(128), Samples(128, 0.5f));
  EXPECT_EQ(second.volume(), 1);
}

TEST(Timeline, AScopeThatThrowsIsNotHeard) {
  Rig rig;
  Voice voice;
  const auto calls = [&] {
    voice = rig.play(dc_clip());
    rig.at(300, [&] { rig.play(dc_clip()); });
    throw std::runtime_error("the game gave up");
  };
  EXPECT_THROW(rig.together(calls), std::runtime_error);
  rig.play(dc_clip(0.25f));
  EXPECT_EQ(rig.run(640), Samples(640, 0.25f));
  EXPECT_EQ(rig.end_of(voice).outcome, Outcome::stopped);
}

TEST(Timeline, ANestedTogetherIsPartOfTheOuterOneUnlessItThrows) {
  Rig rig;
  rig.together([&] {
    rig.together([&] { rig.play(dc_clip(0.5f)); });
    const auto gives_up = [&] {
      rig.play(dc_clip(1));
      throw std::runtime_error("the game gave up");
    };
    EXPECT_THROW(rig.together(gives_up), std::runtime_error);
    rig.together([&] { rig.play(dc_clip(0.25f)); });
    rig.play(dc_clip(0.125f));
  });
  EXPECT_EQ(rig.run(128), Samples(128, 0.875f));
}

TEST(Timeline, ADatedEditToOneEffectLeavesTheOthersAsTheyAreByThen) {
  const std::vector<std::function<void(Rig&, Bus)>> ways{
      [](Rig& rig, Bus bus) {
        rig.together([&] { bus.set_effect(0, Gain{-20}), bus.set_effect(1, Gain{0}); });
      },
      [](Rig& rig, Bus bus) {
        rig.at(1000, [&] { bus.set_effect(1, Gain{0}); });
        bus.set_effect(0, Gain{-20});
      },
      [](Rig& rig, Bus bus) {
        rig.at(1000, [&] { bus.set_effect(0, Gain{-20}); });
        rig.at(2000, [&] { bus.clear(); });
      },
      [](Rig& rig, Bus bus) {
        rig.at(1000, [&] { bus.clear(); });
        bus.set_effects({Gain{-20}});
      },
  };
  for (const auto& way : ways) {
    Rig rig;
    must(rig.bus("sfx").set_effects({Gain{0}, Filter{.frequency = 10000}}));
    way(rig, rig.bus("sfx"));
    rig.run(4800);
    rig.play(dc_clip());
    EXPECT_NEAR(rig.run(1000).back(), 0.05, 1e-5) << &way - ways.data();
    EXPECT_EQ(rig.bus("sfx").settings().effects->front(), Effect(Gain{-20})) << &way - ways.data();
  }
}

TEST(Timeline, ADefinitionFollowsABusWhoseMakingIsCancelled) {
  Rig rig;
  const Mix mix{{{"cave", "ui"}}, {{"drip", {.files = {"drip.wav"}, .defaults = {.bus = "cave"}}}}};
  EXPECT_TRUE(rig.at(1000, [&] { must(rig.apply(mix)); }).cancel());
  EXPECT_EQ(rig.sound_definition("drip")->defaults.bus, "ui");
}

TEST(Timeline, TakesFarMoreCallsThanItHasRoomFor) {
  Rig rig({.voices = 4});
  const Clip tick = dc_clip(0.5f, 1);
  constexpr int count = 12000;
  for (int i = count; i-- > 0;) rig.at(128 + 50 * i, [&] { rig.play(tick); });
  const Samples heard = rig.run(256 + 50 * count);
  for (int i = 0; i < count; ++i) ASSERT_EQ(heard[128 + 50 * i], 0.5f) << i;
  EXPECT_EQ(rig.count(Outcome::finished), std::size_t{count});
}

TEST(Timeline, BookingAndCancellingAllocateNothing) {
  Mixer mixer = must(Mixer::create());
  const Clip clip = dc_clip();
  Samples out(256);
  const auto round = [&] {
    mixer.at(mixer.now() + 100, [&] { mixer.play(clip).stop(10ms); });
    mixer.at(1'000'000'000, [&] { mixer.play(clip).set_pan(1); }).cancel();
    mixer.together([&] { mixer.play(clip).stop(); });
    mixer.renderer().render(out);
  };
  EXPECT_EQ(heap_use_of([&] {
              for (int i = 0; i < 10000; ++i) round();
            }).allocations,
            0U);
}

TEST(Timeline, DatedBusEditsTakeEffectInOrderOfTheirFrames) {
  Rig rig;
  rig.play(dc_clip(), {.loop = true});
  rig.at(2560, [&] { must(rig.apply({.buses = {{.name = "sfx", .effects = {{Gain{-20}}}}}}, 0s)); });
  rig.at(1280, [&] { must(rig.apply({.buses = {{"cave", "master", 0.5f}, {"sfx", "cave"}}}, 0s)); });
  EXPECT_FALSE(rig.bus("cave"));
  const Samples heard = rig.run(3840);
  EXPECT_EQ(heard[1279], 0.5f);
  EXPECT_EQ(heard[1280], 0.25f);
  EXPECT_NEAR(heard[2560], 0.025, 1e-7);
  EXPECT_EQ(rig.bus("sfx").settings().parent, "cave");
}

TEST(Timeline, ADatedEditThatWouldNowMakeACycleIsDropped) {
  Rig rig;
  rig.play(sine_clip(), {.loop = true});
  rig.at(2560, [&] { must(rig.bus("sfx").set_parent("ui")); });
  must(rig.bus("ui").set_parent("sfx"));
  must(rig.bus("ui").set_volume(0));
  while (rig.now() < 9600) rig.run(128);
  EXPECT_EQ(rig.bus("sfx").settings().parent, "master");
  EXPECT_EQ(rig.count(EventKind::warning), 1U);
  EXPECT_NEAR(peak(slice(rig.heard, 8000)), 0.5, 1e-3);
  EXPECT_LT(max_step(slice(rig.heard, 1)), click_free);
}

}  // namespace
}  // namespace mixtide::test
