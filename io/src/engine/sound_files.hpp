#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include <mixtide/audio_reader.hpp>
#include <mixtide/clip.hpp>
#include <mixtide/stream.hpp>

namespace mixtide::detail {

/// A sound's file, and the name that messages give it.
struct SoundPath {
  std::filesystem::path path;
  std::string name;
};

/// Decodes an engine's files into clips and streams. Any thread may call it.
class SoundFiles {
 public:
  explicit SoundFiles(FileReader reader) : reader_(reader ? std::move(reader) : open_file) {}

  /// Finishes or fails the clip. It gives up once nothing else holds the clip, or after cancel().
  void load(const SoundPath& sound, ClipBuilder builder);
  void load(Result<AudioReader> reader, const std::string& name, ClipBuilder builder);
  /// Opens nothing until it is first refilled. It must not be refilled once this object has gone.
  Stream stream(const SoundPath& sound);
  void cancel() noexcept { cancelled_ = true; }

  /// What has been found wrong with files that still play.
  std::vector<std::string> take_warnings();

 private:
  class FileDecoder;
  Result<AudioReader> open(const SoundPath& sound) const;
  Result<> decode(AudioReader& reader, const std::string& name, ClipBuilder& builder);
  void keep_warnings(AudioReader& reader);

  FileReader reader_;
  std::atomic<bool> cancelled_{false};
  std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::atomic<bool> warned_{false};
};

}  // namespace mixtide::detail
