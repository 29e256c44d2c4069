#include "io/src/files/encode/pcm_headers.hpp"

#include <algorithm>
#include <cmath>

#include "io/src/files/bytes.hpp"
#include "io/src/files/encode/formats.hpp"

namespace mixtide::detail {
namespace {

constexpr int middle_c = 60;

std::string wav_format(const WriteOptions& options) {
  const int bits = *options.bits;
  const int frame_bytes = options.channels * bits / 8;
  const std::string codec = number_bytes(bits == 32 ? 3 : 1, 2);
  const std::string fields = number_bytes(options.channels, 2) + number_bytes(options.rate, 4) +
                             number_bytes(options.rate * frame_bytes, 4) + number_bytes(frame_bytes, 2) +
                             number_bytes(bits, 2);
  // Every codec but integers states the size of what follows, even if nothing does.
  if (options.channels <= 2) return codec + fields + (bits == 32 ? number_bytes(0, 2) : "");
  const std::string rest_of_guid("\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71", 14);
  return number_bytes(0xfffe, 2) + fields + number_bytes(22, 2) + number_bytes(bits, 2) +
         number_bytes(speakers_of(format_of(options)), 4) + codec + rest_of_guid;
}

// Nine fields, then one forward loop whose end is its last frame.
std::string wav_sampler(int rate, LoopPoints loop) {
  std::string body;
  for (const Frames field :
       std::initializer_list<Frames>{0, 0, 1'000'000'000 / rate, middle_c, 0, 0, 0, 1, 0,  //
                                     0, 0, loop.start, loop.end - 1, 0, 0}) {
    body += number_bytes(field, 4);
  }
  return body;
}

// As a float of 80 bits.
std::string aiff_rate(unsigned rate) {
  const auto exponent = static_cast<unsigned>(std::bit_width(rate)) - 1;
  return big_bytes(16383 + exponent, 2) + big_bytes(std::uint64_t{rate} << (63 - exponent), 8);
}

std::string wav_cues(const WriteOptions& options) {
  std::string points = number_bytes(options.markers.size(), 4);
  std::string labels = "adtl";
  int id = 0;
  for (const Marker& marker : options.markers) {
    const std::string frame = number_bytes(std::llround(marker.time.count() * options.rate), 4);
    points += number_bytes(++id, 4) + frame;
    points += "data" + number_bytes(0, 8) + frame;
    labels += chunk_bytes("labl", number_bytes(id, 4) + marker.name + '\0');
  }
  return chunk_bytes("cue ", points) + chunk_bytes("LIST", labels);
}

// A loop is markers 1 and 2, and an instrument for every note and velocity that sustains between them.
std::string aiff_cues(const WriteOptions& options) {
  std::string markers;
  int id = 0;
  const auto add = [&](Frames frame, const std::string& name) {
    markers += big_bytes(++id, 2) + big_bytes(frame, 4) + big_bytes(name.size(), 1) + name;
    markers.append(markers.size() % 2, '\0');
  };
  if (options.loop) {
    add(options.loop->start, "start");
    add(options.loop->end, "end");
  }
  for (const Marker& marker : options.markers)
    add(std::llround(marker.time.count() * options.rate), marker.name);
  const std::string instrument{middle_c, 0, 0, 127, 1, 127, 0, 0, 0, 1, 0, 1, 0, 2, 0, 0, 0, 0, 0, 0};
  return chunk_bytes("MARK", big_bytes(id, 2) + markers, std::endian::big) +
         (options.loop ? chunk_bytes("INST", instrument, std::endian::big) : "");
}

}  // namespace

std::string wav_header(const WriteOptions& options, Frames frames) {
  constexpr std::size_t ds64_bytes = 28;
  const std::uint64_t bytes = frames * options.channels * (*options.bits / 8);
  std::string chunks = chunk_bytes("fmt ", wav_format(options));
  if (options.bits == 32)
    chunks += chunk_bytes("fact", number_bytes(std::min<Frames>(frames, UINT32_MAX), 4));
  if (options.loop) chunks += chunk_bytes("smpl", wav_sampler(options.rate, *options.loop));
  if (!options.markers.empty()) chunks += wav_cues(options);
  const std::uint64_t rest = 4 + chunks.size() + 8 + ds64_bytes + 8 + bytes + bytes % 2;
  if (rest < UINT32_MAX) {
    return "RIFF" + number_bytes(rest, 4) + "WAVE" + chunks +
           chunk_bytes("JUNK", std::string(ds64_bytes, '\0')) + "data" + number_bytes(bytes, 4);
  }
  const std::string see_ds64 = number_bytes(UINT32_MAX, 4);
  const std::string sizes =
      number_bytes(rest, 8) + number_bytes(bytes, 8) + number_bytes(frames, 8) + number_bytes(0, 4);
  return "RF64" + see_ds64 + "WAVE" + chunk_bytes("ds64", sizes) + chunks + "data" + see_ds64;
}

std::string aiff_header(const WriteOptions& options, Frames frames) {
  constexpr std::uint32_t aifc_version = 0xa2805140;
  const std::uint64_t bytes = frames * options.channels * (*options.bits / 8);
  std::string common = big_bytes(options.channels, 2) + big_bytes(frames, 4) + big_bytes(*options.bits, 2) +
                       aiff_rate(options.rate);
  std::string rest = "AIFF";
  if (options.bits == 32) {
    common += "fl32" + big_bytes(0, 2);
    rest = "AIFC" + chunk_bytes("FVER", big_bytes(aifc_version, 4), std::endian::big);
  }
  rest += chunk_bytes("COMM", common, std::endian::big);
  if (options.loop || !options.markers.empty()) rest += aiff_cues(options);
  rest += "SSND" + big_bytes(8 + bytes, 4) + big_bytes(0, 8);
  return "FORM" + big_bytes(rest.size() + bytes + bytes % 2, 4) + rest;
}

}  // namespace mixtide::detail
