#include "core/src/sources/stream_feeder.hpp"

#include <algorithm>
#include <exception>

namespace mixtide {
namespace detail {
namespace {

constexpr Frames page_frames = StreamPages::page_frames;
constexpr int pages_ahead = 16;  // 1.4 s at 48 kHz
constexpr int pages_urgent = 3;
constexpr Frames history = 256;  // What the widest resampler reads behind the playhead, and more.

}  // namespace

Refill StreamFeeder::refill() {
  if (pages_->abandoned() || pages_->load_state() == LoadState::failed) return Refill::done;
  try {
    const Result<Refill> result = decode_next();
    if (result) return *result;
    pages_->fail(result.error());
  } catch (const std::exception& thrown) {
    pages_->fail({ErrorCode::bad_file, thrown.what()});
  }
  return Refill::done;
}

Result<> StreamFeeder::open() {
  if (!decoder_) return Error(ErrorCode::invalid_argument, "the stream has no decoder");
  const Result<StreamInfo> info = decoder_->open();
  if (!info) return info.error();
  if (auto checked = check_format(info->format, limits::min_sound_rate); !checked) return checked;
  channels_ = info->format.channels;
  decoded_.resize(page_frames * channels_);
  wanted_.reserve(StreamPages::page_count);
  pages_->open(info->format, info->frames.value_or(0) > 0 ? std::min(*info->frames, endless) : endless);
  return {};
}

Result<Refill> StreamFeeder::decode_next() {
  if (channels_ == 0) {
    if (auto opened = open(); !opened) return opened.error();
  }
  const auto demand = pages_->demand();
  if (!demand) return Refill::full;
  list_wanted(*demand);
  const auto missing =
      std::ranges::find_if(wanted_, [&](Frames page) { return !pages_->has(page * page_frames, 1); });
  if (missing == wanted_.end()) return Refill::full;

  const Frames first = *missing * page_frames;
  const Result<Frames> read = decoder_->read(first, decoded_);
  if (!read) return read.error();
  const Frames frames = std::clamp<Frames>(*read, 0, page_frames);
  if (first + frames == 0) return Error(ErrorCode::bad_file, "the sound has no frames");
  if (frames < page_frames && first + frames < demand->order.length) pages_->length = first + frames;
  if (channels_ > 2) fold_to_stereo(decoded_, channels_, decoded_, pages_->format.speakers);
  const int kept = pages_->format.channels;
  if (frames > 0) pages_->store(*missing, std::span(decoded_).first(frames * kept), kept, wanted_);
  return Refill::worked;
}

void StreamFeeder::list_wanted(const StreamPages::Demand& demand) {
  const PlayOrder& order = demand.order;
  PlayOrder straight = order;
  straight.looping = false;
  const auto want_from = [&](Frames frame) {
    want(straight, std::max<Frames>(frame - history, 0), 1);
    want(order, frame, pages_urgent);
  };

  wanted_.clear();
  want_from(demand.frame);
  if (demand.fading >= 0) want_from(demand.fading);
  if (demand.seek) want_from(*demand.seek);
  want(order, demand.frame, pages_ahead);
  // Just after a seam, the frames behind the playhead are the loop's last.
  const bool past_seam = demand.frame >= order.loop.start && demand.frame < order.loop.start + history;
  if (past_seam && pages_->has(order.loop.end - 1, 1)) want(straight, order.loop.end - 1, 1);
  // Looping may be switched at any moment, so the way not taken at the seam must be there too.
  if (demand.frame + pages_urgent * 2 * page_frames > order.loop.end) {
    want(straight, order.looping ? order.loop.end : order.loop.start, 2);
  }
}

/// Adds the pages met on the way from `frame`, `pages` of them at most.
void StreamFeeder::want(const PlayOrder& order, Frames frame, int pages) {
  for (; pages > 0 && frame < order.length; --pages) {
    const Frames number = frame / page_frames;
    if (std::ranges::find(wanted_, number) == wanted_.end()) wanted_.push_back(number);
    const Frames seam = order.seam(frame);
    frame = (number + 1) * page_frames;
    if (order.looping && frame >= seam) frame = order.loop.start;
  }
}

}  // namespace detail

Stream::Stream(std::unique_ptr<StreamDecoder> decoder)
    : feeder_(std::make_shared<detail::StreamFeeder>(std::move(decoder))) {}

Refill Stream::refill() const {
  return feeder_ ? feeder_->refill() : Refill::done;
}

}  // namespace mixtide
