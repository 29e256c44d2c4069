#include <algorithm>
#include <cmath>

#include <mixtide/audio_writer.hpp>

#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/errors.hpp"

namespace mixtide {

using detail::about;

/// Hands the encoder clean blocks of one size, so that how the caller splits its writes changes no byte.
class AudioWriter::State {
 public:
  State(AtomicFile file, const std::filesystem::path& path, const WriteOptions& options)
      : file_(std::move(file)), name_(path.string()), channels_(options.channels) {
    // From the name, so that a file comes out the same each time, and different files can be chained.
    const auto serial = static_cast<int>(std::hash<std::string>()(path.filename().string()) & INT32_MAX);
    encoder_ = options.format == FileFormat::ogg ? detail::make_vorbis_encoder(file_, options, serial)
                                                 : detail::make_sndfile_encoder(file_, options);
    block_.reserve(block_frames * channels_);
  }

  Result<> open() { return check(encoder_->open()); }

  Result<> write(std::span<const float> samples) {
    if (failure_) return *failure_;
    if (samples.size() % channels_ != 0) {
      return failure_.emplace(ErrorCode::invalid_argument,
                              about(name_, "the samples are not a whole number of frames"));
    }
    for (const float sample : samples) {
      block_.push_back(std::isfinite(sample) ? sample : 0);
      if (block_.size() == block_frames * channels_ && !flush()) return *failure_;
    }
    return {};
  }

  Result<> commit() {
    if (failure_ || !flush() || !check(encoder_->finish())) return *failure_;
    Result<> committed = file_.commit();
    check({});  // The file now refuses every write, with the reason.
    return committed;
  }

 private:
  static constexpr std::size_t block_frames = 4096;

  Result<> flush() {
    if (block_.empty()) return {};
    const Result<> written = encoder_->write(block_);
    block_.clear();
    return check(written);
  }

  // The file's own failure comes first, being the cause of any that the encoder reports.
  Result<> check(const Result<>& encoded) {
    if (const Result<> stored = file_.write({}); !stored) return failure_.emplace(stored.error());
    if (encoded) return {};
    return failure_.emplace(encoded.error().code(),
                            about(name_, "cannot be written: " + encoded.error().message()));
  }

  AtomicFile file_;
  std::string name_;
  std::size_t channels_;
  std::unique_ptr<detail::Encoder> encoder_;
  std::vector<float> block_;
  std::optional<Error> failure_;
};

Result<AudioWriter> AudioWriter::create(const std::filesystem::path& path, const WriteOptions& options) {
  const Result<FileFormat> format = detail::format_for(path, options.format);
  if (!format) return format.error();
  WriteOptions wanted = options;
  wanted.format = *format;
  const Result<WriteOptions> resolved = detail::resolve(wanted);
  if (!resolved) return about(path.string(), resolved.error());

  Result<AtomicFile> file = AtomicFile::create(path);
  if (!file) return file.error();
  auto state = std::make_unique<State>(*std::move(file), path, *resolved);
  if (const Result<> opened = state->open(); !opened) return opened.error();
  return AudioWriter(std::move(state));
}

AudioWriter::AudioWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
AudioWriter::AudioWriter(AudioWriter&&) noexcept = default;
AudioWriter& AudioWriter::operator=(AudioWriter&&) noexcept = default;
AudioWriter::~AudioWriter() = default;

Result<> AudioWriter::write(std::span<const float> samples) {
  return state_->write(samples);
}

Result<> AudioWriter::commit() {
  return state_->commit();
}

}  // namespace mixtide
