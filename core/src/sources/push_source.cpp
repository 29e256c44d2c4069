#include <algorithm>

#include <mixtide/custom_source.hpp>

#include "core/src/link/source.hpp"

namespace mixtide {

Result<std::shared_ptr<PushSource>> PushSource::create(const AudioFormat& format, Seconds capacity) {
  if (auto checked = check_format(format); !checked) return checked.error();
  if (format.channels > 2) return Error(ErrorCode::limit, "a push source has 1 or 2 channels");
  if (!(capacity.count() > 0 && capacity.count() <= 60)) {
    return Error(ErrorCode::limit, "a push source holds more than 0 and at most 60 seconds");
  }
  const Frames frames = std::max<Frames>(detail::to_frames(capacity.count(), format.rate), 1);
  return std::shared_ptr<PushSource>(new PushSource(format, frames));
}

PushSource::PushSource(const AudioFormat& format, Frames capacity)
    : format_(format), capacity_(capacity), ring_(capacity * format.channels) {}

AudioFormat PushSource::prepare(int /*mixer_rate*/) {
  return format_;
}

Frames PushSource::queued() const noexcept {
  const Frames read = read_.load(std::memory_order_acquire);
  return written_.load(std::memory_order_acquire) - read;
}

Frames PushSource::push(std::span<const float> samples) noexcept {
  const Frames written = written_.load(std::memory_order_relaxed);
  const auto frames = std::min<Frames>(samples.size() / format_.channels, capacity_ - queued());
  std::size_t at = (written % capacity_) * format_.channels;
  for (const float sample : samples.first(frames * format_.channels)) {
    ring_[at] = detail::clean_sample(sample);
    if (++at == ring_.size()) at = 0;
  }
  written_.store(written + frames, std::memory_order_release);
  return frames;
}

Frames PushSource::pull(std::span<float> samples) noexcept {
  const int channels = format_.channels;
  const auto wanted = static_cast<Frames>(samples.size() / channels);
  const bool closed = closed_.load(std::memory_order_acquire);
  const Frames read = read_.load(std::memory_order_relaxed);
  const Frames real = std::min(wanted, queued());
  const Frames given = closed ? real : wanted;
  const Frames fade = detail::to_frames(0.005, format_.rate);

  std::size_t at = (read % capacity_) * channels;
  for (Frames frame = 0; frame < given; ++frame) {
    const bool dry = frame >= real;
    if (dry && !dry_) {
      underruns_.fetch_add(1, std::memory_order_relaxed);
      std::ranges::copy(last_, held_);
      hold_left_ = rise_left_ = fade;
    }
    dry_ = dry;
    const float hold = static_cast<float>(hold_left_) / fade;
    const float rise = 1 - static_cast<float>(rise_left_) / fade;
    for (int c = 0; c < channels; ++c) {
      last_[c] = held_[c] * hold + (dry ? 0 : ring_[at + c] * rise);
      samples[frame * channels + c] = last_[c];
    }
    if (hold_left_ > 0) --hold_left_;
    if (dry) continue;
    if (rise_left_ > 0) --rise_left_;
    at += channels;
    if (at == ring_.size()) at = 0;
  }
  read_.store(read + real, std::memory_order_release);
  return given;
}

}  // namespace mixtide
