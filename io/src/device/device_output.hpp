#pragma once

#include "io/src/device/device_news.hpp"
#include "io/src/device/device_search.hpp"
#include "io/src/device/silent_output.hpp"

namespace mixtide::detail {

/// Keeps a renderer running: into a device when there is one, and into nothing while it looks for one. Its
/// job, the supervisor, watches the stream or stands in for it. Nothing here calls a backend, so nothing here
/// can get stuck. Any thread may call it.
class DeviceOutput {
 public:
  /// With no device and none named it succeeds, silent, with a `device_lost` event ready. The renderer's
  /// output must still be the request's `mix`. `drivers` are the system's unless given.
  static Result<std::unique_ptr<DeviceOutput>> open(Renderer& renderer, PlaybackClock& clock,
                                                    StreamRequest request, Drivers* drivers);
  /// Fades out. Returns within 2 s whatever the server does, and nothing touches the renderer afterwards.
  ~DeviceOutput();

  DeviceStatus status() const { return news_.status(); }
  /// Waits for the new device. On failure nothing changes. While suspended it picks the device to resume on.
  Result<> switch_to(const std::string& device);
  /// Fades out, stops the clock and closes the device.
  void suspend();
  /// Waits for the device, 2 s at most, and otherwise goes on silently.
  void resume();
  /// What has happened since the last call, or the latest 64 of it. Never waits for a driver.
  std::vector<Event> take_events() { return news_.take_events(); }

 private:
  using Clock = Worker::Clock;

  DeviceOutput(Renderer& renderer, PlaybackClock& clock, StreamRequest request, Drivers& drivers);
  Clock::duration supervise();
  void watch();
  void look();
  Result<> play_on(Opening opening, bool fade_in);
  void keep_time_for_device();
  void go_silent(DeviceSearch search, Clock::time_point since);
  void report_loss(const std::string& cause);
  void let_go();
  void drop_stream();
  void publish();

  Renderer& renderer_;
  PlaybackClock& clock_;
  Drivers& drivers_;
  DeviceNews news_;
  std::mutex call_mutex_;  // One switch, suspend or resume at a time. Taken before the next.
  std::mutex mutex_;       // For all below. Never held while waiting for a device to open.

  StreamRequest request_;
  OutputFormat format_;                   // The renderer's.
  std::unique_ptr<DeviceStream> stream_;  // This has the renderer, or the next, or nobody while suspended.
  std::optional<SilentOutput> silence_;
  std::optional<DeviceSearch> search_;  // Beside silence, if the device is missing.
  DeviceStatus timeless_;               // Beside silence, if the device keeps no time.
  bool suspended_ = false;
  bool in_outage_ = false;  // A loss has been reported, and its end has not.
  std::string complaint_;   // The latest cause reported, so that it is not repeated.
  std::uint64_t earlier_xruns_ = 0;
  Frames taken_ = 0;
  int quiet_rounds_ = 0;
  Clock::time_point last_heard_;
  Worker worker_;
};

}  // namespace mixtide::detail
