#include "io/src/files/convert/policy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/files/encode/formats.hpp"
#include "io/src/files/read_through.hpp"
#include "io/src/files/speakers.hpp"

namespace mixtide::detail {
namespace {

// The lowest rate that loses nothing, or else the highest there is.
int choose_rate(int source_rate, FileFormat format, bool has_bitrate) {
  const FormatTraits& target = traits(format);
  const auto enough = std::ranges::lower_bound(target.rates, source_rate);
  if (enough != target.rates.end()) return *enough;
  // Outside this range Vorbis encodes only by quality.
  if (format == FileFormat::ogg && has_bitrate) return std::clamp(source_rate, 8000, 48000);
  return std::min(source_rate, target.max_rate);
}

// One bitrate has to serve a folder of mixed rates and channels, so it bends, unless no ordinary file takes
// it.
void choose_bitrate(Target& target, int wanted) {
  WriteOptions& options = target.options;
  options.bitrate = wanted;
  if (!check_format(format_of(options), limits::min_sound_rate)) return;
  const std::vector<int> allowed = bitrates(*options.format, options.rate, options.channels);
  const int most = bitrates(*options.format, 48000, std::max(options.channels, 2)).back();
  if (allowed.empty() || wanted < 6 || wanted > most) return;
  options.bitrate = nearest(allowed, wanted);
  if (options.bitrate == wanted) return;
  target.warnings.push_back(
      fmt::format("written at {} kbit/s, the nearest to {} that {} takes at this rate and channel count",
                  *options.bitrate, wanted, traits(*options.format).name));
}

void choose_loop(Target& target, const AudioFormat& source, Frames length) {
  LoopPoints loop = *source.loop;
  if (const auto fault = loop_fault(loop, length)) {
    loop.end = std::min(loop.end, length);
    target.warnings.push_back(
        *fault + (loop.start < loop.end ? ", and now ends with the sound" : ", and is left out"));
    if (loop.start >= loop.end) return;
  }

  // The length is scaled by itself, since it is the length that has to fit the waveform.
  const Frames period = std::max<Frames>(1, at_rate(loop.end - loop.start, source.rate, target.options.rate));
  const Frames end = std::max(period, at_rate(loop.end, source.rate, target.options.rate));
  target.source_loop = loop;
  target.options.loop = {end - period, end};
}

}  // namespace

bool passes_through(const AudioReader& source, FileFormat target, const ConvertOptions& options) {
  return source.encoding().compressed && traits(target).compressed && !options.reencode &&
         (traits(target).max_bits == 0 ||
          options.bits.value_or(source.encoding().bits) == source.encoding().bits) &&
         options.rate.value_or(source.format().rate) == source.format().rate;
}

Target choose_target(const AudioFormat& source, const Encoding& encoding, Frames frames, FileFormat format,
                     const ConvertOptions& options) {
  const FormatTraits& holds = traits(format);
  Target target{{.rate = options.rate.value_or(choose_rate(source.rate, format, options.bitrate.has_value())),
                 .channels = std::min(holds.holds_speakers ? source.channels : usual_channels_for(source),
                                      holds.channels),
                 .format = format,
                 .bits = options.bits,
                 .speakers = holds.holds_speakers ? source.speakers : 0}};
  if (!options.rate && target.options.rate < source.rate) {
    target.warnings.push_back(
        fmt::format("resampled from {} to {} Hz for {}", source.rate, target.options.rate, holds.name));
  }
  if (target.options.channels < source.channels) {
    target.warnings.push_back(
        fmt::format("its {} channels are folded to stereo for {}", source.channels, holds.name));
  }
  if (holds.max_bits > 0) {
    const int enough = encoding.bits == 0 ? 32 : std::max(16, (encoding.bits + 7) / 8 * 8);
    target.options.bits = options.bits.value_or(std::min(enough, holds.max_bits));
    if (options.bitrate)
      target.warnings.push_back(fmt::format("the bitrate is not used: {} is lossless", holds.name));
  } else if (options.bitrate) {
    choose_bitrate(target, *options.bitrate);
  }
  if (source.loop) choose_loop(target, source, frames);
  return target;
}

}  // namespace mixtide::detail
