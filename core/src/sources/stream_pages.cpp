#include "core/src/sources/stream_pages.hpp"

#include <algorithm>

#include "core/src/sources/pick_channel.hpp"

namespace mixtide::detail {

bool StreamPages::has(Frames first, Frames count) const noexcept {
  for (Frames number = std::max(first, head_) / page_frames; number * page_frames < first + count; ++number) {
    const auto holds = [&](const Page& page) {
      return (page.label.load(std::memory_order_acquire) & ~pinned) == number;
    };
    if (std::ranges::none_of(pages_, holds)) return false;
  }
  return true;
}

void StreamPages::copy(Frames first, int count, Planes out, int from) noexcept {
  const auto in_head = static_cast<int>(std::clamp<Frames>(head_ - first, 0, count));
  if (in_head > 0) clip_->copy(first, in_head, out, from);
  from = std::max(from, 0);
  for (int done = in_head; done < count;) {
    const Frames number = (first + done) / page_frames;
    const int offset = static_cast<int>((first + done) % page_frames);
    const int piece = std::min(count - done, page_frames - offset);
    const auto page = std::ranges::find_if(pages_, [&](Page& candidate) {
      Frames label = number;
      return candidate.label.load(std::memory_order_relaxed) == number &&
             candidate.label.compare_exchange_strong(label, number | pinned, std::memory_order_acquire);
    });
    for (int c = 0; c < std::min(channels() - from, 2); ++c) {
      if (page == pages_.end()) {
        std::fill_n(out[c] + done, piece, 0.0f);
      } else {
        std::copy_n(&page->samples[(from + c) * page_frames + offset], piece, out[c] + done);
      }
    }
    if (page != pages_.end()) page->label.store(number, std::memory_order_release);
    done += piece;
  }
}

void StreamPages::follow(Frames frame, Frames fading, bool looping) noexcept {
  fading_.store(fading, std::memory_order_relaxed);
  frame_.store(frame, std::memory_order_release);
  looping_.store(looping, std::memory_order_relaxed);
}

bool StreamPages::attach(const Region& region, bool in_surround) noexcept {
  Tenancy tenancy = Tenancy::free;
  if (!tenancy_.compare_exchange_strong(tenancy, Tenancy::taking)) return false;
  region_ = region;
  if (!primed_) in_surround_ = in_surround;
  looping_.store(region.loop, std::memory_order_relaxed);
  tenancy_.store(Tenancy::taken, std::memory_order_release);
  return true;
}

bool StreamPages::take_up() noexcept {
  Tenancy tenancy = Tenancy::taken;
  return tenancy_.compare_exchange_strong(tenancy, Tenancy::begun) || tenancy == Tenancy::begun;
}

void StreamPages::give_up() noexcept {
  Tenancy tenancy = Tenancy::taken;
  tenancy_.compare_exchange_strong(tenancy, Tenancy::over);
}

std::optional<StreamPages::Demand> StreamPages::demand() const noexcept {
  const Tenancy tenancy = tenancy_.load(std::memory_order_acquire);
  if (primed_ && tenancy == Tenancy::free)
    return Demand{PlayOrder::plan({}, format, length), 0, -1, std::nullopt};
  if (tenancy != Tenancy::taken && tenancy != Tenancy::begun) return std::nullopt;
  Demand demand{PlayOrder::plan(region_, format, length), frame_.load(std::memory_order_acquire),
                fading_.load(std::memory_order_relaxed), std::nullopt};
  demand.order.looping = looping_.load(std::memory_order_relaxed);
  demand.frame =
      demand.order.landing(demand.frame < 0 ? to_frames(region_.offset, format.rate) : demand.frame);
  if (const double seconds = seek_.load(std::memory_order_relaxed); seconds >= 0) {
    demand.seek = demand.order.landing(to_frames(seconds, format.rate));
  }
  demand.next = next_.load(std::memory_order_relaxed);
  return demand;
}

void StreamPages::belong_to(std::shared_ptr<Source> clip, Frames head) {
  clip_ = std::move(clip);
  origin = clip_->origin;
  head_ = head;
  if (head == 0) return;
  format = clip_->format;
  speakers = clip_->speakers;
  surround = clip_->surround;
  length = clip_->length.load();
  set_markers(clip_->markers);
  // Memory is never slow to answer, and there may be many such voices.
  frames_ahead = 3 * page_frames;
  state.store(LoadState::ready, std::memory_order_release);
}

void StreamPages::open(const AudioFormat& decoded, Frames frames) {
  if (has_head()) return;
  format = decoded;
  format.channels = std::min(decoded.channels, 2);
  speakers = decoded.speakers;
  surround = decoded.channels > 2 ? decoded.channels : 0;
  length = frames;
  state.store(LoadState::ready, std::memory_order_release);
}

void StreamPages::store(Frames number, std::span<const float> samples, std::span<const Frames> keep) {
  for (Page& page : pages_) {
    Frames label = page.label.load(std::memory_order_relaxed);
    if (label >= pinned || std::ranges::find(keep, label) != keep.end()) continue;
    if (!page.label.compare_exchange_strong(label, blank, std::memory_order_acquire)) continue;
    page.samples.assign(static_cast<std::size_t>(channels()) * page_frames, 0.0f);
    for (int c = 0; c < channels(); ++c) pick_channel(samples, channels(), c, &page.samples[c * page_frames]);
    page.label.store(number, std::memory_order_release);
    return;
  }
}

void StreamPages::drop_pages() noexcept {
  for (Page& page : pages_) {
    Frames label = page.label.load(std::memory_order_relaxed);
    if (label < pinned && page.label.compare_exchange_strong(label, blank, std::memory_order_acquire))
      page.samples = std::vector<float>();
  }
}

}  // namespace mixtide::detail
