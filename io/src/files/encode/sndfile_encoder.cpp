#include <algorithm>
#include <array>
#include <cmath>

#include "io/src/files/bytes.hpp"
#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/encode/rf64.hpp"
#include "io/src/files/sndfile_handle.hpp"
#include "io/src/files/vorbis_order.hpp"

namespace mixtide::detail {
namespace {

int sndfile_format(const WriteOptions& options) {
  constexpr std::array<int, 4> by_bytes{SF_FORMAT_PCM_S8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24,
                                        SF_FORMAT_FLOAT};
  const int samples = by_bytes[options.bits.value_or(32) / 8 - 1];
  switch (*options.format) {
    case FileFormat::aiff: return SF_FORMAT_AIFF | samples;
    case FileFormat::flac: return SF_FORMAT_FLAC | samples;
    case FileFormat::opus: return SF_FORMAT_OGG | SF_FORMAT_OPUS;
    case FileFormat::mp3: return SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
    default: return SF_FORMAT_WAV | (options.bits == 8 ? SF_FORMAT_PCM_U8 : samples);
  }
}

class SndfileEncoder final : public Encoder {
 public:
  SndfileEncoder(AtomicFile& file, const WriteOptions& options) : output_(file), options_(options) {}

  Result<> open() override {
    SF_VIRTUAL_IO io{
        .get_filelen = [](void* self) -> sf_count_t { return of(self).output_.size(); },
        .seek = [](sf_count_t offset, int whence, void* self) { return of(self).seek(offset, whence); },
        .read = [](void*, sf_count_t, void*) -> sf_count_t { return 0; },
        .write = [](const void* bytes, sf_count_t count,
                    void* self) { return of(self).write_bytes(bytes, count); },
        .tell = [](void* self) { return of(self).position_; },
    };
    SF_INFO info{};
    info.samplerate = options_.rate;
    info.channels = options_.channels;
    info.format = sndfile_format(options_);
    {
      const std::lock_guard lock(sndfile_open_mutex);
      file_.reset(sf_open_virtual(&io, SFM_WRITE, &info, this));
      if (!file_) return Error(ErrorCode::output, sf_strerror(nullptr));
    }
    // The PEAK chunk holds the time of day.
    sf_command(file_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    if (options_.format == FileFormat::wav) add_wav_chunks();
    if (options_.bitrate) set_bitrate();
    // Some headers otherwise wait for the first sample, which may never come.
    sf_command(file_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    return status();
  }

  Result<> write(std::span<float> samples) override {
    if (options_.format == FileFormat::aiff && output_.size() + samples.size_bytes() > UINT32_MAX) {
      return Error(ErrorCode::output, "AIFF holds at most 4 GiB; use WAV or FLAC");
    }
    if (options_.format == FileFormat::opus) to_vorbis_order(samples);
    const sf_count_t count = options_.bits.value_or(32) == 32
                                 ? sf_write_float(file_.get(), samples.data(), std::ssize(samples))
                                 : write_integers(samples);
    frames_ += count / options_.channels;
    if (count != std::ssize(samples)) return Error(ErrorCode::output, sf_strerror(file_.get()));
    return {};
  }

  Result<> finish() override {
    if (options_.format == FileFormat::opus && frames_ == 0) {
      return Error(ErrorCode::invalid_argument, "Opus needs at least one frame");
    }
    if (const int error = sf_close(file_.release())) return Error(ErrorCode::output, sf_error_number(error));
    if (options_.format != FileFormat::wav || output_.size() <= UINT32_MAX) return {};
    const std::string header = to_rf64_header({header_.data(), header_size_}, output_.size(), frames_);
    return output_.write_at(0, std::as_bytes(std::span(header)));
  }

 private:
  static SndfileEncoder& of(void* self) { return *static_cast<SndfileEncoder*>(self); }

  Result<> status() const {
    if (sf_error(file_.get()) != SF_ERR_NO_ERROR) return Error(ErrorCode::output, sf_strerror(file_.get()));
    return {};
  }

  sf_count_t seek(sf_count_t offset, int whence) {
    const sf_count_t target = seek_target(offset, whence, position_, output_.size());
    return target < 0 ? -1 : position_ = target;
  }

  // The AtomicFile keeps a failure with its cause, so libsndfile need not hear of it.
  sf_count_t write_bytes(const void* bytes, sf_count_t count) noexcept {
    if (position_ == 0) {  // A WAV header comes whole, in one write.
      header_size_ = std::min<std::size_t>(count, header_.size());
      std::copy_n(static_cast<const char*>(bytes), header_size_, header_.begin());
    }
    output_.write_at(position_, {static_cast<const std::byte*>(bytes), static_cast<std::size_t>(count)});
    position_ += count;
    return count;
  }

  void add_wav_chunks() {
    std::array<char, ds64_bytes> room{};
    const SF_CHUNK_INFO spare{.id = "JUNK", .id_size = 4, .datalen = ds64_bytes, .data = room.data()};
    sf_set_chunk(file_.get(), &spare);
    if (!options_.loop) return;
    SF_INSTRUMENT sampler{};
    sampler.basenote = 60;
    sampler.loop_count = 1;
    sampler.loops[0] = {SF_LOOP_FORWARD, static_cast<std::uint32_t>(options_.loop->start),
                        static_cast<std::uint32_t>(options_.loop->end), 0};
    sf_command(file_.get(), SFC_SET_INSTRUMENT, &sampler, sizeof sampler);
  }

  // libsndfile takes a level from 0 to 1, which runs linearly from the highest bitrate to the lowest.
  void set_bitrate() {
    const std::vector<int> allowed = bitrates(*options_.format, options_.rate, options_.channels);
    double level =
        static_cast<double>(allowed.back() - *options_.bitrate) / (allowed.back() - allowed.front());
    sf_command(file_.get(), SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
    int mode = SF_BITRATE_MODE_CONSTANT;
    if (options_.format == FileFormat::mp3) sf_command(file_.get(), SFC_SET_BITRATE_MODE, &mode, sizeof mode);
  }

  void to_vorbis_order(std::span<float> samples) const {
    const int channels = options_.channels;
    std::array<float, limits::channels> frame{};
    for (std::size_t at = 0; at < samples.size(); at += channels) {
      std::copy_n(&samples[at], channels, frame.begin());
      for (int channel = 0; channel < channels; ++channel)
        samples[at + vorbis_channel(channels, channel)] = frame[channel];
    }
  }

  // libsndfile's own conversion either wraps round or rounds down. It takes integers from their top bits.
  sf_count_t write_integers(std::span<const float> samples) {
    const auto scale = static_cast<float>(1 << (*options_.bits - 1));
    const int step = 1 << (32 - *options_.bits);
    integers_.resize(samples.size());
    std::ranges::transform(samples, integers_.begin(), [&](float sample) {
      return static_cast<int>(std::lrint(std::clamp(sample * scale, -scale, scale - 1))) * step;
    });
    return sf_write_int(file_.get(), integers_.data(), std::ssize(integers_));
  }

  AtomicFile& output_;
  WriteOptions options_;
  sf_count_t position_ = 0;
  Frames frames_ = 0;
  std::array<char, 512> header_{};
  std::size_t header_size_ = 0;
  std::vector<int> integers_;
  SndfileHandle file_;  // Last, because closing it writes.
};

}  // namespace

std::unique_ptr<Encoder> make_sndfile_encoder(AtomicFile& file, const WriteOptions& options) {
  return std::make_unique<SndfileEncoder>(file, options);
}

}  // namespace mixtide::detail
