#include "tools/cli/panel.hpp"

#include "tools/cli/console.hpp"

#ifdef MIXTIDE_HAS_PANEL

#include <algorithm>
#include <thread>

#include <mixtide/panel.hpp>
#include <mixtide/scene_player.hpp>
#include "core/src/internal/bus_model.hpp"
#include "core/src/params/bus_params.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/open_scene.hpp"

namespace mixtide::cli {
namespace {

using namespace std::chrono_literals;

// The files that events play by path, as their first play has them.
std::map<std::string, SoundDefinition> event_sounds(const Scene& scene) {
  std::map<std::string, SoundDefinition> sounds;
  const auto add = [&](const std::string& name, PlayOptions options) {
    if (scene.mix.sounds.contains(name) || sounds.contains(name)) return;
    sounds[name] = {.files = {resolve_sound(scene, name)}, .defaults = std::move(options)};
  };
  for (const SceneEvent& event : scene.events) {
    if (const auto* play = std::get_if<action::Play>(&event.what)) add(play->sound, play->options);
    if (const auto* music = std::get_if<action::Music>(&event.what)) {
      add(music->sound, {.bus = "music", .volume = music->options.volume, .stream = true});
    }
  }
  return sounds;
}

// Edits that undo the scene's `bus` events, and leave alone what those do not touch.
Mix rewinding(const Scene& scene) {
  const detail::BusModel opening(scene.mix.buses);
  std::map<std::string, BusSettings> undo;
  for (const SceneEvent& event : scene.events) {
    const auto* buses = std::get_if<action::Buses>(&event.what);
    if (buses == nullptr) continue;
    for (const BusSettings& edit : buses->edits) {
      // A removal reaches the bus's children, and the sends and duck rules of any other.
      if (edit.remove) return {opening.settings()};
      const detail::BusRecord* first = opening.find(edit.name);
      if (first == nullptr) continue;
      BusSettings& back = undo[edit.name];
      back.name = edit.name;
      detail::for_each_row(detail::bus_keys, [&](const auto& key) {
        if (key.field(edit)) key.field(back) = key.field(first->settings);
      });
    }
  }
  Mix mix;
  for (auto& [name, back] : undo) mix.buses.push_back(std::move(back));
  return mix;
}

// Plays a scene over and over, under the page's Play and Stop.
class Repeater {
 public:
  Repeater(Engine& engine, Scene scene) : engine_(engine), scene_(std::move(scene)) {}

  void play() {
    if (player_) rewind();
    // The mix is in force already, and may have been edited since.
    scene_.mix = {.sounds = engine_.mix().sounds};
    // Events that are posted play on after Stop, so they are posted only a little way ahead.
    const Seconds ahead = 60ms + 2 * engine_.device_status().latency;
    auto started = ScenePlayer::start(engine_, scene_, {.ahead = ahead, .on_error = fail});
    report(started);
    playing_ = static_cast<bool>(started);
    if (playing_) player_ = *std::move(started);
  }
  void stop() {
    engine_.stop_all();
    playing_ = false;
  }
  void update() {
    if (!playing_) return;
    player_->update();
    const bool lasted = engine_.now() - player_->origin() >= engine_.options().rate / 2;
    if (lasted && player_->finished()) play();
  }

 private:
  static void report(const auto& result) {
    if (!result) fail(result.error());
  }
  void rewind() {
    for (const SceneVoice& voice : player_->voices()) engine_.voice(voice.voice).stop();
    for (const Bus& bus : engine_.buses()) {
      if (bus.paused()) bus.resume();
    }
    if (rewinding(scene_).buses.empty()) return;
    // What the automated controls start at may have been saved anew since the last pass.
    if (auto saved = read_scene(scene_.files.front())) opening_ = std::move(saved->mix.buses);
    scene_.mix.buses = opening_;
    report(engine_.apply(rewinding(scene_)));
  }

  Engine& engine_;
  Scene scene_;
  std::vector<BusSettings> opening_ = scene_.mix.buses;
  std::optional<ScenePlayer> player_;
  bool playing_ = false;
};

}  // namespace

Status run(const OpenPanel& open) {
  auto scene = open_scene(open.scene);
  if (!scene) return Status::bad_input;
  auto engine =
      Engine::open({.mix = path_of(open.scene), .device = open.device, .watch = open.watch, .log = warn});
  if (!engine) return fail(engine.error());

  const bool has_events = !scene->events.empty();
  PanelOptions options{.port = open.port, .more_sounds = event_sounds(*scene)};
  Repeater repeater(*engine, *std::move(scene));
  if (has_events) options.on_transport = [&](bool play) { play ? repeater.play() : repeater.stop(); };
  const auto panel = Panel::open(*engine, std::move(options));
  if (!panel) return fail(panel.error());

  catch_interrupts();
  if (has_events) repeater.play();
  say("open this address in a browser; Ctrl-C closes the panel");
  print(panel->url());
  while (!interrupted() && output_works()) {
    repeater.update();
    engine->update();
    std::this_thread::sleep_for(4ms);
  }
  engine->bus("master").set_muted(true, 50ms);
  std::this_thread::sleep_for(150ms + 3 * engine->device_status().latency);
  return Status::done;
}

}  // namespace mixtide::cli

#else

mixtide::cli::Status mixtide::cli::run(const OpenPanel& /*open*/) {
  return fail(Error(ErrorCode::invalid_argument, "this mixtide was built with MIXTIDE_BUILD_PANEL off"));
}

#endif
