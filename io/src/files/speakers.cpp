#include "io/src/files/speakers.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace mixtide::detail {
namespace {

// Programs disagree on whether a lone pair of surrounds is behind or at the sides.
// Gives the bits of both pairs if two masks differ so, and otherwise 0.
std::uint32_t surrounds_to_swap(std::uint32_t mask, std::uint32_t other) {
  constexpr std::uint32_t backs = 0x30;
  constexpr std::uint32_t sides = 0x600;
  const std::uint32_t ours = mask & (backs | sides);
  const std::uint32_t theirs = other & (backs | sides);
  return (ours == backs || ours == sides) && (theirs == backs || theirs == sides) ? ours ^ theirs : 0;
}

// The channel of `to` that plays each channel of `from`, or -1.
std::vector<int> places_in(const AudioFormat& from, const AudioFormat& to) {
  const std::uint32_t there = speakers_of(to);
  const std::uint32_t moved = surrounds_to_swap(speakers_of(from), there);
  std::vector<int> places;
  for (std::uint32_t rest = speakers_of(from); rest != 0; rest &= rest - 1) {
    std::uint32_t speaker = rest & ~(rest - 1);
    if ((speaker & moved) != 0) speaker = speaker > 0x100 ? speaker >> 5U : speaker << 5U;
    places.push_back((speaker & there) != 0 ? std::popcount(there & (speaker - 1)) : -1);
  }
  return places;
}

}  // namespace

std::uint32_t unusual_speakers(std::uint32_t mask, int channels) {
  while (std::popcount(mask) > channels) mask ^= std::bit_floor(mask);
  if (channels < 3 || std::popcount(mask) < channels) return 0;
  const std::vector<int> places = places_in({.channels = channels, .speakers = mask}, {.channels = channels});
  return std::ranges::min(places) == 0 && std::ranges::is_sorted(places) ? 0 : mask;
}

int usual_channels_for(const AudioFormat& format) {
  int channels = format.channels;
  while (channels < limits::channels && std::ranges::min(places_in(format, {.channels = channels})) < 0)
    ++channels;
  return channels;
}

FrameSource remixed(FrameSource source, const AudioFormat& from, const AudioFormat& to) {
  if (speakers_of(from) == speakers_of(to)) return source;
  using Row = std::array<float, limits::channels>;
  std::vector<Row> gains(from.channels);
  const std::vector<int> places = places_in(from, to);
  for (int c = 0; c < from.channels; ++c) {
    Row alone{};
    alone[c] = 1;
    if (from.channels == 1) {
      gains[c] = {1, 1};
    } else if (places[c] >= 0 && to.channels > 2) {
      gains[c][places[c]] = 1;
    } else {
      fold_to_stereo(std::span(alone).first(from.channels), from.channels, gains[c], from.speakers);
    }
  }
  return [source = std::move(source), gains, width = to.channels, input = std::vector<float>()](
             Frames first, std::span<float> samples) mutable {
    input.resize(samples.size() / width * gains.size());
    Result<> read = source(first, input);
    std::ranges::fill(samples, 0);
    for (std::size_t i = 0; i < input.size(); ++i) {
      float* frame = &samples[i / gains.size() * width];
      for (int c = 0; c < width; ++c) frame[c] += gains[i % gains.size()][c] * input[i];
    }
    return read;
  };
}

}  // namespace mixtide::detail
