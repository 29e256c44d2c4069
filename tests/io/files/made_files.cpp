#include "tests/io/files/made_files.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "tests/support/process.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {

double tone_of(int channel) {
  return 40 + 10 * channel;  // Low enough to survive in an LFE channel.
}

Samples programme(int channels, Frames frames, int rate) {
  Samples samples = noise(frames * channels, 7, 0.05f);
  std::fill(samples.begin() + std::ssize(samples) / 2, samples.end(), 0);
  for (int c = 0; c < channels; ++c) {
    const Samples tone = sine(tone_of(c), 0.25, frames, rate);
    for (Frames frame = 0; frame < frames; ++frame) {
      float& sample = samples[frame * channels + c];
      sample = std::round((sample + tone[frame]) * 32768) / 32768;
    }
  }
  return samples;
}

const std::vector<Recipe>& recipes() {
  // From a pipe to a pipe, so that the encoder can neither know the length nor go back to write it.
  static const std::string raw = "tail -c +45 in.wav | ";
  static const std::string sox = raw + "sox -V0 -t s16 -r 48000 -c 2 - ";
  // Holds MP3 frames of another sound, as the bytes of a picture might seem to.
  static const std::string cover = R"(sox -n -r 22050 a.wav synth 9 sine 500 && lame --quiet a.wav a.mp3 &&
                                      (printf '\377\330\377\340'; cat a.mp3 a.mp3) > cover.jpg && )";
  constexpr double lossy = 0.03;
  constexpr double mp3 = 1e-6;
  constexpr double opus = 1e-4;
  static const std::vector<Recipe> all{
      {"Wav", "cp in.wav out", "16-bit PCM"},
      {"Wav24", "sox in.wav -b 24 -t wav out", "24-bit PCM"},
      {"WavBigEndian", "sox in.wav -B -t wav out", "16-bit PCM"},
      {"WavPiped", sox + "-t wav - | cat > out", "16-bit PCM"},
      {"WavOfLengthZero",
       R"((printf 'RIFF\44\0\0\0'; head -c 40 in.wav | tail -c 32; printf '\0\0\0\0'; tail -c +45 in.wav) > out)",
       "16-bit PCM"},
      {"WavOfLengthAllOnes",
       R"((printf 'RIFF\377\377\377\377'; head -c 40 in.wav | tail -c 32; printf '\377\377\377\377'; tail -c +45 in.wav) > out)",
       "16-bit PCM"},
      {"WavAdpcm", "sox in.wav -e ima-adpcm -t wav out", "IMA ADPCM", 2, lossy, 505},
      {"Aiff", "sox in.wav -t aiff out", "16-bit PCM"},
      {"AiffPiped", sox + "-t aiff - | cat > out", "16-bit PCM"},
      {"Flac", "flac -s in.wav -o out", "16-bit FLAC"},
      {"FlacPiped",
       raw + "flac -s -c --force-raw-format --endian=little --sign=signed --channels=2 --bps=16 "
             "--sample-rate=48000 - | cat > out",
       "16-bit FLAC"},
      {"FlacAfterId3", R"((printf 'ID3\3\0\0\0\0\1\0'; head -c 128 /dev/zero; flac -s -c in.wav) > out)",
       "16-bit FLAC"},
      {"FlacBeforeId3", "(flac -s -c in.wav; printf TAG; head -c 125 /dev/zero) > out", "16-bit FLAC"},
      {"Flac51", "flac -s --channel-map=none in.wav -o out", "16-bit FLAC", 6},
      {"Flac32", "sox in.wav -b 32 a.wav && flac -s a.wav -o out", "32-bit FLAC"},
      {"FlacInOgg", "flac -s --ogg in.wav -o out", "16-bit FLAC"},
      {"FlacJoined", "flac -s in.wav && cat in.flac in.flac > out", "16-bit FLAC", 2, 0, 0, 0, 2},
      {"Vorbis", "oggenc -Q in.wav -o out", "Vorbis", 2, lossy},
      {"Vorbis51", "oggenc -Q in.wav -o out", "Vorbis", 6, 2 * lossy},
      {"Vorbis71", "oggenc -Q in.wav -o out", "Vorbis", 8, 2 * lossy},
      {"VorbisChained", "(oggenc -Q -s 1 in.wav -o -; oggenc -Q -s 2 in.wav -o -) > out", "Vorbis", 2, lossy,
       0, 0, 2},
      {"VorbisSharingASerial", "oggenc -Q in.wav && cat in.ogg in.ogg > out", "Vorbis", 2, lossy, 0, 0, 2},
      {"Opus", "opusenc --quiet in.wav out", "Opus", 2, lossy, 0, opus},
      {"Opus51", "opusenc --quiet in.wav out", "Opus", 6, 2 * lossy, 0, opus},
      {"Opus61", "opusenc --quiet in.wav out", "Opus", 7, 2 * lossy, 0, opus},
      {"OpusChained", "(opusenc --quiet --serial 1 in.wav -; opusenc --quiet --serial 2 in.wav -) > out",
       "Opus", 2, lossy, 0, opus, 2},
      {"OpusSharingASerial", "opusenc --quiet in.wav a && cat a a > out", "Opus", 2, lossy, 0, opus, 2},
      {"Mp3", "lame --quiet in.wav out", "MP3", 2, lossy, 0, mp3},
      {"Mp3Vbr", "lame --quiet -V 2 in.wav out", "MP3", 2, lossy, 0, mp3},
      {"Mp3VbrWithoutXing", "lame --quiet -V 2 -t in.wav out", "MP3", 2, lossy, 2304, mp3},
      {"Mp3LowBitrate", "lame --quiet -b 32 --resample 48 in.wav out", "MP3", 1, lossy, 2304, mp3},
      {"Mp3WithChecksums", "lame --quiet -p in.wav out", "MP3", 2, lossy, 0, mp3},
      {"Mp3WithCoverArt", cover + "lame --quiet --tt Title --ti cover.jpg in.wav out", "MP3", 2, lossy, 0,
       mp3},
      {"Mp3AfterJunk", "(head -c 700 /dev/zero; lame --quiet -t in.wav -) > out", "MP3", 2, lossy, 2304, mp3},
      {"Mp3AfterLongPadding", "lame --quiet in.wav a && (head -c 70000 /dev/zero; cat a) > out", "MP3", 2,
       lossy, 0, mp3},
      {"Mp3Joined", "lame --quiet --tt A --add-id3v2 in.wav a && cat a a > out", "MP3", 2, lossy, 0, mp3, 2},
      {"Mp3FreeFormat", "lame --quiet --freeformat -b 150 in.wav out", "MP3", 2, lossy, 0, mp3},
      {"Mp3InWav", R"(lame --quiet in.wav a.mp3 && (printf 'RIFF\377\377\377\377WAVEfmt \20\0\0\0\125\0';
                      head -c 40 in.wav | tail -c 18; printf '\377\377\377\377'; cat a.mp3) > out)",
       "MP3", 2, lossy, 0, mp3},
  };
  return all;
}

