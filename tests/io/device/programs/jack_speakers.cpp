// jack_speakers NAME: a JACK client that stands for a sound card until its standard input closes. Its two
// playback ports report no latency, and its two monitor ports repeat what they get.
#include <jack/jack.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace {

jack_port_t* playback[2];
jack_port_t* monitor[2];

int repeat(jack_nframes_t frames, void* /*unused*/) {
  for (int i = 0; i < 2; ++i)
    std::copy_n(static_cast<float*>(jack_port_get_buffer(playback[i], frames)), frames,
                static_cast<float*>(jack_port_get_buffer(monitor[i], frames)));
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const auto options = static_cast<jack_options_t>(JackNoStartServer | JackUseExactName);
  jack_client_t* client = argc == 2 ? jack_client_open(argv[1], options, nullptr) : nullptr;
  if (client == nullptr) return 1;
  for (int i = 0; i < 2; ++i) {
    const auto add = [&](const std::string& name, JackPortFlags flags) {
      return jack_port_register(client, (name + std::to_string(i + 1)).c_str(), JACK_DEFAULT_AUDIO_TYPE,
                                flags, 0);
    };
    playback[i] = add("playback_", JackPortIsInput);
    monitor[i] = add("monitor_", JackPortIsOutput);
  }
  jack_set_process_callback(client, &repeat, nullptr);
  if (jack_activate(client) != 0) return 1;
  std::puts("ready");
  std::fflush(stdout);
  while (std::getchar() != EOF) {
  }
  return jack_client_close(client);
}
