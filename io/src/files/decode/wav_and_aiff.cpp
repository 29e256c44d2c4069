// What the chunks of a WAV or AIFF say. libsndfile is left only the samples, since it ignores `fact`, and
// loses loops and whole files to untidy chunks.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/src/files/bytes.hpp"
#include "io/src/files/decode/chunks.hpp"

namespace mixtide::detail {
namespace {

enum WavCodec : std::uint16_t {
  wav_pcm = 1,
  wav_ms_adpcm = 2,
  wav_float = 3,
  wav_a_law = 6,
  wav_mu_law = 7,
  wav_ima_adpcm = 0x11,
  wav_gsm = 0x31,
  wav_nms_adpcm = 0x38,
  wav_g721 = 0x40,
  wav_mp2 = 0x50,
  wav_mp3 = 0x55,
  wav_extensible = 0xfffe,
};

std::string foreign_codec(std::uint64_t tag) {
  if (tag == 0xff || tag == 0x1610 || tag == 0x706d) return "AAC";
  if (tag >= 0x160 && tag <= 0x163) return "WMA";
  if (tag == 0x165 || tag == 0x166) return "XMA";
  if (tag == 0x2000) return "AC-3";
  if (tag == 0x566f || (tag >= 0x674f && tag <= 0x6771)) return "Vorbis";
  return fmt::format("codec {:#06x}", tag);
}

void warn_unless_forward(bool forward, Warnings& warnings) {
  if (!forward) warnings.add("its loop is not a forward one, but plays forward");
}

std::optional<LoopPoints> sampler_loop(const Chunks& chunks, Warnings& warnings) {
  const auto field = [&](std::size_t at) -> Frames {
    return get_number(chunks.body("smpl"), at, 4, chunks.order);
  };
  const Frames start = field(44);
  const Frames last = field(48) == UINT32_MAX ? 0 : field(48);
  if (field(28) == 0 || (start == 0 && last == 0)) return std::nullopt;
  warn_unless_forward(field(40) == 0, warnings);
  return LoopPoints{start, last == 0 ? 0 : last + 1};
}

// The sustain loop, or else the release loop. Each is a mode and the ids of two markers.
std::optional<LoopPoints> instrument_loop(const Chunks& chunks, Warnings& warnings) {
  const std::string_view instrument = chunks.body("INST");
  const std::vector<CueChunkPoint> markers = aiff_markers(chunks);
  const auto place = [&](std::uint64_t id) -> std::optional<Frames> {
    const auto found = std::ranges::find(markers, id, &CueChunkPoint::id);
    return found != markers.end() ? std::optional(found->frame) : std::nullopt;
  };
  for (const std::size_t at : {8, 14}) {
    const std::uint64_t mode = get_big(instrument, at, 2);
    const auto start = place(get_big(instrument, at + 2, 2));
    const auto end = place(get_big(instrument, at + 4, 2));
    if (mode == 0 || !start || !end || *start == *end) continue;
    warn_unless_forward(mode == 1, warnings);
    return LoopPoints{*start, *end};
  }
  return std::nullopt;
}

// ADPCM and GSM come in blocks, of which the last may be short, or padded to its size.
void measure_blocks(const Chunks& chunks, std::uint64_t codec, TidyFile& file) {
  const auto field = [&](std::size_t at) -> Frames {
    return get_number(chunks.body("fmt "), at, 2, chunks.order);
  };
  const Frames channels = field(2);
  const Frames block = field(12);
  if (channels == 0 || block == 0) return;
  const auto frames_in = [&](Frames bytes) -> Frames {
    if (codec == wav_gsm) return bytes / 65 * 320;
    if (codec == wav_ms_adpcm) return bytes < 7 * channels ? 0 : 2 + (bytes - 7 * channels) * 2 / channels;
    if (bytes < 4 * channels) return 0;
    return 1 + (channels == 1 ? (bytes - 4) * 2 : (bytes / (4 * channels) - 1) * 8);
  };
  const Frames rest = chunks.audio_bytes % block;
  file.padding = (block - rest) % block;
  file.frames = chunks.audio_bytes / block * frames_in(block) + frames_in(rest);
  // Programs also leave a stale or wrongly counted `fact`, so it is believed only within the last block.
  const auto stated = static_cast<Frames>(get_number(chunks.body("fact"), 0, 4, chunks.order));
  if (stated > 0 && stated < file.frames && stated >= file.frames - frames_in(block)) file.frames = stated;
}

std::string tidy_wav_header(const Chunks& chunks, std::int64_t bytes) {
  const std::string format = chunk_bytes("fmt ", std::string(chunks.body("fmt ")), chunks.order);
  const std::int64_t rest = 12 + std::ssize(format) + bytes;
  if (rest <= UINT32_MAX) {
    return (chunks.order == std::endian::big ? "RIFX" : "RIFF") + number_bytes(rest, 4, chunks.order) +
           "WAVE" + format + "data" + number_bytes(bytes, 4, chunks.order);
  }
  const std::string sizes =
      chunk_bytes("ds64", number_bytes(rest + 36, 8) + number_bytes(bytes, 8) + std::string(12, '\0'));
  return "RF64" + number_bytes(UINT32_MAX, 4) + "WAVE" + sizes + format + "data" +
         number_bytes(UINT32_MAX, 4);
}

Result<FileContents> with_parts(FileContents contents, Result<FileParts> parts) {
  if (!parts) return parts.error();
  contents.parts = *std::move(parts);
  return contents;
}

Result<FileParts> tidy_part([[maybe_unused]] ByteSource& source, [[maybe_unused]] Warnings& warnings,
                            [[maybe_unused]] const TidyFile& file, std::string_view what) {
  if constexpr (with_sndfile)
    return FileParts{[&source, &warnings, file] { return make_sndfile_decoder(source, warnings, file); }};
  return with_sndfile.left_out(what);
}

/// Empty unless each sample fills whole bytes, and the header agrees with itself.
std::optional<PcmLayout> plain_layout(const Chunks& chunks, bool is_float) {
  const auto field = [&](std::size_t at, std::size_t size) {
    return static_cast<int>(get_number(chunks.body("fmt "), at, size, chunks.order));
  };
  const PcmLayout layout{{field(4, 4), field(2, 2)}, (field(14, 2) + 7) / 8, is_float, chunks.order};
  const bool usual =
      is_float ? layout.bytes == 4 || layout.bytes == 8 : layout.bytes >= 1 && layout.bytes <= 4;
  if (!usual || layout.format.channels == 0 || field(12, 2) != layout.bytes * layout.format.channels)
    return std::nullopt;
  return layout;
}

Result<FileContents> wav_contents(ByteSource& source, Warnings& warnings, const Chunks& chunks) {
  FileContents contents{.container = "WAV",
                        .loop = sampler_loop(chunks, warnings),
                        .tags = chunks.tags,
                        .cues = cue_chunk_points(chunks)};
  const std::string_view format = chunks.body("fmt ");
  std::uint64_t codec = get_number(format, 0, 2, chunks.order);
  if (codec == wav_extensible) {
    contents.speakers = get_number(format, 20, 4, chunks.order);
    // Big-endian files disagree on the width of this field.
    codec = std::max(get_number(format, 24, 2, chunks.order), get_number(format, 26, 2, chunks.order));
  }
  TidyFile file;
  switch (codec) {
    case wav_mp2:
    case wav_mp3:
      if constexpr (with_mp3) return with_parts(contents, mpeg_parts(source, warnings));
      return with_mp3.left_out("reading MPEG audio in WAV");
    case wav_ms_adpcm:
    case wav_ima_adpcm:
    case wav_gsm: measure_blocks(chunks, codec, file); break;
    case wav_pcm:
    case wav_float:
      if (const std::optional<PcmLayout> layout = plain_layout(chunks, codec == wav_float))
        return with_parts(contents, pcm_parts(source, warnings, *layout));
      break;
    case wav_a_law:
    case wav_mu_law:
    case wav_nms_adpcm:
    case wav_g721: break;
    default: return not_supported("this is a WAV that holds " + foreign_codec(codec));
  }
  file.header = tidy_wav_header(chunks, source.size() + file.padding);
  return with_parts(contents, tidy_part(source, warnings, file, "reading a WAV that is not plain PCM"));
}

Result<FileContents> aiff_contents(ByteSource& source, Warnings& warnings, const Chunks& chunks) {
  constexpr std::string_view codecs[] = {"NONE", "twos", "sowt", "raw ", "in24", "42n1", "in32",
                                         "23ni", "fl32", "FL32", "fl64", "FL64", "ulaw", "ULAW",
                                         "alaw", "ALAW", "ima4", "GSM ", "DWVW"};
  const std::string common(chunks.body("COMM"));
  if (chunks.form == "AIFC" && common.size() >= 22 && std::ranges::count(codecs, common.substr(18, 4)) == 0) {
    std::string codec = common.substr(18, 4);
    std::erase_if(codec, [](char c) { return c <= ' ' || c > '~'; });
    return not_supported("this is an AIFF-C that holds " + codec);
  }
  const std::string rest =
      chunks.form + chunk_bytes("COMM", common, chunks.order) + "SSND" + big_bytes(source.size(), 4);
  const TidyFile file{"FORM" + big_bytes(rest.size() + source.size(), 4) + rest};
  return with_parts({{}, "AIFF", instrument_loop(chunks, warnings), 0, chunks.tags, cue_chunk_points(chunks)},
                    tidy_part(source, warnings, file, "reading AIFF"));
}

}  // namespace

Result<FileContents> chunked_contents(ByteSource& source, Warnings& warnings) {
  const Chunks chunks = read_chunks(source, warnings);
  const bool is_wav = chunks.form == "WAVE";
  if (chunks.audio_at == 0 || chunks.body(is_wav ? "fmt " : "COMM").empty()) {
    return bad_file(chunks.cut_short
                        ? "the file is cut short inside its header, before any audio"
                        : "the file is damaged: its chunk of audio, or the one with its format, is missing");
  }
  source.narrow(chunks.audio_at, chunks.audio_bytes);
  return is_wav ? wav_contents(source, warnings, chunks) : aiff_contents(source, warnings, chunks);
}

}  // namespace mixtide::detail
