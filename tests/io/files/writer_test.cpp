#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <thread>

#include <mixtide/atomic_file.hpp>
#include <mixtide/audio_writer.hpp>

#include "io/src/files/encode/pcm_headers.hpp"
#include "tests/io/files/made_files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

const Names every_format{"a.wav", "a.aiff", "a.flac", "a.ogg", "a.opus", "a.mp3"};

TEST(Writer, OtherProgramsReadWhatItWrites) {
  const std::pair<std::string, std::string> decoders[] = {
      {"a.WAV", "sox a.WAV -t wavpcm -b 16 -D b.wav"}, {"a.aif", "sox a.aif -t wavpcm -b 16 -D b.wav"},
      {"a.flac", "flac -sdf a.flac -o b.wav"},         {"a.ogg", "oggdec -Q a.ogg -o b.wav"},
      {"a.opus", "opusdec --quiet a.opus b.wav"},      {"a.mp3", "lame --quiet --decode a.mp3 b.wav"}};
  for (const auto& [name, command] : decoders) {
    for (const int channels : {1, 2, 6}) {
      if (name == "a.mp3" && channels > 2) continue;
      SCOPED_TRACE(name + " " + std::to_string(channels));
      const TempDir folder;
      const Samples source = programme(channels, 30001);
      must(write(folder / name, source, {.channels = channels}));
      const Decoded ours = decode(folder / name);
      const double error = ours.encoding.bits > 0 ? 0 : 0.06;
      EXPECT_LE(rms_difference(ours.samples, source), error);
      EXPECT_EQ(ours.warnings, Names());
      if (name == "a.ogg" && channels > 2) continue;  // oggdec does not give WAV order.
      const Finished decoded = run({"sh", "-c", command}, {.folder = folder.path()});
      ASSERT_EQ(decoded.status, 0) << decoded.err;
      EXPECT_LE(rms_difference(read_audio(folder / "b.wav").samples, source), error);
    }
  }
}

TEST(Writer, WavIsFloatByDefaultAndKeepsItsLoop) {
  const TempDir folder;
  must(write(folder / "a.wav", {0.1f, 1.5f, NAN, -2},
             {.rate = 44100, .channels = 1, .loop = LoopPoints{1, 3}}));
  const Audio audio = read_audio(folder / "a.wav");
  EXPECT_EQ(audio.samples, (Samples{0.1f, 1.5f, 0, -2}));
  EXPECT_EQ(audio.rate, 44100);
  EXPECT_EQ(audio.loop, (LoopPoints{1, 3}));
}

TEST(Writer, AFloatWavHasAWholeFormatChunk) {
  const TempDir folder;
  must(write(folder / "a.wav", programme(2, 100)));
  EXPECT_EQ(read_bytes(folder / "a.wav").substr(12, 6), std::string("fmt \22\0", 6));
  EXPECT_EQ(run({"sox", "a.wav", "-n"}, {.folder = folder.path()}).err, "");
}

TEST(Writer, Mp3KeepsItsLengthAtEveryBitrate) {
  const TempDir folder;
  const std::pair<int, std::vector<int>> cases[] = {{48000, {32, 56, 64}}, {44100, {40, 48, 56, 64}},
                                                    {32000, {40, 48}},     {22050, {8, 48, 56}},
                                                    {11025, {24, 32}},     {8000, {8, 16, 24}}};
  for (const auto& [rate, bitrates] : cases) {
    for (const int channels : {1, 2}) {
      const Samples source = programme(channels, 10007, rate);
      for (const int bitrate : bitrates) {
        SCOPED_TRACE(testing::Message()
                     << rate << " Hz, " << channels << " channels, " << bitrate << " kbit/s");
        must(write(folder / "a.mp3", source, {.rate = rate, .channels = channels, .bitrate = bitrate}));
        EXPECT_LT(rms_difference(decode(folder / "a.mp3").samples, source), 0.07);
        EXPECT_EQ(read_audio(make(folder, "lame --quiet --decode a.mp3 out")).frames(), 10007);
      }
    }
  }
}

TEST(Writer, GivesTheSameBytesHoweverTheWritesAreSplit) {
  const TempDir folder;
  const Samples source = programme(2, 10000);
  for (const std::string& name : every_format) {
    must(write(folder / name, source));
    const std::string first = read_bytes(folder / name);
    must(write(folder / name, source, {}, 14));
    EXPECT_TRUE(read_bytes(folder / name) == first) << name;
  }
}

