#include "io/src/engine/sound_files.hpp"

#include <utility>
#include "io/src/files/response.hpp"

namespace mixtide::detail {
namespace {

constexpr std::size_t most_warnings = 256;
constexpr Frames frames_per_read = 8192;

Error named(const std::string& name, const Error& error) {
  return {error.code(), name + ": " + error.message()};
}

}  // namespace

class SoundFiles::FileDecoder final : public StreamDecoder {
 public:
  FileDecoder(SoundFiles& files, SoundPath sound, std::shared_ptr<const void> token)
      : files_(files), sound_(std::move(sound)), token_(std::move(token)) {}
  FileDecoder(const FileDecoder&) = delete;
  FileDecoder& operator=(const FileDecoder&) = delete;
  ~FileDecoder() override { rest(); }

  Result<StreamInfo> open() override {
    auto opened = files_.open(sound_);
    if (!opened) return opened.error();
    const AudioFormat& format = opened->format();
    if (format_ && (format.rate != format_->rate || format.channels != format_->channels))
      return named(sound_.name,
                   {ErrorCode::bad_file, "the file changed its format while it was being streamed"});
    format_ = format;
    reader_ = *std::move(opened);
    ++files_.open_streams_;
    next_ = 0;
    return StreamInfo{*format_, reader_->frames()};
  }

  void rest() override {
    if (reader_) --files_.open_streams_;
    reader_.reset();
  }

  Result<Frames> read(Frames first, std::span<float> samples) override {
    if (!reader_) {
      if (auto opened = open(); !opened) return opened.error();
    }
    if (first != next_) {
      if (auto sought = reader_->seek(first); !sought) return sought.error();
    }
    Result<Frames> frames = reader_->read(samples);
    files_.keep_warnings(*reader_);
    if (!frames) return frames;
    next_ = first + *frames;
    if (next_ == 0) return named(sound_.name, {ErrorCode::bad_file, "the sound has no frames"});
    return frames;
  }

 private:
  SoundFiles& files_;
  SoundPath sound_;
  std::shared_ptr<const void> token_;
  std::optional<AudioFormat> format_;
  std::optional<AudioReader> reader_;
  Frames next_ = 0;
};

Result<AudioReader> SoundFiles::open(const SoundPath& sound) const {
  try {
    auto file = reader_(sound.path);
    if (!file) return file.error();
    return AudioReader::open(*std::move(file), sound.name);
  } catch (const std::exception& thrown) {
    return named(sound.name, {ErrorCode::bad_file, thrown.what()});
  }
}

Stream SoundFiles::stream(const SoundPath& sound, std::shared_ptr<const void> token) {
  return Stream(std::make_unique<FileDecoder>(*this, sound, std::move(token)));
}

void SoundFiles::keep_warnings(AudioReader& reader) {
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

bool ClipLoad::step() {
  if (const Result<> decoded = decode_piece(); !decoded) builder_.fail(decoded.error());
  return static_cast<bool>(clip());
}

Clip ClipLoad::finish() {
  Clip held = clip();
  while (step()) {
  }
  return held;
}

Result<> ClipLoad::decode_piece() {
  if (!clip().shared()) return named(sound_.name, {ErrorCode::cancelled, "the load was cancelled"});
  if (!reader_) {
    auto opened = files_.open(sound_);
    if (!opened) return opened.error();
    reader_ = *std::move(opened);
  }
  if (auto fits = response_ ? check_response(*reader_) : Result<>(); !fits)
    return named(sound_.name, fits.error());
  const int channels = reader_->format().channels;
  Result<> built;
  if (piece_.empty()) {
    piece_.resize(frames_per_read * channels);
    built =
        builder_.begin(reader_->format(), reader_->frames().value_or(0), response_ || files_.keeps_surround);
  } else {
    const Result<Frames> frames = reader_->read(piece_);
    if (!frames) return frames.error();
    built = builder_.append(std::span(piece_).first(*frames * channels));
    if (!built || *frames < frames_per_read) files_.keep_warnings(*reader_);
    if (built && *frames < frames_per_read) built = builder_.finish();
  }
  return built ? built : named(sound_.name, built.error());
}

}  // namespace mixtide::detail
