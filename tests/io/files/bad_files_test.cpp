// Files that are damaged, are something else, or fail while they are read.
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <functional>
#include <future>
#include <random>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

const std::string encoders[] = {
    "cp in.wav out",           "sox in.wav -t aiff out",     "flac -sf in.wav -o out",
    "oggenc -Q in.wav -o out", "opusenc --quiet in.wav out", "lame --quiet in.wav out"};

/// Calls a hook before each read, which may fail, throw or wait.
class HookedFile final : public File {
 public:
  HookedFile(const std::filesystem::path& path, std::function<Result<>()> hook)
      : file_(must(open_file(path))), hook_(std::move(hook)) {}
  std::uint64_t size() const override { return file_->size(); }
  Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
    if (const Result<> allowed = hook_(); !allowed) return allowed.error();
    return file_->read(offset, bytes.first(std::min<std::size_t>(bytes.size(), 4096)));
  }

 private:
  std::unique_ptr<File> file_;
  std::function<Result<>()> hook_;
};

Result<Frames> read_all(Result<AudioReader> reader) {
  if (!reader) return reader.error();
  Samples samples(4 * made_frames);
  return reader->read(samples);
}

TEST(BadFiles, AreRefusedWithTheirTrueCause) {
  const std::pair<std::string, std::string> cases[] = {
      {": > out", "the file is empty"},
      {"echo 'Not found' > out", "this is text"},
      {"echo 'version https://git-lfs.github.com/spec/v1' > out", "Git LFS pointer"},
      {R"(printf '\0\0\0\40ftypM4A \0\0\0\0' > out)", "M4A"},
      {R"(printf '\377\361\120\200\1\177\374' > out)", "AAC"},
      {R"((head -c 20 in.wav; printf '\146\1'; tail -c +23 in.wav) > out)", "a WAV that holds XMA"},
      {R"((head -c 20 in.wav; printf '\167\0'; tail -c +23 in.wav) > out)", "a WAV that holds codec 0x0077"},
      {"sox in.wav -t aifc a && LC_ALL=C sed s/NONE/MAC3/ a > out", "an AIFF-C that holds MAC3"},
      {"sox in.wav -t caf out", "CAF"},
      {"gzip -c in.wav > out", "not audio"},
      {"tail -c +45 in.wav > out", "not audio"},
      {"seq 9000 | iconv -t UTF-16 > out", "not audio"},
      {"head -c 30 in.wav > out", "cut short"},
      {"flac -sc in.wav | head -c 30 > out", "cut short"},
      {"oggenc -Q in.wav -o - | head -c 900 > out", "cut short"},
      {"opusenc --quiet in.wav - | head -c 200 > out", "cut short"},
      {"lame --quiet in.wav a.mp3 && head -c 300 a.mp3 > out", "cut short"},
      {"sox in.wav -r 999 -t wav out", "999 Hz is outside the limit"},
      {"sox in.wav -r 384001 -t wav out trim 0 100s", "384001 Hz is outside the limit"},
      {"sox in.wav -c 9 -t wav out", "9 channels is outside the limit"},
      {"sox in.wav -c 9 a.wav trim 0 100s && oggenc -Q a.wav -o out", "9 channels is outside the limit"},
  };
  const TempDir folder;
  for (const auto& [command, cause] : cases) {
    const auto file = folder.write("sound.mp3", read_bytes(make(folder, command)));
    testing::internal::CaptureStderr();
    const Result<AudioReader> reader = AudioReader::open(file);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_TRUE(says(failure(reader), file.string() + ": "));
    EXPECT_TRUE(says(failure(reader), cause)) << command;
    if (reader) continue;
    EXPECT_EQ(reader.error().code(), cause.ends_with("limit") ? ErrorCode::limit : ErrorCode::bad_file);
  }
}

