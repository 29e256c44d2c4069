#include <algorithm>
#include <cmath>
#include <utility>

#include <mixtide/audio_reader.hpp>

#include "io/src/files/decode/part_chain.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide {

using detail::about;
using detail::without_exceptions;

/// Adds a position, clean samples and named errors to a file's parts.
class AudioReader::State {
 public:
  State(std::unique_ptr<File> file, std::string name) : source_(std::move(file), std::move(name)) {}

  Result<> open() {
    const Result<detail::FileContents> contents = detail::find_contents(source_, warnings_);
    const Result<> opened = contents ? chain_.open(*contents) : contents.error();
    if (failure()) return *failure();
    return opened ? opened : about(name(), opened.error());
  }

  Result<Frames> read(std::span<float> samples) {
    const int channels = description().format.channels;
    const Frames count = std::min<Frames>(std::ssize(samples) / channels, description().frames - position_);
    samples = samples.first(count * channels);
    if (!failure()) {
      if (const Result<> read = chain_.read(position_, samples); !read)
        failure_ = about(name(), read.error());
    }
    if (failure()) return *failure();
    position_ += count;
    for (float& sample : samples) {
      if (std::isfinite(sample)) continue;
      sample = 0;
      if (!std::exchange(cleaned_, true))
        warnings_.add("it holds NaN or infinite samples, which are read as 0");
    }
    return count;
  }

  Result<> seek(Frames frame) {
    if (frame < 0) return Error(ErrorCode::invalid_argument, about(name(), "cannot seek before the start"));
    if (failure()) return *failure();
    position_ = std::min(frame, description().frames);
    return {};
  }

  std::vector<std::string> take_warnings() {
    std::vector<std::string> warnings = warnings_.take();
    for (std::string& warning : warnings) warning = about(name(), warning);
    // What a decoder makes of a File that failed says nothing about the file.
    if (failure()) warnings.clear();
    return warnings;
  }

  const std::string& name() const { return source_.name(); }
  const detail::Description& description() const { return chain_.description(); }

 private:
  const std::optional<Error>& failure() const { return source_.failure() ? source_.failure() : failure_; }

  detail::ByteSource source_;
  detail::Warnings warnings_;
  detail::PartChain chain_{source_, warnings_};
  std::optional<Error> failure_;
  Frames position_ = 0;
  bool cleaned_ = false;
};

Result<AudioReader> AudioReader::open(std::unique_ptr<File> file, std::string name) {
  if (!file) return Error(ErrorCode::invalid_argument, about(name, "no file was given"));
  const std::string place = name;
  return without_exceptions(ErrorCode::bad_file, place, [&]() -> Result<AudioReader> {
    auto state = std::make_unique<State>(std::move(file), std::move(name));
    if (const Result<> opened = state->open(); !opened) return opened.error();
    return AudioReader(std::move(state));
  });
}

Result<AudioReader> AudioReader::open(const std::filesystem::path& path) {
  Result<std::unique_ptr<File>> file = open_file(path);
  if (!file) return file.error();
  return open(*std::move(file), detail::text_of(path));
}

AudioReader::AudioReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
AudioReader::AudioReader(AudioReader&&) noexcept = default;
AudioReader& AudioReader::operator=(AudioReader&&) noexcept = default;
AudioReader::~AudioReader() = default;

const AudioFormat& AudioReader::format() const {
  return state_->description().format;
}

const Encoding& AudioReader::encoding() const {
  return state_->description().encoding;
}

const std::vector<Marker>& AudioReader::markers() const {
  return state_->description().markers;
}

std::optional<Frames> AudioReader::frames() const {
  return state_->description().frames;
}

Result<Frames> AudioReader::read(std::span<float> samples) {
  return state_->read(samples);
}

Result<> AudioReader::seek(Frames frame) {
  return state_->seek(frame);
}

std::vector<std::string> AudioReader::take_warnings() {
  return state_->take_warnings();
}

}  // namespace mixtide
