// Private sound servers, so that tests have real devices without a sound card and never reach the user's own.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "tests/support/eventually.hpp"
#include "tests/support/process.hpp"
#include "tests/support/signals.hpp"

namespace mixtide::test {

/// A machine with no sound device.
class NoDevice {
 public:
  NoDevice();
  virtual ~NoDevice();

  /// For a child's ProcessOptions.
  const std::map<std::string, std::string>& environment() const { return environment_; }
  /// Gives this process that environment, for the object's life. Call it before opening an engine.
  void use();
  /// Replaces ALSA's whole configuration.
  void configure_alsa(const std::string& text) const;

 protected:
  TempDir folder_;
  std::string name_;  ///< Unique on this machine.
  std::map<std::string, std::string> environment_;

 private:
  std::map<std::string, std::optional<std::string>> replaced_;
};

struct ServerOptions {
  int rate = 48000;
  int channels = 2;
  int period = 256;       ///< JACK's frames per cycle.
  std::string program{};  ///< Run in place of `jackd`, with the server's name as its argument.
  bool started = true;    ///< False leaves the first start() to the test.
};

/// Waits for the end of a recording and gives its interleaved samples, at the server's rate and channel
/// count.
using Recording = std::function<Samples()>;

/// A server with one device. Failures throw. Start it from a thread that outlives it: it ends with that
/// thread, so that a test that crashes leaves no server behind.
class SoundServer : public NoDevice {
 public:
  const ServerOptions& options() const { return options_; }
  /// Starts it at the same address as before, killing one that still runs, and waits until it answers.
  void start();
  void start(const ServerOptions& options);
  /// Ends it as a crash would.
  void kill();
  /// Ends it in good order.
  void stop();
  /// Halts it with its connections open, and lets it go on.
  void freeze() const;
  void thaw() const;
  void signal(int number) const;
  /// Returns once the device's output is being recorded. The first 20 ms or so may be silent.
  virtual Recording record(std::chrono::seconds length) const = 0;

 protected:
  explicit SoundServer(ServerOptions options) : options_(std::move(options)) {}
  virtual std::vector<std::string> command() const = 0;
  virtual bool answers() const = 0;
  /// Whether the latest run ended without tidying up.
  bool crashed() const { return crashed_; }

 private:
  ServerOptions options_;
  std::unique_ptr<Process> process_;
  bool crashed_ = false;
};

/// JACK's dummy driver, as the device "system". It is paced and loses no frame, even on a busy machine.
/// Recordings are 32-bit integers, so they match what was played to within 2^-30, and stop at full scale.
class JackServer final : public SoundServer {
 public:
  explicit JackServer(const ServerOptions& options = {});
  ~JackServer() override;
  Recording record(std::chrono::seconds length) const override { return record(length, "system"); }
  /// Records the monitor ports of any client.
  Recording record(std::chrono::seconds length, const std::string& client) const;
  /// Records for as long as the result is kept. Each call of it gives all that has been heard so far.
  std::function<Samples()> listen() const;

 private:
  struct Claim;
  struct Recorder;
  std::unique_ptr<Claim> claim_;
  std::vector<std::string> command() const override;
  bool answers() const override;
};

/// PulseAudio's null sink, as the ALSA device "default". Recordings are float, with gaps on a busy machine.
class PulseServer final : public SoundServer {
 public:
  explicit PulseServer(const ServerOptions& options = {});
  Recording record(std::chrono::seconds length) const override;
  /// Gives ALSA a second device, "headphones", which is not recorded.
  void plug_in_headphones() const;
  /// How many streams are open on a sink: 0 is the default one, 1 the headphones.
  int streams(int sink = 0) const;

 private:
  std::vector<std::string> command() const override;
  bool answers() const override;
};

}  // namespace mixtide::test
