#include <pa_linux_alsa.h>

#include <cstdlib>

#include "io/src/device/backends/alsa_wiring.hpp"
#include "io/src/device/backends/sound_system.hpp"

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define MIXTIDE_LINKED_CALL(name) decltype(&snd_##name) name = &snd_##name

namespace mixtide::detail::sound_system {
namespace {

struct LinkedAlsa {
  MIXTIDE_ALSA_WIRING_CALLS(MIXTIDE_LINKED_CALL);
};

}  // namespace

// Keeps ALSA from printing a line for each device that is not there, on this thread alone.
void prepare_thread() {
  snd_lib_error_set_local([](const char*, int, const char*, int, const char*, va_list) {});
}

// Whether a default device is configured, working or not. PortAudio can abort the process if none is.
bool is_configured() {
  snd_config_t* config = nullptr;
  if (snd_config_update_ref(&config) < 0) return false;
  const bool found = snd_config_search(config, "pcm.default", nullptr) == 0;
  snd_config_unref(config);
  return found;
}

std::string device_names() {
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

std::string default_id() {
  return {};
}

Wiring wiring(const std::string& device, int channels) {
  if (channels <= 2) return usual_alsa_wiring(channels);
  // PortAudio calls a card "Its name (hw:0,1)", and anything else by ALSA's own name.
  const std::size_t open = device.ends_with(')') ? device.rfind('(') : std::string::npos;
  const std::string name =
      open == std::string::npos ? device : device.substr(open + 1, device.size() - open - 2);
  const Wiring asked = alsa_wiring(LinkedAlsa{}, name, channels);
  return asked.empty() ? usual_alsa_wiring(channels) : asked;
}

void ask_for_real_time(PaStream* stream, PaHostApiTypeId api) {
  if (api == paALSA) PaAlsa_EnableRealtimeScheduling(stream, 1);
}

bool is_wanted(PaHostApiTypeId api) {
  return api != paJACK;
}

}  // namespace mixtide::detail::sound_system
