#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include <mixtide/clip.hpp>

#include "io/src/engine/sound_reader.hpp"

namespace mixtide::detail {

/// A sound's file, and the name that messages give it.
struct SoundPath {
  std::filesystem::path path;
  std::string name;
};

/// What a compressed clip holds of its file.
struct CompressedFile {
  const SoundPath sound;
  std::vector<std::byte> bytes{};  ///< Not to be read until the clip is ready.
};

/// Opens an engine's sound files. Any thread may call it.
class SoundFiles {
 public:
  SoundFiles(FileReader reader, bool in_surround)
      : keeps_surround(in_surround), reader_(reader ? std::move(reader) : mixtide::open_file) {}

  const bool keeps_surround;  ///< Whether the engine has the speakers for more than a fold to stereo.

  void add_decoder(DecoderFactory decoder);
  /// Turns whatever the game's reader throws into an error.
  Result<std::unique_ptr<File>> open_file(const SoundPath& sound) const;
  /// Finds the decoder for a file.
  Result<std::unique_ptr<SoundReader>> decode(std::unique_ptr<File> file, const std::string& name);

  /// Opens nothing until it is first refilled. It must not be refilled once this object has gone.
  /// It keeps `token` for as long as it lives.
  Stream stream(const SoundPath& sound, std::shared_ptr<const void> token);
  /// The same for a compressed clip. While that is still loading, the stream reads the file itself.
  Stream stream(const Clip& clip, const CompressedFile& file);
  /// Whether streams hold half of the 1,024 files that a process may usually have open.
  bool many_streams_open() const noexcept { return open_streams_ > 512; }

  /// Keeps a reader's warnings for take_warnings().
  void keep_warnings(SoundReader& reader);
  /// What has been found wrong with files that still play.
  std::vector<std::string> take_warnings();

 private:
  class FileDecoder;

  FileReader reader_;
  std::mutex mutex_;
  std::shared_ptr<const std::vector<DecoderFactory>> decoders_ =
      std::make_shared<std::vector<DecoderFactory>>();
  std::vector<std::string> warnings_;
  std::atomic<bool> warned_{false};
  std::atomic<int> open_streams_{0};
};

}  // namespace mixtide::detail
