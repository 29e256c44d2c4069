#pragma once

#include <mixtide/clip.hpp>

#include "io/src/engine/sound_files.hpp"

namespace mixtide::detail {

/// A file on its way to being a clip, a piece at a time.
class ClipLoad {
 public:
  /// Without a `file`, the first step opens it.
  ClipLoad(SoundFiles& files, SoundPath sound, Storage storage, std::unique_ptr<File> file = nullptr);

  /// With all its channels, as floats, and refused as soon as it is known to be too long for a convolution.
  static ClipLoad of_response(SoundFiles& files, SoundPath sound) {
    ClipLoad load(files, std::move(sound), Storage::decoded);
    load.response_ = true;
    return load;
  }

  const Clip& clip() const { return builder_.clip(); }
  /// Decodes one piece. False once the clip is ready or has failed, as it does when nothing else holds it.
  bool step();
  /// Takes all the steps.
  Clip finish();

 private:
  Result<> open();
  Result<> keep_bytes();
  Result<> decode_piece();
  Result<> finish_clip();

  SoundFiles& files_;
  SoundPath sound_;
  std::shared_ptr<CompressedFile> compressed_;  // Null unless the clip is to be.
  std::vector<std::byte> bytes_;
  std::unique_ptr<File> file_;
  std::unique_ptr<SoundReader> reader_;
  bool response_ = false;
  ClipBuilder builder_;
  std::vector<float> piece_;
  Frames decoded_ = 0;
};

}  // namespace mixtide::detail
