// Headphones against measured heads, on rendered output.
#if MIXTIDE_WITH_SOFA
#include <mysofa.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <numeric>

#include "dsp/base/real_fft.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/process.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {
namespace {

using Ears = std::array<Samples, 2>;
using Bins = std::vector<std::complex<float>>;

const char* const kemar_file = "/usr/share/libmysofa/default.sofa";
constexpr int transform_size = 2048;

/// The listener has SOFA's axes: x ahead, y to the left and z up.
EngineRig listening(EngineOptions options, Speakers speakers = Speakers::headphones) {
  options.speakers = speakers;
  return EngineRig(std::move(options));
}

Ears impulse_from(EngineRig& rig, Position toward) {
  rig.set_listener({.forward = Position{1, 0, 0}, .up = {0, 0, 1}}, 0s);
  Samples click(2048);
  click[1024] = 1;
  rig.play(mono_clip(click, rig.options().rate),
           {.position = Position{10 * toward.x, 10 * toward.y, 10 * toward.z}});
  const Samples heard = slice(rig.stereo(2560), 2 * 1024, 2 * 1536);
  return {channel(heard, 0), channel(heard, 1)};
}

Bins bins_of(Samples response) {
  static dsp::RealFft fft(transform_size);
  response.resize(transform_size);
  Bins bins(fft.bins());
  fft.forward(response.data(), bins.data());
  return bins;
}

/// The mean power in each third of an octave, counted from 1 kHz.
std::vector<double> third_octaves(const Samples& response, int rate, int first, int last) {
  const Bins bins = bins_of(response);
  std::vector<double> powers;
  for (int band = first; band <= last; ++band) {
    const auto edge = [&](double side) {
      return static_cast<int>(std::ceil(1000 * std::exp2((band + side) / 3) * transform_size / rate));
    };
    const int from = edge(-0.5), to = std::max(edge(0.5), from + 1);
    double power = 0;
    for (int k = from; k < to; ++k) power += std::norm(bins[k]);
    powers.push_back(power / (to - from));
  }
  return powers;
}

/// How much later the right ear is, in microseconds: the peak of the cross-correlation over 200 Hz..1.5 kHz.
double ear_delay(const Ears& ears, int rate) {
  const Bins left = bins_of(ears[0]), right = bins_of(ears[1]);
  constexpr int finer = 8;
  static dsp::RealFft fft(finer * transform_size);
  Bins cross(fft.bins());
  for (int k = 200 * transform_size / rate + 1; k <= 1500 * transform_size / rate; ++k)
    cross[k] = std::conj(left[k]) * right[k];
  Samples correlation(fft.size());
  fft.inverse(cross.data(), correlation.data());
  const int reach = finer * rate / 500;
  const auto at = [&](int lag) { return correlation[(lag + fft.size()) % fft.size()]; };
  int best = 0;
  for (int lag = -reach; lag <= reach; ++lag) best = at(lag) > at(best) ? lag : best;
  return best * 1e6 / finer / rate;
}

/// Gives the rms error of the bands in dB, each band's mean taken out, and the 95th percentile of the
/// delay's.
std::pair<double, double> errors_against_kemar(EngineRig rig, int rate) {
  int code = 0;
  const std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)> kemar(mysofa_load(kemar_file, &code),
                                                                   mysofa_free);
  if (!kemar) throw std::runtime_error("the KEMAR set is missing");
  mysofa_tocartesian(kemar.get());
  std::array<double, 20> sums{}, squares{};
  std::vector<double> delays;
  for (std::size_t m = 0; m < kemar->M; ++m) {
    const float *at = kemar->SourcePosition.values + 3 * m, *taps = kemar->DataIR.values + 1024 * m;
    const Ears measured{Samples(taps, taps + 512), Samples(taps + 512, taps + 1024)};
    const Ears heard = impulse_from(rig, {at[0], at[1], at[2]});
    delays.push_back(std::abs(ear_delay(heard, rate) - ear_delay(measured, 44100)));
    for (int ear = 0; ear < 2; ++ear) {
      const auto got = third_octaves(heard[ear], rate, -7, 12),
                 wanted = third_octaves(measured[ear], 44100, -7, 12);
      for (std::size_t band = 0; band < sums.size(); ++band) {
        const double error = 10 * std::log10(got[band] / wanted[band]);
        sums[band] += error / (2 * kemar->M);
        squares[band] += error * error / (2 * kemar->M);
      }
    }
  }
  double variance = 0;
  for (std::size_t band = 0; band < sums.size(); ++band)
    variance += (squares[band] - sums[band] * sums[band]) / sums.size();
  std::ranges::sort(delays);
  return {std::sqrt(variance), delays[delays.size() * 95 / 100]};
}

