// Files whose headers do not state their length, or state another.
#include <gtest/gtest.h>

#include <cstring>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

/// An Ogg file's pages.
std::vector<std::string> split_pages(const std::string& bytes) {
  std::vector<std::string> pages;
  for (std::size_t at = 0; at < bytes.size(); at += pages.back().size()) {
    const std::size_t segments = static_cast<unsigned char>(bytes[at + 26]);
    std::size_t size = 27 + segments;
    for (const unsigned char segment : bytes.substr(at + 27, segments)) size += segment;
    pages.push_back(bytes.substr(at, size));
  }
  return pages;
}

/// Numbers the pages, moves those with audio by `shift` frames, and renews their checksums.
std::string join_pages(std::vector<std::string> pages, Frames shift = 0) {
  std::string bytes;
  int number = 0;
  for (std::string& page : pages) {
    Frames granule = 0;
    std::memcpy(&granule, &page[6], 8);
    page.replace(6, 8, little(granule > 0 ? granule + shift : granule, 8));
    page.replace(18, 8, little(number++, 8));
    std::uint32_t sum = 0;
    for (const unsigned char byte : page) {
      sum ^= std::uint32_t{byte} << 24U;
      for (int bit = 0; bit < 8; ++bit) sum = sum << 1U ^ (sum >> 31U) * 0x04c11db7U;
    }
    bytes += page.replace(22, 4, little(sum, 4));
  }
  return bytes;
}

class CountedFile final : public File {
 public:
  CountedFile(const std::filesystem::path& path, std::size_t& count)
      : file_(must(open_file(path))), count_(count) {}
  std::uint64_t size() const override { return file_->size(); }
  Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
    count_ += bytes.size();
    return file_->read(offset, bytes);
  }

 private:
  std::unique_ptr<File> file_;
  std::size_t& count_;
};

TEST(Lengths, OfBlockCodecsLeaveOutThePadding) {
  const TempDir folder;
  for (const std::string codec : {"ima-adpcm", "ms-adpcm"}) {
    for (const int channels : {1, 2}) {
      const std::string bytes = read_bytes(make(folder, "sox in.wav -e " + codec + " -t wav out", channels));
      // sox states whole blocks.
      const std::size_t fact = bytes.find("fact") + 8;
      const auto stating = [&](Frames frames) {
        return folder.write("a.wav", std::string(bytes).replace(fact, 4, little(frames, 4)));
      };
      const Samples whole = decode_and_seek(stating(made_frames)).samples;
      EXPECT_LT(rms_difference(whole, programme(channels)), 0.03) << codec;
      EXPECT_GT(decode(stating(1000)).frames(), made_frames) << "a stale count is not believed";

      // 40 bytes a channel of the first block: 4 of header and 2 frames in each other, or 7 that hold 2
      // frames.
      const std::string head = bytes.substr(8, fact - 16);
      const std::string data = chunk("data", bytes.substr(fact + 12, 40 * channels));
      const Decoded cut = decode(folder.write("a.wav", chunk("RIFF", head + data)));
      EXPECT_EQ(cut.samples, slice(whole, 0, channels * (codec == "ima-adpcm" ? 73 : 68))) << codec;
    }
  }
  const Decoded gsm = decode(make(folder, "sox in.wav -r 8000 -e gsm -t wav out trim 0 3", 1));
  EXPECT_EQ(gsm.frames(), 24000) << "75 blocks of 65 bytes, and one of padding";
}

TEST(Lengths, OfUntidyWavsAreThoseOfTheirAudio) {
  const TempDir folder;
  const std::string clean = read_bytes(write_wav(folder / "a.wav", programme(1, 1001), 48000, 1, {}, 16));
  const std::string format = clean.substr(12, 24);
  const std::string audio = clean.substr(44);
  const std::string unfilled = "RF64" + little(-1, 4) + "WAVE" + chunk("ds64", std::string(28, '\0'));
  const std::string files[] = {
      chunk("RIFF", "WAVE" + chunk("data", audio) + format),
      chunk("RIFF", "WAVE" + format + "data" + little(0, 4) + audio),
      chunk("RIFF", "WAVEnote" + little(3, 4) + "abc" + format + chunk("data", audio)),
      unfilled + format + "data" + little(-1, 4) + audio};
  for (const std::string& bytes : files) {
    const Decoded decoded = decode_and_seek(folder.write("a.wav", bytes));
    EXPECT_TRUE(decoded.samples == programme(1, 1001));
    EXPECT_TRUE(decoded.warnings.empty());
  }
  const std::string empty = chunk("RIFF", "WAVE" + format + chunk("data", "") + chunk("LIST", "INFO"));
  EXPECT_EQ(decode(folder.write("a.wav", empty)).frames(), 0);
}

