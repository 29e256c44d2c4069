// Finds the links of an Ogg file. They are told apart by their first pages, since joined files may share a
// serial number.
#include <algorithm>

#include "io/src/files/decode/ogg.hpp"
#include "io/src/files/decode/ogg_pages.hpp"

namespace mixtide::detail {
namespace {

class LinkFinder {
 public:
  LinkFinder(ByteSource& source, Warnings& warnings) : source_(source), warnings_(warnings) {}

  Result<std::vector<OggLink>> find() {
    // The first pages of a link's streams come together, and only one stream need be sound.
    for (bool among_first = false; pages_.next();) {
      const bool is_first = ogg_page_bos(pages_.page()) != 0;
      if (is_first && (!among_first || (link_ != nullptr && link_->serial == pages_.serial()))) end_link();
      among_first = is_first;
      if (!is_first && pages_.after_junk()) warnings_.add_gap();
      if (link_ == nullptr && is_first) begin_link();
      if (link_ != nullptr && pages_.serial() == link_->serial) add_page();
    }
    if (left_out_) return *left_out_;
    if (links_.empty() && !foreign_.empty()) return not_supported("this is " + foreign_);
    if (links_.empty()) return bad_file("the Ogg file is damaged or cut short inside its header");
    if (!links_.back().has_last_page)
      warnings_.add_damage("the file is cut short: its last Ogg page is missing");
    return std::move(links_);
  }

 private:
  void end_link() {
    if (link_ != nullptr) link_->end = pages_.page_at();
    link_ = nullptr;
  }

  void begin_link() {
    const std::string_view header(reinterpret_cast<const char*>(pages_.page()->body),
                                  pages_.page()->body_len);
    OggLink link{nullptr, pages_.serial(), pages_.page_at(), source_.size()};
    const auto holds = [&](std::string_view mark, const BuildOption& option, std::string_view name) {
      if (header.starts_with(mark) && !option) left_out_ = option.left_out(name);
      return header.starts_with(mark) && option;
    };
    if (holds("\1vorbis", with_vorbis, "reading Ogg Vorbis")) {
      if constexpr (with_vorbis) link.make_codec = make_vorbis_codec;
    } else if (holds("OpusHead", with_opus, "reading Opus")) {
      if constexpr (with_opus) link.make_codec = make_opus_codec;
    }
    if (link.make_codec != nullptr || holds("\177FLAC", with_flac, "reading Ogg FLAC")) {
      link_ = &links_.emplace_back(std::move(link));
    } else if (header.starts_with("Speex")) {
      foreign_ = "Ogg Speex";
    } else if (foreign_.empty()) {
      foreign_ = "an Ogg file of video or another codec";
    }
  }

  void add_page() {
    link_->has_last_page = ogg_page_eos(pages_.page()) != 0;
    if (pages_.after_junk() && link_->last_granule == 0 && pages_.page_at() > link_->begin)
      link_->damaged_start = true;
    if (pages_.granule() <= link_->last_granule) return;
    link_->last_granule = *pages_.granule();
    if (link_->has_last_page) return;
    const std::int64_t marked = link_->marks.empty() ? link_->begin : link_->marks.back().offset;
    if (pages_.page_at() - marked >= least_stride && ogg_page_packets(pages_.page()) > 1) {
      link_->marks.push_back({link_->last_granule, pages_.page_at()});
    }
    stride();
  }

  // Passes over an eighth of what the link has had so far. A new link in so few bytes would not have counted
  // as many pages and frames, so if both have risen, there is none.
  void stride() {
    constexpr std::int64_t most = 1 << 19;
    const std::int64_t at = pages_.page_at();
    const std::int64_t target =
        std::min(at + std::min((at - link_->begin) / 8, most), source_.size() - 2 * least_stride);
    if (target - at < least_stride || at < walk_until_) return;
    OggPages there(source_, target, source_.size());
    bool found = there.next();
    while (found && !there.granule()) found = there.next();
    if (found && there.serial() == link_->serial && there.granule() > link_->last_granule &&
        ogg_page_pageno(there.page()) > ogg_page_pageno(pages_.page())) {
      pages_.go_to(there.page_at());
    } else {
      walk_until_ = target;
    }
  }

  static constexpr std::int64_t least_stride = 1 << 15;

  ByteSource& source_;
  Warnings& warnings_;
  OggPages pages_{source_, 0, source_.size()};
  std::vector<OggLink> links_;
  OggLink* link_ = nullptr;
  std::int64_t walk_until_ = 0;
  std::string foreign_;
  std::optional<Error> left_out_;
};

}  // namespace

Result<FileParts> ogg_parts(ByteSource& source, Warnings& warnings) {
  Result<std::vector<OggLink>> links = LinkFinder(source, warnings).find();
  if (!links) return links.error();
  FileParts parts;
  for (OggLink& found : *links) {
    parts.emplace_back([&source, &warnings, link = std::make_shared<const OggLink>(std::move(found))] {
      if constexpr (with_flac) {
        if (link->make_codec == nullptr)
          return make_flac_decoder(source, warnings, link->begin, link->end, link->damaged_start);
      }
      return make_ogg_decoder(source, warnings, link);
    });
  }
  return parts;
}

}  // namespace mixtide::detail
