#include "tools/panel/src/live/repeater.hpp"

#include <algorithm>

#include "core/src/internal/drive_rules.hpp"
#include "tools/panel/src/live/game_state.hpp"

namespace mixtide::detail::panel {
namespace {

using namespace std::chrono_literals;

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

// Events that are posted happen even after a stop, so they are posted only a little way ahead.
Seconds time_ahead(const Engine& engine) {
  return 60ms + 2 * engine.device_status().latency;
}

}  // namespace

void Repeater::follow(Scene scene, bool new_events) {
  scene_ = std::move(scene);
  scene_.mix = scene::completed(std::move(scene_.mix));
  sounds_ = event_sounds(scene_);
  if (new_events && player_) end_pass();
  retry();
}

void Repeater::follow(const MixUpdate& update) {
  for (BusSettings& bus : scene_.mix.buses) {
    if (const BusSettings* now = scene::find_bus(update.after.buses, bus.name)) bus = *now;
  }
  for (const auto& [name, sound] : update.after.sounds) scene_.mix.sounds[name] = sound;
  lay_drives(scene_.mix, update.after);
}

void Repeater::retry() {
  if (wanted_ && !player_ && !rewind_at_) rewind_at_ = 0;
}

void Repeater::end_pass() {
  if (!player_) return;
  engine_->stop_music();
  for (const SceneVoice& voice : player_->voices()) engine_->voice(voice.voice).stop();
  player_.reset();
  rewind_at_ = engine_->now() + static_cast<Frames>(time_ahead(*engine_).count() * engine_->options().rate);
}

void Repeater::play() {
  wanted_ = true;
  end_pass();
  retry();
}

void Repeater::stop() {
  wanted_ = false;
  problem_.clear();
  engine_->stop_all();
  // The tails too, which would swell up again as a master that was fading out returns.
  if (player_) engine_->bus("master").clear();
  end_pass();
}

void Repeater::rewind() {
  Mix mix = scene_.mix;
  mix.parameters.clear();
  engine_->resume_all();
  for (const Bus& bus : engine_->buses()) {
    if (scene::find_bus(scene_.mix.buses, bus.name()) == nullptr)
      mix.buses.push_back({.name = bus.name(), .remove = true});
  }
  if (const auto applied = engine_->apply(mix); !applied)
    post_event(*engine_, {.message = applied.error().message()});
  reset_game_state(*engine_, scene_);
}

void Repeater::update() {
  if (player_) {
    player_->update();
    const bool lasted = engine_->now() - player_->origin() >= engine_->options().rate / 2;
    if (lasted && player_->finished()) end_pass();
  }
  if (!rewind_at_ || engine_->now() <= *rewind_at_ || scene_.files.empty()) return;
  rewind_at_.reset();
  rewind();
  problem_.clear();
  if (!wanted_ || !has_events()) return;
  Scene pass = scene_;
  pass.mix = {.sounds = std::move(pass.mix.sounds)};
  const auto warn = [engine = engine_](const Error& error) {
    post_event(*engine, {.message = error.message()});
  };
  auto started =
      ScenePlayer::start(*engine_, std::move(pass), {.ahead = time_ahead(*engine_), .on_error = warn});
  if (started) {
    player_ = *std::move(started);
  } else {
    problem_ = "the scene cannot play: " + started.error().message();
  }
}

std::optional<Frames> Repeater::origin() const {
  return player_ ? std::optional(player_->origin()) : std::nullopt;
}

}  // namespace mixtide::detail::panel
