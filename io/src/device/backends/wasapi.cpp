#include <windows.h>

#include <mmdeviceapi.h>

#include <memory>

#include "io/src/device/backends/sound_system.hpp"

namespace mixtide::detail::sound_system {
namespace {

struct Release {
  void operator()(IUnknown* object) const { object->Release(); }
};

/// Null if the audio service cannot be reached. It lasts as long as the drivers' thread, which never ends.
IMMDeviceEnumerator* endpoints() {
  static IMMDeviceEnumerator* found = nullptr;
  if (found == nullptr) {
    prepare_thread();
    CoCreateInstance(__uuidof(MMDeviceEnumerator), nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&found));
  }
  return found;
}

/// Releases the device.
std::string take_id(IMMDevice* device) {
  const std::unique_ptr<IMMDevice, Release> owned(device);
  wchar_t* id = nullptr;
  if (device == nullptr || FAILED(device->GetId(&id))) return {};
  const std::unique_ptr<wchar_t, decltype(&CoTaskMemFree)> text(id, CoTaskMemFree);
  return {reinterpret_cast<const char*>(id), std::wstring_view(id).size() * sizeof(wchar_t)};
}

}  // namespace

// The drivers' thread pumps no messages, so it must not become the single-threaded apartment that PortAudio
// asks for. PortAudio accepts a thread that has chosen already.
void prepare_thread() {
  [[maybe_unused]] static const HRESULT joined = CoInitializeEx(nullptr, COINIT_MULTITHREADED);
}

bool is_configured() {
  return true;
}

// With the default, which PortAudio also reads only once.
std::string device_names() {
  std::string names = default_id();
  IMMDeviceCollection* found = nullptr;
  if (endpoints() == nullptr || FAILED(endpoints()->EnumAudioEndpoints(eRender, DEVICE_STATE_ACTIVE, &found)))
    return names;
  const std::unique_ptr<IMMDeviceCollection, Release> devices(found);
  IMMDevice* device = nullptr;
  for (UINT index = 0; SUCCEEDED(devices->Item(index, &device)); ++index) names += take_id(device);
  return names;
}

// The role is the one that PortAudio takes its default from.
std::string default_id() {
  IMMDevice* device = nullptr;
  if (endpoints() != nullptr) endpoints()->GetDefaultAudioEndpoint(eRender, eMultimedia, &device);
  return take_id(device);
}

// PortAudio gives a stream the usual channel mask for its count.
Wiring wiring(const std::string& /*device*/, int channels) {
  return wav_wiring(channels);
}

// PortAudio has done so.
void ask_for_real_time(PaStream* /*stream*/, PaHostApiTypeId /*api*/) {}

// MME, DirectSound and WDM-KS show the same devices again.
bool is_wanted(PaHostApiTypeId api) {
  return api == paWASAPI;
}

}  // namespace mixtide::detail::sound_system
