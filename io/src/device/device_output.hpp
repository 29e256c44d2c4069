#pragma once

#include <memory>
#include <string>
#include <vector>

#include <mixtide/device.hpp>
#include <mixtide/event.hpp>
#include <mixtide/renderer.hpp>

namespace mixtide::detail {

/// Keeps a renderer running: into a device when there is one, and into nothing while it looks for one.
/// Any thread may call it.
class DeviceOutput {
 public:
  struct Options {
    std::string device;  ///< An index, a name or part of one; empty for the default.
    int buffer = 0;      ///< Frames per callback; 0 leaves it to the device.
    int rate = 48000;    ///< The mixer's. The renderer's output must still be stereo at this rate.
  };

  /// With no device and none named it succeeds, silent, with a `device_lost` event ready.
  static Result<std::unique_ptr<DeviceOutput>> open(Renderer& renderer, Options options);
  /// Fades out. Returns within 2 s whatever the server does, and nothing touches the renderer afterwards.
  ~DeviceOutput();

  DeviceStatus status() const;
  /// Waits for the new device. On failure nothing changes. While suspended it picks the device to resume on.
  Result<> switch_to(const std::string& device);
  /// Fades out, stops the clock and closes the device.
  void suspend();
  /// Waits for the device, 2 s at most, and otherwise goes on silently.
  void resume();
  /// What has happened since the last call, or the latest 64 of it. Never waits for a driver.
  std::vector<Event> take_events();

 private:
  class Supervisor;
  explicit DeviceOutput(std::unique_ptr<Supervisor> supervisor);
  std::unique_ptr<Supervisor> supervisor_;
};

}  // namespace mixtide::detail
