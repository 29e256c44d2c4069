// Measuring and converting whole files.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include <mixtide/convert.hpp>
#include <mixtide/inspect.hpp>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

// BS.1770: a full-scale 997 Hz sine in one front channel is -3.01 LUFS, and a side one counts 1.5 dB more.
TEST(Loudness, WeighsChannelsAsTheStandardSays) {
  const Samples tone = sine(997, 0.1, 48000);
  const std::tuple<int, int, double> cases[] = {
      {1, 0, -23.01}, {2, 1, -23.01}, {6, 4, -21.52}, {8, 4, -23.01}, {8, 7, -21.52}};
  for (const auto& [channels, which, lufs] : cases) {
    Samples samples(tone.size() * channels);
    for (std::size_t i = 0; i < tone.size(); ++i) samples[i * channels + which] = tone[i];
    LoudnessMeter meter = must(LoudnessMeter::create({.channels = channels}));
    EXPECT_EQ(meter.loudness().lufs, -INFINITY);
    EXPECT_EQ(meter.loudness().peak_db, -INFINITY);
    meter.add(samples);
    EXPECT_NEAR(meter.loudness().lufs, lufs, 0.1) << which << " of " << channels;
    EXPECT_NEAR(meter.loudness().peak_db, -20, 0.01);
    EXPECT_FALSE(meter.loudness().true_peak_db);
  }
}

TEST(Loudness, IsTheSameAtEveryRate) {
  for (const int rate : {8000, 22050, 192000}) {
    LoudnessMeter meter = must(LoudnessMeter::create({.rate = rate, .channels = 1}));
    meter.add(sine(400, 0.1, rate, rate));
    EXPECT_NEAR(meter.loudness().lufs, -23.72, 0.1)
        << "K-weighting is flat here, which is 0.69 dB under 997 Hz; " << rate;
  }
}

TEST(Inspect, MeasuresAFile) {
  const TempDir folder;
  // Sampled 45 degrees from its peaks, so that the true peak is 3 dB above every sample.
  const Samples tone = sine(12000, 0.5, 48000, 48000, std::numbers::pi / 4);
  const AudioInfo info =
      must(inspect_audio(write_wav(folder / "a.wav", tone, 48000, 1, LoopPoints{10, 50000}, 24)));
  EXPECT_EQ(info.encoding.container + " " + info.encoding.codec, "WAV 24-bit PCM");
  EXPECT_EQ(info.frames, 48000);
  EXPECT_EQ(info.format.loop, (LoopPoints{10, 50000}));
  EXPECT_NEAR(info.loudness.peak_db, -9.03, 0.01);
  EXPECT_NEAR(*info.loudness.true_peak_db, -6.02, 0.3);
  EXPECT_TRUE(says(info.warnings, "a.wav: its loop from frame 10 to 50000"));
}

TEST(Convert, MeetsTheChosenBitrate) {
  const TempDir folder;
  constexpr int seconds = 4;
  const auto input = write_wav(folder / "in.wav", noise(2 * 44100 * seconds, 1, 0.2f), 44100, 2);
  for (const std::string name : {"a.mp3", "a.ogg", "a.opus"}) {
    for (const int bitrate : {64, 192}) {
      EXPECT_EQ(must(convert_audio(input, folder / name, {.bitrate = bitrate})).warnings, Names());
      const double real = fs::file_size(folder / name) * 8e-3 / seconds;
      EXPECT_NEAR(real, bitrate, bitrate * (name == "a.mp3" ? 0.02 : 0.15)) << name;
      const Decoded decoded = decode(folder / name);
      EXPECT_EQ(decoded.frames(), decoded.format.rate * seconds) << name;
    }
  }
}

TEST(Convert, EveryMp3BitrateIsExact) {
  const TempDir folder;
  const std::pair<int, std::vector<int>> cases[] = {
      {44100, {32, 40, 56, 112, 224, 320}}, {22050, {8, 24, 144, 160}}, {8000, {8, 40, 64}}};
  for (const auto& [rate, bitrates] : cases) {
    const auto input = write_wav(folder / "in.wav", sine(440, 0.5, 300 * 576, rate), rate);
    for (const int bitrate : bitrates) {
      must(convert_audio(input, folder / "a.mp3", {.bitrate = bitrate}));
      EXPECT_NEAR(fs::file_size(folder / "a.mp3") * 8e-3 * rate / (300 * 576), bitrate, bitrate * 0.03)
          << rate;
    }
  }
}

TEST(Convert, BendsABitrateThatOneFileCannotTake) {
  const TempDir folder;
  const auto input = write_wav(folder / "in.wav", sine(440, 0.5, 8000, 8000), 8000);
  for (const char* name : {"a.mp3", "a.ogg"}) {
    EXPECT_TRUE(
        says(must(convert_audio(input, folder / name, {.bitrate = 128})).warnings, "the nearest to 128"));
    for (const int absurd : {0, -5, 128000}) {
      EXPECT_TRUE(
          says(failure(convert_audio(input, folder / name, {.bitrate = absurd})), "takes a bitrate of"));
    }
  }
}

