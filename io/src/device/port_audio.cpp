#include "io/src/device/port_audio.hpp"

#include <alsa/asoundlib.h>
#include <pa_jack.h>

#include <cmath>

#include "io/src/device/background.hpp"
#include "io/src/device/device_choice.hpp"

namespace mixtide::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Bounds the threads and copies that pile up behind a frozen server.
constexpr int max_users = 64;

struct Shared {
  std::mutex mutex;
  std::condition_variable turn_ended;
  Clock::time_point turn_expires{};
  int users = 0;
  std::vector<PortAudioCopy*> idle;
  std::vector<PortAudioCopy*> all;  // With the next, shows a leak checker that what is abandoned is meant.
  std::vector<std::shared_ptr<void>> abandoned;
  std::vector<std::weak_ptr<DeviceInfo>> in_use;
};

/// Never destroyed: a stuck thread may wake while the process exits.
Shared& shared() {
  static auto* const state = new Shared;
  return *state;
}

/// One copy at a time starts or ends, since that reads and frees ALSA's global configuration. A turn expires:
/// one that lasts so long is waiting for a server, and is past that part.
class Turn {
 public:
  Turn() {
    std::unique_lock lock(shared().mutex);
    while (Clock::now() < shared().turn_expires)
      shared().turn_ended.wait_until(lock, Clock::time_point(shared().turn_expires));
    shared().turn_expires = expires_ = Clock::now() + std::chrono::seconds(3);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::lock_guard lock(shared().mutex);
    if (shared().turn_expires == expires_) shared().turn_expires = {};
    shared().turn_ended.notify_all();
  }

 private:
  Clock::time_point expires_;
};

Result<PortAudioCopy*> borrow_copy() {
  Shared& state = shared();
  const std::lock_guard lock(state.mutex);
  if (state.users >= max_users)
    return Error(ErrorCode::device, "too many sound devices are open or waiting for a server");
  if (state.idle.empty()) {
    Result<PortAudioCopy*> loaded = PortAudioCopy::load();
    if (!loaded) return loaded;
    state.all.push_back(*loaded);
    state.idle.reserve(state.all.size());
    state.idle.push_back(*loaded);
  }
  PortAudioCopy* copy = state.idle.back();
  state.idle.pop_back();
  ++state.users;
  return copy;
}

}  // namespace

Result<std::unique_ptr<PortAudio>> PortAudio::start() {
  const Result<PortAudioCopy*> copy = borrow_copy();
  if (!copy) return copy.error();
  std::unique_ptr<PortAudio> audio(new PortAudio(**copy));
  if (const auto set_name = MIXTIDE_PA(*audio, PaJack_SetClientName)) set_name("Mixtide");
  const Turn turn;
  // PortAudio reads a configuration that is already loaded without taking ALSA's lock. This takes it, and so
  // sees all that an expired turn wrote. If it fails, PortAudio meets the same failure and reports it.
  snd_config_update();
  if (const PaError error = audio->copy_.initialize(); error != paNoError)
    return Error(ErrorCode::device, "cannot look for sound devices: " + audio->describe(error));
  audio->initialized_ = true;
  return audio;
}

PortAudio::~PortAudio() {
  if (initialized_) {
    const Turn turn;
    if (abandoned_ || copy_.jack_has_gone()) {
      copy_.leave_jack();
    } else {
      MIXTIDE_PA(*this, Pa_Terminate)();
    }
  }
  const std::lock_guard lock(shared().mutex);
  --shared().users;
  if (!abandoned_ && !copy_.jack_has_gone()) shared().idle.push_back(&copy_);
}

DeviceInfo PortAudio::info(PaDeviceIndex index) const {
  const PaDeviceInfo& device = *MIXTIDE_PA(*this, Pa_GetDeviceInfo)(index);
  return {.name = device.name,
          .api = MIXTIDE_PA(*this, Pa_GetHostApiInfo)(device.hostApi)->name,
          .channels = device.maxOutputChannels,
          .rate = static_cast<int>(std::lround(device.defaultSampleRate)),
          .latency = Seconds{device.defaultLowOutputLatency},
          .is_default = index == MIXTIDE_PA(*this, Pa_GetDefaultOutputDevice)()};
}

std::vector<DeviceInfo> PortAudio::devices() const {
  std::vector<DeviceInfo> found;
  for (PaDeviceIndex index = 0; index < MIXTIDE_PA(*this, Pa_GetDeviceCount)(); ++index)
    if (DeviceInfo device = info(index); device.channels > 0) found.push_back(std::move(device));

  std::vector<DeviceInfo> in_use;
  const std::lock_guard lock(shared().mutex);
  for (const auto& mark : shared().in_use)
    if (const auto device = mark.lock()) in_use.push_back(*device);
  return complete_device_list(std::move(found), std::move(in_use));
}

PaDeviceIndex PortAudio::locate(const DeviceInfo& device) const {
  for (PaDeviceIndex index = 0; index < MIXTIDE_PA(*this, Pa_GetDeviceCount)(); ++index) {
    const DeviceInfo other = info(index);
    if (other.channels > 0 && other.name == device.name && other.api == device.api) return index;
  }
  return paNoDevice;
}

std::string PortAudio::describe(PaError error) const {
  if (error == paUnanticipatedHostError) {
    const char* text = MIXTIDE_PA(*this, Pa_GetLastHostErrorInfo)()->errorText;
    if (text != nullptr && *text != '\0') return text;
  }
  return MIXTIDE_PA(*this, Pa_GetErrorText)(error);
}

void PortAudio::abandon(std::shared_ptr<void> callback_data) {
  abandoned_ = true;
  const std::lock_guard lock(shared().mutex);
  shared().abandoned.push_back(std::move(callback_data));
}

std::shared_ptr<void> PortAudio::mark_in_use(const DeviceInfo& device) {
  auto mark = std::make_shared<DeviceInfo>(device);
  const std::lock_guard lock(shared().mutex);
  std::erase_if(shared().in_use, [](const auto& old) { return old.expired(); });
  shared().in_use.push_back(mark);
  return mark;
}

}  // namespace mixtide::detail
