#include "core/src/sources/pulled_source.hpp"

#include <bit>
#include "core/src/sources/pick_channel.hpp"

namespace mixtide::detail {

PulledSource::PulledSource(std::shared_ptr<CustomSource> source, int mixer_rate)
    : source_(std::move(source)) {
  kind = Kind::custom;
  origin = source_.get();
  format = source_->prepare(mixer_rate);
  format.loop.reset();
  length = endless;
  if (auto checked = check_format(format); !checked) {
    fail(checked.error());
  } else if (format.channels > 2) {
    fail({ErrorCode::limit, "a custom source has 1 or 2 channels"});
  } else {
    // A voice goes back by the widest resampler's taps, and by one vector of frames at its highest pitch.
    const int revisited = 256 + 16 * 8 * (format.rate / mixer_rate + 1);
    ring_frames_ = std::bit_ceil(static_cast<unsigned>(std::max(revisited, pull_frames)));
    ring_.resize(ring_frames_ * format.channels);
    state = LoadState::ready;
  }
}

void PulledSource::copy(Frames first, int count, Planes out, int /*from*/) noexcept {
  // What has been pulled already goes first, before new frames take its room.
  for (int done = 0; done < count;) {
    if (first + done >= pulled_) pull_to(first + std::min(done + pull_frames, count));
    const int end =
        first + done < pulled_ ? static_cast<int>(std::min<Frames>(pulled_ - first, count)) : count;
    for (int c = 0; c < format.channels; ++c) {
      for (int i = done; i < end; ++i)
        out[c][i] = first + i < pulled_ ? ring_[c * ring_frames_ + ((first + i) & (ring_frames_ - 1))] : 0.0f;
    }
    done = end;
  }
}

void PulledSource::pull_to(Frames end) noexcept {
  while (pulled_ < std::min(end, length.load(std::memory_order_relaxed))) {
    const Frames at = pulled_ % ring_frames_;
    const auto wanted = std::min<Frames>({end - pulled_, pull_frames, ring_frames_ - at});
    std::array<float, 2 * pull_frames> interleaved;
    const auto samples = std::span(interleaved).first(wanted * format.channels);
    std::ranges::fill(samples, 0.0f);
    const auto given = std::clamp<Frames>(source_->pull(samples), 0, wanted);
    for (int c = 0; c < format.channels; ++c)
      pick_channel(samples.first(given * format.channels), format.channels, c, &ring_[c * ring_frames_ + at]);
    pulled_ += given;
    if (given < wanted) length.store(pulled_, std::memory_order_relaxed);
  }
}

}  // namespace mixtide::detail