TEST(Headphones, AreWithin2DecibelsAnd60MicrosecondsOfKemar) {
  for (const auto& [name, rate, file] :
       {std::tuple{"built_in", 48000, ""}, {"built_in_96k", 96000, ""}, {"from_file", 44100, kemar_file}}) {
    EngineOptions options{.rate = rate};
    if (*file != 0) options.hrtf = file;
    const auto [decibels, microseconds] = errors_against_kemar(listening(options), rate);
    RecordProperty(name, fmt::format("{:.2f} dB, {:.0f} us", decibels, microseconds));
    EXPECT_LT(decibels, 2) << name;
    EXPECT_LT(microseconds, 60) << name;
  }
}

TEST(Headphones, AreAsLoudAsStereoOverAllDirections) {
  const auto mean_bands = [](Speakers speakers) {
    EngineRig rig = listening({.space = {.panning = Panning::direction}}, speakers);
    std::vector<double> mean(28);
    for (int i = 0; i < 100; ++i) {
      const auto n = static_cast<float>(i);
      const float z = (n - 49.5f) / 50, radius = std::sqrt(1 - z * z);
      for (const Samples& ear :
           impulse_from(rig, {radius * std::cos(2.4f * n), radius * std::sin(2.4f * n), z}))
        std::ranges::transform(third_octaves(ear, 48000, -15, 12), mean, mean.begin(), std::plus());
    }
    return mean;
  };
  const std::vector<double> headphones = mean_bands(Speakers::headphones),
                            stereo = mean_bands(Speakers::stereo);
  double worst = 0;
  for (std::size_t band = 0; band < stereo.size(); ++band)
    worst = std::max(worst, std::abs(10 * std::log10(headphones[band] / stereo[band])));
  const double pink = 10 * std::log10(std::reduce(headphones.begin(), headphones.end()) /
                                      std::reduce(stereo.begin(), stereo.end()));
  RecordProperty("loudness",
                 fmt::format("{:.2f} dB for pink noise, {:.2f} dB in the worst band", pink, worst));
  EXPECT_NEAR(pink, 0, 0.2);
  EXPECT_LT(worst, 1.5);
}

/// A SOFA file of a head that is two points, which ncgen writes. Sound from the left reaches the left ear
/// 500 microseconds sooner and 9.5 dB louder.
struct MadeHead {
  int rate = 48000;
  int directions = 72;
  bool cartesian = false;
  bool delays_apart = true;  ///< In Data.Delay, and not in the responses.
  bool also_near = false;    ///< With a second, mirrored ring at a smaller distance.
  double gain = 0.1;
  std::pair<std::string, std::string> edit{};  ///< Replaces some of its text.

  std::filesystem::path write(const TempDir& folder) const {
    const int count = directions * (also_near ? 2 : 1), taps = rate / 1000;
    std::vector<double> places, responses, delays;
    for (int m = 0; m < count; ++m) {
      const double angle = 2 * std::numbers::pi * m / directions, distance = m < directions ? 2 : 0.5;
      const std::array xyz{distance * std::cos(angle), distance * std::sin(angle), 0.0};
      const std::array polar{360.0 * m / directions, 0.0, distance};
      for (const double x : cartesian ? xyz : polar) places.push_back(x);
      for (const double ear : {1, -1}) {
        const double near = ear * std::sin(angle) * (m < directions ? 1 : -1),
                     delay = (1 - near) * 250e-6 * rate;
        delays.push_back(delays_apart ? delay : 0);
        responses.resize(responses.size() + taps);
        responses[responses.size() - taps + std::lround(delays_apart ? 0 : delay)] = gain * (1 + near / 2);
      }
    }
    std::string text =
        fmt::format(R"(netcdf head {{
dimensions: I = 1; C = 3; R = 2; E = 1; N = {}; M = {};
variables:
  double ListenerPosition(I, C); ListenerPosition:Type = "cartesian";
  double ListenerView(I, C); ListenerView:Type = "cartesian";
  double ListenerUp(I, C);
  double ReceiverPosition(R, C, I); ReceiverPosition:Type = "cartesian";
  double EmitterPosition(E, C, I); EmitterPosition:Type = "cartesian";
  double SourcePosition(M, C); SourcePosition:Type = "{}";
  double Data.IR(M, R, N); Data.IR:_DeflateLevel = 1; Data.IR:_Shuffle = "true";
  double Data.SamplingRate(I);
  double Data.Delay(M, R);
  :Conventions = "SOFA"; :Version = "1.0"; :SOFAConventions = "SimpleFreeFieldHRIR";
  :SOFAConventionsVersion = "1.0"; :DataType = "FIR"; :RoomType = "free field";
  :APIName = "ncgen"; :APIVersion = "4"; :Title = "Two points"; :License = "MIT";
data:
  ListenerPosition = 0, 0, 0; ListenerView = 1, 0, 0; ListenerUp = 0, 0, 1;
  ReceiverPosition = 0, 0.09, 0, 0, -0.09, 0; EmitterPosition = 0, 0, 0;
  SourcePosition = {:.6f}; Data.IR = {:.6f}; Data.SamplingRate = {}; Data.Delay = {:.6f};
}})",
                    taps, count, cartesian ? "cartesian" : "spherical", fmt::join(places, ", "),
                    fmt::join(responses, ", "), rate, fmt::join(delays, ", "));
    if (!edit.first.empty()) text.replace(text.find(edit.first), edit.first.size(), edit.second);
    const Finished made = run({"ncgen", "-k", "nc4", "-o", (folder / "head.sofa").string(),
                               folder.write("head.cdl", text).string()});
    if (made.status != 0) throw std::runtime_error(edit.second + ": " + made.err);
    return folder / "head.sofa";
  }
};

