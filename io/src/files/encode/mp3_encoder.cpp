// MP3 by LAME, through libsndfile.
#include "io/src/files/bytes.hpp"
#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/encode/formats.hpp"
#include "io/src/files/encode/info_frame.hpp"
#include "io/src/files/id3.hpp"
#include "io/src/files/sndfile_handle.hpp"
#include "io/src/files/tags.hpp"

namespace mixtide::detail {
namespace {

class Mp3Encoder final : public Encoder {
 public:
  Mp3Encoder(AtomicFile& file, const WriteOptions& options) : output_(file), options_(options) {}

  Result<> open() override {
    SF_VIRTUAL_IO io{
        .get_filelen = [](void* self) -> sf_count_t { return of(self).size(); },
        .seek = [](sf_count_t offset, int whence, void* self) { return of(self).seek(offset, whence); },
        .read = [](void*, sf_count_t, void*) -> sf_count_t { return 0; },
        .write = [](const void* bytes, sf_count_t count,
                    void* self) { return of(self).write_bytes(bytes, count); },
        .tell = [](void* self) { return of(self).position_; },
    };
    output_.write(preamble(0));
    start_ = output_.size();
    SF_INFO info{};
    info.samplerate = options_.rate;
    info.channels = options_.channels;
    info.format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
    {
      const std::lock_guard lock(sndfile_open_mutex);
      file_.reset(sf_open_virtual(&io, SFM_WRITE, &info, this));
      if (!file_) return Error(ErrorCode::output, sf_strerror(nullptr));
    }
    set_bitrate();
    // The header otherwise waits for the first sample, which may never come.
    sf_command(file_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    return status();
  }

  Result<> write(std::span<float> samples) override {
    const sf_count_t count = sf_write_float(file_.get(), samples.data(), std::ssize(samples));
    frames_ += count / options_.channels;
    if (count != std::ssize(samples)) return Error(ErrorCode::output, sf_strerror(file_.get()));
    return {};
  }

  Result<> finish() override {
    if (const int error = sf_close(file_.release())) return Error(ErrorCode::output, sf_error_number(error));
    const std::string header = preamble(size());
    return output_.write_at(0, std::as_bytes(std::span(header)));
  }

 private:
  static Mp3Encoder& of(void* self) { return *static_cast<Mp3Encoder*>(self); }

  sf_count_t size() const { return output_.size() - start_; }

  // What goes before LAME's `bytes`. It has one size whatever they are.
  std::string preamble(std::int64_t bytes) const {
    return id3_for(tags_for(format_of(options_), {}), options_.markers) +
           missing_info_frame(options_, frames_, bytes);
  }

  Result<> status() const {
    if (sf_error(file_.get()) != SF_ERR_NO_ERROR) return Error(ErrorCode::output, sf_strerror(file_.get()));
    return {};
  }

  sf_count_t seek(sf_count_t offset, int whence) {
    const sf_count_t target = seek_target(offset, whence, position_, size());
    return target < 0 ? -1 : position_ = target;
  }

  // The AtomicFile keeps a failure with its cause, so libsndfile need not hear of it.
  sf_count_t write_bytes(const void* bytes, sf_count_t count) noexcept {
    output_.write_at(start_ + position_,
                     {static_cast<const std::byte*>(bytes), static_cast<std::size_t>(count)});
    position_ += count;
    return count;
  }

  // libsndfile takes a level from 0 to 1, which runs linearly from the highest bitrate to the lowest.
  void set_bitrate() {
    const std::vector<int> allowed = bitrates(*options_.format, options_.rate, options_.channels);
    double level =
        static_cast<double>(allowed.back() - *options_.bitrate) / (allowed.back() - allowed.front());
    sf_command(file_.get(), SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
    int mode = SF_BITRATE_MODE_CONSTANT;
    sf_command(file_.get(), SFC_SET_BITRATE_MODE, &mode, sizeof mode);
  }

  AtomicFile& output_;
  WriteOptions options_;
  sf_count_t start_ = 0;  // Of what libsndfile writes, and counts from.
  sf_count_t position_ = 0;
  Frames frames_ = 0;
  SndfileHandle file_;  // Last, because closing it writes.
};

}  // namespace

std::unique_ptr<Encoder> make_mp3_encoder(AtomicFile& file, const WriteOptions& options) {
  return std::make_unique<Mp3Encoder>(file, options);
}

}  // namespace mixtide::detail
