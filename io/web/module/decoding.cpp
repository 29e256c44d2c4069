// The worker's half: it reads mix files and decodes sounds, from bytes that JavaScript has fetched and keeps.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <mixtide/audio_reader.hpp>
#include <mixtide/scene_json.hpp>
#include "io/src/files/errors.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/scene/json.hpp"
#include "io/web/module/remote_file.hpp"
#include "io/web/module/script.hpp"

/// The number of the fetched file with this path, or 0 if there is none yet.
MIXTIDE_FROM_SCRIPT(findFile) int script_find_file(const char* path, std::size_t size);
MIXTIDE_FROM_SCRIPT(fileSize) double script_file_size(int file);
MIXTIDE_FROM_SCRIPT(readFile) void script_read_file(int file, double offset, void* bytes, std::size_t count);
/// Hands over a sound's header or samples.
MIXTIDE_FROM_SCRIPT(give) void script_give(const void* bytes, std::size_t size);

namespace mixtide::web {
namespace {

using detail::scene::json_string;

class FetchedFile final : public File {
 public:
  explicit FetchedFile(int file) : file_(file), size_(static_cast<std::uint64_t>(script_file_size(file))) {}

  std::uint64_t size() const override { return size_; }
  Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
    const std::size_t count = std::min<std::uint64_t>(bytes.size(), size_ - std::min(offset, size_));
    script_read_file(file_, static_cast<double>(offset), bytes.data(), count);
    return count;
  }

 private:
  int file_;
  std::uint64_t size_;
};

std::map<int, AudioReader> readers;

/// Runs `work`, and tells its error if it has one.
void attempt(std::string_view name, const auto& work) {
  const Result<> done = detail::without_exceptions(ErrorCode::bad_file, name, work);
  if (!done) tell(fmt::format(R"({{"error":{}}})", json_string(done.error().message())));
}

void tell_warnings(AudioReader& reader) {
  for (const std::string& warning : reader.take_warnings())
    tell(fmt::format(R"({{"warning":{}}})", json_string(warning)));
}

}  // namespace

/// Tells the mix and settings of the file whose path has been received.
MIXTIDE_TO_SCRIPT(readMix) void read_mix() {
  attempt(received(), []() -> Result<> {
    const auto scene = read_scene(received(), [](const auto& file) -> Result<std::unique_ptr<File>> {
      const std::string path = detail::text_of(file);
      const int found = script_find_file(path.data(), path.size());
      if (found == 0) return Error(ErrorCode::not_found, path + ": it has not been fetched");
      return std::unique_ptr<File>(std::make_unique<FetchedFile>(found));
    });
    if (!scene) return scene.error();
    const auto mix = to_json(scene->mix), settings = to_json(scene->settings);
    if (!mix || !settings) return mix ? settings.error() : mix.error();
    tell(fmt::format(R"({{"mix":{},"settings":{}}})", *mix, *settings));
    return {};
  });
}

/// Gives the header of the file whose name has been received.
MIXTIDE_TO_SCRIPT(openSound) void open_sound(int file) {
  attempt(received(), [&]() -> Result<> {
    auto reader = AudioReader::open(std::make_unique<FetchedFile>(file), std::string(received()));
    if (!reader) return reader.error();
    tell_warnings(*reader);
    static_assert(std::is_trivially_copyable_v<FileHeader>);
    const FileHeader info{{reader->format(), reader->frames(), reader->encoding().bits},
                          FetchedFile(file).size()};
    readers.insert_or_assign(file, *std::move(reader));
    script_give(&info, sizeof info);
    return {};
  });
}

/// Gives interleaved frames: fewer only at the end.
MIXTIDE_TO_SCRIPT(readSound) void read_sound(int file, double first, int frames) {
  attempt("decoding", [&]() -> Result<> {
    static std::vector<float> samples;
    AudioReader& reader = readers.at(file);
    const int channels = reader.format().channels;
    samples.resize(frames * channels);
    if (auto sought = reader.seek(static_cast<Frames>(first)); !sought) return sought;
    const Result<Frames> read = reader.read(samples);
    if (!read) return read.error();
    tell_warnings(reader);
    script_give(samples.data(), *read * channels * sizeof(float));
    return {};
  });
}

MIXTIDE_TO_SCRIPT(closeSound) void close_sound(int file) {
  readers.erase(file);
}

}  // namespace mixtide::web
