#include "io/src/engine/sound_files.hpp"

#include <utility>

#include "core/src/internal/clip_hooks.hpp"
#include "io/src/files/errors.hpp"

namespace mixtide::detail {
namespace {

constexpr std::size_t most_warnings = 256;

}  // namespace

class SoundFiles::FileDecoder final : public StreamDecoder {
 public:
  /// With `bytes`, which `token` keeps alive, it needs no file.
  FileDecoder(SoundFiles& files, SoundPath sound, std::shared_ptr<const void> token,
              std::span<const std::byte> bytes = {})
      : files_(files), sound_(std::move(sound)), token_(std::move(token)), bytes_(bytes) {}
  FileDecoder(const FileDecoder&) = delete;
  FileDecoder& operator=(const FileDecoder&) = delete;
  ~FileDecoder() override { rest(); }

  Result<StreamInfo> open() override {
    auto file = bytes_.empty() ? files_.open_file(sound_) : open_memory(bytes_);
    if (!file) return file.error();
    auto opened = files_.decode(*std::move(file), sound_.name);
    if (!opened) return opened.error();
    const AudioFormat& format = (*opened)->info().format;
    if (format_ && (format.rate != format_->rate || format.channels != format_->channels))
      return bad("the file changed its format while it was being streamed");
    format_ = format;
    reader_ = *std::move(opened);
    if (bytes_.empty()) ++files_.open_streams_;
    // A clip's load has told of these, and every one of its voices would find them again.
    if (!bytes_.empty()) reader_->take_warnings();
    return reader_->info();
  }

  void rest() override {
    if (reader_ && bytes_.empty()) --files_.open_streams_;
    reader_.reset();
  }

  Result<Frames> read(Frames first, std::span<float> samples) override {
    if (!reader_) {
      if (auto opened = open(); !opened) return opened.error();
    }
    Result<Frames> frames = reader_->read(first, samples);
    files_.keep_warnings(*reader_);
    if (frames && first + *frames == 0) return bad("the sound has no frames");
    return frames;
  }

 private:
  Error bad(std::string_view cause) const { return {ErrorCode::bad_file, about(sound_.name, cause)}; }

  SoundFiles& files_;
  SoundPath sound_;
  std::shared_ptr<const void> token_;
  std::span<const std::byte> bytes_;
  std::optional<AudioFormat> format_;
  std::unique_ptr<SoundReader> reader_;
};

// The list is replaced and not changed, so that a decoder can take its time without the lock.
void SoundFiles::add_decoder(DecoderFactory decoder) {
  const std::scoped_lock lock(mutex_);
  auto longer = std::make_shared<std::vector<DecoderFactory>>(*decoders_);
  longer->push_back(std::move(decoder));
  decoders_ = std::move(longer);
}

Result<std::unique_ptr<File>> SoundFiles::open_file(const SoundPath& sound) const {
  return without_exceptions(ErrorCode::bad_file, sound.name, [&] { return reader_(sound.path); });
}

Result<std::unique_ptr<SoundReader>> SoundFiles::decode(std::unique_ptr<File> file, const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto decoders = decoders_;
  lock.unlock();
  return SoundReader::open(std::move(file), name, *decoders);
}

Stream SoundFiles::stream(const SoundPath& sound, std::shared_ptr<const void> token) {
  return Stream(std::make_unique<FileDecoder>(*this, sound, std::move(token)));
}

Stream SoundFiles::stream(const Clip& clip, const CompressedFile& file) {
  const bool ready = clip.compressed();
  auto decoder = std::make_unique<FileDecoder>(*this, file.sound, std::make_shared<Clip>(clip),
                                               ready ? std::span(file.bytes) : std::span<const std::byte>());
  return stream_of_clip(clip, ready, std::move(decoder));
}

void SoundFiles::keep_warnings(SoundReader& reader) {
  for (std::string& warning : reader.take_warnings()) {
    const std::scoped_lock lock(mutex_);
    if (warnings_.size() < most_warnings) warnings_.push_back(std::move(warning));
    warned_ = true;
  }
}

std::vector<std::string> SoundFiles::take_warnings() {
  if (!warned_) return {};
  const std::scoped_lock lock(mutex_);
  warned_ = false;
  return std::exchange(warnings_, {});
}

}  // namespace mixtide::detail
