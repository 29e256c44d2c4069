// Good files: every one decodes to what went in, from any place.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/io/files/made_files.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

const std::vector<std::string> none;

TEST(RealSounds, DecodeToTheirManifestAndSeekExactly) {
  SKIP_WITHOUT_SOUNDS();
  const std::vector<ManifestEntry> manifest = read_manifest();
  ASSERT_FALSE(manifest.empty());
  for (const ManifestEntry& entry : manifest) {
    SCOPED_TRACE(entry.file);
    const Decoded decoded = decode(entry.file);
    EXPECT_EQ(decoded.format.rate, entry.rate);
    EXPECT_EQ(decoded.format.channels, entry.channels);
    EXPECT_EQ(decoded.frames(), entry.frames);
    EXPECT_NEAR(rms(decoded.samples), entry.rms, 1e-4);
    EXPECT_EQ(decoded.warnings, none);
    expect_exact_seeks(entry.file, decoded, 200, decoded.encoding.codec == "MP3" ? 1e-6 : 0);
  }
}

class MadeFile : public testing::TestWithParam<Recipe> {};

TEST_P(MadeFile, DecodesToItsSourceAndSeeksExactly) {
  const Recipe& recipe = GetParam();
  const TempDir folder;
  const auto file = make(folder, recipe.command, recipe.channels);
  testing::internal::CaptureStderr();
  AudioReader reader = must(AudioReader::open(file));
  const std::optional<Frames> declared = reader.frames();
  const Decoded decoded = decode(reader);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  EXPECT_EQ(decoded.format, (AudioFormat{made_rate, recipe.channels}));
  EXPECT_EQ(decoded.encoding.codec, recipe.codec);
  EXPECT_EQ(decoded.warnings, none);
  EXPECT_EQ(declared.value_or(decoded.frames()), decoded.frames());
  EXPECT_EQ(reader.frames(), decoded.frames());
  EXPECT_GE(decoded.frames(), made_frames * recipe.repeats);
  EXPECT_LE(decoded.frames(), made_frames * recipe.repeats + recipe.padding);

  // Every channel has its own tone, so this also checks their order. LAME and the decoder delay by 1,105
  // frames.
  const Samples source = programme(recipe.channels);
  const Frames delay = recipe.codec == "MP3" && recipe.padding > 0 ? 1105 : 0;
  for (int repeat = 0; repeat < recipe.repeats; ++repeat) {
    const std::size_t from = delay * recipe.channels + repeat * source.size();
    EXPECT_LE(rms_difference(slice(decoded.samples, from, from + source.size()), source), recipe.error);
  }
  expect_exact_seeks(file, decoded, recipe.channels > 2 ? 20 : 200, recipe.seek_error);
}

INSTANTIATE_TEST_SUITE_P(Encoders, MadeFile, testing::ValuesIn(recipes()), testing::PrintToStringParamName());

TEST(Reader, SeeksInCodecsThatLeanOnThePast) {
  for (const char* command :
       {"lame --quiet -b 8 --resample 24 in.wav out", "sox in.wav -r 8000 -c 1 -e gsm -t wav out"}) {
    const TempDir folder;
    const auto file = make(folder, command);
    expect_exact_seeks(file, decode(file), 50, 1e-6);
  }
}

// The speech codec's predictors never quite forget where they started.
TEST(Reader, SeeksInOpusSpeechToTheRightPlace) {
  const TempDir folder;
  const auto file = make(folder, "opusenc --quiet --speech --bitrate 12 in.wav out", 1);
  expect_exact_seeks(file, decode(file), 30, 0.1);
}

TEST(Reader, GoesByContentWhateverTheName) {
  const TempDir folder;
  for (const auto& plain : {make(folder, "oggenc -Q in.wav -o out"), folder / "in.wav"}) {
    const Samples expected = decode(plain).samples;
    const std::string bytes = read_bytes(plain);
    for (const char* name : {"音效/爆炸 ö🎵.wav", "HIT.WAV", "hit.mp3", "-"}) {
      EXPECT_EQ(max_difference(decode(folder.write(name, bytes)).samples, expected), 0) << name;
    }
    AudioReader in_memory = must(AudioReader::open(open_memory(std::as_bytes(std::span(bytes))), "bytes"));
    EXPECT_EQ(max_difference(decode(in_memory).samples, expected), 0);
  }
}

TEST(Reader, CleansNaNAndDoesNotClip) {
  const TempDir folder;
  const Decoded decoded = decode(write_wav(folder / "a.wav", Samples{1.5f, NAN, -INFINITY, -3}));
  EXPECT_EQ(decoded.samples, (Samples{1.5f, 0, 0, -3}));
  EXPECT_TRUE(says(decoded.warnings, "a.wav: it holds NaN"));
}

TEST(Reader, ReadsVeryShortSounds) {
  const TempDir folder;
  for (const std::string encoder : {"oggenc -Q a.wav -o out", "opusenc --quiet a.wav out",
                                    "flac -sf a.wav -o out", "lame --quiet a.wav out"}) {
    for (const Frames frames : {1, 63}) {
      write_wav(folder / "a.wav", Samples(frames, 0.25f), 48000, 1, {}, 16);
      EXPECT_EQ(decode(make(folder, encoder)).frames(), frames) << encoder;
    }
  }
  EXPECT_GT(decode(make(folder, "lame --quiet -t a.wav out")).frames(), 63);
  EXPECT_EQ(decode(write_wav(folder / "a.wav", Samples())).frames(), 0);
}

TEST(Reader, HoldsLittleOfALongFile) {
  const TempDir folder;
  // MP3 frames can be repeated at will. This is an hour, all of which is indexed.
  const auto file =
      make(folder, "lame --quiet -t -b 32 in.wav a.mp3 && yes a.mp3 | head -n 1200 | xargs cat > out");
  const std::size_t before = heap_bytes();
  AudioReader reader = must(AudioReader::open(file));
  must(reader.seek(Frames{3599} * reader.format().rate));
  Samples samples(4096);
  EXPECT_EQ(must(reader.read(samples)), 2048);
  EXPECT_LT(heap_bytes() - before, 256U << 10U);
}

}  // namespace
}  // namespace mixtide::test
