#include "io/src/engine/sound_files.hpp"

#include <utility>

namespace mixtide::detail {
namespace {

constexpr std::size_t most_warnings = 256;
constexpr std::size_t frames_per_read = 8192;

Error named(const std::string& name, const Error& error) {
  return {error.code(), name + ": " + error.message()};
}

}  // namespace

class SoundFiles::FileDecoder final : public StreamDecoder {
 public:
  FileDecoder(SoundFiles& files, SoundPath sound) : files_(files), sound_(std::move(sound)) {}

  Result<StreamInfo> open() override {
    auto opened = files_.open(sound_);
    if (!opened) return opened.error();
    reader_ = *std::move(opened);
    return StreamInfo{reader_->format(), reader_->frames()};
  }

  Result<Frames> read(Frames first, std::span<float> samples) override {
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

void SoundFiles::load(const SoundPath& sound, ClipBuilder builder) {
  if (builder.clip().shared() && !cancelled_) load(open(sound), sound.name, std::move(builder));
}

void SoundFiles::load(Result<AudioReader> reader, const std::string& name, ClipBuilder builder) {
  const Result<> decoded = reader ? decode(*reader, name, builder) : reader.error();
  if (!decoded) builder.fail(decoded.error());
}

Result<> SoundFiles::decode(AudioReader& reader, const std::string& name, ClipBuilder& builder) {
  const AudioFormat& format = reader.format();
  std::vector<float> samples(frames_per_read * format.channels);
  Result<> step = builder.begin(format, reader.frames().value_or(0));
  for (std::size_t filled = samples.size(); step && filled == samples.size();) {
    if (cancelled_ || !builder.clip().shared())
      return named(name, {ErrorCode::cancelled, "the load was cancelled"});
    const Result<Frames> frames = reader.read(samples);
    if (!frames) return frames.error();
    filled = *frames * format.channels;
    step = builder.append(std::span(samples).first(filled));
  }
  keep_warnings(reader);
  if (step) step = builder.finish();
  return step ? step : named(name, step.error());
}

Stream SoundFiles::stream(const SoundPath& sound) {
  return Stream(std::make_unique<FileDecoder>(*this, sound));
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

}  // namespace mixtide::detail
