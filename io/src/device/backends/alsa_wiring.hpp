// Asking ALSA about a device's speakers, whether its library is linked or loaded.
#pragma once

// ALSA 1.2.8 declares snd_lib_error_set_local() without C linkage.
extern "C" {
#include <alsa/asoundlib.h>
}

#include <algorithm>

#include "io/src/device/wiring.hpp"

/// The calls that alsa_wiring() makes, without their `snd_`.
#define MIXTIDE_ALSA_WIRING_CALLS(each) \
  each(pcm_open);                       \
  each(pcm_close);                      \
  each(pcm_hw_params_malloc);           \
  each(pcm_hw_params_any);              \
  each(pcm_hw_params_get_channels_max); \
  each(pcm_hw_params_free);             \
  each(pcm_query_chmaps);               \
  each(pcm_free_chmaps)

namespace mixtide::detail {

inline Speaker speaker_at(unsigned position) {
  switch (position & SND_CHMAP_POSITION_MASK) {
    case SND_CHMAP_FL: return Speaker::left;
    case SND_CHMAP_FR: return Speaker::right;
    case SND_CHMAP_FC: return Speaker::centre;
    case SND_CHMAP_LFE: return Speaker::lfe;
    case SND_CHMAP_RL: return Speaker::back_left;
    case SND_CHMAP_RR: return Speaker::back_right;
    case SND_CHMAP_SL: return Speaker::side_left;
    case SND_CHMAP_SR: return Speaker::side_right;
    default: return Speaker::other;
  }
}

/// For a stream of `channels`, or of fewer if the device has no more. Empty if it cannot be asked.
template <class Alsa>
Wiring alsa_wiring(const Alsa& alsa, const std::string& name, int channels) {
  snd_pcm_t* pcm = nullptr;
  // A `plug` takes any number of channels, and drops those that its card lacks. This looks past it.
  if (alsa.pcm_open(&pcm, name.c_str(), SND_PCM_STREAM_PLAYBACK,
                    SND_PCM_NONBLOCK | SND_PCM_NO_AUTO_CHANNELS) < 0)
    return {};
  unsigned most = 0;
  if (snd_pcm_hw_params_t* params = nullptr; alsa.pcm_hw_params_malloc(&params) >= 0) {
    if (alsa.pcm_hw_params_any(pcm, params) >= 0) alsa.pcm_hw_params_get_channels_max(params, &most);
    alsa.pcm_hw_params_free(params);
  }
  Wiring wiring = usual_alsa_wiring(static_cast<int>(std::min<unsigned>(most, channels)));
  // USB cards have a fixed map of their own. One that can be changed, as HDMI's, starts in the usual order.
  snd_pcm_chmap_query_t** maps = alsa.pcm_query_chmaps(pcm);
  for (snd_pcm_chmap_query_t* const* each = maps; each != nullptr && *each != nullptr; ++each) {
    const snd_pcm_chmap_t& map = (*each)->map;
    if ((*each)->type != SND_CHMAP_TYPE_FIXED || map.channels != wiring.size()) continue;
    std::transform(map.pos, map.pos + map.channels, wiring.begin(), speaker_at);
    break;
  }
  alsa.pcm_free_chmaps(maps);
  alsa.pcm_close(pcm);
  return wiring;
}

}  // namespace mixtide::detail
