#include "io/src/device/drivers.hpp"

#include <utility>
#include "io/src/build_options.hpp"

namespace mixtide::detail {

Drivers::Drivers(Scheduler& scheduler, std::vector<std::unique_ptr<Backend>> backends)
    : scheduler_(scheduler),
      backends_(std::move(backends)),
      worker_(scheduler, "mixtide-driver", [this] { return run_next(); }) {}

Drivers& Drivers::system() {
  static Drivers* const drivers = [] {
    std::vector<std::unique_ptr<Backend>> backends;
    // First, so that it has closed a dead server's clients before PortAudio looks for a server.
    if constexpr (with_jack) backends.push_back(jack_backend());
    if constexpr (with_portaudio) backends.push_back(port_audio_backend());
    if constexpr (with_device && !with_portaudio) backends.push_back(plain_alsa_backend());
    return new Drivers(Scheduler::system(), std::move(backends));
  }();
  return *drivers;
}

void Drivers::close(std::unique_ptr<Connection> connection, Clock::time_point when) noexcept {
  try {
    post([closing = connection.release()] { delete closing; }, when);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a leak is better than closing it here.
  }
}

void Drivers::post(std::function<void()> run, Clock::time_point due) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back({std::move(run), due});
  ++unfinished_;
  worker_.wake();
}

Drivers::Clock::duration Drivers::run_next() {
  std::unique_lock lock(mutex_);
  if (tasks_.empty()) return Worker::until_woken;
  if (const auto pause = tasks_.front().due - now(); pause.count() > 0) return pause;
  std::function<void()> run = std::exchange(tasks_.front().run, nullptr);
  tasks_.pop_front();
  lock.unlock();
  run();
  run = nullptr;  // Dropping a result that nobody wants may post its closing, which must be counted first.
  --unfinished_;
  return {};
}

std::size_t Drivers::read_default() {
  std::string ids;
  for (const auto& backend : backends_) ids += backend->default_id();
  return default_mark_ = std::hash<std::string>()(ids);
}

std::size_t Drivers::poll_default() {
  if (unfinished_ == 0) post([this] { read_default(); }, {});
  return default_mark_;
}

Result<Drivers::Scan> Drivers::scan() {
  if (backends_.empty()) return with_device.left_out("using a sound device", ErrorCode::device);
  Scan found{.default_mark = read_default()};
  Result<> outcome;
  for (const auto& backend : backends_) {
    const Result<std::vector<DeviceInfo>> listed = backend->list();
    if (!listed) {
      outcome = listed.error();
      continue;
    }
    found.devices.insert(found.devices.begin(), listed->begin(), listed->end());
    found.owners.insert(found.owners.begin(), listed->size(), backend.get());
  }
  if (!outcome && found.devices.empty()) return outcome.error();
  bool has_default = false;
  for (int index = 0; DeviceInfo& device : found.devices) {
    device.index = index++;
    if (device.is_default) device.is_default = !std::exchange(has_default, true);
  }
  if (!has_default && !found.devices.empty()) found.devices.front().is_default = true;
  return found;
}

}  // namespace mixtide::detail

mixtide::Result<std::vector<mixtide::DeviceInfo>> mixtide::list_devices() try {
  using detail::Drivers;
  Drivers& drivers = Drivers::system();
  auto listing = drivers.after_scan(
      [](const Drivers::Scan& found) -> Result<std::vector<DeviceInfo>> { return found.devices; });
  if (!drivers.scheduler().wait([&] { return detail::is_ready(listing); },
                                drivers.now() + detail::server_patience))
    return detail::no_answer();
  return listing.get();
} catch (const std::exception& cause) {
  return Error(ErrorCode::limit, std::string("cannot list the sound devices: ") + cause.what());
}
