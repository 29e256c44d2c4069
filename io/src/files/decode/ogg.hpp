// Ogg Vorbis and Opus, packet by packet. libvorbisfile and opusfile lose the time that damage takes, and
// misplace or refuse files that were cut or joined without encoding them again.
#pragma once

#include <ogg/ogg.h>

#include "io/src/files/decode/decoder.hpp"

namespace mixtide::detail {

/// Turns the packets of one stream into frames in WAV order.
class PacketCodec {
 public:
  struct Setup {
    Description description{};  ///< All but the length.
    int headers = 0;            ///< The number of packets before the audio.
    Frames delay = 0;           ///< Frames at the start that are not sound.
    Frames pre_roll = 0;        ///< What must be decoded after a reset before the samples are right.
  };

  PacketCodec() = default;
  PacketCodec(const PacketCodec&) = delete;
  PacketCodec& operator=(const PacketCodec&) = delete;
  virtual ~PacketCodec() = default;

  /// Takes each header in turn, and fills in `setup`.
  virtual Result<> read_header(int index, ogg_packet& packet, Setup& setup) = 0;
  /// The frames that a packet adds to the one given before it. Negative if it is no audio.
  virtual Frames duration(ogg_packet& packet) = 0;
  /// The frames up to a packet's end, valid until the next call.
  virtual std::span<const float> decode(ogg_packet& packet) = 0;
  /// Forgets the packets so far.
  virtual void reset() = 0;
};

std::unique_ptr<PacketCodec> make_vorbis_codec();
std::unique_ptr<PacketCodec> make_opus_codec();

inline std::string_view packet_bytes(const ogg_packet& packet) {
  return {reinterpret_cast<const char*>(packet.packet), static_cast<std::size_t>(packet.bytes)};
}

/// One of the sounds that are joined end to end in a chained file.
struct OggLink {
  /// A page to start from after a jump.
  struct Mark {
    Frames granule;
    std::int64_t offset;
  };

  std::unique_ptr<PacketCodec> (*make_codec)();  ///< Null for FLAC, whose library reads Ogg itself.
  int serial;
  std::int64_t begin;
  std::int64_t end;
  Frames last_granule = 0;
  bool has_last_page = false;
  bool damaged_start = false;  ///< Pages are damaged before the first with audio.
  std::vector<Mark> marks{};
};

std::unique_ptr<Decoder> make_ogg_decoder(ByteSource& source, Warnings& warnings,
                                          std::shared_ptr<const OggLink> link);

}  // namespace mixtide::detail
