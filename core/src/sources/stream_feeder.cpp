#include "core/src/sources/stream_feeder.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/src/access.hpp"
#include "core/src/internal/stream_hooks.hpp"

namespace mixtide {
namespace detail {
namespace {

constexpr Frames page_frames = StreamPages::page_frames;
constexpr int pages_urgent = 3;
constexpr Frames history = 256;  // What the widest resampler reads behind the playhead, and more.

}  // namespace

std::optional<Refill> StreamFeeder::refill(bool may_open) {
  if (pages_->load_state() == LoadState::failed) return Refill::done;
  try {
    if (const bool abandoned = pages_->abandoned(); abandoned || pages_->need() == Source::Need::none) {
      rest();
      if (std::exchange(has_pages_, false)) pages_->drop_pages();
      return abandoned ? Refill::done : Refill::full;
    }
    const std::optional<Result<Refill>> decoded = decode_next(may_open || pages_->has_head());
    if (!decoded) return std::nullopt;
    const Result<Refill>& result = *decoded;
    if (result) return *result;
    pages_->fail(result.error());
  } catch (const std::exception& thrown) {
    pages_->fail({ErrorCode::bad_file, thrown.what()});
  }
  return Refill::done;
}

void StreamFeeder::rest() {
  if (std::exchange(resting_, true)) return;
  decoder_->rest();
  decoded_ = std::vector<float>();
}

Result<> StreamFeeder::open() {
  if (!decoder_) return Error(ErrorCode::invalid_argument, "the stream has no decoder");
  const Result<StreamInfo> info = decoder_->open();
  if (!info) return info.error();
  if (auto checked = check_format(info->format, limits::min_sound_rate); !checked) return checked;
  if (pages_->has_head() && !pages_->fits(info->format))
    return Error(ErrorCode::bad_file, "the clip's file decodes to another format than when it was loaded");
  channels_ = info->format.channels;
  resting_ = false;
  wanted_.reserve(StreamPages::page_count);
  if (!pages_->has_head()) pages_->set_markers(info->markers);
  pages_->open(info->format, info->frames.value_or(0) > 0 ? std::min(*info->frames, endless) : endless);
  return {};
}

std::optional<Result<Refill>> StreamFeeder::decode_next(bool may_open) {
  if (channels_ == 0) {
    if (!may_open) return std::nullopt;
    if (auto opened = open(); !opened) return opened.error();
  }
  const auto demand = pages_->demand();
  if (!demand) return Refill::full;
  list_wanted(*demand);
  const auto missing =
      std::ranges::find_if(wanted_, [&](Frames page) { return !pages_->has(page * page_frames, 1); });
  if (missing == wanted_.end()) return Refill::full;

  if (resting_ && !may_open) return std::nullopt;
  resting_ = false;
  const Frames first = *missing * page_frames;
  if (!decoder_->ready(first, page_frames)) return Refill::full;
  has_pages_ = true;
  decoded_.resize(page_frames * channels_);
  const Result<Frames> read = decoder_->read(first, decoded_);
  if (!read) return read.error();
  const Frames frames = std::clamp<Frames>(*read, 0, page_frames);
  if (first + frames == 0) return Error(ErrorCode::bad_file, "the sound has no frames");
  if (frames < page_frames && first + frames < demand->order.length) pages_->length = first + frames;
  const int kept = pages_->channels();
  if (channels_ > kept) fold_to_stereo(decoded_, channels_, decoded_, pages_->speakers);
  if (frames > 0) pages_->store(*missing, std::span(decoded_).first(frames * kept), wanted_);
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
  if (demand.next >= 0) want_from(demand.next);
  // Twice what the voice counts on: 1.4 s of a file at 48 kHz.
  want(order, demand.frame, 2 * pages_->frames_ahead / StreamPages::page_frames);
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

std::optional<Refill> refill_if_open(const Stream& stream) {
  return Access::feeder(stream)->refill(false);
}

void rest_unless_heard(const Stream& stream) {
  StreamFeeder& feeder = *Access::feeder(stream);
  if (feeder.pages()->need() != Source::Need::now) feeder.rest();
}

void prime(const Stream& stream, bool in_surround) {
  Access::feeder(stream)->pages()->prime(in_surround);
}

LoadState start_state(const Stream& stream) noexcept {
  const StreamPages& pages = *Access::feeder(stream)->pages();
  if (pages.load_state() != LoadState::ready) return pages.load_state();
  return pages.played() || pages.has(0, std::min<Frames>(pages.length, page_frames)) ? LoadState::ready
                                                                                     : LoadState::loading;
}

std::optional<Error> error_of(const Stream& stream) {
  return start_state(stream) == LoadState::failed ? Access::feeder(stream)->pages()->error : std::nullopt;
}

void abandon(const Stream& stream) noexcept {
  Access::feeder(stream)->pages()->detach();
}

bool abandoned(const Stream& stream) noexcept {
  return Access::feeder(stream)->pages()->abandoned();
}

}  // namespace detail

Stream::Stream(std::unique_ptr<StreamDecoder> decoder)
    : feeder_(std::make_shared<detail::StreamFeeder>(std::move(decoder))) {}

Refill Stream::refill() const {
  return feeder_ ? feeder_->refill(true).value_or(Refill::done) : Refill::done;
}

}  // namespace mixtide
