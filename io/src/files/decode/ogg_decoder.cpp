// Gives each packet of an Ogg link its place in time, which only the end of each page states.
#include <algorithm>
#include <utility>

#include "io/src/files/decode/ogg.hpp"
#include "io/src/files/decode/ogg_pages.hpp"

namespace mixtide::detail {
namespace {

class OggDecoder final : public Decoder {
 public:
  OggDecoder(ByteSource& source, Warnings& warnings, std::shared_ptr<const OggLink> link)
      : Decoder(source, warnings), link_(std::move(link)), pages_(source, link_->begin, link_->end) {
    ogg_stream_init(&stream_, link_->serial);
  }
  ~OggDecoder() override { ogg_stream_clear(&stream_); }

  Result<Description> open() override {
    while (packets_.empty() && !refusal_ && load_page()) {
    }
    if (refusal_) return *refusal_;
    if (headers_left_ > 0) return bad_file("the Ogg file is damaged or cut short before any audio");
    opened_ = true;
    // A recording of a broadcast starts late. In a cut file, what lies before 0 only prepares the decoder.
    origin_ = setup_.delay + (link_->damaged_start ? 0 : std::max<Frames>(0, position_.value_or(0)));
    setup_.description.frames = std::max<Frames>(0, link_->last_granule - origin_);
    return setup_.description;
  }

  DecodedBlock next() override {
    for (;;) {
      while (next_ == packets_.size()) {
        if (!load_page()) return {};
      }
      auto& [packet, duration] = packets_[next_++];
      *position_ += duration;
      if (*position_ < wanted_) continue;
      const std::span<const float> samples = codec_->decode(packet);
      if (!samples.empty())
        return {*position_ - std::ssize(samples) / setup_.description.format.channels - origin_, samples};
    }
  }

  void jump(Frames frame) override {
    wanted_ = origin_ + frame - setup_.pre_roll;
    const auto after = std::ranges::upper_bound(link_->marks, wanted_, {}, &OggLink::Mark::granule);
    const bool from_start = after == link_->marks.begin();
    pages_.go_to(from_start ? link_->begin : (after - 1)->offset);
    headers_left_ = from_start ? setup_.headers : 0;
    if (frame < setup_.pre_roll) wanted_ = INT64_MIN;
    ogg_stream_reset(&stream_);
    codec_->reset();
    packets_.clear();
    next_ = 0;
    position_.reset();
  }

 private:
  struct TimedPacket {
    ogg_packet packet;
    Frames duration;
  };

  bool load_page() {
    do {
      if (!pages_.next()) return false;
    } while (pages_.serial() != link_->serial);
    ogg_stream_pagein(&stream_, pages_.page());
    packets_.clear();
    next_ = 0;
    bool after_hole = false;
    Frames total = 0;
    ogg_packet packet;
    while (const int found = ogg_stream_packetout(&stream_, &packet)) {
      if (found < 0) {
        after_hole = true;
        if (opened_) codec_->reset();
      } else if (headers_left_ > 0) {
        if (!take_header(packet)) return false;
      } else if (const Frames duration = codec_->duration(packet); duration >= 0) {
        packets_.push_back({packet, duration});
        total += duration;
      }
    }
    if (after_hole && position_) warnings().add_gap();
    lost_ = lost_ || after_hole;
    if (!packets_.empty()) place_page(pages_.granule().value_or(position_.value_or(0) + total) - total);
    return true;
  }

  bool take_header(ogg_packet& packet) {
    if (opened_) {
      --headers_left_;
    } else if (const Result<> read = codec_->read_header(headers_read_, packet, setup_)) {
      headers_left_ = setup_.headers - ++headers_read_;
    } else {
      refusal_ = read.error();
    }
    return !refusal_;
  }

  // `stated` is where the page starts by its granule, which on the last page leaves out the encoder's
  // padding.
  void place_page(Frames stated) {
    constexpr Frames rounding = 4096;  // Programs that copy from other containers state times only roughly.
    const bool lost = std::exchange(lost_, false);
    if (ogg_page_eos(pages_.page()) == 0) {
      if (!position_ || lost || std::abs(stated - *position_) > rounding) position_ = stated;
    } else if (!position_) {
      position_ = std::max<Frames>(stated, 0);
    } else if (lost && stated > *position_) {
      // The lost packets are taken to have been as long as the longest here.
      const Frames step =
          std::max<Frames>(1, std::ranges::max(packets_, {}, &TimedPacket::duration).duration);
      *position_ += (stated - *position_ + step - 1) / step * step;
    }
  }

  std::shared_ptr<const OggLink> link_;
  OggPages pages_;
  ogg_stream_state stream_{};
  std::unique_ptr<PacketCodec> codec_ = link_->make_codec();
  PacketCodec::Setup setup_;
  int headers_read_ = 0;
  int headers_left_ = 1;
  std::optional<Error> refusal_;
  bool opened_ = false;
  bool lost_ = false;                 // Pages are missing since the last that was placed.
  std::vector<TimedPacket> packets_;  // Of one page.
  std::size_t next_ = 0;
  Frames origin_ = 0;               // The granule of the sound's first frame.
  std::optional<Frames> position_;  // That of the next packet's start.
  Frames wanted_ = INT64_MIN;       // Packets that end before it are not decoded.
};

}  // namespace

std::unique_ptr<Decoder> make_ogg_decoder(ByteSource& source, Warnings& warnings,
                                          std::shared_ptr<const OggLink> link) {
  return std::make_unique<OggDecoder>(source, warnings, std::move(link));
}

}  // namespace mixtide::detail
