#include "io/src/device/device_output.hpp"

#include <fmt/core.h>

#include "io/src/device/device_choice.hpp"

namespace mixtide::detail {
namespace {

using namespace std::chrono_literals;

constexpr int max_buffer = 16384;
constexpr auto watch_interval = 50ms;
constexpr auto silent_interval = 10ms;
/// How long callbacks may stay away, beyond the stream's own lag, before the device counts as frozen.
constexpr auto heartbeat_patience = 1s;
constexpr auto fade_patience = 500ms;
constexpr auto close_patience = 1300ms;
constexpr auto resume_patience = 2s;

}  // namespace

DeviceOutput::DeviceOutput(Renderer& renderer, PlaybackClock& clock, StreamRequest request, Drivers& drivers)
    : renderer_(renderer),
      clock_(clock),
      drivers_(drivers),
      request_(std::move(request)),
      format_(request_.mix),
      worker_(drivers.scheduler(), "mixtide-device", [this] { return supervise(); }) {}

Result<std::unique_ptr<DeviceOutput>> DeviceOutput::open(Renderer& renderer, PlaybackClock& clock,
                                                         StreamRequest request, Drivers* drivers) try {
  if (request.buffer < 0 || request.buffer > max_buffer)
    return Error(ErrorCode::invalid_argument,
                 fmt::format("buffer: {} frames is outside 0 to {}", request.buffer, max_buffer));
  std::unique_ptr<DeviceOutput> output(new DeviceOutput(renderer, clock, std::move(request),
                                                        drivers != nullptr ? *drivers : Drivers::system()));
  DeviceSearch search(output->drivers_, output->request_);
  // The first sound needs no fade, since nothing came before it.
  if (const Result<> playing = output->play_on(search.await(server_patience), false); !playing) {
    if (!output->request_.device.empty()) return playing.error();
    output->go_silent(std::move(search), output->drivers_.now());
    output->report_loss(playing.error().message());
  }
  output->worker_.wake();
  return output;
} catch (const std::exception& cause) {
  return Error(ErrorCode::device, fmt::format("cannot start the sound output: {}", cause.what()));
}

DeviceOutput::~DeviceOutput() {
  const auto deadline = drivers_.now() + close_patience;
  suspend();
  drivers_.finish(deadline);
}

Result<> DeviceOutput::switch_to(const std::string& device) {
  const std::lock_guard call(call_mutex_);
  const std::string current = status().name;
  Opening opening =
      DeviceSearch(drivers_, {device, request_.buffer, request_.mix, current}).await(server_patience);
  if (!opening.stream) return opening.stream.error();

  const std::lock_guard lock(mutex_);
  const std::string name = *opening.stream ? (*opening.stream)->name() : current;
  if (*opening.stream && !suspended_)
    if (Result<> playing = play_on(std::move(opening), true); !playing) return playing;
  request_.device = is_device_index(device) ? name : device;
  if (search_) search_.emplace(drivers_, request_);
  return {};
}

void DeviceOutput::suspend() {
  const std::scoped_lock lock(call_mutex_, mutex_);
  let_go();
  suspended_ = true;
  publish();
}

void DeviceOutput::resume() {
  const std::lock_guard call(call_mutex_);
  if (!suspended_) return;
  DeviceSearch search(drivers_, request_);
  Opening opening = search.await(resume_patience);

  const std::lock_guard lock(mutex_);
  suspended_ = false;
  if (const Result<> playing = play_on(std::move(opening), true); !playing) {
    go_silent(std::move(search), drivers_.now());
    report_loss(playing.error().message());
  }
  worker_.wake();
}

DeviceOutput::Clock::duration DeviceOutput::supervise() {
  const std::lock_guard lock(mutex_);
  if (suspended_) return Worker::until_woken;
  try {
    if (stream_) watch();
    if (silence_) {
      clock_.set_latency(2 * silent_interval);
      silence_->advance(renderer_, clock_, drivers_.now());
    }
    if (search_) look();
    publish();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next round tries again.
  }
  return stream_ ? watch_interval : silent_interval;
}

void DeviceOutput::watch() {
  if (const Frames taken = stream_->feed().taken(); taken != taken_) {
    taken_ = taken;
    last_heard_ = drivers_.now();
    quiet_rounds_ = 0;
  } else {
    // Rounds, not time: a process that a debugger halts has not lost its device.
    ++quiet_rounds_;
  }
  const Loss loss = stream_->feed().loss();
  if (loss == Loss::changed) {
    let_go();
    go_silent({drivers_, request_}, last_heard_);
  } else if (loss == Loss::gone || quiet_rounds_ * watch_interval >= heartbeat_patience + stream_->lag()) {
    const std::string cause = fmt::format("sound device \"{}\" {}", stream_->name(),
                                          loss == Loss::gone ? "has gone" : "has stopped playing");
    drop_stream();
    go_silent({drivers_, request_, 100ms}, last_heard_);
    report_loss(cause);
  } else if (stream_->keeps_no_time()) {
    keep_time_for_device();
  } else if (request_.device.empty() && stream_->default_has_changed()) {
    let_go();
    go_silent({drivers_, request_}, drivers_.now());
  }
}

/// A device that has only changed is opened again without a word, unless that fails or hangs.
void DeviceOutput::look() {
  std::optional<Opening> opening = search_->poll();
  if (!opening) {
    if (!in_outage_ && drivers_.now() - last_heard_ > server_patience) report_loss(no_answer().message());
    return;
  }
  const bool found = opening->found;
  const Result<> playing = play_on(*std::move(opening), true);
  if (playing) return;
  if (!in_outage_) return report_loss(playing.error().message());
  if (found && std::exchange(complaint_, playing.error().message()) != playing.error().message())
    news_.post(EventKind::warning, complaint_);
}

/// Moves the renderer to a stream that has just opened. On failure it stays where it was, if it can.
Result<> DeviceOutput::play_on(Opening opening, bool fade_in) {
  if (!opening.stream) return opening.stream.error();
  std::unique_ptr<DeviceStream> stream = *std::move(opening.stream);
  const OutputFormat format = stream->feed().format();
  const bool was_playing = stream_ != nullptr;
  if (was_playing) let_go();
  if (format != format_) {
    if (const Result<> changed = renderer_.set_output(format); !changed) {
      if (was_playing) go_silent({drivers_, request_}, drivers_.now());
      return Error(ErrorCode::device, changed.error().message());
    }
    format_ = format;
  }
  let_go();
  stream_ = std::move(stream);
  const std::string name = stream_->name();
  taken_ = 0;
  if (stream_->keeps_no_time()) {
    keep_time_for_device();
  } else {
    clock_.set_latency(stream_->status().latency);
    stream_->feed().lend(renderer_, clock_, fade_in);
  }
  // Indices shift as devices come and go.
  if (is_device_index(request_.device)) request_.device = name;
  publish();
  if (std::exchange(in_outage_, false))
    news_.post(EventKind::device_restored,
               fmt::format("playing on sound device \"{}\" at {} Hz", name, format.rate));
  return {};
}

/// Nobody can hear a device that keeps no time, and its callback would take a whole core. So it is closed,
/// and to the game it runs on, by the wall clock.
void DeviceOutput::keep_time_for_device() {
  timeless_ = stream_->status();
  drop_stream();
  silence_.emplace(format_, drivers_.now());
}

void DeviceOutput::go_silent(DeviceSearch search, Clock::time_point since) {
  search_ = std::move(search);
  silence_.emplace(format_, since);
  publish();
}

void DeviceOutput::report_loss(const std::string& cause) {
  complaint_ = cause;
  if (!std::exchange(in_outage_, true)) news_.post(EventKind::device_lost, cause);
}

/// Leaves the renderer with nobody, after a fade if a device is there to play it.
void DeviceOutput::let_go() {
  silence_.reset();
  search_.reset();
  timeless_ = {};
  if (!stream_) return;
  Feed& feed = stream_->feed();
  feed.fade_out();
  // No job may run here, since the supervisor needs the mutex.
  const auto deadline = drivers_.now() + fade_patience;
  while (!feed.faded_out() && feed.loss() != Loss::gone && drivers_.now() < deadline)
    drivers_.scheduler().nap();
  drop_stream();
}

void DeviceOutput::drop_stream() {
  earlier_xruns_ += stream_->feed().xruns();
  stream_.reset();
}

void DeviceOutput::publish() {
  DeviceStatus status = stream_ ? stream_->status() : timeless_;
  if (status.state != DeviceState::running)
    status.state = suspended_ ? DeviceState::suspended : DeviceState::silent;
  status.xruns = earlier_xruns_ + (stream_ ? status.xruns : 0);
  if (silence_) status.load = silence_->load();
  news_.publish(std::move(status));
}

}  // namespace mixtide::detail
