// JACK, through its own API. A device is a client that has audio inputs.
#include <jack/jack.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <thread>

#include "io/src/device/backend.hpp"

namespace mixtide::detail {
namespace {

struct LeaveJack {
  void operator()(jack_client_t* client) const {
    jack_deactivate(client);
    // Closing cancels the client's listener at any instruction, so that first gets time to finish with the
    // news of the deactivation, or of the server's end.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    jack_client_close(client);
  }
};
using JackClient = std::unique_ptr<jack_client_t, LeaveJack>;

/// Null if no server runs.
JackClient join_jack() {
  return JackClient(jack_client_open("Mixtide", JackNoStartServer, nullptr));
}

struct JackInput {
  std::string device;
  jack_port_t* port;
};

/// All of them, since JACK would take a name to look for as a regular expression.
std::vector<JackInput> jack_inputs(jack_client_t* client) {
  const std::unique_ptr<const char*, decltype(&jack_free)> names(
      jack_get_ports(client, nullptr, JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput), &jack_free);
  std::vector<JackInput> inputs;
  for (const char* const* each = names.get(); each != nullptr && *each != nullptr; ++each) {
    const std::string name = *each;
    if (jack_port_t* port = jack_port_by_name(client, name.c_str()))
      inputs.push_back({name.substr(0, name.find(':')), port});
  }
  return inputs;
}

std::vector<JackInput> jack_inputs(jack_client_t* client, const std::string& device) {
  std::vector<JackInput> inputs = jack_inputs(client);
  std::erase_if(inputs, [&](const JackInput& input) { return input.device != device; });
  return inputs;
}

Wiring jack_wiring(std::span<const JackInput> inputs) {
  std::vector<std::string> names;
  for (const JackInput& input : inputs) names.emplace_back(jack_port_short_name(input.port));
  return named_wiring(names);
}

/// At least the cycle being filled, since a port need report none.
Seconds jack_latency(jack_client_t* client, jack_port_t* port) {
  jack_latency_range_t range{};
  jack_port_get_latency_range(port, JackPlaybackLatency, &range);
  return Seconds{1.0 * std::max(range.max, jack_get_buffer_size(client)) / jack_get_sample_rate(client)};
}

class JackConnection final : public Connection {
 public:
  /// It is in `open` for its life.
  explicit JackConnection(std::vector<JackConnection*>& open) : open_(open) { open.push_back(this); }
  ~JackConnection() override {
    client_.reset();
    std::erase(open_, this);
  }

  /// Null once the server has gone. The client is closed then, because the library would free it by itself
  /// when the next one opens.
  jack_client_t* live_client() {
    if (server_gone_) client_.reset();
    return client_.get();
  }

