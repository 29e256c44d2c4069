#pragma once

#include <ogg/ogg.h>

#include <algorithm>
#include <cstdlib>

#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {

/// The whole Ogg pages in a range of bytes, one after another.
class OggPages {
 public:
  OggPages(ByteSource& source, std::int64_t begin, std::int64_t end) : source_(source), end_(end) {
    ogg_sync_init(&sync_);
    go_to(begin);
  }
  OggPages(const OggPages&) = delete;
  OggPages& operator=(const OggPages&) = delete;
  ~OggPages() { ogg_sync_clear(&sync_); }

  void go_to(std::int64_t offset) {
    ogg_sync_reset(&sync_);
    at_ = offset;
    read_to_ = offset;
  }

  /// Finds the next page, which is valid until the next call. False at the end.
  bool next() {
    constexpr std::int64_t step = 4096;
    const std::int64_t from = at_;
    for (;;) {
      const long found = ogg_sync_pageseek(&sync_, &page_);
      page_at_ = at_;
      at_ += std::labs(found);
      after_junk_ = page_at_ != from;
      if (found > 0) return true;
      if (found < 0) continue;
      char* room = ogg_sync_buffer(&sync_, step);
      const long count =
          room == nullptr ? 0
                          : source_.read(read_to_, room, std::clamp<std::int64_t>(end_ - read_to_, 0, step));
      ogg_sync_wrote(&sync_, count);
      read_to_ += count;
      if (count > 0) continue;
      if (at_ >= read_to_) return false;
      go_to(at_ + 1);  // A damaged header may claim the pages after it as its body.
    }
  }

  ogg_page* page() { return &page_; }
  std::int64_t page_at() const { return page_at_; }
  /// Whether bytes that are no page came just before this one.
  bool after_junk() const { return after_junk_; }
  int serial() const { return ogg_page_serialno(&page_); }
  /// The frame at which the page's last whole packet ends, if it has one.
  std::optional<Frames> granule() const {
    constexpr Frames largest = Frames{1} << 56;
    const Frames stated = ogg_page_granulepos(&page_);
    return stated == -1 || stated > largest || stated < -largest ? std::nullopt : std::optional(stated);
  }

 private:
  ByteSource& source_;
  std::int64_t end_;
  ogg_sync_state sync_{};
  ogg_page page_{};
  std::int64_t at_ = 0;  // Of the first byte that libogg has not used.
  std::int64_t read_to_ = 0;
  std::int64_t page_at_ = 0;
  bool after_junk_ = false;
};

}  // namespace mixtide::detail
