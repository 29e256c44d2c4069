#include "core/src/sources/pulled_source.hpp"

#include "core/src/sources/to_planes.hpp"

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
    state = LoadState::ready;
  }
}

void PulledSource::copy(Frames first, int count, Planes out) noexcept {
  pull_to(first + count);
  for (int c = 0; c < format.channels; ++c) {
    for (int i = 0; i < count; ++i)
      out[c][i] = first + i < pulled_ ? ring_[c][(first + i) % ring_frames] : 0.0f;
  }
}

void PulledSource::pull_to(Frames end) noexcept {
  while (pulled_ < std::min(end, length.load(std::memory_order_relaxed))) {
    const Frames at = pulled_ % ring_frames;
    const auto wanted = std::min<Frames>({end - pulled_, pull_frames, ring_frames - at});
    const auto samples = std::span(interleaved_).first(wanted * format.channels);
    const auto given = std::clamp<Frames>(source_->pull(samples), 0, wanted);
    to_planes(samples.first(given * format.channels), format.channels, {&ring_[0][at], &ring_[1][at]});
    pulled_ += given;
    if (given < wanted) length.store(pulled_, std::memory_order_relaxed);
  }
}

}  // namespace mixtide::detail