std::filesystem::path make(const TempDir& folder, const std::string& command, int channels) {
  static std::map<int, std::string> inputs;
  if (!inputs.contains(channels)) {
    inputs[channels] =
        read_bytes(write_wav(folder / "in.wav", programme(channels), made_rate, channels, {}, 16));
  }
  folder.write("in.wav", inputs[channels]);
  const Finished made = run({"sh", "-c", command}, {.folder = folder.path()});
  if (made.status != 0) throw std::runtime_error(command + ": " + made.err);
  return folder / "out";
}

Decoded decode(AudioReader& reader) {
  Decoded decoded{reader.format(), reader.encoding(), {}, {}};
  constexpr Frames block_frames = 1000;
  Samples block(block_frames * decoded.format.channels);
  for (Frames count = block_frames; count == block_frames;) {
    count = must(reader.read(block));
    decoded.samples.insert(decoded.samples.end(), block.begin(),
                           block.begin() + count * decoded.format.channels);
  }
  decoded.warnings = reader.take_warnings();
  return decoded;
}

Decoded decode(const std::filesystem::path& file) {
  AudioReader reader = must(AudioReader::open(file));
  return decode(reader);
}

void expect_exact_seeks(const std::filesystem::path& file, const Decoded& straight, int seeks, double error) {
  const int channels = straight.format.channels;
  AudioReader reader = must(AudioReader::open(file));
  EXPECT_EQ(reader.frames(), straight.frames());
  std::mt19937 random(12);
  for (int i = 0; i < seeks; ++i) {
    Frames frame = random() % straight.frames();
    if (i == seeks / 2) frame = straight.frames() + 5000;
    if (i == seeks / 2 + 1) frame = straight.frames() - 1;
    if (i == seeks / 2 + 2) frame = 0;
    must(reader.seek(frame));
    Samples samples(500 * channels);
    samples.resize(must(reader.read(samples)) * channels);
    const Frames from = std::min(frame, straight.frames());
    ASSERT_LE(max_difference(samples, slice(straight.samples, from * channels, (from + 500) * channels)),
              error)
        << file << " at frame " << frame;
  }
  EXPECT_LE(reader.take_warnings().size(), straight.warnings.size());
}

Decoded decode_and_seek(const std::filesystem::path& file, double seek_error) {
  Decoded decoded = decode(file);
  expect_exact_seeks(file, decoded, 30, seek_error);
  return decoded;
}

Result<> write(const std::filesystem::path& path, const Samples& samples, const WriteOptions& options,
               std::size_t piece) {
  Result<AudioWriter> writer = AudioWriter::create(path, options);
  if (!writer) return writer.error();
  for (std::span<const float> rest = samples; !rest.empty();
       rest = rest.subspan(std::min(piece, rest.size()))) {
    if (Result<> written = writer->write(rest.first(std::min(piece, rest.size()))); !written) return written;
  }
  return writer->commit();
}

double rms_difference(const Samples& a, const Samples& b) {
  if (a.size() != b.size()) return INFINITY;
  Samples difference(a.size());
  std::transform(a.begin(), a.end(), b.begin(), difference.begin(), std::minus());
  return rms(difference);
}

std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.push_back(entry.path().filename().string());
  std::sort(names.begin(), names.end());
  return names;
}

testing::AssertionResult says(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" does not say \"" << part << '"';
}

testing::AssertionResult says(const std::vector<std::string>& warnings, const std::string& part) {
  if (warnings.size() == 1) return says(warnings[0], part);
  return testing::AssertionFailure() << "not one warning: " << testing::PrintToString(warnings);
}

}  // namespace mixtide::test
