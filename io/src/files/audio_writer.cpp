#include <algorithm>
#include <cmath>
#include <utility>

#include <mixtide/audio_writer.hpp>

#include "io/src/build_options.hpp"
#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/encode/integer_stage.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide {

using detail::about;

std::unique_ptr<detail::Encoder> detail::make_encoder(AtomicFile& file, const WriteOptions& options,
                                                      [[maybe_unused]] int serial) {
  if constexpr (with_encoders && with_flac) {
    if (options.format == FileFormat::flac) return make_flac_encoder(file, options);
  }
  if constexpr (with_encoders && with_vorbis) {
    if (options.format == FileFormat::ogg) return make_vorbis_encoder(file, options, serial);
  }
  if constexpr (with_encoders && with_opus) {
    if (options.format == FileFormat::opus) return make_opus_encoder(file, options, serial);
  }
  if constexpr (with_encoders && with_sndfile) {
    if (options.format == FileFormat::mp3) return make_mp3_encoder(file, options);
  }
  return make_pcm_encoder(file, options);
}

/// Hands the encoder clean blocks of one size, so that how the caller splits its writes changes no byte.
class AudioWriter::State {
 public:
  State(AtomicFile file, const std::filesystem::path& path, const WriteOptions& options)
      : file_(std::move(file)), name_(detail::text_of(path)), channels_(options.channels) {
    // From the name, so that a file comes out the same each time, and different files can be chained.
    const auto serial =
        static_cast<int>(std::hash<std::string>()(detail::text_of(path.filename())) & INT32_MAX);
    encoder_ = detail::make_encoder(file_, options, serial);
    block_.reserve(block_frames * channels_);
  }

  Result<> open(const std::filesystem::path& path, int bits) {
    if (bits < 32) {
      // Beside the output, where there is room for sound, unless that is a device.
      std::error_code error;
      Result<AtomicFile> spool = AtomicFile::create(
          detail::is_device(path) ? std::filesystem::temp_directory_path(error) / "mixtide-samples" : path);
      if (!spool) return spool.error();
      integers_.emplace(*std::move(spool), bits);
    }
    return check(encoder_->open());
  }

  Result<> write(std::span<const float> samples) {
    if (failure_) return *failure_;
    if (finished_)
      return failure_.emplace(ErrorCode::output,
                              about(name_, "cannot be written: it has already been finished"));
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

  double excess_db() const { return integers_ ? integers_->excess_db(block_) : excess_db_; }

  Result<> finish(double turn_down_db, const ProgressCallback& progress) {
    if (failure_ || !flush()) return *failure_;
    if (std::exchange(finished_, true)) return {};
    if (integers_) {
      const auto encode = [&](std::span<float> samples) { return check(encoder_->write(samples)); };
      const Result<> drained = integers_->drain(turn_down_db, block_frames * channels_, encode, progress);
      excess_db_ = integers_->excess_db();
      integers_.reset();
      if (!drained)
        return failure_.emplace(drained.error().code() == ErrorCode::cancelled ? about(name_, drained.error())
                                                                               : drained.error());
    }
    return check(encoder_->finish());
  }

  Result<> commit() {
    if (!finish(0, {})) return *failure_;
    Result<> committed = file_.commit();
    check({});  // The file now refuses every write, with the reason.
    return committed;
  }

 private:
  static constexpr std::size_t block_frames = 4096;

  Result<> flush() {
    if (block_.empty()) return {};
    const Result<> written = integers_ ? integers_->add(block_) : check(encoder_->write(block_));
    block_.clear();
    if (!written) failure_ = written.error();
    return written;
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
  std::optional<detail::IntegerStage> integers_;
  double excess_db_ = 0;
  bool finished_ = false;
  std::vector<float> block_;
  std::optional<Error> failure_;
};

Result<AudioWriter> AudioWriter::create(const std::filesystem::path& path, const WriteOptions& options) {
  const Result<FileFormat> format = detail::format_for(path, options.format);
  if (!format) return format.error();
  WriteOptions wanted = options;
  wanted.format = *format;
  const Result<WriteOptions> resolved = detail::resolve(wanted);
  if (!resolved) return about(detail::text_of(path), resolved.error());

  Result<AtomicFile> file = AtomicFile::create(path);
  if (!file) return file.error();
  auto state = std::make_unique<State>(*std::move(file), path, *resolved);
  if (const Result<> opened = state->open(path, resolved->bits.value_or(32)); !opened) return opened.error();
  return AudioWriter(std::move(state));
}

AudioWriter::AudioWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
AudioWriter::AudioWriter(AudioWriter&&) noexcept = default;
AudioWriter& AudioWriter::operator=(AudioWriter&&) noexcept = default;
AudioWriter::~AudioWriter() = default;

Result<> AudioWriter::write(std::span<const float> samples) {
  return state_->write(samples);
}

double AudioWriter::excess_db() const {
  return state_->excess_db();
}

Result<> AudioWriter::finish(double turn_down_db, const ProgressCallback& progress) {
  return state_->finish(turn_down_db, progress);
}

Result<> AudioWriter::commit() {
  return state_->commit();
}

}  // namespace mixtide
