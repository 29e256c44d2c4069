// Which of a device's channels leads to which speaker, and how a mix is laid on them.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include <mixtide/limits.hpp>
#include <mixtide/mixer_options.hpp>

namespace mixtide::detail {

/// By its bit of a WAV channel mask.
enum class Speaker { left, right, centre, lfe, back_left, back_right, side_left = 9, side_right, other };

/// The speaker of each of a device's channels.
using Wiring = std::vector<Speaker>;

/// In WAV order, as Windows has it.
Wiring wav_wiring(int channels);
/// In ALSA's usual order, which has the back pair ahead of the centre.
Wiring usual_alsa_wiring(int channels);
/// By names such as "playback_FL" or "rear-left". Unless they tell the front pair, it is WAV order.
Wiring named_wiring(std::span<const std::string> ports);

/// Where the renderer's channels go in a stream. The stream's others are silent.
struct ChannelMap {
  int rendered = 2;  ///< 1, 2, 4, 6 or 8.
  int streamed = 2;
  std::array<int, limits::channels> places{0, 1};
};

/// The largest layout of at most `mixed` channels that the device has every speaker of.
ChannelMap map_channels(const Wiring& wiring, int mixed);

/// What Speakers::automatic means. More than eight channels are no layout: a sound server claims that many
/// whatever it plays on, and a studio's interface has them for other things.
Speakers layout_of(const Wiring& wiring);

}  // namespace mixtide::detail
