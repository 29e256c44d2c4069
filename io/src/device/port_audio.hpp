#pragma once

#include <portaudio.h>

#include <memory>
#include <vector>

#include <mixtide/device.hpp>

#include "io/src/platform/platform.hpp"

/// A function of one PortAudio's own copy of the library: `MIXTIDE_PA(audio, Pa_StartStream)(stream)`.
#define MIXTIDE_PA(audio, function) (reinterpret_cast<decltype(&(function))>((audio).copy().find(#function)))

namespace mixtide::detail {

/// PortAudio from Pa_Initialize() to Pa_Terminate(), for one user, with the devices there were at its start.
/// Starting and ending one can block for ever, so both belong on a Background thread.
class PortAudio {
 public:
  static Result<std::unique_ptr<PortAudio>> start();
  PortAudio(const PortAudio&) = delete;
  PortAudio& operator=(const PortAudio&) = delete;
  ~PortAudio();

  PortAudioCopy& copy() const { return copy_; }
  /// The output devices, as list_devices() gives them.
  std::vector<DeviceInfo> devices() const;
  /// PortAudio's number for one of them, or paNoDevice if it is taken.
  PaDeviceIndex locate(const DeviceInfo& device) const;
  /// What went wrong, in the driver's words where it has any.
  std::string describe(PaError error) const;
  /// Leaves the library as it is for good, because a stream in it could not be closed. That stream may still
  /// call back, so `callback_data` is kept for good too.
  void abandon(std::shared_ptr<void> callback_data);

  /// Keeps a device in every list for as long as the result is kept.
  static std::shared_ptr<void> mark_in_use(const DeviceInfo& device);

 private:
  explicit PortAudio(PortAudioCopy& copy) : copy_(copy) {}
  DeviceInfo info(PaDeviceIndex index) const;

  PortAudioCopy& copy_;
  bool initialized_ = false;
  bool abandoned_ = false;
};

}  // namespace mixtide::detail
