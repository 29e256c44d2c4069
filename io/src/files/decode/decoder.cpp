// Tells formats apart by their content.
#include "io/src/files/decode/decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/src/files/bytes.hpp"
#include "io/src/files/decode/chunks.hpp"

namespace mixtide::detail {
namespace {

struct Signature {
  std::size_t at;
  std::string_view mark;
  std::string_view what;
};

// Files that people take for playable sound. In Ogg, the codec's mark follows a page header of 28 bytes.
constexpr Signature unsupported[] = {
    {4, "ftyp", "an M4A or MP4 file (AAC or ALAC)"},
    {0, "\xff\xf1", "AAC audio"},
    {0, "\xff\xf9", "AAC audio"},
    {0, "\x30\x26\xb2\x75", "a WMA file"},
    {0, "\x1a\x45\xdf\xa3", "a WebM or Matroska file"},
    {28, "\177FLAC", "Ogg FLAC"},
    {28, "Speex", "Ogg Speex"},
    {0, "caff", "a CAF file"},
    {0, ".snd", "an AU file"},
    {0, "riff", "a Wave64 file"},
    {0, "wvpk", "a WavPack file"},
    {0, "MThd", "a MIDI file"},
    {0, "Extended Module", "a tracker module"},
    {0, "IMPM", "a tracker module"},
    {8, "AVI ", "an AVI file"},
    {0, "PK\3\4", "a ZIP archive"},
};

// Taggers put ID3v2 in front of any format, and cover art in it can pass for MPEG frames.
bool skip_id3(ByteSource& source) {
  const std::string header = source.peek(0, 10);
  if (header.size() < 10 || !header.starts_with("ID3") || get_number(header, 3, 1) > 4) return false;
  std::int64_t size = 0;
  for (std::size_t at = 6; at < 10; ++at) size = size << 7 | (header[at] & 0x7f);
  const bool has_footer = (header[5] & 0x10) != 0;
  source.narrow(size + (has_footer ? 20 : 10));
  return true;
}

bool is_text(std::string_view head) {
  return std::ranges::none_of(
      head, [](unsigned char c) { return c == 0xff || (c < ' ' && (c < '\t' || c > '\r')); });
}

constexpr std::size_t flac_depth_at = 20;

int flac_bits(std::string_view head) {
  return static_cast<int>(get_number(head, flac_depth_at, 2, std::endian::big) >> 4U & 31U) + 1;
}

// libsndfile opens only 8, 16 and 24-bit FLAC, but scales each block by the depth in the block's own header,
// where 12 and 20 can be stated too. So those decode exactly once the stream header shows the next size up.
Result<> prepare_flac(ByteSource& source, std::string_view head) {
  if (head.size() < 42) return bad_file("the FLAC file is cut short inside its header");
  const int bits = flac_bits(head);
  if (bits == 12 || bits == 20) {
    const std::uint64_t field = get_number(head, flac_depth_at, 2, std::endian::big);
    source.patch(flac_depth_at, number_bytes(field + (4U << 4U), 2, std::endian::big));
  } else if (bits != 8 && bits != 16 && bits != 24) {
    return bad_file(fmt::format("{}-bit FLAC is not supported; save it with 16 or 24 bits", bits));
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Decoder>> choose_decoder(ByteSource& source, Warnings& warnings) {
  if (source.size() == 0) return bad_file("the file is empty");
  while (skip_id3(source)) {
    if (source.size() == 0) return bad_file("the file ends with its ID3 tag, before any audio");
  }
  const std::string head = source.peek(0, 1024);
  const auto holds = [&](std::string_view mark) { return head.find(mark) != std::string::npos; };

  for (const auto& [at, mark, what] : unsupported) {
    if (!has_at(head, at, mark) || (at == 28 && !head.starts_with("OggS"))) continue;
    return bad_file(fmt::format(
        "this is {}, which is not supported; use WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3", what));
  }
  if (is_wav(head) || is_aiff(head)) {
    const Result<Payload> payload = prepare_chunks(source, warnings);
    if (!payload) return payload.error();
    if (*payload == Payload::mpeg) return make_mpeg_decoder(source, warnings, true);
    return make_sndfile_decoder(source, warnings, {is_wav(head) ? "WAV" : "AIFF"});
  }
  if (head.starts_with("fLaC")) {
    if (const Result<> prepared = prepare_flac(source, head); !prepared) return prepared.error();
    return make_sndfile_decoder(source, warnings, {.container = "FLAC", .bits = flac_bits(head)});
  }
  if (head.starts_with("OggS")) {
    if (holds("\1vorbis")) return make_vorbis_decoder(source, warnings);
    if (holds("OpusHead")) return make_opus_decoder(source, warnings);
    return bad_file("the Ogg file holds neither Vorbis nor Opus, or is cut short inside its header");
  }
  if (head.starts_with("version https://git-lfs")) {
    return bad_file("this is a Git LFS pointer, not audio; run `git lfs pull` to get the file");
  }
  if (is_text(head)) return bad_file("this is text, not audio");
  return make_mpeg_decoder(source, warnings, false);
}

void Warnings::add(const std::string& text) {
  if (std::ranges::find(all_, text) == all_.end()) all_.push_back(text);
}

void Warnings::add_damage(const std::string& text) {
  if (!std::exchange(damaged_, true)) add(text);
}

std::vector<std::string> Warnings::take() {
  return {all_.begin() + std::exchange(taken_, all_.size()), all_.end()};
}

}  // namespace mixtide::detail
