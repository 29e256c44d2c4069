// A game's own effect with a memory, which says nothing of its tail.
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

/// Half the sound, and half of it again `frames` later.
struct Echo : CustomEffect {
  explicit Echo(std::size_t frames) : lines(2, Samples(frames)) {}
  void process(AudioBlock block) noexcept override {
    for (int i = 0; i < block.frames; ++i, ++at) {
      for (int side = 0; side < 2; ++side) {
        float& sample = block.channels[side][i];
        sample = 0.5f * (sample + std::exchange(lines[side][at % lines[side].size()], sample));
      }
    }
  }
  void reset() noexcept override {
    for (Samples& line : lines) std::ranges::fill(line, 0.0f);
  }
  std::vector<Samples> lines;
  std::size_t at = 0;
};

TEST(CustomEffects, RingOutThoughTheyStateNoTail) {
  Rig rig;
  must(rig.bus("sfx").set_effects({std::make_shared<Echo>(96000)}));
  rig.play(dc_clip(0.5f, 100));
  EXPECT_EQ(rig.run(100000)[96050], 0.25f);
  rig.run(13 * 48000);
  EXPECT_FALSE(rig.stats().ringing);
}

TEST(CustomEffects, AreResetWhenTheirBusIsCleared) {
  Rig rig;
  must(rig.bus("sfx").set_effects({std::make_shared<Echo>(4800)}));
  rig.play(sine_clip(), {.loop = true, .fade_in = 20ms});
  rig.run(9600);
  rig.bus("sfx").clear();
  EXPECT_EQ(peak(slice(rig.run(9600), 960)), 0);
  EXPECT_LT(max_step(rig.heard), click_free);
  rig.play(dc_clip());
  EXPECT_EQ(rig.run(128), Samples(128, 0.25f));
}

TEST(CustomEffects, MoveAndSwapWithoutAClick) {
  using Chains = std::pair<std::vector<int>, std::vector<int>>;
  const std::vector<Effect> effects{std::make_shared<Echo>(1000), std::make_shared<Echo>(1700)};
  Rig rig;
  rig.play(sine_clip(), {.volume = 0.4f, .loop = true, .fade_in = 20ms});
  rig.play(sine_clip(), {.bus = "ui", .volume = 0.4f, .loop = true, .offset = 3ms, .fade_in = 20ms});
  for (const auto& [on_sfx, on_ui] :
       std::vector<Chains>{{{0}, {}}, {{}, {0}}, {{1}, {0}}, {{0}, {1}}, {{0, 1}, {}}, {{1, 0}, {}}}) {
    Mix mix{{{.name = "sfx", .effects = std::vector<Effect>{}},
             {.name = "ui", .effects = std::vector<Effect>{}}}};
    for (const int index : on_sfx) mix.buses[0].effects->push_back(effects[index]);
    for (const int index : on_ui) mix.buses[1].effects->push_back(effects[index]);
    must(rig.apply(mix));
    rig.run(9700);
    EXPECT_LT(max_step(rig.heard), click_free) << rig.now();
    const auto& echo = static_cast<const Echo&>(*std::get<std::shared_ptr<CustomEffect>>(effects[0]));
    const std::size_t before = echo.at;
    rig.run(1280);
    EXPECT_EQ(echo.at - before, 1280U) << "it runs, and only once";
  }
}

}  // namespace
}  // namespace mixtide::test
