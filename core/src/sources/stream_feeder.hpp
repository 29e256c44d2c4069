#pragma once

#include <memory>
#include <vector>

#include <mixtide/stream.hpp>

#include "core/src/sources/stream_pages.hpp"

namespace mixtide::detail {

/// The refilling thread's half of a stream: it decodes the pages that the voice will want. A voice holds only
/// the pages, so the decoder and its file are closed on this side.
class StreamFeeder {
 public:
  explicit StreamFeeder(std::unique_ptr<StreamDecoder> decoder) : decoder_(std::move(decoder)) {}

  const std::shared_ptr<StreamPages>& pages() const noexcept { return pages_; }
  /// Unless it `may_open`, gives nothing where it would have to open its decoder, or wake it.
  std::optional<Refill> refill(bool may_open);
  /// Lets the decoder rest until the next page is wanted.
  void rest();

 private:
  Result<> open();
  std::optional<Result<Refill>> decode_next(bool may_open);
  void list_wanted(const StreamPages::Demand& demand);
  void want(const PlayOrder& order, Frames frame, int pages);

  std::unique_ptr<StreamDecoder> decoder_;
  std::shared_ptr<StreamPages> pages_ = std::make_shared<StreamPages>();
  int channels_ = 0;  // As decoded, before folding; 0 until opened.
  bool resting_ = true;
  bool has_pages_ = false;
  std::vector<float> decoded_;
  std::vector<Frames> wanted_;  // Page numbers, most urgent first.
};

}  // namespace mixtide::detail
