#include "io/src/files/encode/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include <mixtide/limits.hpp>

#include "io/src/build_options.hpp"
#include "io/src/files/cue_points.hpp"
#include "io/src/files/encode/encoder.hpp"
#include "io/src/files/errors.hpp"
#include "io/src/files/speakers.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide {
namespace detail {
namespace {

constexpr std::array opus_rates{8000, 12000, 16000, 24000, 48000};
constexpr std::array mp3_rates{8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000};

// In the order of FileFormat.
constexpr std::array<FormatTraits, 6> all_traits{{
    {"WAV", "wav", limits::channels, {}, limits::max_rate, 32, true, false},
    {"AIFF", "aiff", limits::channels, {}, limits::max_rate, 32, false, false},
    {"FLAC", "flac", limits::channels, {}, limits::max_rate, 24, true},
    {"Ogg Vorbis", "ogg", limits::channels, {}, 192000},
    {"Opus", "opus", limits::channels, opus_rates, 48000},
    {"MP3", "mp3", 2, mp3_rates, 48000},
}};

template <class... Values>
Error invalid(fmt::format_string<Values...> text, Values&&... values) {
  return {ErrorCode::invalid_argument, fmt::format(text, std::forward<Values>(values)...)};
}

Result<> resolve_bits(WriteOptions& options, const FormatTraits& format) {
  if (options.bitrate) return invalid("{} is lossless and takes no bitrate", format.name);
  const int bits = options.bits.value_or(options.format == FileFormat::wav ? 32 : 24);
  if (bits < 8 || bits > format.max_bits || bits % 8 != 0) {
    return invalid("{} takes {} bits, not {}", format.name,
                   format.max_bits == 32 ? "8, 16, 24 or 32" : "8, 16 or 24", bits);
  }
  options.bits = bits;
  return {};
}

Result<> resolve_bitrate(WriteOptions& options, const FormatTraits& format) {
  if (options.bits) return invalid("{} takes a bitrate, not a number of bits", format.name);
  if (!options.bitrate && options.format == FileFormat::ogg) return {};
  const std::vector<int> allowed = bitrates(*options.format, options.rate, options.channels);
  if (allowed.empty()) return invalid("{} takes no chosen bitrate at {} Hz", format.name, options.rate);
  if (!options.bitrate) options.bitrate = nearest(allowed, 64 * options.channels);
  if (std::ranges::binary_search(allowed, *options.bitrate)) return {};
  const std::string choices = options.format == FileFormat::mp3
                                  ? fmt::to_string(fmt::join(allowed, ", "))
                                  : fmt::format("{} to {}", allowed.front(), allowed.back());
  return invalid("{} at {} Hz with {} channel{} takes a bitrate of {} kbit/s, not {}", format.name,
                 options.rate, options.channels, options.channels == 1 ? "" : "s", choices, *options.bitrate);
}

Result<> resolve_markers(WriteOptions& options) {
  if (options.markers.size() > most_cue_points)
    return invalid("a file holds at most {} cue points, not {}", most_cue_points, options.markers.size());
  for (const auto& [name, time] : options.markers) {
    if (name.empty() || name.size() > longest_cue_name || name.find('\0') != std::string::npos)
      return invalid("a cue point needs a name of 1 to {} bytes, with no NUL", longest_cue_name);
    const bool fits = time >= Seconds{0} && time.count() * options.rate < UINT32_MAX;
    if (!fits) return invalid("a cue point at {} s cannot be stored", time.count());
  }
  options.markers = in_order(std::move(options.markers));
  return {};
}

}  // namespace

const FormatTraits& traits(FileFormat format) {
  return all_traits[static_cast<std::size_t>(format)];
}

std::string turned_down(double db) {
  return fmt::format("turned down by {:.2f} dB, since integer samples would clip", std::max(db, 0.01));
}

Result<FileFormat> format_for(const std::filesystem::path& path, std::optional<FileFormat> format) {
  if (format) return *format;
  Result<FileFormat> named = parse_file_format(text_of(path.extension()));
  if (!named) return about(text_of(path), named.error());
  return named;
}

std::vector<int> bitrates(FileFormat format, int rate, int channels) {
  if constexpr (with_encoders && with_vorbis) {
    if (format == FileFormat::ogg) return vorbis_bitrates(rate, channels);
  }
  if (format == FileFormat::opus) {
    std::vector<int> all(250 * channels + 1);
    std::iota(all.begin(), all.end(), 6 * channels);
    return all;
  }
  if (rate >= 32000) return {32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320};
  if (rate >= 16000) return {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160};
  return {8, 16, 24, 32, 40, 48, 56, 64};
}

int nearest(std::span<const int> values, int wanted) {
  return *std::ranges::min_element(values, {},
                                   [&](int value) { return std::pair(std::abs(value - wanted), -value); });
}

Result<WriteOptions> resolve(WriteOptions options) {
  const FormatTraits& format = traits(*options.format);
  const BuildOption& library = options.format == FileFormat::flac   ? with_flac
                               : options.format == FileFormat::ogg  ? with_vorbis
                               : options.format == FileFormat::opus ? with_opus
                                                                    : with_sndfile;
  for (const BuildOption& option : {with_encoders, library}) {
    if (format.compressed && !option)
      return option.left_out(fmt::format("writing {}", format.name), ErrorCode::invalid_argument);
  }
  if (const Result<> usable = check_format(format_of(options), limits::min_sound_rate); !usable) {
    return Error(ErrorCode::invalid_argument, usable.error().message());
  }
  if (options.channels > format.channels) {
    return invalid("{} holds at most {} channels, not {}", format.name, format.channels, options.channels);
  }
  if (!format.rates.empty() && !std::ranges::binary_search(format.rates, options.rate)) {
    return invalid("{} takes a rate of {} Hz, not {}", format.name, fmt::join(format.rates, ", "),
                   options.rate);
  }
  if (options.rate > format.max_rate) {
    return invalid("{} takes a rate of at most {} Hz, not {}", format.name, format.max_rate, options.rate);
  }
  if (options.format == FileFormat::flac && options.rate > 65535 && options.rate % 10 != 0) {
    return invalid("FLAC above 65535 Hz takes a rate that is a multiple of 10, not {}", options.rate);
  }
  options.speakers = unusual_speakers(options.speakers, options.channels);
  if (options.speakers != 0 && !format.holds_speakers) {
    return invalid("{} holds only the usual layout of {} channels; use WAV or FLAC", format.name,
                   options.channels);
  }
  if (const auto& loop = options.loop;
      loop && (loop->start < 0 || loop->end <= loop->start || loop->end > UINT32_MAX)) {
    return invalid("a loop from frame {} to {} cannot be stored", loop->start, loop->end);
  }
  if (const Result<> fit = resolve_markers(options); !fit) return fit.error();
  const Result<> resolved =
      format.max_bits > 0 ? resolve_bits(options, format) : resolve_bitrate(options, format);
  if (!resolved) return resolved.error();
  return options;
}

}  // namespace detail

Result<FileFormat> parse_file_format(std::string_view name) {
  std::string word(name.substr(name.starts_with('.') ? 1 : 0));
  for (char& c : word) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (word == "aif") return FileFormat::aiff;
  if (word == "oga" || word == "vorbis") return FileFormat::ogg;
  const auto found = std::ranges::find(detail::all_traits, word, &detail::FormatTraits::extension);
  if (found != detail::all_traits.end()) return static_cast<FileFormat>(found - detail::all_traits.begin());
  return detail::invalid(
      "{}; use wav, aiff, flac, ogg, opus or mp3",
      word.empty() ? "no extension names the format" : fmt::format("unknown format \"{}\"", name));
}

}  // namespace mixtide
