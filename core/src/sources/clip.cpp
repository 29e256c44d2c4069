#include <fmt/core.h>

#include <new>
#include <utility>

#include "core/src/access.hpp"
#include "core/src/sources/clip_data.hpp"

namespace mixtide {
namespace {

using detail::Access;
using detail::ClipData;

Error too_large() {
  return {ErrorCode::limit,
          fmt::format("the sound decodes to more than the limit of {} MiB for one clip; stream it instead",
                      limits::clip_bytes >> 20U)};
}

Error out_of_order() {
  return {ErrorCode::invalid_argument, "a clip is built by begin(), then append(), then finish()"};
}

std::size_t bytes_per_frame(const ClipData& data) {
  return data.front.bytes_per_frame() + data.all_round.bytes_per_frame();
}

Result<> reserve(ClipData& data, std::uint64_t frames) {
  const std::size_t most = limits::clip_bytes / bytes_per_frame(data);
  if (frames > most) return too_large();
  try {
    data.front.reserve(frames, most);
    data.all_round.reserve(frames, most);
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

Result<Clip> Clip::from_pcm16(std::span<const std::int16_t> samples, const AudioFormat& format) {
  ClipBuilder builder;
  Clip clip = builder.clip();
  Result<> step = builder.begin(format, std::ssize(samples) / std::max(format.channels, 1), true, 16);
  for (std::vector<float> piece; step && !samples.empty(); samples = samples.subspan(piece.size())) {
    const std::size_t count = 4096 * static_cast<std::size_t>(format.channels);
    piece.resize(std::min(samples.size(), count));
    std::ranges::transform(samples.first(piece.size()), piece.begin(),
                           [](float sample) { return sample * 0x1p-15f; });
    step = builder.append(piece);
  }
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
  if (state() != LoadState::ready) return 0;
  return data_->front.frames() * bytes_per_frame(*data_) + data_->file_bytes + data_->widened_bytes;
}

bool Clip::compressed() const noexcept {
  return state() == LoadState::ready && data_->file_bytes > 0;
}

Frames Clip::read(int channel, Frames first, std::span<float> samples) const noexcept {
  if (first < 0 || first >= frames() || compressed() || channel < 0 || channel >= format().channels) return 0;
  const Frames count = std::min<Frames>(frames() - first, std::ssize(samples));
  data_->front.copy(channel, first, count, samples.data());
  return count;
}

std::span<const float> Clip::samples(int channel) const noexcept try {
  if (state() != LoadState::ready || compressed() || channel < 0 || channel >= format().channels) return {};
  ClipData& data = *data_;
  const std::size_t length = data.front.frames();
  if (!data.planes.in_16_bits) return {reinterpret_cast<const float*>(data.planes.start[channel]), length};
  const std::scoped_lock lock(data.widening);
  if (data.widened.empty()) {
    data.widened.resize(length * data.format.channels);
    for (int c = 0; c < data.format.channels; ++c) read(c, 0, std::span(data.widened).subspan(c * length));
    data.widened_bytes = data.widened.size() * sizeof(float);
  }
  return std::span(data.widened).subspan(channel * length, length);
} catch (const std::exception&) {
  return {};
}

std::span<const Marker> Clip::markers() const noexcept {
  return state() == LoadState::ready ? std::span<const Marker>(data_->markers) : std::span<const Marker>();
}

void ClipBuilder::set_markers(std::vector<Marker> markers) {
  if (clip_) Access::data(clip_)->set_markers(std::move(markers));
}

ClipBuilder::ClipBuilder() {
  Access::data(clip_) = std::make_shared<ClipData>();
}

ClipBuilder::~ClipBuilder() {
  if (clip_) fail({ErrorCode::cancelled, "the load was cancelled"});
}

Result<> ClipBuilder::begin(const AudioFormat& format, Frames expected_frames, bool keep_surround, int bits) {
  if (!clip_ || source_channels_ != 0) return out_of_order();
  if (auto checked = check_format(format, limits::min_sound_rate); !checked) return checked;
  ClipData& data = *Access::data(clip_);
  data.format = format;
  data.format.channels = std::min(format.channels, 2);
  data.speakers = std::exchange(data.format.speakers, 0);
  data.surround = keep_surround && format.channels > 2 ? format.channels : 0;
  data.front = {data.format.channels, bits <= 16};
  data.all_round = {data.surround, bits <= 16};
  if (auto room = reserve(data, std::max<Frames>(expected_frames, 0)); !room) return room;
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
  const std::size_t added = samples.size() / source_channels_;
  if (auto room = reserve(data, data.front.frames() + added); !room) return room;
  data.all_round.append(samples);
  std::vector<float> folded(source_channels_ > 2 ? 2 * added : 0);
  if (source_channels_ > 2) fold_to_stereo(samples, source_channels_, folded, data.speakers);
  data.front.append(source_channels_ > 2 ? folded : samples);
  return {};
}

Result<> ClipBuilder::finish() {
  if (!clip_ || source_channels_ == 0) return out_of_order();
  ClipData& data = *Access::data(clip_);
  if (data.front.frames() == 0) return Error(ErrorCode::bad_file, "the sound has no frames");
  data.front.finish();
  data.all_round.finish();
  data.planes = data.front.planes();
  if (data.file_bytes == 0) data.length = static_cast<Frames>(data.front.frames());
  data.state.store(LoadState::ready, std::memory_order_release);
  clip_ = {};
  return {};
}

void ClipBuilder::fail(Error error) {
  if (!clip_) return;
  Access::data(clip_)->front = {};
  Access::data(clip_)->all_round = {};
  Access::data(clip_)->fail(std::move(error));
  clip_ = {};
}

}  // namespace mixtide
