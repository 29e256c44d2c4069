#include "io/src/device/device_search.hpp"

#include <fmt/core.h>

#include <mixtide/limits.hpp>

#include "io/src/device/device_choice.hpp"

namespace mixtide::detail {
namespace {

using namespace std::chrono_literals;

/// How long a new stream plays silence, so that one that keeps no time shows it before it can run the clock.
constexpr auto trial_time = 20ms;

Opening refusal(const std::string& device, const std::string& cause) {
  return {Error(ErrorCode::device, fmt::format("cannot open sound device \"{}\": {}", device, cause)), true};
}

/// On the drivers' worker.
Opening open_stream(Drivers& drivers, const Drivers::Scan& scan, const StreamRequest& request) {
  const Result<DeviceInfo> device = choose_device(scan.devices, request.device);
  if (!device) return device.error();
  if (device->name == request.current) return std::unique_ptr<DeviceStream>();

  const auto opened = drivers.now();
  auto connection = scan.owners[device->index]->open(*device, request.mix, request.buffer);
  if (!connection) return refusal(device->name, connection.error().message());
  if (const int rate = (*connection)->feed.format().rate; rate < limits::min_rate || rate > limits::max_rate)
    return refusal(device->name, fmt::format("its rate of {} Hz is outside {} to {}", rate, limits::min_rate,
                                             limits::max_rate));
  return std::make_unique<DeviceStream>(drivers, *device, *std::move(connection), opened, scan.default_mark);
}

}  // namespace

Speakers speakers_of_device(Drivers& drivers, const std::string& wanted) {
  auto layout = drivers.after_scan([wanted](const Drivers::Scan& scan) -> Result<Speakers> {
    const Result<DeviceInfo> device = choose_device(scan.devices, wanted);
    if (!device) return device.error();
    return layout_of(scan.owners[device->index]->wiring(*device));
  });
  if (!drivers.scheduler().wait([&] { return is_ready(layout); }, drivers.now() + server_patience))
    return Speakers::stereo;
  const Result<Speakers> found = layout.get();
  return found ? *found : Speakers::stereo;
}

std::optional<Opening> DeviceSearch::poll() {
  if (!opening_) {
    if (drivers_->now() < next_try_) return std::nullopt;
    if (!try_.valid())
      try_ = drivers_->after_scan([drivers = drivers_, request = request_](const Drivers::Scan& scan) {
        return open_stream(*drivers, scan, request);
      });
    if (!is_ready(try_)) return std::nullopt;
    opening_ = try_.get();
    first_callback_.reset();
  }
  if (opening_->stream && *opening_->stream && !trial_over()) return std::nullopt;
  next_try_ = drivers_->now() + pause_;
  pause_ = std::min(pause_ * 3 / 2, 2000ms);
  return std::exchange(opening_, std::nullopt);
}

bool DeviceSearch::trial_over() {
  const DeviceStream& stream = **opening_->stream;
  if (!first_callback_ && stream.feed().taken() > 0) first_callback_ = drivers_->now();
  if (stream.feed().loss() == Loss::gone || (!first_callback_ && stream.age() > server_patience)) {
    opening_ = refusal(stream.name(), "it does not ask for sound");
    return true;
  }
  return first_callback_ && (stream.keeps_no_time() || drivers_->now() - *first_callback_ >= trial_time);
}

Opening DeviceSearch::await(Clock::duration patience) {
  std::optional<Opening> outcome;
  if (!drivers_->scheduler().wait([&] { return (outcome = poll()).has_value(); }, drivers_->now() + patience))
    return no_answer();
  return *std::move(outcome);
}

}  // namespace mixtide::detail
