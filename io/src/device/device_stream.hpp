#pragma once

#include "io/src/device/drivers.hpp"

namespace mixtide::detail {

/// An open device as its user holds it. No call blocks on the driver: it closes on the drivers' worker.
class DeviceStream {
 public:
  using Clock = Drivers::Clock;

  /// `opened` is a time before the first callback.
  DeviceStream(Drivers& drivers, DeviceInfo device, std::unique_ptr<Connection> connection,
               Clock::time_point opened, std::size_t default_mark)
      : drivers_(drivers),
        device_(std::move(device)),
        connection_(std::move(connection)),
        opened_(opened),
        default_mark_(default_mark) {}

  /// Takes the renderer back from the feed.
  ~DeviceStream() {
    feed().take_back();
    // Closing drops what the driver holds, so a fade is first given the time to be heard.
    const auto drain = std::chrono::duration_cast<Clock::duration>(feed().faded_out() ? lag() : Seconds{0});
    drivers_.close(std::move(connection_), drivers_.now() + drain);
  }

  Feed& feed() const { return connection_->feed; }
  Seconds lag() const { return connection_->lag(); }
  Clock::duration age() const { return drivers_.now() - opened_; }
  const std::string& name() const { return device_.name; }

  /// Whether the system's default is another than when this was opened.
  bool default_has_changed() const { return drivers_.poll_default() != default_mark_; }

  DeviceStatus status() const {
    return {.state = DeviceState::running,
            .name = name(),
            .rate = feed().format().rate,
            .channels = feed().channels(),
            .buffer = feed().buffer(),
            .latency = connection_->latency,
            .xruns = feed().xruns(),
            .load = feed().load()};
  }

  /// Whether it takes sound as fast as it is given, as ALSA's `null` does. A real device runs ahead only by
  /// what it buffers.
  bool keeps_no_time() const {
    const Seconds taken{static_cast<double>(feed().taken()) / feed().format().rate};
    return taken > 2 * (age() + lag()) + Seconds{0.5};
  }

 private:
  Drivers& drivers_;
  DeviceInfo device_;
  std::unique_ptr<Connection> connection_;
  Clock::time_point opened_;
  std::size_t default_mark_;
};

}  // namespace mixtide::detail
