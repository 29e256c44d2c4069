// One codec behind AudioWriter. Messages here leave out the file's name. The AtomicFile remembers a failed
// write, and the caller asks it first, so an encoder may ignore one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <mixtide/atomic_file.hpp>
#include <mixtide/audio_writer.hpp>

namespace mixtide::detail {

class Encoder {
 public:
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  virtual ~Encoder() = default;

  /// Called once, first.
  virtual Result<> open() = 0;
  /// Takes a few thousand finite frames in WAV order, which it may overwrite. For a format of integers they
  /// are whole numbers in its range.
  virtual Result<> write(std::span<float> samples) = 0;
  /// Writes what is held back, and completes the headers.
  virtual Result<> finish() = 0;
};

/// For any format that this build writes. Here and below the options are resolved ones.
std::unique_ptr<Encoder> make_encoder(AtomicFile& file, const WriteOptions& options, int serial);
/// WAV and AIFF.
std::unique_ptr<Encoder> make_pcm_encoder(AtomicFile& file, const WriteOptions& options);
std::unique_ptr<Encoder> make_flac_encoder(AtomicFile& file, const WriteOptions& options);
std::unique_ptr<Encoder> make_mp3_encoder(AtomicFile& file, const WriteOptions& options);
/// `serial` tells this stream from others that it may be chained with.
std::unique_ptr<Encoder> make_vorbis_encoder(AtomicFile& file, const WriteOptions& options, int serial);
std::unique_ptr<Encoder> make_opus_encoder(AtomicFile& file, const WriteOptions& options, int serial);
/// In kbit/s, rising; none above 50 kHz.
std::vector<int> vorbis_bitrates(int rate, int channels);

}  // namespace mixtide::detail