  Result<> start(const std::string& device, int mixed) {
    client_ = join_jack();
    jack_client_t* client = client_.get();
    if (client == nullptr) return Error(ErrorCode::device, "the JACK server has gone");
    jack_on_shutdown(client, &on_shutdown, this);
    const std::vector<JackInput> inputs = jack_inputs(client, device);
    if (inputs.empty()) return Error(ErrorCode::device, "its ports have gone");

    const ChannelMap map = map_channels(jack_wiring(inputs), mixed);
    const int channels = map.rendered;
    for (int i = 0; i < channels; ++i) {
      const std::string name = "out_" + std::to_string(i);
      outputs_[i] = jack_port_register(client, name.c_str(), JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
      if (outputs_[i] == nullptr) return Error(ErrorCode::device, "the JACK server has no room for a port");
      targets_[i] = inputs[map.places[i]].port;
    }
    rate_ = jack_get_sample_rate(client);
    // Our own ports are in the renderer's order, and the connections do the rest.
    feed.set_format(static_cast<int>(rate_), map_channels(wav_wiring(channels), channels));
    latency = jack_latency(client, inputs[0].port);
    listener_client_ = client;
    jack_set_process_callback(client, &on_sound, this);
    jack_set_xrun_callback(client, &on_xrun, this);
    jack_set_sample_rate_callback(client, &on_rate, this);
    jack_set_port_registration_callback(client, &on_port, this);
    if (jack_activate(client) != 0) return Error(ErrorCode::device, "the JACK server refuses the client");
    for (int i = 0; i < channels; ++i) {
      const int error = jack_connect(client, jack_port_name(outputs_[i]), jack_port_name(targets_[i]));
      // A patchbay may have been quicker.
      if (error != 0 && error != EEXIST) return Error(ErrorCode::device, "its ports cannot be connected");
    }
    return {};
  }

 private:
  static constexpr int most_channels = limits::channels;
  static constexpr jack_nframes_t most_frames = 8192;  // At a time.

  static JackConnection& self(void* user) { return *static_cast<JackConnection*>(user); }

  static int on_sound(jack_nframes_t frames, void* user) noexcept MIXTIDE_NONBLOCKING {
    JackConnection& it = self(user);
    const int channels = it.feed.channels();
    for (jack_nframes_t done = 0; done < frames; done += most_frames) {
      const jack_nframes_t count = std::min(frames - done, most_frames);
      it.feed.fill(it.interleaved_.data(), count, it.late_.exchange(false));
      for (int channel = 0; channel < channels; ++channel) {
        float* output = static_cast<float*>(jack_port_get_buffer(it.outputs_[channel], frames)) + done;
        for (jack_nframes_t i = 0; i < count; ++i) output[i] = it.interleaved_[i * channels + channel];
      }
    }
    return 0;
  }

  // The next four run on the client's listener, which is older than what start() sets, so they use atomics.
  static int on_xrun(void* user) {
    self(user).late_ = true;
    return 0;
  }

  static int on_rate(jack_nframes_t rate, void* user) {
    if (rate != self(user).rate_) self(user).feed.lose(Loss::changed);
    return 0;
  }

  /// Only a port's end is a loss: a user may patch the sound elsewhere.
  static void on_port(jack_port_id_t id, int registered, void* user) {
    const jack_port_t* port = registered != 0 ? nullptr : jack_port_by_id(self(user).listener_client_, id);
    for (const auto& target : self(user).targets_)
      if (port != nullptr && port == target) self(user).feed.lose(Loss::gone);
  }

  static void on_shutdown(void* user) {
    self(user).server_gone_ = true;
    self(user).feed.lose(Loss::gone);
  }

  std::vector<JackConnection*>& open_;
  JackClient client_;
  std::array<jack_port_t*, most_channels> outputs_{};
  std::array<float, most_channels * most_frames> interleaved_{};
  std::atomic<jack_client_t*> listener_client_{nullptr};
  std::array<std::atomic<jack_port_t*>, most_channels> targets_{};
  std::atomic<jack_nframes_t> rate_{0};
  std::atomic<bool> late_{false};
  std::atomic<bool> server_gone_{false};
};

class JackBackend final : public Backend {
 public:
  Result<std::vector<DeviceInfo>> list() override {
    JackClient visitor;
    jack_client_t* client = any_client(visitor);
    std::vector<DeviceInfo> devices;
    if (client == nullptr) return devices;

    for (const auto& [name, port] : jack_inputs(client)) {
      auto device = std::ranges::find(devices, name, &DeviceInfo::name);
      if (device == devices.end())
        device = devices.insert(device, {.name = name,
                                         .api = "JACK Audio Connection Kit",
                                         .rate = static_cast<int>(jack_get_sample_rate(client)),
                                         .latency = jack_latency(client, port),
                                         .is_default = (jack_port_flags(port) & JackPortIsPhysical) != 0});
      ++device->channels;
    }
    return devices;
  }

  Wiring wiring(const DeviceInfo& device) override {
    JackClient visitor;
    jack_client_t* client = any_client(visitor);
    return client != nullptr ? jack_wiring(jack_inputs(client, device.name)) : Wiring();
  }

  /// The rate and the cycle are the server's.
  Result<std::unique_ptr<Connection>> open(const DeviceInfo& device, const OutputFormat& mix,
                                           int /*buffer*/) override {
    live_client();
    auto connection = std::make_unique<JackConnection>(open_);
    if (const Result<> started = connection->start(device.name, mix.channels); !started)
      return started.error();
    return std::unique_ptr<Connection>(std::move(connection));
  }

 private:
  /// Closes the clients of a server that has gone, and gives one that is left, or null.
  jack_client_t* live_client() {
    jack_client_t* found = nullptr;
    for (JackConnection* connection : open_)
      if (jack_client_t* client = connection->live_client()) found = client;
    return found;
  }

  /// A connection's client, or else a new one that `visitor` owns. Null if no server runs.
  jack_client_t* any_client(JackClient& visitor) {
    if (jack_client_t* client = live_client()) return client;
    visitor = join_jack();
    return visitor.get();
  }

  std::vector<JackConnection*> open_;
};

}  // namespace

std::unique_ptr<Backend> jack_backend() {
  return std::make_unique<JackBackend>();
}

}  // namespace mixtide::detail
