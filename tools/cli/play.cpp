#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include <mixtide/scene_json.hpp>
#include <mixtide/scene_player.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/json_output.hpp"
#include "tools/cli/line_input.hpp"
#include "tools/cli/play_extras.hpp"
#include "tools/cli/sources.hpp"

namespace mixtide::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto tick = 4ms;

void print_end(const SceneVoice& voice) {
  const auto seconds = [](std::optional<Seconds> time) { return time ? Json(time->count()) : Json(); };
  print_json({{"event", to_string(EventKind::voice_ended)},
              {"id", voice.id.empty() ? Json() : Json(voice.id)},
              {"sound", voice.sound},
              {"bus", voice.bus},
              {"start", seconds(voice.start)},
              {"end", seconds(voice.end)},
              {"outcome", to_string(*voice.outcome)},
              {"reason", voice.message}});
}

class Playback {
 public:
  Playback(Engine& engine, const Play& play) : engine_(engine), play_(play) {}

  Status run(Scene scene) {
    const std::optional<Seconds> duration = scene.duration;
    auto player = ScenePlayer::start(engine_, std::move(scene), player_options());
    if (!player) return fail(player.error());
    catch_interrupts();
    bool closing = false;
    while (!interrupted() && output_works() && !(player->finished() && (duration || !listening()))) {
      player->update();
      engine_.update();
      const Seconds time = time_of(engine_.now() - player->origin());
      if (!closing && player->pending() == 0 && duration && time + ahead_ >= *duration) {
        // Whatever still sounds then would be cut off with a click.
        engine_.at(player->origin() + frames_of(*duration) + engine_.latency(),
                   [&] { engine_.bus("master").set_muted(true); });
        closing = true;
      } else if (!closing && player->pending() == 0 && !duration && input_.ended()) {
        release_voices();
        closing = true;
      }
      listening() ? read_events(*player) : wait(time, duration);
    }
    return finish(!player->finished());
  }

 private:
  bool listening() const { return play_.read_input && !input_.ended(); }
  Seconds time_of(Frames frames) const {
    return Seconds(static_cast<double>(frames) / engine_.options().rate);
  }
  Frames frames_of(Seconds time) const { return std::llround(time.count() * engine_.options().rate); }

  // How far the device runs behind the engine's clock.
  Seconds device_delay() const {
    const DeviceStatus status = engine_.device_status();
    return status.latency + time_of(std::max(status.buffer, play_.buffer));
  }

  ScenePlayerOptions player_options() {
    return {.ahead = ahead_,
            .on_end =
                [this](const SceneVoice& voice) {
                  if (play_.read_input) print_end(voice);
                  // The engine's log has given the cause.
                  if (voice.outcome == Outcome::failed) status_ = Status::bad_input;
                },
            .on_error = [this](const Error& error) { complain(error.message()); }};
  }

  void complain(std::string_view causes) {
    for (std::size_t from = 0, to = 0; to != causes.npos; from = to + 1) {
      to = causes.find('\n', from);
      say(fmt::format("{}{}", place_, causes.substr(from, to - from)));
    }
    status_ = Status::bad_input;
  }

  void wait(Seconds time, std::optional<Seconds> duration) {
    const std::string played = clock_time(std::max(time, Seconds(0)), 0);
    duration > Seconds(0) ? progress_.show(played, time / *duration) : progress_.show(played);
    std::this_thread::sleep_for(tick);
  }

  void read_events(ScenePlayer& player) {
    for (const std::string& line : input_.read(tick)) {
      place_ = fmt::format("standard input, line {}: ", ++lines_);
      const auto first = line.find_first_not_of(" \t\r");
      if (first == line.npos || line.compare(first, 2, "//") == 0) continue;
      if (line.size() > LineInput::longest_line) {
        complain("longer than the limit of 1 MiB");
      } else if (auto event = parse_event(line)) {
        player.add(std::move(*event));
      } else {
        // The text that the parser saw has only one line.
        std::string_view cause = event.error().message();
        complain(cause.substr(cause.starts_with("line 1, ") ? 8 : 0));
      }
    }
    place_.clear();
  }

  // With the input closed, nothing could ever stop a loop or resume a voice.
  void release_voices() {
    for (const VoiceInfo& info : engine_.voices()) {
      info.state == VoiceState::paused ? info.voice.stop() : info.voice.set_loop(false);
    }
  }

  Status finish(bool early) {
    constexpr Seconds fade{0.2};
    // The mute is a stage of its own, which a scene's last events to the master's volume cannot undo.
    if (early) engine_.bus("master").set_muted(true, fade);
    const Seconds rest = (early ? fade : Seconds(0)) + device_delay() + 30ms;
    const Frames last = engine_.now() + frames_of(rest);
    const auto deadline = std::chrono::steady_clock::now() + rest + 2s;
    while (engine_.now() < last && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(tick);
    engine_.update();
    const DeviceStatus device = engine_.device_status();
    if (device.state != DeviceState::running) {
      return fail(Error(ErrorCode::device, "the sound device was lost, and did not come back"));
    }
    if (device.xruns > 0) warn(counted(device.xruns, "xrun", "xruns") + "; a larger --buffer may help");
    return status_;
  }

  Engine& engine_;
  const Play& play_;
  const Seconds ahead_ = ScenePlayerOptions{}.ahead + 2 * device_delay();
  Progress progress_;
  LineInput input_;
  std::size_t lines_ = 0;
  std::string place_;  // Of the line being carried out.
  Status status_ = Status::done;
};

}  // namespace

Status run(const Play& play) {
  if (play.sources.empty() && !play.read_input) {
    return fail(Error(ErrorCode::invalid_argument, "play needs a sound file, a scene or --stdin"));
  }
  auto programme = open_sources(play.sources);
  if (!programme) return Status::bad_input;
  if (programme->scene.events.empty() && !play.read_input) warn("there are no events to play");

  bool playing = false;
  EngineOptions& options = programme->engine;
  play.flags.apply_to(options);
  options.device = play.device;
  options.buffer = play.buffer;
  options.log = [&](std::string_view warning) {
    if (playing) warn(warning);
  };
  if (auto ready = watch_and_capture(play, *programme); !ready) return fail(ready.error());
  Status status = Status::done;
  {
    auto engine = Engine::open(std::move(options));
    if (!engine) return fail(engine.error());
    playing = engine->device_status().state == DeviceState::running;
    if (playing) status = Playback(*engine, play).run(std::move(programme->scene));
  }
  if (playing) return confirm_capture(path_of(play.capture)) ? status : Status::failed;
  if (play.without_device) return play.without_device();
  return fail(
      Error(ErrorCode::device, "no sound device could be opened; `mixtide render` writes a scene to a file"));
}

}  // namespace mixtide::cli
