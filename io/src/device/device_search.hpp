#pragma once

#include <optional>
#include <string>

#include "io/src/device/device_stream.hpp"

namespace mixtide::detail {

/// What to open.
struct StreamRequest {
  std::string device;     ///< An index, a name or part of one; empty for the default.
  int buffer = 0;         ///< Frames per callback; 0 leaves it to the device.
  OutputFormat mix{};     ///< The mixer's own rate and channels.
  std::string current{};  ///< A device that the caller is on already, and that is not opened again.
};

/// How one try at opening a device ended.
struct Opening {
  Result<std::unique_ptr<DeviceStream>> stream;  ///< Null if the request means its `current` device.
  bool found = false;                            ///< Whether the device was there.

  Opening(Error error, bool was_found = false) : stream(std::move(error)), found(was_found) {}
  Opening(std::unique_ptr<DeviceStream> opened) : stream(std::move(opened)), found(true) {}
};

/// The layout of the device that `wanted` means. Stereo if that is missing or does not answer.
Speakers speakers_of_device(Drivers& drivers, const std::string& wanted);

/// Tries a device again and again, less often as time goes by. Whatever opens after it is dropped is closed.
class DeviceSearch {
 public:
  using Clock = Drivers::Clock;

  /// The first try begins after `delay`.
  DeviceSearch(Drivers& drivers, StreamRequest request, Clock::duration delay = {})
      : drivers_(&drivers), request_(std::move(request)), next_try_(drivers.now() + delay) {}

  /// Starts a try if one is due, and gives the outcome of one that has ended. Never blocks.
  std::optional<Opening> poll();
  /// Waits for an outcome. Past `patience` it gives an error, and the try goes on.
  Opening await(Clock::duration patience);

 private:
  /// Whether the stream that has opened has been watched for long enough. One that fails becomes an error.
  bool trial_over();

  Drivers* drivers_;
  StreamRequest request_;
  Clock::time_point next_try_;
  std::chrono::milliseconds pause_{100};
  std::future<Opening> try_;
  std::optional<Opening> opening_;
  std::optional<Clock::time_point> first_callback_;
};

}  // namespace mixtide::detail
