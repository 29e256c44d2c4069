#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <vector>

#include "io/src/device/device_stream.hpp"

namespace mixtide::detail {

/// How one try at opening a device ended.
struct Opening {
  Result<std::unique_ptr<DeviceStream>> stream;
  bool found = false;  ///< Whether the device was there.

  Opening(Error error) : stream(std::move(error)) {}
  Opening(Result<std::unique_ptr<DeviceStream>> result, bool was_found)
      : stream(std::move(result)), found(was_found) {}
};

/// Starts one try. If the future is dropped, whatever opens is closed again.
std::future<Opening> try_opening(const StreamRequest& request, const Background& background);

/// Tries a device again and again, less often as time goes by. No call blocks.
class DeviceSearch {
 public:
  using Clock = std::chrono::steady_clock;

  /// `first` may be a try that is already under way.
  DeviceSearch(StreamRequest request, Background background, std::future<Opening> first = {});

  /// Starts a try if one is due, and gives the outcome of any that has ended.
  std::optional<Opening> poll(Clock::time_point now);

 private:
  StreamRequest request_;
  Background background_;
  std::vector<std::future<Opening>> tries_;
  Clock::time_point latest_ = Clock::now();  // When a try last began or ended.
  std::chrono::milliseconds pause_{100};
};

}  // namespace mixtide::detail