TEST(BadFiles, OnlyRegularFilesOpen) {
  const TempDir folder;
  EXPECT_TRUE(says(failure(open_file(folder.path())), "is a folder"));
  EXPECT_TRUE(says(failure(open_file(folder / "gone.wav")), "gone.wav: no such file"));
  EXPECT_EQ(open_file(folder / "gone.wav").error().code(), ErrorCode::not_found);
#ifdef _WIN32
  EXPECT_TRUE(says(failure(open_file("NUL")), "is a pipe or a device"));
#else
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(says(failure(open_file(folder / "pipe")), "pipe: is a pipe"));
  if (geteuid() == 0) return;  // Root may read anything.
  std::filesystem::permissions(folder.write("secret", "x"), std::filesystem::perms::none);
  EXPECT_TRUE(says(failure(open_file(folder / "secret")), "Permission denied"));
#endif
}

TEST(BadFiles, CutShortGiveWhatIsThereAndOneWarning) {
  const TempDir folder;
  for (const std::string& command : encoders) {
    SCOPED_TRACE(command);
    const std::string bytes = read_bytes(make(folder, command));
    const Samples whole = decode(folder / "out").samples;
    const auto file = folder.write("cut", bytes.substr(0, bytes.size() * 6 / 10));
    testing::internal::CaptureStderr();
    AudioReader reader = must(AudioReader::open(file));
    Samples samples(200);
    must(reader.seek(made_frames - 100));
    EXPECT_EQ(must(reader.read(samples)), 0);
    must(reader.seek(0));
    const Decoded cut = decode(reader);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_TRUE(says(cut.warnings, "cut: the file is cut short"));
    EXPECT_GT(cut.frames(), made_frames / 4);
    EXPECT_EQ(reader.frames(), cut.frames());
    EXPECT_LE(max_difference(cut.samples, slice(whole, 0, cut.samples.size())), 1e-6);
    must(reader.seek(1000));
    EXPECT_EQ(must(reader.read(samples)), 100);
    EXPECT_LE(max_difference(samples, slice(whole, 2000, 2200)), 1e-6);
  }
}

TEST(BadFiles, DamageIsSilenceInItsPlaceAndTheRestFollows) {
  const TempDir folder;
  for (const std::string command :
       {"flac -sf in.wav -o out", "flac -sf --ogg in.wav -o out", "oggenc -Q -q 8 in.wav -o out",
        "opusenc --quiet --max-delay 200 in.wav out", "lame --quiet in.wav out",
        "lame --quiet -V 2 in.wav out", "lame --quiet -t in.wav out"}) {
    const std::string good = read_bytes(make(folder, command));
    const Samples whole = decode(folder / "out").samples;
    // Zeros, and a false MPEG header of another format.
    for (const std::string& damage :
         {std::string(512, '\0'), std::string(1500, 'x') + "\xff\xf3\x80\xc4" + std::string(500, 'x')}) {
      for (const int percent : {15, 40, 70}) {
        SCOPED_TRACE(command + ", at " + std::to_string(percent));
        std::string bytes = good;
        bytes.replace(bytes.size() * percent / 100, damage.size(), damage);
        testing::internal::CaptureStderr();
        const Decoded damaged = decode_and_seek(folder.write("damaged", bytes), 1e-3);
        EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
        ASSERT_EQ(damaged.samples.size(), whole.size());
        std::size_t wrong = 0;
        std::size_t silent = 0;
        for (std::size_t i = 0; i < whole.size(); ++i) {
          if (std::abs(damaged.samples[i] - whole[i]) > 0.02) ++(damaged.samples[i] == 0 ? silent : wrong);
        }
        EXPECT_LT(silent, whole.size() / 3);
        EXPECT_LT(wrong, 2 * 6000U) << "only where the codec fades out and in";
        EXPECT_LE(peak(damaged.samples), peak(whole) + 0.1);
        // Damage to a header or its padding takes no sound.
        if (silent > 0) {
          EXPECT_TRUE(says(damaged.warnings, "damaged: the file is damaged"));
        }
      }
    }
  }
}

