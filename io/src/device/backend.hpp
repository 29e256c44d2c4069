#pragma once

#include <memory>
#include <vector>

#include <mixtide/device.hpp>

#include <string>
#include "io/src/device/feed.hpp"

namespace mixtide::detail {

/// An open device. It calls Feed::fill() for sound and Feed::lose() on a loss. Destroying it closes the
/// device, after which neither is called.
struct Connection {
  virtual ~Connection() = default;

  /// How long a sample can take to be heard, and so the longest wait for a healthy device's next callback.
  Seconds lag() const { return latency + Seconds{2.0 * feed.buffer() / feed.format().rate}; }

  Feed feed;           ///< The backend sets its format before the first callback.
  Seconds latency{0};  ///< As the driver reports it.
};

/// One way to reach sound devices. Drivers makes all the calls, and destroys the connections, on one thread,
/// so a backend needs no lock and may block for as long as its server does.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The output devices there are now, not yet numbered.
  virtual Result<std::vector<DeviceInfo>> list() = 0;
  /// The speakers of a device of the latest list, with all its channels in use.
  virtual Wiring wiring(const DeviceInfo& device) = 0;
  /// Opens and starts a device of the latest list. The mix's format and `buffer`, unless 0, are wishes.
  virtual Result<std::unique_ptr<Connection>> open(const DeviceInfo& device, const OutputFormat& mix,
                                                   int buffer) = 0;
  /// A text that changes when another device becomes the system's default. It is asked for often, and must
  /// disturb no stream. Empty where the system moves a default stream by itself, as PulseAudio does.
  virtual std::string default_id() { return {}; }
};

/// At most one of each in a process, since their libraries keep global state.
std::unique_ptr<Backend> port_audio_backend();
std::unique_ptr<Backend> jack_backend();
std::unique_ptr<Backend> plain_alsa_backend();

}  // namespace mixtide::detail