TEST(Convert, ToFlacLosesNothing) {
  const TempDir folder;
  for (const int bits : {16, 24}) {
    const auto input = write_wav(folder / "in.wav", noise(6000, 2, 1), 96000, 2, {}, bits);
    EXPECT_EQ(must(convert_audio(input, folder / "new/folder/a.flac")).warnings, Names());
    const Decoded decoded = decode(folder / "new/folder/a.flac");
    EXPECT_EQ(decoded.encoding.bits, bits);
    EXPECT_EQ(max_difference(decoded.samples, read_audio(input).samples), 0);
  }
}

TEST(Convert, ChangesTheRateWithNoDelay) {
  const TempDir folder;
  const auto input = write_wav(folder / "in.wav", sine(1000, 0.5, 44100, 44100), 44100);
  for (const int rate : {8000, 48000, 384000}) {
    must(convert_audio(input, folder / "a.wav", {.rate = rate}));
    const Audio audio = read_audio(folder / "a.wav");
    EXPECT_EQ(audio.rate, rate);
    EXPECT_EQ(audio.frames(), rate);
    const auto middle = [&](const Samples& samples) { return slice(samples, rate / 4, rate * 3 / 4); };
    EXPECT_LT(max_difference(middle(audio.samples), middle(sine(1000, 0.5, rate, rate))), 1e-4) << rate;
  }
  EXPECT_TRUE(says(failure(convert_audio(input, folder / "a.opus", {.rate = 44100})), "takes a rate of"));
  EXPECT_TRUE(says(failure(convert_audio(input, folder / "a.wav", {.rate = 0})), "limit"));
}

TEST(Convert, FoldsAndResamplesForMp3) {
  const TempDir folder;
  const auto input = write_wav(folder / "in.wav", programme(6, 96000, 96000), 96000, 6);
  EXPECT_EQ(must(convert_audio(input, folder / "a.mp3", {.bitrate = 320})).warnings.size(), 2U);
  const Decoded decoded = decode(folder / "a.mp3");
  EXPECT_EQ(decoded.format, (AudioFormat{48000, 2}));
  const double in_left[] = {0.25, 0, 0.177, 0, 0.177, 0};
  for (int c = 0; c < 6; ++c)
    EXPECT_NEAR(fit_tone(channel(decoded.samples, 0), tone_of(c)).amplitude, in_left[c], 0.01) << c;
}

TEST(Convert, TakesRatesFrom1kHzToEveryFormat) {
  const TempDir folder;
  for (const int rate : {1000, 5512}) {
    const auto input = write_wav(folder / "in.wav", sine(100, 0.5, rate, rate), rate);
    EXPECT_NEAR(must(inspect_audio(input)).loudness.lufs, -10.9, 0.3) << "K-weighting is -1.1 dB at 100 Hz";
    for (const std::string name : {"a.wav", "a.aiff", "a.flac", "a.ogg", "a.opus", "a.mp3"}) {
      for (const std::optional<int> bitrate : {std::optional<int>(), std::optional(32)}) {
        must(convert_audio(input, folder / name, {.bitrate = bitrate}));
        const Decoded decoded = decode(folder / name);
        EXPECT_EQ(decoded.frames(), decoded.format.rate) << name;
        EXPECT_NEAR(fit_tone(decoded.samples, 100, decoded.format.rate).amplitude, 0.5, 0.04) << name;
      }
    }
  }
}

TEST(Convert, WritesTheNameItIsGivenAndCopiesOnlyIntoAFolder) {
  const TempDir folder;
  const auto input = folder.write("a.flac", read_bytes(make(folder, "flac -s in.wav -o out")));
  EXPECT_FALSE(must(convert_audio(input, folder / "to/b.ogg")).passed_through);
  EXPECT_EQ(names_in(folder / "to"), Names{"b.ogg"});
  EXPECT_EQ(decode(folder / "to/b.ogg").encoding.codec, "Vorbis");

  const auto planned = [&](const fs::path& output, ConvertOptions options = {}) {
    const ConvertPlan plan = must(plan_conversion({input}, output, options));
    options.format = plan.format;
    options.reencode = plan.reencode;
    return must(convert_audio(plan.jobs[0].input, plan.jobs[0].output, options));
  };
  EXPECT_TRUE(planned(folder / "to").passed_through);
  EXPECT_TRUE(read_bytes(folder / "to/a.flac") == read_bytes(input));
  EXPECT_FALSE(planned(folder / "to/a.flac").passed_through);
  EXPECT_EQ(planned(folder / "to", {.reencode = true}).output, folder / "to/a.ogg");
  EXPECT_EQ(decode(planned(folder / "to", {.rate = 24000}).output).format.rate, 24000);
  EXPECT_EQ(decode(planned(folder / "to", {.format = FileFormat::flac, .bits = 8}).output).encoding.bits, 8);

  must(convert_audio(input, folder / "c.wav"));
  EXPECT_EQ(max_difference(read_audio(folder / "c.wav").samples, decode(input).samples), 0);
}

