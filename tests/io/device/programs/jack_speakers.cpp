// jack_speakers NAME [PORT...]: a JACK client that stands for a sound card until its standard input closes.
// Its playback ports, two unless they are named, report no latency. Its monitor ports repeat what they get.
#include <jack/jack.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

namespace {

std::vector<jack_port_t*> playback;
std::vector<jack_port_t*> monitor;

int repeat(jack_nframes_t frames, void* /*unused*/) {
  for (std::size_t i = 0; i < playback.size(); ++i)
    std::copy_n(static_cast<float*>(jack_port_get_buffer(playback[i], frames)), frames,
                static_cast<float*>(jack_port_get_buffer(monitor[i], frames)));
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const auto options = static_cast<jack_options_t>(JackNoStartServer | JackUseExactName);
  jack_client_t* client = argc >= 2 ? jack_client_open(argv[1], options, nullptr) : nullptr;
  if (client == nullptr) return 1;
  std::vector<std::string> names(argv + 2, argv + argc);
  if (names.empty()) names = {"playback_1", "playback_2"};
  for (const std::string& port : names) {
    const auto add = [&](const std::string& name, JackPortFlags flags) {
      return jack_port_register(client, name.c_str(), JACK_DEFAULT_AUDIO_TYPE, flags, 0);
    };
    playback.push_back(add(port, JackPortIsInput));
    monitor.push_back(add("monitor_" + std::to_string(playback.size()), JackPortIsOutput));
  }
  jack_set_process_callback(client, &repeat, nullptr);
  if (jack_activate(client) != 0) return 1;
  std::puts("ready");
  std::fflush(stdout);
  while (std::getchar() != EOF) {
  }
  return jack_client_close(client);
}
