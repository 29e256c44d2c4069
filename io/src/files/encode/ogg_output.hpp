#pragma once

#include <ogg/ogg.h>

#include <mixtide/atomic_file.hpp>

namespace mixtide::detail {

/// Writes packets as the pages of one Ogg stream. The file keeps any failure.
class OggOutput {
 public:
  OggOutput(AtomicFile& file, int serial) : file_(file) { ogg_stream_init(&stream_, serial); }
  OggOutput(const OggOutput&) = delete;
  OggOutput& operator=(const OggOutput&) = delete;
  ~OggOutput() { ogg_stream_clear(&stream_); }

  /// The last header must end its page, since audio starts on one of its own.
  void write(ogg_packet packet, bool ends_page = false) {
    // If all the audio is on one page, ffmpeg plays the encoder's padding.
    if (packet.e_o_s != 0) write_pages(ogg_stream_flush);
    ogg_stream_packetin(&stream_, &packet);
    write_pages(ends_page ? ogg_stream_flush : ogg_stream_pageout);
  }

 private:
  void write_pages(int (*next_page)(ogg_stream_state*, ogg_page*)) {
    ogg_page page;
    while (next_page(&stream_, &page) != 0) {
      file_.write_at(file_.size(), std::as_bytes(std::span(page.header, page.header_len)));
      file_.write_at(file_.size(), std::as_bytes(std::span(page.body, page.body_len)));
    }
  }

  AtomicFile& file_;
  ogg_stream_state stream_{};
};

}  // namespace mixtide::detail
