// What the PortAudio backend asks of ALSA itself. These are all of its calls that exist only on Linux.
#pragma once

// ALSA 1.2.8 declares snd_lib_error_set_local() without C linkage.
extern "C" {
#include <alsa/asoundlib.h>
}
#include <pa_linux_alsa.h>

#include <cstdlib>
#include <string>

namespace mixtide::detail::alsa {

/// Keeps ALSA from printing a line for each device that is not there, on this thread alone.
inline void silence_this_thread() {
  snd_lib_error_set_local([](const char*, int, const char*, int, const char*, va_list) {});
}

/// Whether a default device is configured, working or not. PortAudio can abort the process if none is.
inline bool is_configured() {
  snd_config_t* config = nullptr;
  if (snd_config_update_ref(&config) < 0) return false;
  const bool found = snd_config_search(config, "pcm.default", nullptr) == 0;
  snd_config_unref(config);
  return found;
}

/// A text that changes when a device comes or goes, made without opening one.
inline std::string device_names() {
  std::string names;
  void** hints = nullptr;
  if (snd_device_name_hint(-1, "pcm", &hints) < 0) return names;
  for (void* const* hint = hints; *hint != nullptr; ++hint) {
    char* name = snd_device_name_get_hint(*hint, "NAME");
    if (name != nullptr) names.append(name).push_back('\n');
    std::free(name);
  }
  snd_device_name_free_hint(hints);
  return names;
}

/// For a stream that has not started. Without the right to it, the stream runs all the same.
inline void ask_for_real_time(PaStream* stream) {
  PaAlsa_EnableRealtimeScheduling(stream, 1);
}

}  // namespace mixtide::detail::alsa
