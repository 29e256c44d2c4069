#include "io/src/device/device_output.hpp"

#include <fmt/core.h>

#include "io/src/device/device_choice.hpp"
#include "io/src/device/device_news.hpp"
#include "io/src/device/device_search.hpp"
#include "io/src/device/silent_output.hpp"

namespace mixtide::detail {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int max_buffer = 16384;
constexpr auto watch_interval = 50ms;
constexpr auto silent_interval = 10ms;
/// How long callbacks may stay away, beyond the stream's own lag, before the device counts as frozen.
constexpr auto heartbeat_patience = 1s;
constexpr auto fade_patience = 500ms;
constexpr auto close_patience = 1300ms;
constexpr auto resume_patience = 2s;

/// Leaves `attempt` valid if it is still under way at the deadline.
Opening await(std::future<Opening>& attempt, Clock::time_point deadline) {
  if (attempt.wait_until(deadline) != std::future_status::ready) return no_answer();
  return attempt.get();
}

}  // namespace

/// Decides who has the renderer: a stream's feed, the silent output, or nobody. Its thread watches the stream
/// or stands in for it. Nothing here calls PortAudio, so nothing here can get stuck.
class DeviceOutput::Supervisor {
 public:
  Supervisor(Renderer& renderer, Options options)
      : renderer_(renderer),
        request_{std::move(options.device), options.buffer, options.rate},
        format_{options.rate, 2} {}

