#pragma once

#include <array>

#include "core/src/render/voices/voice_sends.hpp"

namespace mixtide::detail {

/// Where one voice leaves a copy of its quantum, for a Probe.
struct VoiceTap {
  /// What it gave one bus.
  struct Share {
    BusId bus = no_bus;
    dsp::Planar speakers;
    dsp::Planar field;
  };

  VoiceTap(int channels, int quantum) {
    for (Share& share : shares) share = {no_bus, {channels, quantum}, {dsp::field_channels, quantum}};
  }

  /// The place for a send, or for what goes to the voice's own bus, which comes first.
  Share& share_for(BusId bus, bool own) noexcept {
    Share* share = &shares[own ? 0 : 1];
    while (!own && share->bus != bus && share->bus != no_bus && share != &shares.back()) ++share;
    share->bus = bus;
    return *share;
  }

  // Sums of squared samples, as a mean over one or two channels.
  double source = 0;    ///< Of the sound itself, at its pitch.
  double filtered = 0;  ///< The same after the voice's filters.
  std::array<Share, VoiceSends::most + 2> shares;
};

}  // namespace mixtide::detail
