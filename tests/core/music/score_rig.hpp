// A mixer whose sounds have names, and whose streams are refilled by hand.
#pragma once

#include <map>

#include "tests/core/memory_decoder.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {

/// Each sound is the same in both channels, so that it plays at a gain of exactly 1.
struct Shelf : SoundLibrary {
  Clip clip(std::string_view name) override {
    const auto& [samples, rate] = sounds.at(std::string(name));
    return stereo_clip(samples, rate);
  }
  Stream stream(std::string_view name) override {
    const auto& [samples, rate] = sounds.at(std::string(name));
    const Stream stream(std::make_unique<MemoryDecoder>(interleave(samples, samples),
                                                        StreamInfo{{rate, 2}, std::ssize(samples)}));
    return streams.emplace_back(name, stream).second;
  }

  std::map<std::string, std::pair<Samples, int>> sounds;
  std::vector<std::pair<std::string, Stream>> streams;
};

class ScoreRig : public Rig {
 public:
  explicit ScoreRig(MixerOptions options = {}) : ScoreRig(std::move(options), new Shelf) {}

  std::string stalled;  ///< The sound whose streams get no refills.

  void add(const std::string& name, Samples samples, int rate = 48000) {
    shelf_->sounds[name] = {std::move(samples), rate};
  }
  void refill() {
    for (bool worked = true; std::exchange(worked, false);) {
      for (const auto& [name, stream] : shelf_->streams)
        worked |= name != stalled && stream.refill() == Refill::worked;
    }
  }
  /// Renders a quantum at a time, with a refill before each, and gives the left channel.
  Samples play_on(std::size_t frames) {
    const std::size_t from = heard.size();
    for (std::size_t done = 0; done < frames; done += 128) {
      refill();
      run(std::min<std::size_t>(128, frames - done));
    }
    return slice(heard, from);
  }
  /// Plays a sound at the next such point of the music.
  Voice play_at(std::string_view point, std::string_view sound, const PlayOptions& options = {}) {
    Voice voice;
    must(sync(point, [&] { voice = play(sound, options); }));
    return voice;
  }
  Voice music_at(std::string_view point, std::string_view sound, const MusicOptions& options = {}) {
    Voice voice;
    must(sync(point, [&] { voice = play_music(sound, options); }));
    return voice;
  }
  std::vector<Frames> frames_of(EventKind kind) const {
    std::vector<Frames> frames;
    for (const Event& event : events) {
      if (event.kind == kind) frames.push_back(event.frame);
    }
    return frames;
  }

 private:
  ScoreRig(MixerOptions options, Shelf* shelf)
      : Rig(std::move(options), std::unique_ptr<SoundLibrary>(shelf)), shelf_(shelf) {
    must(bus("music").set_volume(1, 0s));
  }

  Shelf* shelf_;
};

/// The index of the first sample that is not silent.
inline Frames onset(const Samples& samples) {
  return std::ranges::find_if(samples, [](float sample) { return sample != 0; }) - samples.begin();
}

}  // namespace mixtide::test
