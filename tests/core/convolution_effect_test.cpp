// The convolution effect, heard through a mixer.
#include <array>
#include <cmath>

#include "tests/dsp/channels.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

Clip clip_of_channels(const Channels& channels, int rate) {
  Samples samples;
  for (std::size_t i = 0; i < channels[0].size(); ++i) {
    for (const Samples& each : channels) samples.push_back(each[i]);
  }
  return must(Clip::from_samples(samples, {rate, static_cast<int>(channels.size())}));
}

/// Plays a stereo sound through the effect, once that has faded in, and gives both sides from its first
/// frame.
Channels through_convolution(const Channels& sound, const Convolution& effect, int rate, int frames) {
  Rig rig({.rate = rate});
  must(rig.bus("sfx").set_effects({effect}));
  rig.run(4096);
  rig.play(clip_of_channels(sound, rate));
  const Samples heard = rig.stereo(frames);
  return {channel(heard, 0), channel(heard, 1)};
}

TEST(ConvolutionEffect, IsWithin80DecibelsOfADirectConvolution) {
  const Channels response = noises(2, 3 * 48000, 1);
  Channels sound = noises(2, 200, 5);
  for (Samples& side : sound) {
    side.insert(side.begin(), 1000, 0.0f);
    side.resize(150'000);
  }
  const Convolution effect{.wet = 0.25f, .normalize = false, .response = clip_of_channels(response, 48000)};
  const Channels heard = through_convolution(sound, effect, 48000, 150'000);
  for (int c = 0; c < 2; ++c)
    EXPECT_LT(error_db(heard[c], blend(sound[c], 0.75, convolved(sound[c], response[c]), 0.25)), -80);
}

TEST(ConvolutionEffect, AgreesWithChromium) {
  static constexpr std::array frames{0, 1, 127, 128, 2000, 9999, 16001, 22000};
  struct Recording {
    int channels;
    int rate;
    bool normalize;
    double sides[2][frames.size()];
  };
  // Recorded from Chromium 156 by tests/dsp/record_convolver.html.
  const Recording recordings[] = {
      {1,
       48000,
       true,
       {{0.0002194, 0.0004383, -0.0594296, -0.0580923, 0.0774019, -0.0227010, -0.0399605, -0.0132781},
        {0.0002371, 0.0004736, -0.0138558, -0.0104477, 0.0275424, 0.0365344, -0.0065950, -0.0023083}}},
      {2,
       48000,
       true,
       {{0.0002185, 0.0004365, -0.0591842, -0.0578524, 0.0770822, -0.0226072, -0.0397955, -0.0132233},
        {-0.0012661, -0.0025324, 0.0778341, 0.0781472, -0.0592736, -0.0431896, 0.0227463, 0.0134292}}},
      {4,
       48000,
       true,
       {{-0.0006937, -0.0013873, -0.0037419, -0.0026308, 0.0268651, -0.0098276, -0.0195428, -0.0130470},
        {-0.0008205, -0.0016407, -0.0294954, -0.0305681, -0.0404300, -0.0308306, 0.0054860, -0.0261720}}},
      {2,
       96000,
       true,
       {{0.0001092, 0.0002182, -0.0295921, -0.0289262, 0.0385411, -0.0113036, -0.0198977, -0.0066117},
        {-0.0006331, -0.0012662, 0.0389171, 0.0390736, -0.0296368, -0.0215948, 0.0113731, 0.0067146}}},
      {2,
       48000,
       false,
       {{0.0011875, 0.0023724, -0.3216794, -0.3144408, 0.4189591, -0.1228753, -0.2162975, -0.0718717},
        {-0.0068816, -0.0137641, 0.4230460, 0.4247476, -0.3221653, -0.2347454, 0.1236311, 0.0729906}}},
      {4,
       44100,
       false,
       {{-0.0075320, -0.0150634, -0.0406295, -0.0285650, 0.2916983, -0.1067063, -0.2121934, -0.1416622},
        {-0.0089090, -0.0178140, -0.3202569, -0.3319040, -0.4389831, -0.3347544, 0.0595663, -0.2841723}}},
  };
  const auto chirps = [](int count, int first, int length, double level, double decay) {
    Channels channels(count, Samples(length));
    for (int c = 0; c < count; ++c) {
      for (int i = 0; i < length; ++i) {
        const double n = first + c + 1;
        channels[c][i] = static_cast<float>(level * std::sin(0.0001 * n * i * i + n) * std::exp(-i / decay));
      }
    }
    return channels;
  };
  for (const auto& [channels, rate, normalize, sides] : recordings) {
    const Clip response = clip_of_channels(chirps(channels, 2, 20000, 0.02, 8000), rate);
    const Channels heard =
        through_convolution(chirps(2, 0, 12000, 0.5, INFINITY),
                            {.wet = 1, .normalize = normalize, .response = response}, rate, 24000);
    // Chromium normalises to -58 dB, where the standard says 0.00125.
    const double scale = normalize ? 0.00125 / std::pow(10, -58 / 20.0) : 1;
    for (int c = 0; c < 2; ++c) {
      for (std::size_t i = 0; i < frames.size(); ++i)
        EXPECT_NEAR(heard[c][frames[i]], sides[c][i] * scale, 1e-4 * peak(heard[c]))
            << channels << " channels at " << rate << ", frame " << frames[i];
    }
  }
}

TEST(ConvolutionEffect, UsesNoHeapOnTheAudioThreadAtAnyQuantum) {
  for (const int quantum : {32, 128, 1024}) {
    Rig rig({.quantum = quantum, .speakers = Speakers::headphones});
    must(rig.bus("sfx").set_effects({Convolution{.response = clip_of_channels(noises(2, 48000, 1), 44100)}}));
    rig.play(sine_clip(), {.position = Position{1, 2, 3}});
    Samples out(2 * 64000);
    const HeapUse use = heap_use_of([&] { rig.renderer().render(out); });
    EXPECT_EQ(use.allocations + use.frees, 0U) << quantum;
    EXPECT_GT(peak(slice(out, 80000)), 1e-3);
  }
}

}  // namespace
}  // namespace mixtide::test
