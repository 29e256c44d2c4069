// Tells formats apart by their content.
#include "io/src/files/decode/decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/src/files/bytes.hpp"
#include "io/src/files/id3.hpp"

namespace mixtide::detail {
namespace {

struct Signature {
  std::size_t at;
  std::string_view mark;
  std::string_view what;
};

// Files that people take for playable sound.
constexpr Signature unsupported[] = {
    {4, "ftyp", "an M4A or MP4 file (AAC or ALAC)"},
    {0, "\xff\xf1", "AAC audio"},
    {0, "\xff\xf9", "AAC audio"},
    {0, "\x30\x26\xb2\x75", "a WMA file"},
    {0, "\x1a\x45\xdf\xa3", "a WebM or Matroska file"},
    {0, "caff", "a CAF file"},
    {0, ".snd", "an AU file"},
    {0, "riff", "a Wave64 file"},
    {0, "MAC ", "a Monkey's Audio file"},
    {0, "#!AMR", "AMR audio"},
    {0, "\x0b\x77", "AC-3 audio"},
    {0, "FSB5", "an FMOD sound bank"},
    {0, "BKHD", "a Wwise sound bank"},
    {8, "XWMA", "an xWMA file"},
    {0, "wvpk", "a WavPack file"},
    {0, "MThd", "a MIDI file"},
    {0, "Extended Module", "a tracker module"},
    {0, "IMPM", "a tracker module"},
    {8, "AVI ", "an AVI file"},
    {0, "PK\3\4", "a ZIP archive"},
};

bool is_text(std::string_view head) {
  return std::ranges::none_of(
      head, [](unsigned char c) { return c == 0xff || (c < ' ' && (c < '\t' || c > '\r')); });
}

bool is_chunked(std::string_view head) {
  if (head.starts_with("FORM")) return has_at(head, 8, "AIFF") || has_at(head, 8, "AIFC");
  return has_at(head, 8, "WAVE") && (head.starts_with("RIFF") || head.starts_with("RIFX") ||
                                     head.starts_with("RF64") || head.starts_with("BW64"));
}

Result<FileContents> bare(Result<FileParts> parts) {
  if (!parts) return parts.error();
  return FileContents{*std::move(parts)};
}

Result<FileContents> untagged_contents(ByteSource& source, Warnings& warnings) {
  const std::string head = source.peek(0, 1024);
  for (const auto& [at, mark, what] : unsupported) {
    if (has_at(head, at, mark)) return not_supported(fmt::format("this is {}", what));
  }
  if (is_chunked(head)) return chunked_contents(source, warnings);
  if (head.starts_with("fLaC")) {
    if constexpr (with_flac) return bare(flac_parts(source, warnings));
    return with_flac.left_out("reading FLAC");
  }
  if (head.starts_with("OggS")) {
    if constexpr (with_vorbis || with_opus || with_flac) return bare(ogg_parts(source, warnings));
    return with_vorbis.left_out("reading Ogg");
  }
  if (head.starts_with("version https://git-lfs")) {
    return bad_file("this is a Git LFS pointer, not audio; run `git lfs pull` to get the file");
  }
  if (is_text(head)) return bad_file("this is text, not audio");
  if constexpr (with_mp3) return bare(mpeg_parts(source, warnings));
  return with_mp3.left_out("this is MP3 or no sound file, and reading MP3");
}

}  // namespace

Result<FileContents> find_contents(ByteSource& source, Warnings& warnings) {
  if (source.size() == 0) return bad_file("the file is empty");
  // Taggers put ID3v2 in front of any format.
  std::vector<std::string> tags;
  while (const std::int64_t size = id3_bytes(source.peek(0, 10))) {
    read_id3(source, 0, tags);
    source.narrow(size);
    if (source.size() == 0) return bad_file("the file ends with its ID3 tag, before any audio");
  }
  Result<FileContents> contents = untagged_contents(source, warnings);
  if (contents) contents->tags.insert(contents->tags.end(), tags.begin(), tags.end());
  return contents;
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
