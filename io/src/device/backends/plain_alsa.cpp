// Linux without PortAudio. ALSA is loaded at run time, so that a game links no LGPL library, and starts on a
// machine that has none.
#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>
#include <string_view>

#include <utility>
#include "io/src/device/backend.hpp"
#include "io/src/device/backends/alsa_wiring.hpp"
#include "io/src/platform/platform.hpp"

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define MIXTIDE_ALSA_CALL(name) decltype(&snd_##name) name = find<decltype(&snd_##name)>("snd_" #name)

namespace mixtide::detail {
namespace {

/// The library's calls. It is never unloaded.
struct Alsa {
  template <class Call>
  Call find(const char* name) {
    void* call = library != nullptr ? dlsym(library, name) : nullptr;
    complete = complete && call != nullptr;
    return reinterpret_cast<Call>(call);
  }

  void* library = dlopen("libasound.so.2", RTLD_NOW);
  bool complete = true;
  MIXTIDE_ALSA_CALL(lib_error_set_local);
  MIXTIDE_ALSA_CALL(strerror);
  MIXTIDE_ALSA_CALL(device_name_hint);
  MIXTIDE_ALSA_CALL(device_name_get_hint);
  MIXTIDE_ALSA_CALL(device_name_free_hint);
  MIXTIDE_ALSA_CALL(pcm_set_params);
  MIXTIDE_ALSA_CALL(pcm_get_params);
  MIXTIDE_ALSA_CALL(pcm_writei);
  MIXTIDE_ALSA_CALL(pcm_recover);
  MIXTIDE_ALSA_WIRING_CALLS(MIXTIDE_ALSA_CALL);

  /// Keeps ALSA from printing, on this thread alone.
  void silence() const {
    lib_error_set_local([](const char*, int, const char*, int, const char*, va_list) {});
  }
};

constexpr int usual_period = 512;
constexpr int periods = 4;        // Of a buffer that snd_pcm_set_params() makes.
constexpr int most_listed = 128;  // Channels. Some plugins take any number.

class AlsaConnection final : public Connection {
 public:
  explicit AlsaConnection(const Alsa& alsa) : alsa_(alsa) {}
  ~AlsaConnection() override {
    closing_ = true;
    if (thread_.joinable()) thread_.join();
    if (pcm_ != nullptr) alsa_.pcm_close(pcm_);
  }

  /// Gives ALSA's error, or 0.
  int start(const std::string& name, int rate, const ChannelMap& map, int period) {
    const auto microseconds = static_cast<unsigned>(std::int64_t{1'000'000} * periods * period / rate);
    snd_pcm_uframes_t buffer_frames = 0;
    snd_pcm_uframes_t period_frames = 0;
    int error = alsa_.pcm_open(&pcm_, name.c_str(), SND_PCM_STREAM_PLAYBACK, 0);
    if (error >= 0) {
      error = alsa_.pcm_set_params(pcm_, SND_PCM_FORMAT_FLOAT, SND_PCM_ACCESS_RW_INTERLEAVED, map.streamed,
                                   rate, 1, microseconds);
    }
    if (error >= 0) error = alsa_.pcm_get_params(pcm_, &buffer_frames, &period_frames);
    if (error < 0) return error;
    feed.set_format(rate, map);
    latency = Seconds{static_cast<double>(buffer_frames) / rate};
    samples_.resize(map.streamed * period_frames);
    thread_ = start_quiet_thread("mixtide-alsa", [this] { play(); });
    return 0;
  }

 private:
  void play() {
    alsa_.silence();
    // Without the right to real time, the stream runs all the same.
    const sched_param priority{.sched_priority = 1};
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority);
    const auto frames = static_cast<Frames>(samples_.size() / feed.channels());
    for (bool late = false; !closing_;) {
      feed.fill(samples_.data(), frames, std::exchange(late, false));
      for (Frames done = 0; done < frames && !closing_;) {
        const snd_pcm_sframes_t written =
            alsa_.pcm_writei(pcm_, &samples_[feed.channels() * done], frames - done);
        if (written < 0 && alsa_.pcm_recover(pcm_, static_cast<int>(written), 1) < 0)
          return feed.lose(Loss::gone);
        late = late || written == -EPIPE;
        done += std::max<Frames>(written, 0);
      }
    }
  }

  const Alsa& alsa_;
  snd_pcm_t* pcm_ = nullptr;
  std::vector<float> samples_;
  std::atomic<bool> closing_{false};
  std::thread thread_;
};

class AlsaBackend final : public Backend {
 public:
  Result<std::vector<DeviceInfo>> list() override {
    if (!alsa_.complete) return Error(ErrorCode::device, "ALSA's library, libasound.so.2, cannot be loaded");
    alsa_.silence();
    std::vector<DeviceInfo> devices;
    const auto add = [&](const std::string& name) {
      devices.push_back({.name = name,
                         .api = "ALSA",
                         .channels = static_cast<int>(wiring_of(name, most_listed).size()),
                         .rate = 48000,
                         .latency = Seconds{periods * usual_period / 48000.0},
                         .is_default = devices.empty()});
    };
    add("default");
    void** hints = nullptr;
    if (alsa_.device_name_hint(-1, "pcm", &hints) < 0) return devices;
    for (void* const* hint = hints; *hint != nullptr; ++hint) {
      // These convert the rate and the samples for their cards.
      const std::string name = text(*hint, "NAME");
      if (name.starts_with("plughw:") && text(*hint, "IOID") != "Input") add(name);
    }
    alsa_.device_name_free_hint(hints);
    return devices;
  }

  Wiring wiring(const DeviceInfo& device) override { return wiring_of(device.name, device.channels); }

  Result<std::unique_ptr<Connection>> open(const DeviceInfo& device, const OutputFormat& mix,
                                           int buffer) override {
    const ChannelMap map =
        mix.channels > 2 ? map_channels(wiring_of(device.name, mix.channels), mix.channels) : ChannelMap{};
    auto connection = std::make_unique<AlsaConnection>(alsa_);
    if (const int error = connection->start(device.name, mix.rate, map, buffer > 0 ? buffer : usual_period);
        error < 0)
      return Error(ErrorCode::device, alsa_.strerror(error));
    return std::unique_ptr<Connection>(std::move(connection));
  }

 private:
  Wiring wiring_of(const std::string& name, int channels) const {
    const Wiring asked = alsa_wiring(alsa_, name, channels);
    return asked.empty() ? usual_alsa_wiring(2) : asked;
  }

  std::string text(const void* hint, const char* key) const {
    const std::unique_ptr<char, void (*)(void*)> found(alsa_.device_name_get_hint(hint, key), std::free);
    return found ? found.get() : "";
  }

  Alsa alsa_;
};

}  // namespace

std::unique_ptr<Backend> plain_alsa_backend() {
  return std::make_unique<AlsaBackend>();
}

}  // namespace mixtide::detail
