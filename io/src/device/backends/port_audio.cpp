// Every device that PortAudio has, but for JACK's: it cannot survive the end of a JACK server that it plays
// on.
#include <portaudio.h>

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include <mixtide/limits.hpp>

#include "io/src/device/backend.hpp"
#include "io/src/device/backends/sound_system.hpp"

namespace mixtide::detail {
namespace {

/// What went wrong, in the driver's words where it has any.
Error port_audio_error(PaError error, const std::string& context = "") {
  const char* text = error == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText : nullptr;
  return {ErrorCode::device, context + (text != nullptr && *text != '\0' ? text : Pa_GetErrorText(error))};
}

/// Best first: the mix as it is, then what needs resampling, then the device's own channels, then stereo.
std::vector<OutputFormat> formats_to_try(const DeviceInfo& device, const OutputFormat& mix) {
  std::vector<OutputFormat> formats;
  for (const int channels : {mix.channels, limits::channels, 2})
    for (const int rate : {mix.rate, device.rate})
      if (const OutputFormat format{rate, std::min(channels, device.channels)};
          std::ranges::find(formats, format) == formats.end())
        formats.push_back(format);
  return formats;
}

class PortAudioConnection final : public Connection {
 public:
  /// It is in `open` for as long as it has a stream.
  explicit PortAudioConnection(std::vector<PortAudioConnection*>& open) : open_(open) {
    open.push_back(this);
  }
  ~PortAudioConnection() override { close(); }

  PaError start(const DeviceInfo& device, PaDeviceIndex index, const OutputFormat& mix, int buffer) {
    PaError error = paNoError;
    for (const OutputFormat& format : formats_to_try(device, mix)) {
      const ChannelMap map = map_channels(sound_system::wiring(device.name, format.channels), mix.channels);
      // ALSA adds the period being filled, so asking for one gives double buffering.
      const double wanted = buffer > 0 ? 1.0 * buffer / format.rate : device.latency.count();
      const PaStreamParameters output{index, map.streamed, paFloat32, wanted, nullptr};
      PaStream* stream = nullptr;
      // The clip flag only concerns conversion to integers, where going without would wrap a loud sample.
      error = Pa_OpenStream(&stream, nullptr, &output, format.rate, buffer, paDitherOff, &on_sound, &feed);
      if (error != paNoError) continue;

      stream_ = stream;
      const PaStreamInfo& info = *Pa_GetStreamInfo(stream);
      feed.set_format(static_cast<int>(std::lround(info.sampleRate)), map);
      latency = Seconds{info.outputLatency};
      Pa_SetStreamFinishedCallback(stream, [](void* user) { static_cast<Feed*>(user)->lose(Loss::gone); });
      sound_system::ask_for_real_time(stream, Pa_GetHostApiInfo(Pa_GetDeviceInfo(index)->hostApi)->type);
      return Pa_StartStream(stream);
    }
    return error;
  }

  void close() {
    std::erase(open_, this);
    if (stream_ == nullptr) return;
    // Not Pa_AbortStream(), which cancels ALSA's thread wherever it is, with whatever locks it holds.
    Pa_StopStream(stream_);
    Pa_CloseStream(std::exchange(stream_, nullptr));
  }

 private:
  static int on_sound(const void*, void* output, unsigned long frames, const PaStreamCallbackTimeInfo*,
                      PaStreamCallbackFlags flags, void* user) noexcept MIXTIDE_NONBLOCKING {
    static_cast<Feed*>(user)->fill(static_cast<float*>(output), static_cast<Frames>(frames),
                                   (flags & paOutputUnderflow) != 0);
    return paContinue;
  }

  std::vector<PortAudioConnection*>& open_;
  PaStream* stream_ = nullptr;
};

class PortAudioBackend final : public Backend {
 public:
  Result<std::vector<DeviceInfo>> list() override {
    sound_system::prepare_thread();
    if (const PaError error = rescan(); error != paNoError)
      return port_audio_error(error, "cannot look for sound devices: ");
    std::vector<DeviceInfo> devices;
    for (PaDeviceIndex index = 0; initialized_ && index < Pa_GetDeviceCount(); ++index) {
      const PaDeviceInfo& device = *Pa_GetDeviceInfo(index);
      const PaHostApiInfo& api = *Pa_GetHostApiInfo(device.hostApi);
      if (device.maxOutputChannels <= 0 || !sound_system::is_wanted(api.type)) continue;
      devices.push_back({.index = index,
                         .name = device.name,
                         .api = api.name,
                         .channels = device.maxOutputChannels,
                         .rate = static_cast<int>(std::lround(device.defaultSampleRate)),
                         .latency = Seconds{device.defaultLowOutputLatency},
                         .is_default = index == default_device()});
    }
    return listed_ = devices;
  }

  Wiring wiring(const DeviceInfo& device) override {
    return sound_system::wiring(device.name, device.channels);
  }

  Result<std::unique_ptr<Connection>> open(const DeviceInfo& device, const OutputFormat& mix,
                                           int buffer) override {
    const auto own = std::ranges::find_if(
        listed_, [&](const DeviceInfo& each) { return each.name == device.name && each.api == device.api; });
    auto connection = std::make_unique<PortAudioConnection>(open_);
    if (const PaError error = connection->start(device, own->index, mix, buffer); error != paNoError)
      return port_audio_error(error);
    return std::unique_ptr<Connection>(std::move(connection));
  }

  std::string default_id() override { return sound_system::default_id(); }

 private:
  /// PortAudio's own default on Windows is MME's, if it was built with that.
  static PaDeviceIndex default_device() {
    const PaHostApiIndex wasapi = Pa_HostApiTypeIdToHostApiIndex(paWASAPI);
    return wasapi >= 0 ? Pa_GetHostApiInfo(wasapi)->defaultOutputDevice : Pa_GetDefaultOutputDevice();
  }

  /// PortAudio renews its list only by terminating, which closes every stream. So while any is open, that is
  /// done only if the system's own list has changed.
  PaError rescan() {
    // PortAudio joins any JACK server that it finds, and aborts if that ends before or during Pa_Terminate().
    if (initialized_ && Pa_HostApiTypeIdToHostApiIndex(paJACK) >= 0) return paNoError;
    std::string names = sound_system::device_names();
    if (!open_.empty() && names == names_) return paNoError;
    names_ = std::move(names);

    Seconds lag{0};
    for (PortAudioConnection* connection : open_) {
      connection->feed.lose(Loss::changed);
      lag = std::max(lag, connection->lag());
    }
    std::this_thread::sleep_for(2 * lag);  // For the fades to be rendered, and then heard.
    while (!open_.empty()) open_.back()->close();

    if (std::exchange(initialized_, false)) Pa_Terminate();
    if (!sound_system::is_configured()) return paNoError;
    const PaError error = Pa_Initialize();
    initialized_ = error == paNoError;
    return error;
  }

  bool initialized_ = false;
  std::string names_;               // The system's list at the latest scan.
  std::vector<DeviceInfo> listed_;  // With PortAudio's indices.
  std::vector<PortAudioConnection*> open_;
};

}  // namespace

std::unique_ptr<Backend> port_audio_backend() {
  return std::make_unique<PortAudioBackend>();
}

}  // namespace mixtide::detail
