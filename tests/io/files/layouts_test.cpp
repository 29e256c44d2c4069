// Channel masks, read and written.
#include <gtest/gtest.h>

#include <mixtide/convert.hpp>
#include <mixtide/inspect.hpp>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

constexpr std::uint32_t front_three_and_back = 0x107;

TEST(Layouts, OnlyAnUnusualMaskIsReported) {
  const TempDir folder;
  const std::tuple<int, std::uint32_t, std::uint32_t> cases[] = {
      {4, 0x33, 0}, {4, 0x603, 0},     {6, 0x3f, 0},  {6, 0x60f, 0},     {8, 0x63f, 0}, {2, 0x30, 0},
      {4, 0x3, 0},  {4, 0x107, 0x107}, {3, 0xb, 0xb}, {7, 0x13f, 0x13f}, {4, 0x3f, 0xf}};
  for (const auto& [channels, mask, speakers] : cases) {
    const auto file = write_wav(folder / "a.wav", Samples(channels), 48000, channels, {}, 16, mask);
    EXPECT_EQ(decode(file).format.speakers, speakers) << mask;
  }
}

TEST(Layouts, AWavOfMoreThanTwoChannelsHasItsMask) {
  const TempDir folder;
  const std::uint32_t masks[] = {0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f};
  for (int channels = 3; channels <= 8; ++channels) {
    const Samples source = programme(channels, 100);
    must(write(folder / "a.wav", source, {.channels = channels, .bits = 24}));
    EXPECT_EQ(read_audio(folder / "a.wav").channel_mask, masks[channels - 3]);
    EXPECT_EQ(decode(make(folder, "flac -sf a.wav -o out")).samples, source);
  }
}

TEST(Layouts, EachChannelKeepsItsSpeakerThroughAConversion) {
  const TempDir folder;
  const auto input = write_wav(folder / "a", programme(4, 48000), 48000, 4, {}, 16, front_three_and_back);
  must(convert_audio(input, folder / "a.wav"));
  EXPECT_EQ(read_audio(folder / "a.wav").channel_mask, front_three_and_back);
  must(convert_audio(input, folder / "a.flac"));
  EXPECT_EQ(read_audio(make(folder, "flac -sdf a.flac -o out")).channel_mask, front_three_and_back);
  EXPECT_EQ(decode(folder / "a.flac").format.speakers, front_three_and_back);

  // These hold a back centre only in 6.1, where it is channel 4.
  for (const char* name : {"a.aiff", "a.ogg", "a.opus"}) {
    must(convert_audio(input, folder / name));
    const Decoded decoded = decode(folder / name);
    ASSERT_EQ(decoded.format, (AudioFormat{48000, 7})) << name;
    for (int c = 0; c < 4; ++c) {
      EXPECT_NEAR(fit_tone(channel(decoded.samples, c == 3 ? 4 : c, 7), tone_of(c)).amplitude, 0.25, 0.03)
          << name << c;
    }
  }
  must(convert_audio(input, folder / "a.mp3"));
  const Samples right = channel(decode(folder / "a.mp3").samples, 1);
  const double shares[] = {0, 1, 0.707, 0.5};
  for (int c = 0; c < 4; ++c) EXPECT_NEAR(fit_tone(right, tone_of(c)).amplitude, 0.25 * shares[c], 0.02) << c;
}

// BS.1770 counts a centre as a front, and a surround 1.5 dB more.
TEST(Layouts, LoudnessGoesByTheMask) {
  const TempDir folder;
  const Samples tone = sine(997, 0.1, 48000);
  Samples samples(4 * tone.size());
  for (std::size_t i = 0; i < tone.size(); ++i) samples[4 * i + 2] = tone[i];
  const auto file = write_wav(folder / "a.wav", samples, 48000, 4, {}, 32, front_three_and_back);
  EXPECT_NEAR(must(inspect_audio(file)).loudness.lufs, -23.01, 0.1);
}

}  // namespace
}  // namespace mixtide::test