TEST(Sofa, AHeadSoundsTheSameHoweverItsFileIsLaidOut) {
  const TempDir folder;
  const MadeHead heads[] = {{},
                            {.rate = 96000, .cartesian = true, .delays_apart = false, .gain = -3000},
                            {.rate = 44100, .also_near = true}};
  for (const MadeHead& head : heads) {
    EngineRig rig = listening({.hrtf = head.write(folder)});
    for (const float side : {1.0f, -0.5f}) {
      const Ears ears = impulse_from(rig, {std::sqrt(1 - side * side), side, 0});
      EXPECT_NEAR(ear_delay(ears, 48000), 500 * side, 30) << head.rate;
      // The mean of (1 + side / 2) squared over the sphere is 13 / 12.
      for (const int ear : {0, 1}) {
        const double wanted = (1 + (ear == 0 ? side : -side) / 2) / std::sqrt(2 * 13.0 / 12);
        EXPECT_NEAR(10 * std::log10(third_octaves(ears[ear], 48000, 6, 6)[0]), to_db(wanted), 1.5)
            << head.rate;
      }
    }
  }
}

TEST(Sofa, ComesThroughTheEnginesFileReader) {
  const TempDir folder;
  const std::string bytes = read_bytes(MadeHead{}.write(folder));
  EngineOptions options{.hrtf = "packed.sofa"};
  options.file_reader = [&](const std::filesystem::path&) -> Result<std::unique_ptr<File>> {
    return open_memory(std::as_bytes(std::span(bytes)));
  };
  EngineRig rig = listening(options);
  EXPECT_NEAR(ear_delay(impulse_from(rig, {0, 1, 0}), 48000), 500, 30);
}

std::string refusal_of(const std::filesystem::path& file) {
  return failure(Engine::open({.output = Output::offline, .speakers = Speakers::headphones, .hrtf = file}));
}

TEST(Sofa, AFileThatCannotServeIsRefusedWithItsCause) {
  const TempDir folder;
  const std::pair<MadeHead, const char*> heads[] = {
      {{.directions = 2}, "from 2 directions"},
      {{.gain = 0}, "silent"},
      {{.edit = {"SimpleFreeFieldHRIR", "GeneralTF"}}, "'GeneralTF'"},
      {{.edit = {"R = 2", "R = 1"}}, "two ears"},
      {{.edit = {"Data.IR = 0.100000", "Data.IR = NaN"}}, "Data.IR holds NaN"},
      {{.edit = {"SamplingRate = 48000", "SamplingRate = 48"}}, "48 Hz"},
      {{.edit = {"ListenerView = 1, 0", "ListenerView = 0, 1"}}, "ListenerView"},
      {{.edit = {"0.09, 0, 0, -0.09", "-0.09, 0, 0, 0.09"}}, "ReceiverPosition"},
      {{.edit = {"spherical", "polar"}}, "neither cartesian nor spherical"},
      {{.edit = {"SourcePosition(M, C)", "SourcePosition(M, R)"}},
       "SourcePosition is missing or of the wrong"},
  };
  for (const auto& [head, cause] : heads)
    EXPECT_THAT(refusal_of(head.write(folder)), testing::ContainsRegex(std::string("head.sofa: .*") + cause));

  const std::string kemar = read_bytes(kemar_file);
  EXPECT_THAT(refusal_of(folder / "absent.sofa"), testing::HasSubstr("absent.sofa"));
  for (const char* text : {"", "RIFF....WAVEfmt "})
    EXPECT_THAT(refusal_of(folder.write("other.sofa", text)),
                testing::HasSubstr("other.sofa: not a SOFA file"));
  for (const std::size_t size : {std::size_t{8}, std::size_t{3000}, kemar.size() / 2, kemar.size() - 1})
    EXPECT_THAT(refusal_of(folder.write("cut.sofa", kemar.substr(0, size))), testing::HasSubstr("cut short"))
        << size;
  EXPECT_THAT(refusal_of(folder.write("hole.sofa", std::string(kemar).replace(96, 512, 512, 0))),
              testing::HasSubstr("damaged"));
  std::filesystem::resize_file(folder / "cut.sofa", limits::sofa_bytes + 1);
  EXPECT_THAT(refusal_of(folder / "cut.sofa"), testing::HasSubstr("limit of 256 MiB"));
}

}  // namespace
}  // namespace mixtide::test
#endif
