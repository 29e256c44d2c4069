// Loop points, as tools write them and through a conversion.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include <mixtide/convert.hpp>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

std::optional<LoopPoints> loop_in(const std::filesystem::path& file) {
  return must(AudioReader::open(file)).format().loop;
}

std::string big(std::int64_t value, int size) {
  std::string bytes = little(value, size);
  std::ranges::reverse(bytes);
  return bytes;
}

TEST(Loops, InTagsAsToolsSpellThem) {
  const TempDir folder;
  const std::pair<std::string, LoopPoints> tagged[] = {
      {"oggenc -Q -c LOOPSTART=1000 -c LOOPLENGTH=500 in.wav -o out", {1000, 1500}},
      {"oggenc -Q -c loopstart=1000 -c 'LoopEnd= 3000' in.wav -o out", {1000, 3000}},
      {"oggenc -Q -c LOOP_START=1000 in.wav -o out", {1000, made_frames}},
      {"oggenc -Q -c LOOP-START=1000 -c LOOP-END=3000 in.wav -o out", {1000, 3000}},
      {"oggenc -Q -c LOOPSTART=1000 -c LOOPEND=0 in.wav -o out", {1000, made_frames}},
      {"oggenc -Q -c LOOPSTART=1000 -c LOOPLENGTH=0 in.wav -o out", {1000, made_frames}},
      {"oggenc -Q -c LOOP_START=00:00:00.5 -c LOOP_END=0:02 in.wav -o out", {24000, 96000}},
      {"oggenc -Q -c LOOPSTART=1.5 -c LOOPEND=96000.0 in.wav -o out", {72000, 96000}},
      {"flac -sf -T LOOPSTART=5 -T LOOPLENGTH=12 in.wav -o out", {5, 17}},
      {"flac -sf --ogg -T LOOPSTART=5 -T LOOPLENGTH=12 in.wav -o out", {5, 17}},
      {"lame --quiet --id3v2-utf16 --tv TXXX=LOOPSTART=5 --tv TXXX=LOOPEND=17 in.wav out", {5, 17}},
      {"opusenc --quiet --comment LOOPSTART=7 --comment LOOPEND=900000 in.wav out", {7, 900000}},
      // Frames of the original, unless it was too short for that.
      {"sox in.wav -r 24000 a.wav && opusenc --quiet --comment LOOPSTART=100 --comment LOOPEND=70000 a.wav "
       "out",
       {200, 140000}},
      {"opusenc --quiet --comment LOOPSTART=100 --comment LOOPEND=140000 a.wav out", {100, 140000}},
  };
  for (const auto& [command, loop] : tagged) EXPECT_EQ(loop_in(make(folder, command)), loop) << command;

  const Decoded in_bars = decode(make(folder, "oggenc -Q -c 'LOOPSTART=bar 3' in.wav -o out"));
  EXPECT_FALSE(in_bars.format.loop);
  EXPECT_TRUE(says(in_bars.warnings, "LOOPSTART tag is neither frames nor a time"));
}

TEST(Loops, InASamplerChunkWhereverItIs) {
  const TempDir folder;
  for (const LoopPoints loop : {LoopPoints{100, 200}, {0, 300}, {50, 50}, {100, 9000}}) {
    EXPECT_EQ(loop_in(write_wav(folder / "a.wav", Samples(300), 48000, 1, loop)), loop);
  }
  const std::string format = read_bytes(write_wav(folder / "a.wav", {}, 48000, 1, {}, 24)).substr(12, 24);
  const std::string data = chunk("data", std::string(3 * 333, '\1'));
  const std::string loop = chunk("smpl", sampler_body(10, 199));
  const auto wav = [](const std::string& chunks) { return chunk("RIFF", "WAVE" + chunks); };
  const std::string mp3 = read_bytes(make(folder, "lame --quiet in.wav out"));
  const std::string sizes = chunk("ds64", little(1200, 8) + little(999, 8) + little(333, 8) + little(0, 4));
  const std::tuple<std::string, std::string, std::optional<LoopPoints>> cases[] = {
      {"odd-sized", wav(format + chunk("smpl", sampler_body(10, 199) + "abc") + data), {{10, 200}}},
      {"after unpadded audio", wav(format + data.substr(0, data.size() - 1) + loop), {{10, 200}}},
      {"after the stated end", wav(format + data) + loop, {{10, 200}}},
      {"in RF64",
       "RF64" + little(-1, 4) + "WAVE" + sizes + format + "data" + little(-1, 4) + data.substr(8) + loop,
       {{10, 200}}},
      {"beside MP3",
       wav(format.substr(0, 8) + '\x55' + format.substr(9) + chunk("data", mp3) + loop),
       {{10, 200}}},
      {"with an end of 0", wav(format + data + chunk("smpl", sampler_body(10, 0))), {{10, 333}}},
      {"with the length as its end", wav(format + data + chunk("smpl", sampler_body(10, 333))), {{10, 333}}},
      {"all zeros", wav(format + data + chunk("smpl", sampler_body(0, 0))), std::nullopt},
  };
  for (const auto& [name, bytes, expected] : cases) {
    const Decoded decoded = decode(folder.write("a.wav", bytes));
    EXPECT_EQ(decoded.format.loop, expected) << name;
    EXPECT_EQ(decoded.frames(), name == "beside MP3" ? made_frames : 333) << name;
  }
}

