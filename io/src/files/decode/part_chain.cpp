#include "io/src/files/decode/part_chain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/files/speakers.hpp"
#include "io/src/files/tags.hpp"

namespace mixtide::detail {

Result<> PartChain::open(const FileContents& contents) {
  for (const auto& make : contents.parts) {
    Result<> added = add(make, contents);
    if (added) continue;
    if (parts_.empty()) return added;
    warnings_.add_damage("the file is damaged: a part of it is left out, because " + added.error().message());
  }
  AudioFormat& format = whole_.format;
  whole_.frames = 0;
  for (Part& part : parts_) {
    if (part.format.rate != format.rate && !with_soxr)
      return with_soxr.left_out("reading a file whose rate changes part way");
    whole_.frames += at_rate(part.frames, part.format.rate, format.rate);
    part.end = whole_.frames;
  }
  if (format.loop) {
    const int rate = parts_.front().format.rate;
    format.loop = {at_rate(format.loop->start, rate, format.rate),
                   at_rate(format.loop->end, rate, format.rate)};
    // Some tools store the frame after the loop where its last belongs.
    if (format.loop->end == 0 || format.loop->end == whole_.frames + 1) format.loop->end = whole_.frames;
  }
  if (!contents.container.empty()) {
    whole_.encoding.container = contents.container;
    whole_.encoding.extension = contents.container == "WAV" ? "wav" : "aiff";
  }
  return {};
}

// The first part's decoder is kept, since it is the one most likely to be wanted.
Result<> PartChain::add(const FileParts::value_type& make, const FileContents& contents) {
  std::unique_ptr<Decoder> decoder = make();
  Result<Description> part = decoder->open();
  if (!part) return part.error();
  AudioFormat& format = part->format;
  if (Result<> usable = check_format(format, limits::min_sound_rate); !usable) return usable;
  // No codec packs silence tighter than this, so a file that claims more must not size anyone's buffer.
  constexpr Frames most_frames_per_byte = 8192;
  if (part->frames / most_frames_per_byte > source_.size()) {
    return bad_file(
        fmt::format("the file is damaged: it is too small for the {} frames that it states", part->frames));
  }
  format.speakers = unusual_speakers(contents.speakers | tagged_speakers(*part), format.channels);
  parts_.push_back({make, format, part->frames});

  if (parts_.size() == 1) {
    part->tags.insert(part->tags.end(), contents.tags.begin(), contents.tags.end());
    format.loop = contents.loop ? contents.loop : tagged_loop(*part, warnings_);
    whole_ = *part;
    decoder_ = std::move(decoder);
  }
  whole_.encoding.bits = std::max(whole_.encoding.bits, part->encoding.bits);
  AudioFormat& whole = whole_.format;
  whole.rate = std::max(whole.rate, format.rate);
  if (speakers_of(whole) != speakers_of(format)) {
    whole.channels = std::max(usual_channels_for(whole), usual_channels_for(format));
    whole.speakers = 0;
  }
  return {};
}

Result<> PartChain::read(Frames first, std::span<float> samples) {
  const int channels = whole_.format.channels;
  while (!samples.empty()) {
    const auto part = std::ranges::upper_bound(parts_, first, {}, &Part::end);
    if (Result<> entered = enter(*part); !entered) return entered;
    const Frames start = part == parts_.begin() ? 0 : (part - 1)->end;
    const Frames count = std::min<Frames>(std::ssize(samples) / channels, part->end - first);
    if (Result<> read = converter_->read(first - start, samples.first(count * channels)); !read) return read;
    samples = samples.subspan(count * channels);
    first += count;
  }
  return {};
}

Result<> PartChain::enter(const Part& part) {
  if (&part == current_) return {};
  if (current_ != nullptr || &part != parts_.data()) {
    decoder_ = part.make();
    const Result<Description> again = decoder_->open();
    if (!again || again->format.channels != part.format.channels)
      return bad_file("the file changed while it was being read");
  }
  current_ = &part;
  block_ = {};
  position_ = 0;
  const auto own = [this](Frames first, std::span<float> samples) {
    read_part(first, samples);
    return Result<>();
  };
  converter_.emplace(remixed(own, part.format, whole_.format), whole_.format.channels, part.format.rate,
                     whole_.format.rate);
  return {};
}

// Lays the decoder's blocks in their places. What none of them covers is silence.
void PartChain::read_part(Frames first, std::span<float> samples) {
  constexpr Frames worth_a_jump = 16384;
  const int channels = current_->format.channels;
  std::ranges::fill(samples, 0);
  Frames from = std::max<Frames>(first, 0);
  const Frames to = std::min<Frames>(first + std::ssize(samples) / channels, current_->frames);
  if (from >= to) return;
  if (from < std::min(position_, block_.at) || from > position_ + worth_a_jump) {
    // Near the start it goes from the very first frame, which gives exactly the samples of a straight decode.
    block_ = {from <= worth_a_jump ? 0 : from};
    decoder_->jump(block_.at);
  }
  position_ = to;
  while (from < to && block_.at < to) {
    from = std::max(from, block_.at);
    const Frames end = std::min<Frames>(to, block_.at + std::ssize(block_.samples) / channels);
    if (from < end) {
      std::copy_n(&block_.samples[(from - block_.at) * channels], (end - from) * channels,
                  &samples[(from - first) * channels]);
      from = end;
    } else {
      block_ = decoder_->next();
      if (block_.samples.empty()) block_.at = INT64_MAX;
    }
  }
}

}  // namespace mixtide::detail
