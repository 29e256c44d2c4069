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

/// Opens an engine's sound files. Any thread may call it.
class SoundFiles {
 public:
  SoundFiles(FileReader reader, bool in_surround)
      : keeps_surround(in_surround), reader_(reader ? std::move(reader) : open_file) {}

  const bool keeps_surround;  ///< Whether the engine has the speakers for more than a fold to stereo.

  /// Turns whatever the game's reader throws into an error.
  Result<AudioReader> open(const SoundPath& sound) const;
  /// Opens nothing until it is first refilled. It must not be refilled once this object has gone.
  /// It keeps `token` for as long as it lives.
  Stream stream(const SoundPath& sound, std::shared_ptr<const void> token);
  /// Whether streams hold half of the 1,024 files that a process may usually have open.
  bool many_streams_open() const noexcept { return open_streams_ > 512; }

  /// Keeps a reader's warnings for take_warnings().
  void keep_warnings(AudioReader& reader);
  /// What has been found wrong with files that still play.
  std::vector<std::string> take_warnings();

 private:
  class FileDecoder;

  FileReader reader_;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::atomic<bool> warned_{false};
  std::atomic<int> open_streams_{0};
};

/// A file on its way to being a clip, a piece at a time.
class ClipLoad {
 public:
  /// Without a `reader`, the first step opens the file.
  ClipLoad(SoundFiles& files, SoundPath sound, std::optional<AudioReader> reader = {})
      : files_(files), sound_(std::move(sound)), reader_(std::move(reader)) {}

  /// With all its channels, and refused as soon as it is known to be too long for a convolution.
  static ClipLoad of_response(SoundFiles& files, SoundPath sound) {
    ClipLoad load(files, std::move(sound));
    load.response_ = true;
    return load;
  }

  const Clip& clip() const { return builder_.clip(); }
  /// Decodes one piece. False once the clip is ready or has failed, as it does when nothing else holds it.
  bool step();
  /// Takes all the steps.
  Clip finish();

 private:
  Result<> decode_piece();

  SoundFiles& files_;
  SoundPath sound_;
  std::optional<AudioReader> reader_;
  bool response_ = false;
  ClipBuilder builder_;
  std::vector<float> piece_;  // Empty before the first step.
};

}  // namespace mixtide::detail