TEST(Loops, InTheMarkersOfAnAiff) {
  const TempDir folder;
  const std::string markers = big(3, 2) + big(9, 2) + big(700, 4) + std::string("\4stop\0", 6) + big(2, 2) +
                              big(5, 4) + "\3cue" + big(4, 2) + big(100, 4) + big(0, 2);
  const std::string loop = big(1, 2) + big(4, 2) + big(9, 2);
  const std::string aiff = read_bytes(make(folder, "sox in.wav -t aiff out")) + "MARK" +
                           big(std::ssize(markers), 4) + markers + "INST" + big(20, 4) + big(0, 8);
  EXPECT_EQ(loop_in(folder.write("sustain", aiff + loop + big(0, 6))), (LoopPoints{100, 700}));
  EXPECT_EQ(loop_in(folder.write("release", aiff + big(0, 6) + loop)), (LoopPoints{100, 700}));
  EXPECT_FALSE(loop_in(folder.write("none", aiff + big(0, 6) + big(0, 6))));
}

TEST(Loops, AreKeptInEveryFormatAndScaledWithTheRate) {
  const TempDir folder;
  const auto input = write_wav(folder / "a", sine(480, 0.5, 9600), 48000, 1, LoopPoints{1000, 5000});
  for (const std::string name : {"a.wav", "a.aiff", "a.flac", "a.ogg", "a.opus", "a.mp3"}) {
    EXPECT_TRUE(must(convert_audio(input, folder / name)).warnings.empty());
    EXPECT_EQ(loop_in(folder / name), (LoopPoints{1000, 5000})) << name;
    must(convert_audio(input, folder / name, {.rate = 24000}));
    EXPECT_EQ(loop_in(folder / name), (name == "a.opus" ? LoopPoints{1000, 5000} : LoopPoints{500, 2500}))
        << name;
  }
  EXPECT_TRUE(
      says(read_bytes(make(folder, "(metaflac --list a.flac; opusinfo a.opus) > out")), "LOOPLENGTH=2000"));
  EXPECT_TRUE(says(read_bytes(folder / "out"), "LOOPLENGTH=4000"));
}

TEST(Loops, KeepTheirSeamAtAnotherRate) {
  const TempDir folder;
  // Whole cycles, which start at a peak. The last two loops are no whole number of frames at 48 kHz.
  const std::pair<LoopPoints, Frames> cases[] = {
      {{4410, 8820}, 8820}, {{0, 4410}, 4410}, {{1000, 5000}, 5000}, {{1003, 3003}, 6000}};
  for (const auto& [loop, frames] : cases) {
    const Frames period = loop.end - loop.start;
    Samples samples(frames);
    std::ranges::copy(sine(10, 0.5, period, period, std::acos(0)), samples.begin() + loop.start);
    const auto input = write_wav(folder / "in.wav", samples, 44100, 1, loop);
    for (const int rate : {48000, 8000}) {
      must(convert_audio(input, folder / "a.wav", {.rate = rate}));
      const Audio audio = read_audio(folder / "a.wav");
      const Frames length = std::llround(period * (rate / 44100.0));
      EXPECT_EQ(audio.frames(), std::llround(frames * (rate / 44100.0)));
      EXPECT_LT(max_difference(slice(audio.samples, audio.loop->start, audio.loop->end),
                               sine(10, 0.5, length, length, std::acos(0))),
                1e-4)
          << loop.start << " at " << rate;
    }
  }
}

TEST(Loops, LeaveWhatIsAroundThemInPlaceAtAnotherRate) {
  const TempDir folder;
  const auto input =
      write_wav(folder / "in.wav", sine(100, 0.5, 44100, 44100), 44100, 1, LoopPoints{8820, 22050});
  must(convert_audio(input, folder / "a.wav", {.rate = 48000}));
  EXPECT_LT(max_difference(slice(read_audio(folder / "a.wav").samples, 500, 47500),
                           slice(sine(100, 0.5, 48000), 500, 47500)),
            1e-4);
}

}  // namespace
}  // namespace mixtide::test
