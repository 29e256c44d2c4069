// A system, such as macOS, of which nothing is asked but through PortAudio.
#include "io/src/device/backends/sound_system.hpp"

namespace mixtide::detail::sound_system {

void prepare_thread() {}

bool is_configured() {
  return true;
}

std::string device_names() {
  return {};
}

std::string default_id() {
  return {};
}

Wiring wiring(const std::string& /*device*/, int channels) {
  return wav_wiring(channels);
}

void ask_for_real_time(PaStream* /*stream*/, PaHostApiTypeId /*api*/) {}

bool is_wanted(PaHostApiTypeId api) {
  return api != paJACK;
}

}  // namespace mixtide::detail::sound_system
