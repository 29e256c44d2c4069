#include "tests/support/sound_servers.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <thread>

namespace mixtide::test {
namespace {

using namespace std::chrono_literals;

template <class T>
std::vector<T> unpack(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

/// Left and right come first, which is not PulseAudio's default.
std::string channel_map(int channels) {
  if (channels == 1) return "mono";
  const std::array others{"rear-left", "rear-right", "front-center", "lfe", "side-left", "side-right"};
  std::string map = "front-left,front-right";
  for (int i = 2; i < channels; ++i) map.append(",").append(others.at(i - 2));
  return map;
}

}  // namespace

NoDevice::NoDevice() : name_(folder_.path().filename()) {
  environment_ = {
      {"ALSA_CONFIG_PATH", folder_.write("alsa.conf", "pcm.nocard { type hw; card 31 }\n")},
      {"JACK_DEFAULT_SERVER", name_},
      {"JACK_NO_START_SERVER", "1"},
      {"JACK_NO_AUDIO_RESERVATION", "1"},
      {"PULSE_SERVER", "unix:" + (folder_ / "socket").string()},
      {"PULSE_COOKIE", folder_ / "cookie"},
      {"PULSE_RUNTIME_PATH", folder_ / "run"},
      {"PULSE_STATE_PATH", folder_ / "state"},
      {"PULSE_CLIENTCONFIG", folder_.write("client.conf", "autospawn = no\nenable-shm = no\n")},
  };
}

NoDevice::~NoDevice() {
  for (const auto& [name, value] : replaced_) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

void NoDevice::use() {
  for (const auto& [name, value] : environment_) {
    const char* old = std::getenv(name.c_str());
    replaced_.emplace(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
    setenv(name.c_str(), value.c_str(), 1);
  }
}

void NoDevice::configure_alsa(const std::string& text) const {
  // ALSA reads the file again if its inode is new, or its time is by a whole second.
  std::filesystem::rename(folder_.write("alsa.new", text), folder_ / "alsa.conf");
}

void SoundServer::start(const ServerOptions& options) {
  options_ = options;
  start();
}

void SoundServer::start() {
  kill();
  std::vector<std::string> words = command();
  words.insert(words.begin(), {"setpriv", "--pdeathsig", "KILL"});
  process_ = std::make_unique<Process>(words, ProcessOptions{.environment = environment_});
  if (!eventually([this] { return answers(); }))
    throw std::runtime_error(command().front() + " did not start: " + process_->err());
}

void SoundServer::kill() {
  if (process_) crashed_ = true;
  process_.reset();
}

void SoundServer::stop() {
  if (!process_) return;
  thaw();
  process_->signal(SIGTERM);
  crashed_ = process_->wait(2s).status != 0;
  process_.reset();
}

void SoundServer::freeze() const {
  signal(SIGSTOP);
}

void SoundServer::thaw() const {
  signal(SIGCONT);
}

void SoundServer::signal(int number) const {
  if (process_) process_->signal(number);
}

/// A server name that no other test is using. JACK has eight places a machine, and a server that is killed
/// keeps its place until its name is used again, so fresh names would use them all up.
struct JackServer::Claim {
  int holder = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);  // Its address is free again however we end.
  std::string name;

  Claim() {
    // A client's socket is named without its server, so like clients of two tests at once would collide.
    // The lock goes when the process does, and a death test's child shares its parent's turn.
    static const int turn = [] {
      if (std::getenv("MIXTIDE_JACK_TURN") != nullptr) return 0;
      setenv("MIXTIDE_JACK_TURN", "1", 1);
      const std::string file = fmt::format("/dev/shm/mixtide-turn-{}", getuid());
      const int lock = open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
      return lock < 0 ? lock : flock(lock, LOCK_EX);
    }();
    if (turn != 0) throw std::runtime_error("cannot wait for a turn at JACK");
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      name = fmt::format("mixtide-test-{}{}", getuid(), letter);
      sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
      name.copy(address.sun_path + 1, name.size());
      if (bind(holder, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) return;
    }
    throw std::runtime_error("no name is free for a JACK server");
  }
  ~Claim() { close(holder); }
};

JackServer::JackServer(const ServerOptions& options)
    : SoundServer(options), claim_(std::make_unique<Claim>()) {
  environment_["JACK_DEFAULT_SERVER"] = name_ = claim_->name;
  if (options.started) start();
}

JackServer::~JackServer() {
  try {
    stop();
    // A crashed server keeps its memory until its name is used again.
    for (int tries = 0; crashed() && tries < 3; ++tries) {
      start();
      stop();
    }
    for (const auto& entry : std::filesystem::directory_iterator("/dev/shm"))
      if (entry.path().string().find(name_) != std::string::npos) std::filesystem::remove(entry);
  } catch (const std::exception& failure) {
    ADD_FAILURE() << failure.what();
  }
}

std::vector<std::string> JackServer::command() const {
  if (!options().program.empty()) return {options().program, name_};
  // Synchronous: the server waits for a late client, up to ten timeouts, instead of skipping it.
  // It can wait that out for a client that has just left, so it must stay under the 1 s that counts as
  // frozen.
  return {"jackd",
          "--no-realtime",
          "--sync",
          "--timeout=80",
          "--name=" + name_,
          "-ddummy",
          "--capture=0",
          "--monitor",
          fmt::format("--rate={}", options().rate),
          fmt::format("--period={}", options().period),
          fmt::format("--playback={}", options().channels)};
}

bool JackServer::answers() const {
  return run({"jack_lsp"}, {.environment = environment_}).out.find("system:monitor_1") != std::string::npos;
}

struct JackServer::Recorder {
  TempDir folder;
  std::string file = folder / "recording.wav";
  std::optional<Process> process;
  std::size_t channels;

  Recorder(const JackServer& server, std::chrono::seconds length, const std::string& client)
      : channels(server.options().channels) {
    std::vector<std::string> words{
        "jack_rec", "-f", file, "-b", "32", "-B", "262144", "-d", std::to_string(length.count())};
    for (std::size_t i = 1; i <= channels; ++i) words.push_back(fmt::format("{}:monitor_{}", client, i));
    process.emplace(words, ProcessOptions{.environment = server.environment()});
    // Samples reach the file only once every port is connected.
    if (!eventually([this] { return !heard().empty(); }))
      throw std::runtime_error("jack_rec did not start: " + process->err());
  }

  // The server would stall on a client that vanished without a word.
  ~Recorder() {
    if (process->id() <= 0) return;
    process->signal(SIGTERM);
    process->wait(5s);
  }

  Samples heard() const {
    const std::string wav = read_bytes(file);
    const std::size_t chunk = wav.find("data");
    if (chunk == std::string::npos || chunk + 8 >= wav.size()) return {};
    Samples samples;
    for (const std::int32_t value : unpack<std::int32_t>(std::string_view(wav).substr(chunk + 8)))
      samples.push_back(static_cast<float>(value) * 0x1p-31f);
    samples.resize(samples.size() - samples.size() % channels);
    return samples;
  }
};

Recording JackServer::record(std::chrono::seconds length, const std::string& client) const {
  return [recorder = std::make_shared<Recorder>(*this, length, client), length] {
    const Finished finished = recorder->process->wait(length + 30s);
    if (finished.status != 0)
      throw std::runtime_error(
          fmt::format("jack_rec failed after {} samples: {}", recorder->heard().size(), finished.err));
    return recorder->heard();
  };
}

std::function<Samples()> JackServer::listen() const {
  return [recorder = std::make_shared<Recorder>(*this, 10min, "system")] { return recorder->heard(); };
}

PulseServer::PulseServer(const ServerOptions& options) : SoundServer(options) {
  configure_alsa("pcm.!default { type pulse; device speakers }\n");
  environment_["PULSE_CONFIG"] = folder_.write("daemon.conf", "remixing-use-all-sink-channels = no\n");
  if (options.started) start();
}

void PulseServer::plug_in_headphones() const {
  configure_alsa(read_bytes(folder_ / "alsa.conf") +
                 "pcm.headphones { type pulse; device headphones; hint.description Headphones }\n");
}

std::vector<std::string> PulseServer::command() const {
  const auto sink = [this](const char* name) {
    return fmt::format(
        "--load=module-null-sink sink_name={} format=float32le rate={} channels={} channel_map={} "
        "norewinds=1",
        name, options().rate, options().channels, channel_map(options().channels));
  };
  // The socket comes last, so that a client finds the sinks or nothing.
  return {"pulseaudio",
          "-n",
          "--daemonize=no",
          "--exit-idle-time=-1",
          "--use-pid-file=no",
          "--disable-shm=yes",
          "--realtime=no",
          sink("speakers"),
          sink("headphones"),
          "--load=module-native-protocol-unix auth-anonymous=1 socket=" + (folder_ / "socket").string()};
}

bool PulseServer::answers() const {
  return run({"pactl", "info"}, {.environment = environment_}).status == 0;
}

int PulseServer::streams(int sink) const {
  std::istringstream lines(run({"pactl", "list", "short", "sink-inputs"}, {.environment = environment_}).out);
  int count = 0;
  std::string rest;
  for (int stream = 0, its_sink = 0; lines >> stream >> its_sink && std::getline(lines, rest);)
    count += its_sink == sink ? 1 : 0;
  return count;
}

Recording PulseServer::record(std::chrono::seconds length) const {
  const auto recorder = std::make_shared<Process>(
      std::vector<std::string>{"parec", "--device=speakers.monitor", "--format=float32le",
                               "--channel-map=" + channel_map(options().channels), "--latency-msec=20",
                               fmt::format("--rate={}", options().rate),
                               fmt::format("--channels={}", options().channels)},
      ProcessOptions{.environment = environment_});
  if (!eventually([&] { return !recorder->out().empty(); }))
    throw std::runtime_error("parec did not start: " + recorder->err());

  const std::size_t bytes = length.count() * options().rate * options().channels * sizeof(float);
  return [recorder, bytes, length] {
    if (!eventually([&] { return recorder->out().size() >= bytes; }, length + 30s))
      throw std::runtime_error("parec fell short: " + recorder->err());
    return unpack<float>(recorder->wait(0ms).out.substr(0, bytes));
  };
}

}  // namespace mixtide::test

// ThreadSanitizer cannot see the atomics inside PulseAudio's client library, under which none of our code
// runs. And nobody joins the threads of PortAudio's JACK client once their server has ended.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) const char* __tsan_default_suppressions() {
  return "race:libpulse.so\nrace:libpulsecommon\nthread:libjack.so\n";
}
