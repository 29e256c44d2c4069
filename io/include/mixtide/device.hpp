#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <mixtide/export.h>
#include <mixtide/result.hpp>
#include <mixtide/units.hpp>

namespace mixtide {

/// A sound device that can play.
struct DeviceInfo {
  int index = 0;
  std::string name{};
  std::string api{};   ///< "ALSA", "JACK Audio Connection Kit" and so on.
  int channels = 0;    ///< The most it takes.
  int rate = 0;        ///< Its own rate, in Hz.
  Seconds latency{0};  ///< The lowest that it recommends.
  bool is_default = false;
};

/// The output devices there are now.
MIXTIDE_API Result<std::vector<DeviceInfo>> list_devices();

/// Where an engine's sound is going.
enum class DeviceState {
  none,       ///< The engine has host or offline output.
  running,    ///< To a device.
  silent,     ///< Nowhere: there is no device. Time keeps moving, and the engine keeps looking for one.
  suspended,  ///< Nowhere, on request. Time stands still.
};

/// An engine's output as it stands.
struct DeviceStatus {
  DeviceState state = DeviceState::none;
  std::string name{};  ///< Of the running device, as are the next four.
  int rate = 0;
  int channels = 0;
  int buffer = 0;           ///< Frames in the latest callback.
  Seconds latency{0};       ///< From the callback to the speaker, as the driver reports it.
  std::uint64_t xruns = 0;  ///< Callbacks that came too late, since the engine opened.
  float load = 0;           ///< The share of real time spent rendering, lately; 1 is all of it.
};

}  // namespace mixtide