TEST(Lengths, OfAFlacCutOutOfAnotherAreThoseOfItsBlocks) {
  const TempDir folder;
  // The header, then blocks 3 to 19 of 4,096 frames.
  const Decoded cut = decode_and_seek(make(folder, R"(flac -s in.wav && flac -sa in.flac &&
      at() { sed -n "s/^frame=$1\soffset=\([0-9]*\).*/\1/p" in.ana; } &&
      (head -c $(at 0) in.flac; head -c $(at 20) in.flac | tail -c +$(($(at 3) + 1))) > out)"));
  EXPECT_TRUE(cut.samples == slice(programme(2), 2 * 3 * 4096, 2 * 20 * 4096));
  EXPECT_TRUE(cut.warnings.empty());
}

TEST(Lengths, OfAnOggThatWasCutGoByItsGranules) {
  const TempDir folder;
  for (const std::string command : {"oggenc -Q -q -1 in.wav -o out", "opusenc --quiet in.wav out"}) {
    const std::vector<std::string> pages = split_pages(read_bytes(make(folder, command)));
    const Samples whole = decode(folder / "out").samples;
    for (const Frames shift : {-17640, 1000000}) {
      const Decoded cut = decode_and_seek(folder.write("cut", join_pages(pages, shift)), 1e-4);
      EXPECT_EQ(max_difference(cut.samples, slice(whole, 2 * std::max<Frames>(0, -shift))), 0)
          << command << shift;
      EXPECT_TRUE(cut.warnings.empty());
    }
  }
}

TEST(Lengths, OfVorbisIncludeAudioInTheSetupPage) {
  const TempDir folder;
  std::vector<std::string> pages = split_pages(read_bytes(make(folder, "oggenc -Q in.wav -o out")));
  const std::size_t setup = static_cast<unsigned char>(pages[1][26]);
  const std::size_t audio = static_cast<unsigned char>(pages[2][26]);
  pages[2] = pages[2].substr(0, 26) + little(setup + audio, 1) + pages[1].substr(27, setup) +
             pages[2].substr(27, audio) + pages[1].substr(27 + setup) + pages[2].substr(27 + audio);
  pages.erase(pages.begin() + 1);
  EXPECT_TRUE(decode_and_seek(folder.write("merged", join_pages(pages))).samples ==
              decode(folder / "out").samples);
}

TEST(Lengths, OfAChainAreTheSumOfItsLinks) {
  const TempDir folder;
  // The long link is passed over in strides, and all have one serial number.
  make(folder,
       "sox in.wav a.wav trim 0 0.1 && sox -n -r 48000 -c 2 -b 16 b.wav synth 12 noise vol 0.2 && oggenc -Q "
       "-s 1 "
       "a.wav && oggenc -Q -s 1 -q 10 b.wav");
  const Samples a = decode(folder / "a.ogg").samples;
  const Samples b = decode(folder / "b.ogg").samples;
  Samples expected;
  for (const Samples* link : {&a, &b, &a, &b}) expected.insert(expected.end(), link->begin(), link->end());
  EXPECT_EQ(expected.size(), 4U * (4800 + 12 * 48000));
  EXPECT_TRUE(decode_and_seek(make(folder, "cat a.ogg b.ogg a.ogg b.ogg > out")).samples == expected);
}

TEST(Lengths, APartOfAnotherFormatIsConverted) {
  const TempDir folder;
  write_wav(folder / "a.wav", sine(440, 0.5, 24000, 24000), 24000, 1, {}, 16);
  for (const std::string joined : {"(oggenc -Q a.wav -o -; oggenc -Q in.wav -o -) > out",
                                   "(opusenc --quiet a.wav -; opusenc --quiet in.wav -) > out",
                                   "lame --quiet -b 96 a.wav a && lame --quiet in.wav b && cat a b > out",
                                   "(flac -sc a.wav; flac -sc in.wav) > out"}) {
    SCOPED_TRACE(joined);
    const Decoded decoded = decode_and_seek(make(folder, joined), 1e-4);
    EXPECT_EQ(decoded.format, (AudioFormat{48000, 2}));
    EXPECT_TRUE(decoded.warnings.empty());
    const Samples tone = sine(440, 0.5, 48000);
    EXPECT_LT(rms_difference(slice(decoded.samples, 0, 96000), interleave(tone, tone)), 0.03);
    EXPECT_LT(rms_difference(slice(decoded.samples, 96000), programme(2)), 0.03);
  }
}

TEST(Lengths, ASeekFarPastAnEndThatIsNotStatedReadsNothing) {
  const TempDir folder;
  for (const std::string command :
       {"tail -c +45 in.wav | sox -V0 -t s16 -r 48000 -c 2 - -t flac - | cat > out",
        "lame --quiet -t in.wav out"}) {
    std::size_t bytes_read = 0;
    AudioReader reader =
        must(AudioReader::open(std::make_unique<CountedFile>(make(folder, command), bytes_read), "name"));
    bytes_read = 0;
    must(reader.seek(1'000'000'000));
    Samples samples(100);
    EXPECT_EQ(must(reader.read(samples)), 0);
    EXPECT_EQ(bytes_read, 0U) << command;
  }
}

}  // namespace
}  // namespace mixtide::test
