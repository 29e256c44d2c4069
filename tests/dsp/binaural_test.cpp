#include "dsp/spatial/binaural.hpp"

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "dsp/spatial/hrtf_design.hpp"
#include "tests/dsp/channels.hpp"
#include "tests/dsp/simd_targets.hpp"
#include "tests/dsp/stereo.hpp"

namespace mixtide::test {
namespace {

using dsp::field_channels;
using Toward = std::array<float, 3>;

Channels decoded(dsp::BinauralDecoder& decoder, Channels field, int quantum) {
  field.resize(field_channels + 2, Samples(field[0].size()));
  const Channels all = by_quanta(field, quantum, [&](dsp::Block block) {
    const dsp::Block channels = block.planes(0, field_channels);
    decoder.process(&channels, block.planes(field_channels, 2));
  });
  return {all.end() - 2, all.end()};
}

/// What the ears get of an impulse.
Channels heard_from(dsp::BinauralFilters& filters, Toward toward, int frames = 256) {
  Channels field;
  for (const float gain : dsp::harmonics(toward[0], toward[1], toward[2]))
    field.emplace_back(frames)[0] = gain;
  dsp::BinauralDecoder decoder(filters);
  return decoded(decoder, field, test_quantum);
}

std::complex<double> gain_at(const Samples& response, double hz, int rate = test_rate) {
  std::complex<double> sum;
  for (int i = 0; i < std::ssize(response); ++i)
    sum += 1.0 * response[i] * std::polar(1.0, -2 * std::numbers::pi * hz * i / rate);
  return sum;
}

/// How much later the right ear is, in microseconds.
double lag_at_500_hz(const Channels& ears, int rate = test_rate) {
  return std::arg(gain_at(ears[0], 500, rate) / gain_at(ears[1], 500, rate)) / (2 * std::numbers::pi * 500) *
         1e6;
}

std::vector<Toward> even_directions(int count) {
  std::vector<Toward> directions;
  for (int i = 0; i < count; ++i) {
    const auto n = static_cast<float>(i);
    const float z = (2 * n + 1) / static_cast<float>(count) - 1, radius = std::sqrt(1 - z * z);
    directions.push_back({radius * std::cos(2.39996f * n), radius * std::sin(2.39996f * n), z});
  }
  return directions;
}

double pink_power_of(const Channels& ears) {
  double power = 0;
  for (int band = 0; band < 30; ++band) {
    for (const Samples& ear : ears) power += std::norm(gain_at(ear, 22.4 * std::pow(10, band / 10.0))) / 30;
  }
  return power;
}

/// Two points, 14 frames either side of the middle, each louder on its own side. The right one is deafer.
dsp::Hrtf design_for_two_points(const std::vector<Toward>& directions, float gain = 0.01f) {
  Channels responses;
  responses.reserve(2 * directions.size());
  std::vector<dsp::Measurement> measurements;
  for (const Toward& toward : directions) {
    const Samples& left = responses.emplace_back(Samples{0, 0, gain * (1 + toward[1] / 2)});
    const Samples& right = responses.emplace_back(Samples{0, 0, gain * (1 - toward[1] / 2) * 0.8f});
    measurements.push_back({toward, {left, right}, {300 - 14 * toward[1], 300 + 14 * toward[1]}});
  }
  return dsp::design_hrtf(measurements, test_rate);
}

TEST(Binaural, AddsADirectConvolutionOnEverySimdTarget) {
  dsp::Hrtf hrtf{test_rate, {}, {}};
  Channels in = noises(field_channels + 2, 960, 1);
  std::fill(in[3].begin() + 100, in[3].begin() + 700, 0.0f);
  Samples left = in[field_channels], right = in[field_channels + 1];
  for (int c = 0; c < field_channels; ++c) {
    hrtf.mid[c] = noise(9 * c, 100 + c);
    hrtf.side[c] = noise(135 - 9 * c, 200 + c);
    const Samples mid = convolved(in[c], hrtf.mid[c]), side = convolved(in[c], hrtf.side[c]);
    left = blend(left, 1, blend(mid, 1, side, 1), 1);
    right = blend(right, 1, blend(mid, 1, side, -1), 1);
  }
  for_each_simd_target([&] {
    for (const int quantum : {32, 96, 960}) {
      dsp::BinauralFilters filters(hrtf, test_rate, quantum);
      dsp::BinauralDecoder decoder(filters);
      const Channels ears = decoded(decoder, in, quantum);
      EXPECT_LT(error_db(ears[0], left), -100) << quantum;
      EXPECT_LT(error_db(ears[1], right), -100) << quantum;
    }
  });
}

TEST(Binaural, RingsOutAndForgets) {
  for (const int rate : {48000, 192000}) {
    dsp::BinauralFilters filters(*dsp::built_in_hrtf(), rate, 32);
    dsp::BinauralDecoder decoder(filters), other(filters);
    Channels field = noises(field_channels, 32, 1), padded = field;
    for (Samples& samples : padded) samples.resize(1024);
    const Samples wanted = decoded(other, padded, 32)[0];

    decoded(decoder, Channels(field_channels, Samples(32, std::numeric_limits<float>::quiet_NaN())), 32);
    decoder.reset();
    EXPECT_FALSE(decoder.ringing());
    EXPECT_EQ(decoded(decoder, field, 32)[0], slice(wanted, 0, 32));
    const Channels tail = by_quanta(Channels(2, Samples(992)), 32, [&](dsp::Block ears) {
      if (decoder.ringing()) decoder.process(nullptr, ears);
    });
    EXPECT_EQ(tail[0], slice(wanted, 32));
    EXPECT_FALSE(decoder.ringing());
  }
}

TEST(Binaural, SoundsAlikeAtEveryRate) {
  const Toward toward{0.6f, 0.8f, 0};
  dsp::BinauralFilters own(*dsp::built_in_hrtf(), 44100, test_quantum);
  const Channels wanted = heard_from(own, toward);
  EXPECT_NEAR(lag_at_500_hz(wanted, 44100), 600, 100);
  for (const int rate : {8000, 22050, 48000, 88199, 88200, 96000, 192000, 383999, 384000}) {
    dsp::BinauralFilters filters(*dsp::built_in_hrtf(), rate, test_quantum);
    const Channels ears = heard_from(filters, toward, 1536);
    EXPECT_NEAR(lag_at_500_hz(ears, rate), lag_at_500_hz(wanted, 44100), 10) << rate;
    for (const double hz : {50, 500, 2500, 6000, 14000}) {
      if (hz > 0.4 * rate) continue;
      EXPECT_NEAR(to_db(std::abs(gain_at(ears[0], hz, rate) / gain_at(wanted[0], hz, 44100))), 0, 0.3)
          << rate << ", " << hz;
    }
    if (rate >= 88200) {
      EXPECT_LT(std::abs(gain_at(ears[0], 40000, rate)), 0.01) << rate;
    }
  }
}

TEST(Binaural, APointHasThePowerOfAStereoPan) {
  for (const dsp::Hrtf& hrtf : {*dsp::built_in_hrtf(), design_for_two_points(even_directions(300))}) {
    dsp::BinauralFilters filters(hrtf, test_rate, test_quantum);
    double power = 0;
    for (const Toward& toward : even_directions(40)) power += pink_power_of(heard_from(filters, toward)) / 40;
    EXPECT_NEAR(power, 1, 0.03);

    Channels omni(field_channels, Samples(256));
    omni[0][0] = 1;
    dsp::BinauralDecoder decoder(filters);
    EXPECT_NEAR(pink_power_of(decoded(decoder, omni, test_quantum)) / power, filters.omni_share(), 0.02);
  }
}

TEST(HrtfDesign, FindsTheDelaysAndLevelsOfAHeadHoweverLittleOfTheSphereWasMeasured) {
  std::vector<Toward> upper = even_directions(600), ring;
  std::erase_if(upper, [](Toward toward) { return toward[2] < 0; });
  for (int i = 0; i < 72; ++i) {
    const float angle = static_cast<float>(i) * std::numbers::pi_v<float> / 36;
    ring.push_back({std::cos(angle), std::sin(angle), 0});
  }
  for (const std::vector<Toward>& measured : {even_directions(600), upper, ring}) {
    dsp::BinauralFilters filters(design_for_two_points(measured), test_rate, test_quantum);
    for (const Toward& toward : even_directions(20)) {
      SCOPED_TRACE(testing::Message() << measured.size() << " measured, " << testing::PrintToString(toward));
      const Channels ears = heard_from(filters, toward);
      EXPECT_NEAR(lag_at_500_hz(ears), 28e6 * toward[1] / test_rate, 40);
      // The mean of (1 + y / 2) squared is 13 / 12.
      const double scale = 1 / std::sqrt(13.0 / 12 * (1 + 0.8 * 0.8));
      for (const double hz : {800, 5000}) {
        EXPECT_NEAR(to_db(std::abs(gain_at(ears[0], hz))), to_db(scale * (1 + toward[1] / 2)), 2) << hz;
        EXPECT_NEAR(to_db(std::abs(gain_at(ears[1], hz))), to_db(scale * (1 - toward[1] / 2) * 0.8), 2) << hz;
      }
    }
  }
}

TEST(HrtfDesign, SilenceGivesNoFilters) {
  EXPECT_TRUE(design_for_two_points(even_directions(50), 0).mid[0].empty());
  EXPECT_TRUE(design_for_two_points({}).mid[0].empty());
}

}  // namespace
}  // namespace mixtide::test
