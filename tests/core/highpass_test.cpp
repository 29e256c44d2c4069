#include <cmath>

#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

TEST(Highpass, IsAButterworthOfTheSecondOrder) {
  for (const double frequency : {100, 250, 1000, 8000}) {
    Rig rig;
    rig.play(stereo_clip(sine(frequency, 0.5, 4800)), {.loop = true, .highpass = 1000});
    const double ratio = std::tan(std::numbers::pi * frequency / 48000) / std::tan(std::numbers::pi / 48);
    const double gain = ratio * ratio / std::sqrt(1 + std::pow(ratio, 4));
    EXPECT_NEAR(to_db(fit_tone(slice(rig.run(4800), 960), frequency).amplitude / (0.5 * gain)), 0, 0.01)
        << frequency;
  }
}

TEST(Highpass, ComesAndGoesWithoutAClickBesideTheLowpass) {
  Rig rig;
  const Voice voice = rig.play(sine_clip(), {.loop = true, .lowpass = 100});
  rig.run(4800);
  voice.set_highpass(100);
  EXPECT_NEAR(peak(slice(rig.run(9600), 4800)), 0.25, 1e-3) << "each takes 3 dB at its cutoff";
  voice.set_highpass(std::nullopt);
  EXPECT_NEAR(peak(slice(rig.run(4800), 2400)), 0.5 / std::numbers::sqrt2, 1e-3);
  EXPECT_LT(max_step(rig.heard), click_free);
}

}  // namespace
}  // namespace mixtide::test
