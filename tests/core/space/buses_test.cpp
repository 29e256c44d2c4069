// Every feature of a bus, in every layout.
#include "tests/core/space/world.hpp"

namespace mixtide::test {
namespace {

Samples pair_of(const Samples& samples, int first, int channels) {
  return interleave(channel(samples, first, channels), channel(samples, first + 1, channels));
}

/// As a meter has it: half the power of all channels.
double level_of(const Samples& samples, int channels) {
  return rms(samples) * std::sqrt(channels / 2.0);
}

class AnyLayout : public testing::TestWithParam<Speakers> {
 protected:
  /// A burst of noise from behind and to the right, on the bus "inner" under "sfx".
  Samples burst(const Mix& mix, std::size_t frames = 1024) const {
    World world(GetParam());
    must(world.create_bus("inner", "sfx"));
    must(world.apply(mix));
    world.play(mono_clip(noise(512, 1)), {.bus = "inner", .position = toward(100), .spread = 0.3f});
    return world.render(frames);
  }
  static Mix chain(const std::string& bus, Effect effect) {
    return {{{.name = bus, .effects = std::vector{std::move(effect)}}}};
  }
  static Samples times(Samples samples, float gain) {
    for (float& sample : samples) sample *= gain;
    return samples;
  }
  const int channels = channels_of(GetParam());
};

TEST_P(AnyLayout, FadersAndSendsScaleEveryChannel) {
  const Samples plain = burst({});
  ASSERT_GT(peak(plain), 0.1);
  EXPECT_LT(max_difference(burst({{{.name = "inner", .volume = 0.5f, .sends = {{{"music", 0.25f}}}},
                                   {.name = "sfx", .volume = 0.5f},
                                   {.name = "master", .volume = 0.5f}}}),
                           times(plain, 0.5f * (0.5f + 0.25f * 0.8f) * 0.5f)),
            1e-5);
  EXPECT_EQ(peak(burst({{{.name = "sfx", .muted = true}}})), 0);
}

TEST_P(AnyLayout, FiltersGainsAndDelaysTreatEachPairAsStereoDoes) {
  const Samples plain = burst({});
  for (const Effect& effect : std::vector<Effect>{Filter{.frequency = 2000}, Gain{-6}, Delay{.time = 4ms}}) {
    for (const char* bus : {"inner", "sfx", "master"}) {
      const Samples heard = burst(chain(bus, effect));
      for (int c = 0; c < channels; c += 2) {
        Rig stereo;
        must(stereo.apply(chain("sfx", effect)));
        stereo.play(must(Clip::from_samples(pair_of(plain, c, channels), {48000, 2})));
        EXPECT_LT(max_difference(pair_of(heard, c, channels), stereo.stereo(1024)), 1e-5)
            << effect.index() << bus;
      }
    }
  }
}

TEST_P(AnyLayout, RoomsAreAsLoudAsInStereoAndAReverbFillsAllButTheLfe) {
  const Clip response = must(Clip::from_samples(noise(2 * 3000, 2), {48000, 2}));
  for (const Effect& room :
       std::vector<Effect>{Reverb{.seconds = 300ms, .wet = 1}, Convolution{.wet = 1, .response = response}}) {
    const auto tail_of = [&](Speakers speakers) {
      World world(speakers);
      must(world.apply(chain("sfx", room)));
      world.play(mono_clip(noise(512, 1)), {.position = toward(0)});
      return slice(world.render(6144), 1024 * world.channels());
    };
    const Samples tail = tail_of(GetParam());
    EXPECT_NEAR(to_db(level_of(tail, channels) / level_of(tail_of(Speakers::stereo), 2)), 0, 3)
        << room.index();
    for (int c = 0; c < channels; ++c) {
      const double share = rms(channel(tail, c, channels)) / rms(tail);
      if (channels > 4 && c == 3) {
        EXPECT_EQ(share, 0);
      } else if (std::holds_alternative<Reverb>(room) && (channels == 4 || c != 2)) {
        EXPECT_GT(share, 0.3) << room.index() << ", channel " << c;
      }
    }
  }
}

TEST_P(AnyLayout, TheCompressorAndTheLimiterAreLinked) {
  for (const bool limiter : {false, true}) {
    World plain(GetParam()), world(GetParam(), {}, {}, limiter);
    if (!limiter) must(world.apply(chain("sfx", Compressor{-20, 4, 0, 0s, 10ms, 0})));
    for (World* each : {&plain, &world}) {
      each->hold({.gain_db = 12, .position = toward(120)});
      each->hold({.volume = 0.1f, .pan = -1});
    }
    Gains wanted = plain.gains(512);
    const double top = std::ranges::max(wanted);
    const double gain = limiter ? 0.891 / top : std::pow(top / 0.1, -0.75);
    for (double& each : wanted) each *= gain;
    EXPECT_THAT(world.gains(4096), are_near(wanted, 0.005)) << limiter;
  }
}

TEST_P(AnyLayout, MetersReadWhatIsHeard) {
  World world(GetParam());
  must(world.bus("sfx").set_volume(0.5f));
  world.loop(mono_clip(sine(500, 0.5, 4800)), {.position = toward(140)});
  world.render(1024);
  const Samples out = world.render(5376);
  EXPECT_NEAR(to_db(world.bus("master").meter().rms / level_of(out, channels)), 0, 0.1);
  // A field is not decoded for the sake of a meter.
  const double within = GetParam() == Speakers::headphones ? 4 : 0.1;
  EXPECT_NEAR(to_db(world.bus("sfx").meter().rms / level_of(out, channels)), 0, within);
  EXPECT_NEAR(to_db(world.bus("sfx").meter().peak / peak(out)), 0, within);
}

TEST_P(AnyLayout, AVoiceBehindDucksAndIsDucked) {
  World plain(GetParam()), world(GetParam());
  must(world.bus("sfx").set_ducking({.trigger = "voice", .amount = 0.25f, .attack = 2ms, .release = 2ms}));
  world.hold({.position = toward(-150)});
  const Voice line = world.hold({.bus = "voice", .volume = 0.1f, .position = toward(150)});
  plain.hold({.volume = 0.25f, .position = toward(-150)});
  plain.hold({.volume = 0.1f, .position = toward(150)});
  EXPECT_THAT(world.gains(1536), are_near(plain.gains(512)));
  line.stop();
  world.render(2560);
  EXPECT_NEAR(world.bus("sfx").meter().duck_gain, 1, 1e-3);
}

TEST_P(AnyLayout, EditsThatChangeNoLevelLeaveAPassingSoundAsItIs) {
  World plain(GetParam()), world(GetParam());
  const Bus inner = must(world.create_bus("inner", "sfx"));
  const Voice voice = world.hum({.bus = "inner", .position = toward(100)});
  plain.hum({.position = toward(100)});
  const std::vector<std::function<void()>> edits{
      [] {},
      [&] { must(inner.set_effects({Gain{}})); },
      [&] { must(world.bus("sfx").set_effects({Gain{}})); },
      [&] { must(inner.set_effects({})); },
      [&] { must(inner.set_parent("ui")); },
      [&] { must(world.create_bus("late", "sfx")), voice.set_bus("late"); },
      [&] { must(world.bus("late").set_effects({Gain{}})), must(world.bus("sfx").set_effects({})); },
      [&] { must(world.bus("late").remove()); },
      [] {},
      [&] { must(world.create_bus("again")), voice.set_bus("again"); },
      [&] { must(world.bus("again").remove()); },
      [] {},
  };
  for (const auto& edit : edits) {
    edit();
    EXPECT_LT(max_difference(world.render(1152), plain.render(1152)), 1e-4) << &edit - edits.data();
  }
}

TEST_P(AnyLayout, EffectsAndMutesComeAndGoWithoutAClick) {
  World world(GetParam());
  const Bus sfx = world.bus("sfx");
  world.hum({.position = toward(100)});
  world.render(576);
  for (const std::vector<Effect>& effects : {std::vector<Effect>{Gain{-60}}, {}, {Delay{.time = 7ms}}, {}}) {
    must(sfx.set_effects(effects));
    world.render(1216);
    must(sfx.set_muted(!sfx.muted()));
    world.render(960);
  }
  sfx.clear();
  world.render(1280);
  EXPECT_EQ(peak(world.render(128)), 0);
  EXPECT_FALSE(world.stats().ringing);
  EXPECT_LT(world.largest_step(), click_free);
}

TEST_P(AnyLayout, ACustomEffectGetsEveryChannelOrElseTheFrontPair) {
  struct Halve : CustomEffect {
    explicit Halve(int given) : most(given) {}
    int max_channels() const noexcept override { return most; }
    using CustomEffect::prepare;
    void prepare(int /*rate*/, int /*max_frames*/, int count) override { told = count; }
    void process(AudioBlock block) noexcept override {
      for (float* plane : block.channels) std::for_each_n(plane, block.frames, [](float& x) { x /= 2; });
    }
    int most, told = 0;
  };
  for (const int most : {2, 6, 8}) {
    const auto effect = std::make_shared<Halve>(most);
    const int given = most >= channels ? channels : 2;
    Samples wanted = burst({});
    for (std::size_t i = 0; i < wanted.size(); ++i)
      wanted[i] /= static_cast<int>(i % channels) < given ? 2 : 1;
    EXPECT_LT(max_difference(burst(chain("sfx", effect)), wanted), 1e-6);
    EXPECT_EQ(effect->told, given);
  }
}

TEST_P(AnyLayout, TheSizeOfACallbackChangesNoBit) {
  const auto in_pieces_of = [](std::size_t piece) {
    World world(GetParam(), {}, {}, true);
    must(world.apply(chain("ui", Delay{.time = 3ms})));
    const Voice voice =
        world.loop(mono_clip(noise(900, 1)),
                   {.position = toward(-50), .velocity = toward(90, 60), .sends = {{"ui", 0.5f}}});
    world.at(300, [&] { voice.set_position(toward(170), 70ms); });
    world.at(700, [&] { world.set_listener({.forward = toward(40), .velocity = ahead}); });
    while (world.all.size() < 2000U * world.channels()) world.render(piece);
    return slice(world.all, 0, 2000 * world.channels());
  };
  const Samples whole = in_pieces_of(2000);
  EXPECT_GT(peak(whole), 0.1);
  for (const std::size_t piece : {1, 37, 441}) EXPECT_EQ(max_difference(in_pieces_of(piece), whole), 0);
}

INSTANTIATE_TEST_SUITE_P(Buses, AnyLayout, testing::ValuesIn(all_layouts));

}  // namespace
}  // namespace mixtide::test
