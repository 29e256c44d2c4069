#pragma once

#include <memory>
#include <string>

#include <mixtide/device.hpp>

#include "io/src/device/background.hpp"
#include "io/src/device/feed.hpp"

namespace mixtide::detail {

/// What to open.
struct StreamRequest {
  std::string device;
  int buffer = 0;
  int rate = 0;
  std::string
      current{};  ///< The name of a device that the caller is on already, and that is not opened again.
};

/// A PortAudio stream that is calling its feed. Only open() blocks; a stream closes in the background.
class DeviceStream {
 public:
  /// Background thread. Gives null if the request means its `current` device. `found` is set if the device
  /// exists, whether or not it opens.
  static Result<std::unique_ptr<DeviceStream>> open(const StreamRequest& request,
                                                    const Background& background, bool& found);
  DeviceStream(const DeviceStream&) = delete;
  DeviceStream& operator=(const DeviceStream&) = delete;
  /// Takes the renderer back from the feed.
  ~DeviceStream();

  const DeviceInfo& device() const { return device_; }
  Feed& feed() const { return *feed_; }
  /// As the driver reports it.
  Seconds latency() const { return latency_; }
  /// How long a sample can take to be heard, and so the longest wait for a healthy stream's next callback.
  Seconds lag() const;
  /// Whether the driver has said that the stream is over. A frozen one says nothing.
  bool broken() const;

 private:
  struct Driver;
  DeviceStream(DeviceInfo device, Background background);
  Result<> start(const StreamRequest& request);

  DeviceInfo device_;
  Background background_;
  std::shared_ptr<Feed> feed_ = std::make_shared<Feed>();
  std::unique_ptr<Driver> driver_;
  std::shared_ptr<void> in_use_;
  Seconds latency_{0};
};

}  // namespace mixtide::detail