TEST(Writer, WritesFilesOfNoFramesAndOfOne) {
  const TempDir folder;
  for (const std::string& name : every_format) {
    for (const Frames frames : {0, 1}) {
      SCOPED_TRACE(name + std::to_string(frames));
      if (name == "a.opus" && frames == 0) {
        EXPECT_TRUE(says(failure(write(folder / name, {})), "at least one frame"));
        continue;
      }
      must(write(folder / name, Samples(2 * frames)));
      EXPECT_EQ(decode(folder / name).frames(), frames);
    }
  }
}

TEST(Writer, RefusesWhatAFormatCannotHold) {
  const std::tuple<std::string, WriteOptions, std::string> cases[] = {
      {"a.m4a", {}, "unknown format \".m4a\""},
      {"a", {}, "no extension"},
      {"a.wav", {.bits = 12}, "8, 16, 24 or 32 bits"},
      {"a.flac", {.bits = 32}, "8, 16 or 24 bits"},
      {"a.flac", {.bitrate = 128}, "lossless"},
      {"a.flac", {.rate = 88201}, "multiple of 10"},
      {"a.ogg", {.bits = 16}, "takes a bitrate"},
      {"a.ogg", {.bitrate = 900}, "kbit/s, not 900"},
      {"a.mp3", {.bitrate = 100}, "96, 112"},
      {"a.mp3", {.channels = 6}, "at most 2 channels"},
      {"a.opus", {.rate = 44100}, "24000, 48000 Hz"},
      {"a.ogg", {.channels = 4, .speakers = 0x107}, "only the usual layout"},
      {"a.wav", {.channels = 4, .speakers = 0x7}, "no surround layout"},
      {"a.wav", {.rate = 0}, "limit"},
      {"a.wav", {.channels = 9}, "limit"},
      {"a.wav", {.loop = LoopPoints{5, 5}}, "loop"},
  };
  const TempDir folder;
  for (const auto& [name, options, cause] : cases) {
    const Result<AudioWriter> writer = AudioWriter::create(folder / name, options);
    ASSERT_FALSE(writer) << cause;
    EXPECT_EQ(writer.error().code(), ErrorCode::invalid_argument);
    EXPECT_TRUE(says(failure(writer), name + ": "));
    EXPECT_TRUE(says(failure(writer), cause));
  }
  EXPECT_TRUE(says(failure(write(folder / "a.wav", Samples(3))), "whole number of frames"));
  EXPECT_EQ(names_in(folder.path()), Names());
}

// The audio is a hole in a sparse file, which takes no time or room.
TEST(Writer, TheHeaderForWavPast4GiBReadsBack) {
  const TempDir folder;
  const LoopPoints loop{5, 600'000'000};
  must(write(folder / "a.wav", {}, {.loop = loop}));
  constexpr Frames frames = 700'000'000;
  const std::string plain = read_bytes(folder / "a.wav");
  const std::string header = detail::wav_header({.bits = 32, .loop = loop}, frames);
  ASSERT_EQ(header.size(), plain.size());
  fs::resize_file(folder.write("a.wav", header), header.size() + frames * 8);
  AudioReader reader = must(AudioReader::open(folder / "a.wav"));
  EXPECT_EQ(reader.frames(), frames);
  EXPECT_EQ(reader.format().loop, loop);
  must(reader.seek(frames - 3));
  const Decoded end = decode(reader);
  EXPECT_EQ(end.frames(), 3);
  EXPECT_EQ(end.warnings, Names());
}

TEST(AtomicFile, AppearsOnlyOnCommit) {
  const TempDir folder;
  const fs::path path = folder / std::string(255, 'n');
  AtomicFile file = must(AtomicFile::create(path));
  must(file.write("one "));
  must(file.write("two"));
  EXPECT_FALSE(fs::exists(path));
  must(file.commit());
  EXPECT_TRUE(says(failure(file.write("three")), "already been committed"));
  EXPECT_EQ(read_bytes(path), "one two");
  EXPECT_EQ(fs::status(path).permissions(), fs::status(folder.write("ordinary", "")).permissions());
}

TEST(AtomicFile, ReplacesAFileThatIsBeingReadForAMoment) {
  const TempDir folder;
  std::thread reader([file = must(open_file(folder.write("a", "old")))]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    file.reset();
  });
  EXPECT_TRUE(write_file_atomically(folder / "a", "new"));
  reader.join();
  EXPECT_EQ(read_bytes(folder / "a"), "new");
  EXPECT_EQ(names_in(folder.path()), Names{"a"});
}

}  // namespace
}  // namespace mixtide::test

// For 5.1, libvorbisenc makes one table that vorbis_info_clear() does not free.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" MIXTIDE_API const char* __lsan_default_suppressions() {
  return "leak:vorbis_encode_setup_init\n";
}