TEST(Convert, NeverReplacesItsInput) {
  const TempDir folder;
  const auto input = write_wav(folder / "in.wav", sine(440, 0.5, 1000));
  const std::string bytes = read_bytes(input);
  if (has_links) fs::create_symlink(input, folder / "link.ogg");
  // Windows has another name for every file.
  const fs::path alias = folder / (has_links ? "link.ogg" : "IN.WAV");
  for (const fs::path& output : {input, folder / "./in.wav", alias, folder / "new/../in.wav"}) {
    EXPECT_TRUE(says(failure(convert_audio(input, output, {.rate = 8000})), "would replace the input"))
        << output;
  }
  EXPECT_TRUE(read_bytes(input) == bytes);
}

TEST(Convert, CancellingLeavesOnlyTheEarlierFile) {
  const TempDir folder;
  const auto input = write_wav(folder / "in.wav", programme(2), 48000, 2);
  const auto output = folder.write("to/a.flac", "earlier");
  std::vector<double> fractions;
  const auto progress = [&](double fraction) {
    fractions.push_back(fraction);
    return fraction < 0.5;
  };
  EXPECT_EQ(convert_audio(input, output, {.progress = progress}).error().code(), ErrorCode::cancelled);
  EXPECT_GT(fractions.size(), 2U);
  EXPECT_NEAR(fractions.back(), 0.55, 0.06);
  const auto throwing = [](double) -> bool { throw std::runtime_error("stop"); };
  EXPECT_TRUE(says(failure(convert_audio(input, output, {.progress = throwing})), "in.wav: stop"));
  EXPECT_EQ(names_in(folder / "to"), Names{"a.flac"});
  EXPECT_EQ(read_bytes(output), "earlier");
}

class Plan : public testing::Test {
 protected:
  Plan() {
    for (const char* name : {"in/a.wav", "in/deep/er/b.v2.WAV", "other/a.wav"})
      write_wav(folder / name, Samples(100));
    must(convert_audio(folder / "in/a.wav", folder / "in/music.flac"));
    folder.write("in/notes.txt", "notes");
    folder.write("in/._a.wav", "metadata");
    folder.write("in/broken.wav", "text");
  }

  Names outputs(const ConvertPlan& plan) const {
    Names names;
    for (const ConvertJob& job : plan.jobs)
      names.push_back(job.output.lexically_relative(folder.path()).generic_string());
    return names;
  }

  TempDir folder;
};

TEST_F(Plan, KeepsAFoldersTreeAndSkipsWhatIsNotSound) {
  const ConvertPlan plan =
      must(plan_conversion({folder / "in/"}, folder / "out", {.format = FileFormat::mp3}));
  EXPECT_EQ(outputs(plan), (Names{"out/a.mp3", "out/broken.mp3", "out/deep/er/b.v2.mp3", "out/music.flac"}));
  EXPECT_EQ(plan.skipped, (std::vector{folder / "in/._a.wav", folder / "in/notes.txt"}));
  EXPECT_FALSE(fs::exists(folder / "out"));
  for (const ConvertJob& job : plan.jobs) {
    const Result<Converted> converted = convert_audio(job.input, job.output, {.format = plan.format});
    EXPECT_EQ(fs::exists(job.output), job.input.stem() != "broken") << failure(converted);
  }
}

TEST_F(Plan, TellsAFileFromAFolder) {
  const fs::path input = folder / "in/a.wav";
  EXPECT_EQ(must(plan_conversion({input}, folder / "x.opus")).format, FileFormat::opus);
  EXPECT_EQ(outputs(must(plan_conversion({input}, folder / "x.opus"))), Names{"x.opus"});
  EXPECT_EQ(outputs(must(plan_conversion({input}, folder / "new/"))), Names{"new/a.ogg"});
  EXPECT_EQ(outputs(must(plan_conversion({input, input}, folder / "other"))), Names{"other/a.ogg"});
  EXPECT_TRUE(says(failure(plan_conversion({folder / "in"}, folder / "x.mp3")), "need a folder"));
  EXPECT_TRUE(says(failure(plan_conversion({folder / "gone"}, folder / "new/")), "gone: no such file"));
}

TEST_F(Plan, LeavesOutItsOwnEarlierOutput) {
  must(convert_audio(folder / "other/a.wav", folder / "other/out/a.ogg"));
  EXPECT_EQ(outputs(must(plan_conversion({folder / "other"}, folder / "other/out"))),
            Names{"other/out/a.ogg"});
}

TEST_F(Plan, RefusesToLoseAFile) {
  EXPECT_TRUE(says(failure(plan_conversion({folder / "in", folder / "other"}, folder / "out")),
                   "would both be written to"));
  EXPECT_TRUE(says(failure(plan_conversion({folder / "in"}, folder / "in", {.format = FileFormat::wav})),
                   "would replace the input"));
}

}  // namespace
}  // namespace mixtide::test
