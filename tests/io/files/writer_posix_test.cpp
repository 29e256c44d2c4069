// Writing, with what only POSIX can set up: a limit on the size of files, modes, links and pipes.
#ifndef _WIN32
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <mixtide/atomic_file.hpp>
#include <mixtide/audio_writer.hpp>

#include "tests/io/files/made_files.hpp"
#include "tests/support/results.hpp"

namespace mixtide::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// While it lives, writes fail as on a full disk once a file has `bytes`.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST(Writer, AFullDiskOrNoCommitLeavesOnlyTheEarlierFile) {
  const Samples source = programme(2, 20000);
  for (const std::string name : {"a.wav", "a.aiff", "a.flac", "a.ogg", "a.opus", "a.mp3"}) {
    const TempDir folder;
    must(write(folder / name, source));
    const std::uintmax_t size = fs::file_size(folder / name);
    folder.write(name, "earlier");
    for (const rlim_t room : {std::uintmax_t{10}, size / 2, size - 1}) {
      const Result<> written = [&] {
        const FullDisk full(room);
        return write(folder / name, source);
      }();
      ASSERT_FALSE(written) << name << room;
      EXPECT_EQ(written.error().code(), ErrorCode::output);
      EXPECT_TRUE(says(failure(written), name + ": cannot be written: File too large"));
    }
    must(must(AudioWriter::create(folder / name)).write(source));
    EXPECT_EQ(names_in(folder.path()), Names{name});
    EXPECT_EQ(read_bytes(folder / name), "earlier");
  }
}

TEST(AtomicFile, KeepsPermissionsAndLinks) {
  const TempDir folder;
  const auto mode = static_cast<fs::perms>(0640);
  fs::permissions(folder.write("real/file", "old"), mode);
  fs::create_symlink("real/file", folder / "link");
  fs::create_symlink("real/new", folder / "dangling");
  fs::create_symlink("circle", folder / "circle");
  must(write_file_atomically(folder / "link", "new"));
  must(write_file_atomically(folder / "dangling", "made"));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_bytes(folder / "real/file"), "new");
  EXPECT_EQ(fs::status(folder / "real/file").permissions(), mode);
  EXPECT_EQ(read_bytes(folder / "real/new"), "made");
  EXPECT_TRUE(says(failure(write_file_atomically(folder / "circle", "")), "symbolic links"));
  EXPECT_TRUE(says(failure(write_file_atomically(folder / "real", "")), "it is a folder"));
  EXPECT_TRUE(says(failure(write_file_atomically(folder / "no/file", "")), "its folder does not exist"));
}

TEST(AtomicFile, SendsToAPipeOrDescriptorWithoutReplacingIt) {
  const TempDir folder;
  const fs::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_TRUE(says(failure(write_file_atomically(pipe, "lost")), "nothing is reading"));
  const int reading = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  must(write_file_atomically(pipe, "sent"));
  std::array<char, 8> received{};
  EXPECT_EQ(read(reading, received.data(), received.size()), 4);
  EXPECT_STREQ(received.data(), "sent");
  EXPECT_TRUE(fs::is_fifo(pipe));

  const int log = open(folder.write("log", "first ").c_str(), O_WRONLY | O_APPEND);
  must(write_file_atomically("/dev/fd/" + std::to_string(log), "second"));
  EXPECT_EQ(read_bytes(folder / "log"), "first second");
  close(reading);
  close(log);
}

}  // namespace
}  // namespace mixtide::test
#endif
