// A folder with a few known sounds, for scenes to be written into.
#pragma once

#include <algorithm>
#include <string>

#include <mixtide/scene_render.hpp>
#include "tests/support/audio_files.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/results.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {

/// A WAV file's interleaved samples.
inline Samples samples_of(const std::filesystem::path& file) {
  return read_audio(file).samples;
}

/// Samples `from` up to `to` seconds of one channel at 48 kHz.
inline Samples between(const Samples& stereo, double from, double to, int side = 0) {
  return slice(channel(stereo, side), static_cast<std::size_t>(from * 48000),
               static_cast<std::size_t>(to * 48000));
}

/// Holds three stereo sounds of 1 s at 48 kHz, which pass through a centred voice unchanged: dc.wav is 0.5,
/// ramp.wav is the time in seconds, and tone.wav is 1 kHz at 0.5.
class SceneFolder : public TempDir {
 public:
  SceneFolder() {
    Samples ramp(48000);
    for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i) / 48000;
    add("dc.wav", Samples(48000, 0.5f));
    add("ramp.wav", ramp);
    add("tone.wav", sine(1000, 0.5, 48000));
  }

  void add(const std::string& name, const Samples& side, int rate = 48000) const {
    write_wav(*this / name, interleave(side, side), rate, 2);
  }

  /// Renders a scene to out.wav.
  Result<RenderReport> render(const std::string& json, RenderOptions options = {}) const {
    auto scene = read_scene(write("scene.json", json));
    if (!scene) return scene.error();
    options.output = *this / "out.wav";
    return render_scene(*std::move(scene), options);
  }

  Samples hear(const std::string& json, const RenderOptions& options = {}) const {
    must(render(json, options));
    return samples_of(*this / "out.wav");
  }

  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
      names.push_back(entry.path().lexically_relative(path()).generic_string());
    }
    std::sort(names.begin(), names.end());
    return names;
  }
};

}  // namespace mixtide::test
