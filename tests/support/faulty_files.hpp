// Sound files in a temporary folder, behind a reader that a test can watch, stall and break.
#pragma once

#include <atomic>
#include <thread>

#include "io/src/platform/platform.hpp"
#include "tests/support/audio_files.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {

class FaultyFiles {
 public:
  std::atomic<int> opened{0};
  std::atomic<bool> stalled{false};  ///< Reads wait while it is set.
  std::atomic<bool> broken{false};   ///< Reads fail while it is set.

  /// Stereo with both channels alike, so that a centred voice has a gain of exactly 1.
  std::filesystem::path add(const std::string& name, const Samples& samples,
                            std::optional<LoopPoints> loop = {}, int rate = 48000) const {
    return write_wav(folder_ / name, interleave(samples, samples), rate, 2, loop);
  }

  const std::filesystem::path& path() const { return folder_.path(); }

  EngineOptions options(EngineOptions base = {}) {
    base.root = folder_.path();
    base.file_reader = [this](const std::filesystem::path& path) -> Result<std::unique_ptr<File>> {
      ++opened;
      auto file = open_file(path);
      if (!file) return file;
      return std::unique_ptr<File>(std::make_unique<Watched>(*this, *std::move(file)));
    };
    return base;
  }

 private:
  struct Watched : File {
    Watched(FaultyFiles& owner, std::unique_ptr<File> real) : files(owner), file(std::move(real)) {}
    std::uint64_t size() const override { return file->size(); }
    Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
      while (files.stalled) std::this_thread::sleep_for(1ms);
      if (files.broken) return Error(ErrorCode::bad_file, "the disc is scratched");
      return file->read(offset, bytes);
    }
    FaultyFiles& files;
    std::unique_ptr<File> file;
  };

  TempDir folder_;
};

/// Renders while the engine's worker threads catch up, until `done`. Throws after a minute.
template <class Done>
void run_until(EngineRig& rig, Done done) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never happened");
    rig.run(128);
    std::this_thread::sleep_for(detail::shortest_sleep);
  }
}

}  // namespace mixtide::test
