#include <fmt/core.h>

#include <new>

#include <utility>
#include "core/src/access.hpp"
#include "core/src/sources/clip_data.hpp"
#include "core/src/sources/to_planes.hpp"

namespace mixtide {
namespace {

using detail::Access;
using detail::ClipData;

constexpr std::size_t padding = ClipData::padding;

std::size_t max_frames(std::size_t channels) {
  return limits::clip_bytes / sizeof(float) / channels;
}

Error too_large() {
  return {ErrorCode::limit,
          fmt::format("the sound decodes to more than the limit of {} MiB for one clip; stream it instead",
                      limits::clip_bytes >> 20U)};
}

Error out_of_order() {
  return {ErrorCode::invalid_argument, "a clip is built by begin(), then append(), then finish()"};
}

/// Makes room in every plane, growing by halves but never past the limit.
Result<> reserve(ClipData& data, std::size_t frames) {
  const std::size_t most = max_frames(data.storage.size());
  if (frames > most) return too_large();
  try {
    for (std::vector<float>& plane : data.storage) {
      if (plane.capacity() >= frames + 2 * padding) continue;
      plane.reserve(std::clamp(plane.capacity() * 3 / 2, frames, most) + 2 * padding);
    }
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::limit, "there is not enough memory for the clip; stream it instead");
  }
  return {};
}

}  // namespace

Result<Clip> Clip::from_samples(std::span<const float> samples, const AudioFormat& format) {
  ClipBuilder builder;
  Clip clip = builder.clip();
  Result<> step = builder.begin(format);
  if (step) step = builder.append(samples);
  if (step) step = builder.finish();
  if (!step) return step.error();
  return clip;
}

LoadState Clip::state() const noexcept {
  return data_ ? data_->load_state() : LoadState::failed;
}

std::optional<Error> Clip::error() const {
  if (!data_) return Error(ErrorCode::invalid_argument, "the clip is empty");
  return state() == LoadState::failed ? data_->error : std::nullopt;
}

AudioFormat Clip::format() const noexcept {
  return state() == LoadState::ready ? data_->format : AudioFormat{};
}

Frames Clip::frames() const noexcept {
  return state() == LoadState::ready ? data_->length.load() : 0;
}

Seconds Clip::duration() const noexcept {
  const Frames length = frames();
  return Seconds(static_cast<double>(length) / format().rate);
}

std::size_t Clip::bytes() const noexcept {
  return state() == LoadState::ready
             ? static_cast<std::size_t>(frames()) * data_->storage.size() * sizeof(float)
             : 0;
}

std::span<const float> Clip::samples(int channel) const noexcept {
  if (state() != LoadState::ready || channel < 0 || channel >= data_->format.channels) return {};
  return {data_->planes[channel], static_cast<std::size_t>(frames())};
}

ClipBuilder::ClipBuilder() {
  Access::data(clip_) = std::make_shared<ClipData>();
}

ClipBuilder::~ClipBuilder() {
  if (clip_) fail({ErrorCode::cancelled, "the load was cancelled"});
}

Result<> ClipBuilder::begin(const AudioFormat& format, Frames expected_frames, bool keep_surround) {
  if (!clip_ || source_channels_ != 0) return out_of_order();
  if (auto checked = check_format(format, limits::min_sound_rate); !checked) return checked;
  ClipData& data = *Access::data(clip_);
  data.format = format;
  data.format.channels = std::min(format.channels, 2);
  data.speakers = std::exchange(data.format.speakers, 0);
  data.surround = keep_surround && format.channels > 2 ? format.channels : 0;
  data.storage.resize(data.format.channels + data.surround);
  if (auto room = reserve(data, std::max<Frames>(expected_frames, 0)); !room) return room;
  for (std::vector<float>& plane : data.storage) plane.resize(padding);
  source_channels_ = format.channels;
  return {};
}

Result<> ClipBuilder::append(std::span<const float> samples) {
  if (!clip_ || source_channels_ == 0) return out_of_order();
  if (samples.size() % source_channels_ != 0) {
    return Error(ErrorCode::invalid_argument,
                 fmt::format("{} samples are not a whole number of {}-channel frames", samples.size(),
                             source_channels_));
  }
  ClipData& data = *Access::data(clip_);
  const std::size_t filled = data.storage[0].size();
  const std::size_t added = samples.size() / source_channels_;
  if (auto room = reserve(data, filled - padding + added); !room) return room;
  for (std::vector<float>& plane : data.storage) plane.resize(filled + added);
  std::vector<float> folded(data.speakers != 0 ? 2 * added : 0);
  if (!folded.empty()) fold_to_stereo(samples, source_channels_, folded, data.speakers);
  detail::to_planes(
      folded.empty() ? samples : folded, folded.empty() ? source_channels_ : 2,
      {data.storage[0].data() + filled, data.storage[data.format.channels - 1].data() + filled});
  for (int c = 0; c < data.surround; ++c)
    detail::pick_channel(samples, data.surround, c, data.storage[2 + c].data() + filled);
  return {};
}

Result<> ClipBuilder::finish() {
  if (!clip_ || source_channels_ == 0) return out_of_order();
  ClipData& data = *Access::data(clip_);
  const std::size_t frames = data.storage[0].size() - padding;
  if (frames == 0) return Error(ErrorCode::bad_file, "the sound has no frames");
  for (std::vector<float>& plane : data.storage) {
    plane.resize(frames + 2 * padding);
    plane.shrink_to_fit();
  }
  data.planes = {data.storage[0].data() + padding, data.storage[data.format.channels - 1].data() + padding};
  data.length = static_cast<Frames>(frames);
  data.state.store(LoadState::ready, std::memory_order_release);
  clip_ = {};
  return {};
}

void ClipBuilder::fail(Error error) {
  if (!clip_) return;
  Access::data(clip_)->storage.clear();
  Access::data(clip_)->fail(std::move(error));
  clip_ = {};
}

}  // namespace mixtide
