#include "tests/support/audio_files.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/support/folders.hpp"

namespace mixtide::test {
namespace {

constexpr int integer_tag = 1;
constexpr int float_tag = 3;
constexpr int extensible_tag = 0xfffe;

void put(std::string& bytes, std::int64_t value, int size) {
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
}

std::uint32_t get(std::string_view bytes, std::size_t at, int size) {
  std::uint32_t value = 0;
  for (int i = 0; i < size; ++i)
    value |= std::uint32_t{static_cast<unsigned char>(bytes.at(at + i))} << (8 * i);
  return value;
}

}  // namespace

std::string little(std::int64_t value, int size) {
  std::string bytes;
  put(bytes, value, size);
  return bytes;
}

std::string chunk(const std::string& id, const std::string& body) {
  return id + little(std::ssize(body), 4) + body + std::string(body.size() % 2, '\0');
}

std::string sampler_body(Frames start, Frames last) {
  std::string body;
  for (const Frames field :
       std::initializer_list<Frames>{0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, start, last, 0, 0})
    put(body, field, 4);
  return body;
}

std::filesystem::path write_wav(const std::filesystem::path& path, std::span<const float> samples, int rate,
                                int channels, std::optional<LoopPoints> loop, int bits,
                                std::uint32_t channel_mask) {
  const int tag = bits == 32 ? float_tag : integer_tag;
  std::string format;
  put(format, channel_mask != 0 ? extensible_tag : tag, 2);
  put(format, channels, 2);
  put(format, rate, 4);
  put(format, std::int64_t{rate} * channels * bits / 8, 4);
  put(format, channels * bits / 8, 2);
  put(format, bits, 2);
  if (channel_mask != 0) {
    format += little(22, 2) + little(bits, 2) + little(channel_mask, 4) + little(tag, 4) +
              little(0x100000, 4) + little(0x719b3800aa000080, 8);
  }

  std::string data;
  const double scale = std::ldexp(1, bits - 1);
  for (const float x : samples) {
    const std::int64_t word =
        bits == 32 ? std::bit_cast<std::uint32_t>(x) : std::llround(std::clamp(x * scale, -scale, scale - 1));
    put(data, word, bits / 8);
  }

  std::string body = "WAVE" + chunk("fmt ", format) + chunk("data", data);
  if (loop) body += chunk("smpl", sampler_body(loop->start, loop->end - 1));
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << chunk("RIFF", body))) {
    throw std::runtime_error("cannot write " + path.string());
  }
  return path;
}

Audio read_audio(const std::filesystem::path& path) {
  const std::string bytes = read_bytes(path);
  const auto require = [&](bool holds, const char* what) {
    if (!holds) throw std::runtime_error(path.string() + ": " + what);
  };
  require(bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WAVE", "not a WAV");
  require(get(bytes, 4, 4) == bytes.size() - 8, "wrong RIFF size");

  Audio audio;
  std::uint32_t tag = 0;
  std::string_view data;
  for (std::size_t at = 12; at + 8 <= bytes.size();) {
    const std::string id = bytes.substr(at, 4);
    const std::size_t size = get(bytes, at + 4, 4);
    const std::string_view body = std::string_view(bytes).substr(at + 8, size);
    require(body.size() == size, "a chunk runs past the end");
    if (id == "fmt ") {
      tag = get(body, get(body, 0, 2) == extensible_tag ? 24 : 0, 2);
      audio.channels = get(body, 2, 2);
      audio.rate = get(body, 4, 4);
      audio.bits = get(body, 14, 2);
      if (get(body, 0, 2) == extensible_tag) audio.channel_mask = get(body, 20, 4);
    }
    if (id == "data") data = body;
    if (id == "smpl" && get(body, 28, 4) > 0) audio.loop = {get(body, 44, 4), Frames{get(body, 48, 4)} + 1};
    at += 8 + size + size % 2;
  }
  require((tag == float_tag && audio.bits == 32) || (tag == integer_tag && audio.bits >= 16),
          "unknown samples");

  const int size = audio.bits / 8;
  for (std::size_t at = 0; at + size <= data.size(); at += size) {
    const std::uint32_t word = get(data, at, size) << (32 - audio.bits);
    audio.samples.push_back(tag == float_tag ? std::bit_cast<float>(word)
                                             : static_cast<std::int32_t>(word) * 0x1p-31f);
  }
  return audio;
}

std::vector<ManifestEntry> read_manifest() {
  std::ifstream manifest(sounds_dir() / "manifest.tsv");
  std::vector<ManifestEntry> entries;
  std::string line;
  std::getline(manifest, line);
  while (std::getline(manifest, line)) {
    std::istringstream fields(line);
    std::string name;
    ManifestEntry entry{};
    std::getline(fields, name, '\t');
    if (!(fields >> entry.rate >> entry.channels >> entry.frames >> entry.rms)) {
      throw std::runtime_error("bad manifest row: " + line);
    }
    entry.file = sounds_dir() / name;
    entries.push_back(entry);
  }
  return entries;
}

}  // namespace mixtide::test
