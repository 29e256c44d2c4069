#include "io/src/device/device_stream.hpp"

#include <fmt/core.h>
#include <pa_linux_alsa.h>

#include <cmath>

#include <mixtide/limits.hpp>

#include "io/src/device/device_choice.hpp"
#include "io/src/device/port_audio.hpp"

namespace mixtide::detail {
namespace {

using namespace std::chrono_literals;

int on_callback(const void*, void* output, unsigned long frames, const PaStreamCallbackTimeInfo*,
                PaStreamCallbackFlags flags, void* feed) noexcept MIXTIDE_NONBLOCKING {
  static_cast<Feed*>(feed)->fill(static_cast<float*>(output), static_cast<Frames>(frames),
                                 (flags & paOutputUnderflow) != 0);
  return paContinue;
}

void on_finished(void* feed) noexcept {
  static_cast<Feed*>(feed)->end();
}

/// Best first: the mix as it is, then what needs resampling, then more channels than it has.
std::vector<OutputFormat> formats_to_try(const DeviceInfo& device, int rate) {
  std::vector<OutputFormat> formats;
  for (const int channels : {std::min(device.channels, 2), std::min(device.channels, limits::channels)})
    for (const OutputFormat format : {OutputFormat{rate, channels}, OutputFormat{device.rate, channels}})
      if (std::ranges::find(formats, format) == formats.end()) formats.push_back(format);
  return formats;
}

}  // namespace

/// The part whose calls can block.
struct DeviceStream::Driver {
  std::shared_ptr<Feed> feed;
  std::unique_ptr<PortAudio> audio;
  PaStream* stream = nullptr;
  PaHostApiTypeId api = paInDevelopment;
  bool started = false;

  bool server_gone() const { return api == paJACK && audio->copy().jack_has_gone(); }

  // Stopping a stream whose JACK server has gone takes ten minutes, and closing it fails an assertion.
  ~Driver() {
    if (stream == nullptr) return;
    // Not Pa_AbortStream(), which cancels ALSA's thread wherever it is, with whatever locks it holds.
    const bool stopped =
        !started || (!server_gone() && MIXTIDE_PA(*audio, Pa_StopStream)(stream) == paNoError);
    const bool closable = api != paJACK || (stopped && !server_gone());
    if (!closable || MIXTIDE_PA(*audio, Pa_CloseStream)(stream) != paNoError) audio->abandon(feed);
  }
};

DeviceStream::DeviceStream(DeviceInfo device, Background background)
    : device_(std::move(device)), background_(std::move(background)), driver_(std::make_unique<Driver>()) {
  driver_->feed = feed_;
}

Result<std::unique_ptr<DeviceStream>> DeviceStream::open(const StreamRequest& request,
                                                         const Background& background, bool& found) {
  Result<std::unique_ptr<PortAudio>> audio = PortAudio::start();
  if (!audio) return audio.error();
  const Result<DeviceInfo> device = choose_device((*audio)->devices(), request.device);
  if (!device) return device.error();
  found = true;
  if (device->name == request.current) return std::unique_ptr<DeviceStream>();

  std::unique_ptr<DeviceStream> stream(new DeviceStream(*device, background));
  stream->driver_->audio = *std::move(audio);
  if (const Result<> started = stream->start(request); !started)
    return Error(ErrorCode::device,
                 fmt::format("cannot open sound device \"{}\": {}", device->name, started.error().message()));
  stream->in_use_ = PortAudio::mark_in_use(*device);
  return stream;
}

Result<> DeviceStream::start(const StreamRequest& request) {
  const PortAudio& audio = *driver_->audio;
  const PaDeviceIndex index = audio.locate(device_);
  if (index == paNoDevice) return Error(ErrorCode::device, "it is in use");
  const PaHostApiIndex api = MIXTIDE_PA(audio, Pa_GetDeviceInfo)(index)->hostApi;
  driver_->api = MIXTIDE_PA(audio, Pa_GetHostApiInfo)(api)->type;

  PaStream* stream = nullptr;
  PaError error = paNoError;
  int channels = 0;
  for (const OutputFormat& format : formats_to_try(device_, request.rate)) {
    channels = format.channels;
    // ALSA adds the period being filled, so asking for one gives double buffering.
    const double latency = request.buffer > 0 ? 1.0 * request.buffer / format.rate : device_.latency.count();
    const PaStreamParameters output{index, channels, paFloat32, latency, nullptr};
    // The clip flag only concerns conversion to integers, where going without would wrap a loud sample.
    error = MIXTIDE_PA(audio, Pa_OpenStream)(&stream, nullptr, &output, format.rate, request.buffer,
                                             paDitherOff, &on_callback, feed_.get());
    if (error == paNoError || driver_->server_gone()) break;
  }
  if (error != paNoError) return Error(ErrorCode::device, audio.describe(error));
  driver_->stream = stream;

  const PaStreamInfo& info = *MIXTIDE_PA(audio, Pa_GetStreamInfo)(stream);
  const auto rate = static_cast<int>(std::lround(info.sampleRate));
  if (rate < limits::min_rate || rate > limits::max_rate)
    return Error(ErrorCode::device, fmt::format("its rate of {} Hz is outside {} to {}", rate,
                                                limits::min_rate, limits::max_rate));
  feed_->set_format({rate, channels});
  latency_ = Seconds{info.outputLatency};
  // For JACK, PortAudio leaves out the cycle that is being filled.
  if (driver_->api == paJACK) latency_ = std::max(latency_, device_.latency);
  MIXTIDE_PA(audio, Pa_SetStreamFinishedCallback)(stream, &on_finished);
  if (driver_->api == paALSA) MIXTIDE_PA(audio, PaAlsa_EnableRealtimeScheduling)(stream, 1);
  error = MIXTIDE_PA(audio, Pa_StartStream)(stream);
  if (error != paNoError) return Error(ErrorCode::device, audio.describe(error));
  driver_->started = true;

  const auto deadline = std::chrono::steady_clock::now() + server_patience;
  while (feed_->callbacks() == 0) {
    if (broken() || std::chrono::steady_clock::now() > deadline)
      return Error(ErrorCode::device, "it does not ask for sound");
    std::this_thread::sleep_for(1ms);
  }
  return {};
}

DeviceStream::~DeviceStream() {
  feed_->take_back();
  // Stopping drops what the driver holds, so a fade is first given the time to be heard.
  const Seconds drain = feed_->faded_out() ? lag() : 0s;
  // A bare pointer: should no thread start, leaking the driver is better than blocking on it here.
  background_.run([driver = driver_.release(), drain]() -> Result<> {
    std::this_thread::sleep_for(drain);
    delete driver;
    return {};
  });
}

Seconds DeviceStream::lag() const {
  return latency_ + Seconds{2.0 * feed_->buffer() / feed_->format().rate};
}

bool DeviceStream::broken() const {
  return feed_->ended() || driver_->server_gone();
}

}  // namespace mixtide::detail
