#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include <mixtide/audio_format.hpp>
#include <mixtide/limits.hpp>
#include "core/src/link/remix.hpp"

namespace mixtide {
namespace {

struct StereoShare {
  float left;
  float right;
};

constexpr float h = std::numbers::sqrt2_v<float> / 2;

// By bit of the channel mask. A centre behind or above is half in each side.
constexpr std::array<StereoShare, 18> stereo_shares{{
    {1, 0},
    {0, 1},
    {h, h},
    {0, 0},  // Front left, right and centre; LFE.
    {h, 0},
    {0, h},  // Back.
    {0.924f, 0.383f},
    {0.383f, 0.924f},
    {0.5f, 0.5f},  // Beside the front centre; back centre.
    {h, 0},
    {0, h},
    {0.5f, 0.5f},  // Sides; overhead.
    {h, 0},
    {0.5f, 0.5f},
    {0, h},  // Top front.
    {h, 0},
    {0.5f, 0.5f},
    {0, h},  // Top back.
}};
constexpr std::array<StereoShare, limits::channels> quad_shares{{{0.5f, 0}, {0, 0.5f}, {0.5f, 0}, {0, 0.5f}}};

// By channel count, from 1.
constexpr std::array<std::uint32_t, limits::channels> usual_speakers{0x4,  0x3,  0x7,   0x33,
                                                                     0x37, 0x3f, 0x70f, 0x63f};

std::array<StereoShare, limits::channels> shares_of(int channels, std::uint32_t speakers) {
  if (channels == 4 && speakers == 0) return quad_shares;
  std::array<StereoShare, limits::channels> shares{};
  speakers = speakers_of({.channels = channels, .speakers = speakers});
  for (int c = 0; c < channels; ++c, speakers &= speakers - 1) {
    if (const std::size_t bit = std::countr_zero(speakers); bit < stereo_shares.size())
      shares[c] = stereo_shares[bit];
  }
  return shares;
}

}  // namespace

detail::Remix detail::remix(int channels, std::uint32_t speakers, int outputs) noexcept {
  constexpr std::uint32_t backs = 0x30, sides = 0x600, behind = backs | sides | 0x38100;
  const auto shares = shares_of(
      channels, outputs == 2 ? speakers : speakers_of({.channels = channels, .speakers = speakers}));
  const std::uint32_t all = speakers_of({.channels = channels, .speakers = speakers});
  const std::uint32_t there = outputs == 2 ? 0 : usual_speakers[outputs - 1];
  Remix gains{};
  std::uint32_t rest = all;
  for (int c = 0; c < channels; ++c, rest &= rest - 1) {
    const std::uint32_t own = 1U << std::countr_zero(rest);
    if ((there & own) != 0) {
      gains[c][std::popcount(there & (own - 1))] = 1;
      continue;
    }
    const bool rear = there != 0 && (own & behind) != 0;
    const int left = rear ? std::popcount(there & 0xfU) : 0;
    // The shares are for folding to the front, 3 dB down. A speaker that stands in for its neighbour is not.
    const float level = rear && ((own & sides) == 0 || (all & backs) == 0) ? 1 / h : 1;
    gains[c][left] = shares[c].left * level;
    gains[c][left + 1] = shares[c].right * level;
  }
  return gains;
}

Result<> check_format(const AudioFormat& format, int min_rate) {
  if (format.channels < 1 || format.channels > limits::channels) {
    return Error(ErrorCode::limit, fmt::format("{} channels is outside the limit of 1 to {} channels",
                                               format.channels, limits::channels));
  }
  if (format.rate < min_rate || format.rate > limits::max_rate) {
    return Error(ErrorCode::limit, fmt::format("a rate of {} Hz is outside the limit of {} to {} Hz",
                                               format.rate, min_rate, limits::max_rate));
  }
  if (format.speakers != 0 && (format.channels < 3 || std::popcount(format.speakers) != format.channels)) {
    return Error(ErrorCode::invalid_argument,
                 fmt::format("the speakers {:#x} are no surround layout of {} channels", format.speakers,
                             format.channels));
  }
  return {};
}

std::uint32_t speakers_of(const AudioFormat& format) noexcept {
  return format.speakers != 0 ? format.speakers
                              : usual_speakers[std::clamp(format.channels, 1, limits::channels) - 1];
}

void fold_to_stereo(std::span<const float> samples, int channels, std::span<float> stereo,
                    std::uint32_t speakers) noexcept {
  if (channels < 2 || channels > limits::channels) return;
  const auto shares = shares_of(channels, speakers);
  const std::size_t frames = std::min(samples.size() / channels, stereo.size() / 2);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    float left = 0;
    float right = 0;
    for (int c = 0; c < channels; ++c) {
      left += shares[c].left * samples[frame * channels + c];
      right += shares[c].right * samples[frame * channels + c];
    }
    stereo[2 * frame] = left;
    stereo[2 * frame + 1] = right;
  }
}

}  // namespace mixtide