  ~Supervisor() {
    const auto deadline = Clock::now() + close_patience;
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
      let_go();
    }
    wake_.notify_one();
    if (thread_.joinable()) thread_.join();
    background_.wait_until(deadline);
  }

  Result<> start() {
    auto attempt = try_opening(request_, background_);
    // The first sound needs no fade, since nothing came before it.
    if (const Result<> playing = play_on(await(attempt, Clock::now() + server_patience), false); !playing) {
      if (!request_.device.empty()) return playing;
      go_silent(playing.error().message(), Clock::now(), std::move(attempt));
    }
    thread_ = start_quiet_thread("mixtide-device", [this] { run(); });
    return {};
  }

  Result<> switch_to(const std::string& device) {
    const std::lock_guard call(call_mutex_);
    std::unique_lock lock(mutex_);
    const std::string current = stream_ ? stream_->device().name : "";
    auto attempt = try_opening({device, request_.buffer, request_.rate, current}, background_);
    lock.unlock();
    Opening opening = await(attempt, Clock::now() + server_patience);
    if (!opening.stream) return opening.stream.error();

    lock.lock();
    const std::string name = *opening.stream ? (*opening.stream)->device().name : current;
    if (*opening.stream && !suspended_)
      if (Result<> playing = play_on(std::move(opening), true); !playing) return playing;
    request_.device = is_device_index(device) ? name : device;
    if (search_) search_.emplace(request_, background_);
    return {};
  }

  void suspend() {
    const std::scoped_lock lock(call_mutex_, mutex_);
    let_go();
    suspended_ = true;
    publish();
  }

  void resume() {
    const std::lock_guard call(call_mutex_);
    if (!suspended_) return;
    const auto deadline = Clock::now() + resume_patience;
    // A sound card cannot be opened again until it has closed.
    background_.wait_until(deadline - resume_patience / 2);
    auto attempt = try_opening(request_, background_);
    Opening opening = await(attempt, deadline);

    const std::lock_guard lock(mutex_);
    suspended_ = false;
    if (const Result<> playing = play_on(std::move(opening), true); !playing)
      go_silent(playing.error().message(), Clock::now(), std::move(attempt));
    wake_.notify_one();
  }

  DeviceNews news;

 private:
  void run() {
    std::unique_lock lock(mutex_);
    while (!closing_) {
      try {
        if (stream_) watch();
        if (silence_) stand_in();
        publish();
      } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next round tries again.
      }
      if (suspended_) {
        wake_.wait(lock);
      } else {
        wake_.wait_for(lock, stream_ ? watch_interval : silent_interval);
      }
    }
  }

  void watch() {
    if (const std::uint64_t callbacks = stream_->feed().callbacks(); callbacks != callbacks_) {
      callbacks_ = callbacks;
      last_heard_ = Clock::now();
      quiet_rounds_ = 0;
    } else {
      // Rounds, not time: a process that a debugger halts has not lost its device.
      ++quiet_rounds_;
    }
    const bool broken = stream_->broken();
    if (!broken && quiet_rounds_ * watch_interval < heartbeat_patience + stream_->lag()) return;
    const std::string cause = fmt::format("sound device \"{}\" {}", stream_->device().name,
                                          broken ? "has gone" : "has stopped playing");
    drop_stream();
    go_silent(cause, last_heard_);
  }

  void stand_in() {
    silence_->advance(renderer_, Clock::now());
    std::optional<Opening> opening = search_->poll(Clock::now());
    if (!opening) return;
    const bool found = opening->found;
    const Result<> playing = play_on(*std::move(opening), true);
    if (playing || !found || playing.error().message() == complaint_) return;
    complaint_ = playing.error().message();
    news.post(EventKind::warning, complaint_);
  }

  /// Moves the renderer to a stream that has just opened. On failure it stays where it was, if it can.
  Result<> play_on(Opening opening, bool fade_in) {
    if (!opening.stream) return opening.stream.error();
    std::unique_ptr<DeviceStream> stream = *std::move(opening.stream);
    const OutputFormat format = stream->feed().format();
    const bool was_playing = stream_ != nullptr;
    if (was_playing) let_go();
    if (format != format_) {
      if (const Result<> changed = renderer_.set_output(format); !changed) {
        if (was_playing) go_silent(changed.error().message(), Clock::now());
        return Error(ErrorCode::device, changed.error().message());
      }
      format_ = format;
    }
    silence_.reset();
    search_.reset();
    stream_ = std::move(stream);
    stream_->feed().lend(renderer_, fade_in);
    callbacks_ = 0;
    // Indices shift as devices come and go.
    if (is_device_index(request_.device)) request_.device = stream_->device().name;
    publish();
    if (std::exchange(in_outage_, false))
      news.post(EventKind::device_restored,
                fmt::format("playing on sound device \"{}\" at {} Hz", stream_->device().name, format.rate));
    return {};
  }

  void go_silent(const std::string& cause, Clock::time_point since, std::future<Opening> attempt = {}) {
    search_.emplace(request_, background_, std::move(attempt));
    silence_.emplace(format_, since);
    complaint_ = cause;
    publish();
    if (!std::exchange(in_outage_, true)) news.post(EventKind::device_lost, cause);
  }

  /// Leaves the renderer with nobody, after a fade if a device is there to play it.
  void let_go() {
    silence_.reset();
    search_.reset();
    if (!stream_) return;
    stream_->feed().fade_out();
    const auto deadline = Clock::now() + fade_patience;
    while (!stream_->feed().faded_out() && !stream_->broken() && Clock::now() < deadline)
      std::this_thread::sleep_for(1ms);
    drop_stream();
  }

  void drop_stream() {
    earlier_xruns_ += stream_->feed().xruns();
    stream_.reset();
  }

  void publish() {
    if (!stream_) {
      news.publish({.state = suspended_ ? DeviceState::suspended : DeviceState::silent,
                    .xruns = earlier_xruns_,
                    .load = silence_ ? silence_->load() : 0});
      return;
    }
    const Feed& feed = stream_->feed();
    news.publish({.state = DeviceState::running,
                  .name = stream_->device().name,
                  .rate = format_.rate,
                  .channels = format_.channels,
                  .buffer = feed.buffer(),
                  .latency = stream_->latency(),
                  .xruns = earlier_xruns_ + feed.xruns(),
                  .load = feed.load()});
  }

  Renderer& renderer_;
  Background background_;
  std::thread thread_;
  std::mutex call_mutex_;  // One switch, suspend or resume at a time. Taken before the next.
  std::mutex mutex_;       // For all below. Never held while waiting for a device to open.
  std::condition_variable wake_;

  StreamRequest request_;
  OutputFormat format_;  // The renderer's.
  std::unique_ptr<DeviceStream> stream_;
  std::optional<SilentOutput> silence_;  // These two stand in for the stream together.
  std::optional<DeviceSearch> search_;
  bool suspended_ = false;
  bool closing_ = false;
  bool in_outage_ = false;  // A loss has been reported, and its end has not.
  std::string complaint_;   // The latest cause reported, so that it is not repeated.
  std::uint64_t earlier_xruns_ = 0;
  std::uint64_t callbacks_ = 0;
  int quiet_rounds_ = 0;
  Clock::time_point last_heard_;
};

Result<std::unique_ptr<DeviceOutput>> DeviceOutput::open(Renderer& renderer, Options options) try {
  if (options.buffer < 0 || options.buffer > max_buffer)
    return Error(ErrorCode::invalid_argument,
                 fmt::format("buffer: {} frames is outside 0 to {}", options.buffer, max_buffer));
  auto supervisor = std::make_unique<Supervisor>(renderer, std::move(options));
  if (const Result<> started = supervisor->start(); !started) return started.error();
  return std::unique_ptr<DeviceOutput>(new DeviceOutput(std::move(supervisor)));
} catch (const std::exception& cause) {
  return Error(ErrorCode::device, fmt::format("cannot start the sound output: {}", cause.what()));
}

DeviceOutput::DeviceOutput(std::unique_ptr<Supervisor> supervisor) : supervisor_(std::move(supervisor)) {}
DeviceOutput::~DeviceOutput() = default;

DeviceStatus DeviceOutput::status() const {
  return supervisor_->news.status();
}

Result<> DeviceOutput::switch_to(const std::string& device) {
  return supervisor_->switch_to(device);
}

void DeviceOutput::suspend() {
  supervisor_->suspend();
}

void DeviceOutput::resume() {
  supervisor_->resume();
}

std::vector<Event> DeviceOutput::take_events() {
  return supervisor_->news.take_events();
}

}  // namespace mixtide::detail
