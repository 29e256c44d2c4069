// A machine with no threads, whose clock a test steps and whose sound devices it fails at will.
#pragma once

#include <list>

#include "io/src/engine/engine_services.hpp"
#include "tests/support/rig.hpp"

namespace mixtide::test {

/// A device that takes only its own format, in callbacks of 5 ms. A test may change any field at any time.
struct MockDevice {
  std::string name;
  int rate = 48000;  ///< An open stream is told of a change.
  int channels = 2;
  bool present = true;   ///< Otherwise it is not listed, and an open stream is told of the loss.
  bool refuses = false;  ///< To open.
  bool frozen = false;   ///< It makes no callback, and says nothing.
  int speed = 1;         ///< Seconds of sound that it takes in a second.
  bool late = false;     ///< The next callback reports an xrun.

  int streams = 0;  ///< Open now.
  Samples heard{};  ///< Its first channel.
  Samples last_frame{};
  detail::Wiring speakers{};  ///< Left empty, they are in WAV order.
  Seconds latency = 10ms;
  int burst = 1;  ///< How many callbacks come together.

  detail::Wiring wiring() const { return speakers.empty() ? detail::wav_wiring(channels) : speakers; }
};

class MockMachine final : public detail::Scheduler {
 public:
  MockMachine() : Scheduler(false) {}

  /// The first one that is present is the default, unless `chosen` is.
  MockDevice& plug_in(MockDevice device) { return devices_.emplace_back(std::move(device)); }

  std::string chosen;

  /// The limiter is off, so that a device hears the samples that were played.
  Result<Engine> open(EngineOptions options = {}) {
    options.limiter = false;
    return detail::EngineServices::open(std::move(options), *this, &drivers_);
  }

  Clock::time_point now() const override { return now_; }
  std::uint64_t ticks() const noexcept MIXTIDE_NONBLOCKING override {
    return 3 * now_.time_since_epoch().count();
  }
  /// A millisecond passes, and the devices make the callbacks that fall in it.
  void nap() override {
    now_ += 1ms;
    for (OpenStream* stream : streams_) stream->tick();
  }
  /// Steps a game that calls update() every millisecond.
  void run(Engine& engine, Clock::duration length) {
    for (const auto end = now_ + length; now_ < end; nap()) engine.update();
  }

 private:
  struct OpenStream final : detail::Connection {
    OpenStream(MockMachine& owner, MockDevice& opened, int mixed) : machine(owner), device(opened) {
      feed.set_format(device.rate, detail::map_channels(device.wiring(), mixed));
      latency = device.latency;
      machine.streams_.push_back(this);
      ++device.streams;
    }
    ~OpenStream() override {
      std::erase(machine.streams_, this);
      --device.streams;
    }

    void tick() {
      const int rate = feed.format().rate, channels = feed.channels();
      if (!device.present) feed.lose(detail::Loss::gone);
      if (device.rate != rate) feed.lose(detail::Loss::changed);
      if (device.frozen || feed.loss() == detail::Loss::gone) return;
      const int frames = rate / 200;
      owed += device.speed * rate / 1000.0;
      if (owed < device.burst * frames) return;
      for (; owed >= frames; owed -= frames) {
        Samples samples(frames * channels, 9.0f);
        feed.fill(samples.data(), frames, std::exchange(device.late, false));
        for (int i = 0; i < frames; ++i) device.heard.push_back(samples[i * channels]);
        device.last_frame.assign(samples.end() - channels, samples.end());
      }
    }

    MockMachine& machine;
    MockDevice& device;
    double owed = 0;  // Frames.
  };

  struct MockBackend final : detail::Backend {
    explicit MockBackend(MockMachine& owner) : machine(owner) {}

    Result<std::vector<DeviceInfo>> list() override {
      std::vector<DeviceInfo> listed;
      for (const MockDevice& device : machine.devices_)
        if (device.present)
          listed.push_back({.name = device.name, .is_default = device.name == machine.chosen});
      return listed;
    }

    std::string default_id() override { return machine.chosen; }

    MockDevice& find(const DeviceInfo& wanted) {
      return *std::ranges::find(machine.devices_, wanted.name, &MockDevice::name);
    }

    detail::Wiring wiring(const DeviceInfo& wanted) override { return find(wanted).wiring(); }

    Result<std::unique_ptr<detail::Connection>> open(const DeviceInfo& wanted, const OutputFormat& mix,
                                                     int) override {
      MockDevice& device = find(wanted);
      if (device.refuses) return Error(ErrorCode::device, "it is busy");
      return std::unique_ptr<detail::Connection>(std::make_unique<OpenStream>(machine, device, mix.channels));
    }

    MockMachine& machine;
  };

  std::vector<std::unique_ptr<detail::Backend>> backends() {
    std::vector<std::unique_ptr<detail::Backend>> only;
    only.push_back(std::make_unique<MockBackend>(*this));
    return only;
  }

  Clock::time_point now_{1h};
  std::list<MockDevice> devices_;
  std::vector<OpenStream*> streams_;
  detail::Drivers drivers_{*this, backends()};
};

}  // namespace mixtide::test