TEST(BadFiles, DamageJustBeforeTheLastOggPageLeavesThatInItsPlace) {
  const TempDir folder;
  std::string bytes = read_bytes(make(folder, "sox in.wav a.wav trim 0 2.71 && opusenc --quiet a.wav out"));
  const Samples whole = decode(folder / "out").samples;
  bytes[bytes.rfind("OggS") - 100] ^= 1;
  const Samples damaged = decode(folder.write("damaged", bytes)).samples;
  EXPECT_EQ(peak(slice(damaged, 2 * 48000, 2 * 95000)), 0);
  EXPECT_LT(max_difference(slice(damaged, 2 * 115000), slice(whole, 2 * 115000)), 0.01);
}

TEST(BadFiles, WithRandomFaultsGiveFiniteSamplesOrANamedError) {
  const TempDir folder;
  std::mt19937 random(3);
  for (const std::string& command : encoders) {
    const std::string good =
        read_bytes(make(folder, "sox in.wav a.wav trim 0 0.2 && mv a.wav in.wav && " + command));
    for (int trial = 0; trial < 60; ++trial) {
      std::string bytes = good;
      for (int i = 0; i < 2; ++i)
        bytes[random() % (trial % 2 == 0 ? 64 : bytes.size())] = static_cast<char>(random());
      auto reader = AudioReader::open(open_memory(std::as_bytes(std::span(bytes))), "name");
      if (!reader) {
        EXPECT_TRUE(says(failure(reader), "name: "));
        continue;
      }
      EXPECT_LT(reader->frames().value_or(0), std::ssize(bytes) * 8200);
      must(reader->seek(random() % 12000));
      EXPECT_TRUE(all_finite(decode(*reader).samples));
    }
  }
}

TEST(FailingFile, IsAnErrorAtEveryRead) {
  const TempDir folder;
  for (const std::string& command : encoders) {
    const auto file = make(folder, "sox in.wav a.wav trim 0 0.5 && mv a.wav in.wav && " + command);
    for (int failing = 0;; ++failing) {
      int reads = 0;
      const auto hook = [&]() -> Result<> {
        if (reads++ != failing) return {};
        if (failing % 2 == 1) throw std::runtime_error("the archive broke");
        return Error(ErrorCode::bad_file, "the archive broke");
      };
      const Result<Frames> frames =
          read_all(AudioReader::open(std::make_unique<HookedFile>(file, hook), "name"));
      if (reads <= failing) {
        EXPECT_EQ(must(frames), 24000);
        break;
      }
      EXPECT_EQ(failure(frames), "name: the archive broke") << command << ", read " << failing;
    }
  }
}

TEST(FailingFile, TruncatedWhileOpenIsAnError) {
  const TempDir folder;
  for (const std::string& command : encoders) {
    const auto file = make(folder, command);
    Result<AudioReader> reader = AudioReader::open(file);
    std::filesystem::resize_file(file, 100);
    EXPECT_TRUE(says(failure(read_all(std::move(reader))), "out: the file was cut short while")) << command;
  }
}

TEST(FailingFile, AStalledOpenHoldsUpNoOther) {
  const TempDir folder;
  const auto file = write_wav(folder / "a.wav", Samples(100000));
  int reads = 0;
  std::vector<std::future<Result<AudioReader>>> others;
  const auto hook = [&]() -> Result<> {
    ++reads;
    others.push_back(std::async(std::launch::async, [&] { return AudioReader::open(file); }));
    EXPECT_EQ(others.back().wait_for(std::chrono::seconds(30)), std::future_status::ready);
    return {};
  };
  // The loop comes after the audio, so libsndfile reads again while it opens.
  const auto looped = write_wav(folder / "b.wav", Samples(100000), 48000, 1, LoopPoints{1, 2});
  must(AudioReader::open(std::make_unique<HookedFile>(looped, hook), "name"));
  EXPECT_GT(reads, 1);
}

}  // namespace
}  // namespace mixtide::test
