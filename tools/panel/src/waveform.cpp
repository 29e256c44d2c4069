#include "tools/panel/src/waveform.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include <mixtide/audio_reader.hpp>
#include "io/src/internal/editing.hpp"
#include "io/src/internal/paths.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {
namespace {

constexpr std::size_t most_peaks = 512;
constexpr std::size_t frames_per_step = 8192;

// A file's length is known only at its end, so the stretches double whenever there would be too many.
class Outliner {
 public:
  void add(float peak) {
    if (frames_ == most_peaks * stretch_) {
      for (std::size_t i = 0; i < most_peaks / 2; ++i) peaks_[i] = std::max(peaks_[2 * i], peaks_[2 * i + 1]);
      peaks_.resize(most_peaks / 2);
      stretch_ *= 2;
    }
    if (frames_++ == peaks_.size() * stretch_) peaks_.push_back(0);
    peaks_.back() = std::max(peaks_.back(), peak);
  }
  Waveform result(int rate) const { return {Seconds(static_cast<double>(frames_) / rate), peaks_}; }

 private:
  std::vector<float> peaks_;
  std::size_t stretch_ = 1;
  std::size_t frames_ = 0;
};

Waveform outline_clip(const Clip& clip, const auto& check) {
  std::vector<float> first(frames_per_step), last(frames_per_step);
  Outliner outliner;
  for (Frames at = 0; at < clip.frames(); at += frames_per_step, check()) {
    clip.read(0, at, first);
    const Frames frames = clip.read(clip.format().channels - 1, at, last);
    for (Frames i = 0; i < frames; ++i) outliner.add(std::max(std::abs(first[i]), std::abs(last[i])));
  }
  return outliner.result(clip.format().rate);
}

Waveform outline_file(AudioReader reader, const auto& check) {
  const std::size_t channels = reader.format().channels;
  std::vector<float> samples(frames_per_step * channels);
  Outliner outliner;
  for (std::size_t frames = frames_per_step; frames == frames_per_step; check()) {
    frames = or_refuse(reader.read(samples));
    for (std::size_t i = 0; i < frames; ++i) {
      float peak = 0;
      for (std::size_t c = 0; c < channels; ++c) peak = std::max(peak, std::abs(samples[i * channels + c]));
      outliner.add(peak);
    }
  }
  return outliner.result(reader.format().rate);
}

}  // namespace

Waveform outline(const SampleSource& source, const std::function<bool()>& cancelled) {
  const auto check = [&] {
    if (cancelled()) throw Refusal(Status::unavailable, "the panel is closing");
  };
  const Clip& clip = source.clip;
  if (!clip) return outline_file(or_refuse(AudioReader::open(source.path)), check);
  for (; clip.state() == LoadState::loading; check())
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  if (const auto error = clip.error()) throw Refusal(Status::refused, error->message());
  if (!clip.compressed()) return outline_clip(clip, check);
  return outline_file(or_refuse(AudioReader::open(open_memory(bytes_of(clip)), text_of(source.path))), check);
}

}  // namespace mixtide::detail::panel
