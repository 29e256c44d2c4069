#include "io/src/device/wiring.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <string_view>
#include <utility>

#include <mixtide/audio_format.hpp>

namespace mixtide::detail {
namespace {

Speaker speaker_named(std::string port) {
  using enum Speaker;
  // PipeWire's, and then PulseAudio's.
  static constexpr std::pair<std::string_view, Speaker> endings[]{{"_fl", left},
                                                                  {"_fr", right},
                                                                  {"_fc", centre},
                                                                  {"_lfe", lfe},
                                                                  {"_rl", back_left},
                                                                  {"_rr", back_right},
                                                                  {"_sl", side_left},
                                                                  {"_sr", side_right},
                                                                  {"_front_left", left},
                                                                  {"_front_right", right},
                                                                  {"_front_center", centre},
                                                                  {"_rear_left", back_left},
                                                                  {"_rear_right", back_right},
                                                                  {"_side_left", side_left},
                                                                  {"_side_right", side_right}};
  port.insert(0, 1, '_');
  for (char& c : port) {
    const auto byte = static_cast<unsigned char>(c);
    c = std::isalnum(byte) != 0 ? static_cast<char>(std::tolower(byte)) : '_';
  }
  for (const auto& [ending, speaker] : endings)
    if (port.ends_with(ending)) return speaker;
  return other;
}

bool has_speaker(const Wiring& wiring, Speaker speaker) {
  return std::ranges::count(wiring, speaker) > 0;
}

}  // namespace

Wiring wav_wiring(int channels) {
  Wiring wiring;
  for (std::uint32_t rest = speakers_of({.channels = channels}); rest != 0; rest &= rest - 1)
    wiring.push_back(static_cast<Speaker>(std::countr_zero(rest)));
  wiring.resize(channels, Speaker::other);
  return wiring;
}

Wiring usual_alsa_wiring(int channels) {
  using enum Speaker;
  Wiring wiring{left, right, back_left, back_right, centre, lfe, side_left, side_right};
  wiring.resize(channels, other);
  return wiring;
}

Wiring named_wiring(std::span<const std::string> ports) {
  Wiring wiring(ports.size());
  std::ranges::transform(ports, wiring.begin(), speaker_named);
  const bool tells = has_speaker(wiring, Speaker::left) && has_speaker(wiring, Speaker::right);
  return tells ? wiring : wav_wiring(static_cast<int>(ports.size()));
}

ChannelMap map_channels(const Wiring& wiring, int mixed) {
  const int streamed = static_cast<int>(wiring.size());
  for (int rendered = mixed; rendered >= 2; rendered -= 2) {
    Wiring wanted = wav_wiring(rendered);
    // Devices with one pair of surrounds disagree on what to call it.
    if (rendered < 8 && !has_speaker(wiring, Speaker::back_left)) {
      std::ranges::replace(wanted, Speaker::back_left, Speaker::side_left);
      std::ranges::replace(wanted, Speaker::back_right, Speaker::side_right);
    }
    ChannelMap map{rendered, streamed};
    std::ranges::transform(wanted, map.places.begin(), [&](Speaker speaker) {
      return static_cast<int>(std::ranges::find(wiring, speaker) - wiring.begin());
    });
    if (std::ranges::count(map.places, streamed) == 0 && streamed >= rendered) return map;
  }
  return {std::min(streamed, 2), streamed};
}

Speakers layout_of(const Wiring& wiring) {
  const int channels = wiring.size() > limits::channels ? 2 : map_channels(wiring, limits::channels).rendered;
  for (const Speakers layout : {Speakers::quad, Speakers::surround_5_1, Speakers::surround_7_1})
    if (channels_of(layout) == channels) return layout;
  return Speakers::stereo;
}

}  // namespace mixtide::detail
