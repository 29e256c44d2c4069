// The limiter's ceiling, after the mix has been resampled for a device.
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

/// 100 ms of a looped clip at the device, rendered `piece` frames at a time.
Samples at_device(const Clip& clip, OutputFormat format, std::size_t piece, MixerOptions options = {},
                  bool limiter = true) {
  Rig rig(std::move(options), {}, limiter);
  must(rig.renderer().set_output(format));
  rig.play(clip, {.loop = true});
  Samples out(format.rate / 10 * format.channels);
  piece *= format.channels;
  for (std::size_t at = 0; at < out.size(); at += piece)
    rig.renderer().render(std::span(out).subspan(at, std::min(piece, out.size() - at)));
  return out;
}

TEST(Output, HoldsTheCeilingAtAnyRateAndChannelCount) {
  Samples square = noise(4800, 1);
  for (float& sample : square) sample = sample < 0 ? -2 : 2;
  const Clip clip = stereo_clip(square);
  for (const int rate : {8000, 44100, 96000, 384000}) {
    for (const int channels : {1, 2, 6}) {
      const Samples out = at_device(clip, {rate, channels}, 5000);
      EXPECT_LE(peak(out), 0.89125) << rate << " Hz, " << channels << " channels";
      EXPECT_GT(peak(out), 0.8);
      EXPECT_EQ(at_device(clip, {rate, channels}, 7), out);
    }
  }
  for (const int quantum : {32, 1024}) {
    for (const auto& [from, to] : {std::pair{384000, 8000}, std::pair{8000, 384000}})
      EXPECT_NEAR(peak(at_device(dc_clip(2), {to, 2}, 100, {.rate = from, .quantum = quantum})), 0.89,
                  0.00125);
  }
  EXPECT_GT(peak(at_device(clip, {44100, 2}, 100, {}, false)), 2);
}

TEST(Output, TurnsPeaksBetweenSamplesDownWithoutAClick) {
  // Every sample of this tone is 3 dB under its peak.
  Samples bursts = sine(12000, 1.25, 4800, 48000, std::numbers::pi / 4);
  std::fill_n(bursts.begin(), 2000, 0.0f);
  const Clip clip = must(Clip::from_samples(interleave(sine(100, 0.5, 4800), bursts), {48000, 2}));
  const Samples out = at_device(clip, {44100, 2}, 100);
  EXPECT_NEAR(peak(out), 0.89, 0.00125);
  EXPECT_LT(max_step(channel(out, 0)), click_free);
}

TEST(Output, PlaysOnThroughAChangeOfRate) {
  Rig rig({}, {}, true);
  rig.play(stereo_clip(sine(100, 0.5, 4800)), {.loop = true});
  for (const int rate : {44100, 96000, 48000, 50000, 50000, 44100}) {
    must(rig.renderer().set_output({rate, 2}));
    rig.run(1001);
  }
  EXPECT_LT(max_step(rig.heard), click_free);
}

}  // namespace
}  // namespace mixtide::test
