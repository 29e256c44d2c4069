// Decides when each of a scene's events is posted.
#include <deque>
#include <limits>
#include <set>

#include "io/src/scene/json.hpp"
#include "io/src/scene/performer.hpp"
#include "io/src/scene/timeline.hpp"

namespace mixtide {
namespace {

using namespace detail::scene;

// The sounds that are played from memory, and stored in this way. Other streams are read as they go.
std::vector<std::string> clips_of(const Scene& scene, Storage storage) {
  std::set<std::string> names;
  const auto add = [&](const std::string& name, const PlayOptions& options, bool streams) {
    const auto sound = scene.mix.sounds.find(name);
    const PlayOptions& defaults = sound != scene.mix.sounds.end() ? sound->second.defaults : options;
    const bool compressed = options.compressed.value_or(defaults.compressed.value_or(false));
    streams = options.stream.value_or(defaults.stream.value_or(streams));
    if (storage == Storage::compressed ? compressed : !compressed && !streams) names.insert(name);
  };
  for (const SceneEvent& event : scene.events) {
    if (const auto* play = std::get_if<action::Play>(&event.what)) add(play->sound, play->options, false);
    if (const auto* music = std::get_if<action::Music>(&event.what)) add(music->sound, music->options, true);
  }
  std::vector<std::string> sounds;
  sounds.reserve(names.size());
  for (const std::string& name : names) sounds.push_back(resolve_sound(scene, name));
  return sounds;
}

}  // namespace

struct ScenePlayer::State {
  State(Engine& target, Scene source, ScenePlayerOptions given, Preload loaded)
      : engine(target), scene(std::move(source)), options(std::move(given)), clips(std::move(loaded)) {
    if (scene.duration) end = frame_of(*scene.duration);
    for (std::size_t index : running_order(scene.events)) {
      if (frame_of(scene.events[index].at) >= end) break;
      listed.push_back(index);
      plays_left += starts_voice(scene.events[index]) ? 1 : 0;
    }
  }

  Frames frame_of(Seconds time) const { return origin + frame_at(time, rate); }

  // The event that runs next, or null.
  SceneEvent* next() {
    SceneEvent* first = listed.empty() ? nullptr : &scene.events[listed.front()];
    if (!added.empty() && (first == nullptr || added.begin()->first < first->at))
      return &added.begin()->second;
    return first;
  }

  SceneEvent take(SceneEvent& event) {
    const bool was_added = !added.empty() && &event == &added.begin()->second;
    SceneEvent taken = std::move(event);
    if (was_added) {
      added.erase(added.begin());
    } else {
      listed.pop_front();
    }
    plays_left -= starts_voice(taken) ? 1 : 0;
    return taken;
  }

  detail::EngineRef engine;
  Scene scene;
  ScenePlayerOptions options;
  Preload clips;
  const int rate = engine->options().rate;
  const int quantum = engine->options().quantum;
  const Frames ahead = frame_at(options.ahead, rate);
  const Frames origin = next_boundary(engine->now() + ahead, quantum);
  Frames end = std::numeric_limits<Frames>::max();
  std::deque<std::size_t> listed;  // The scene's own events that are yet to run, in order.
  std::multimap<Seconds, SceneEvent> added;
  std::size_t plays_left = 0;
  Performer performer{*engine, scene, options, origin};
};

Result<ScenePlayer> ScenePlayer::start(Engine& engine, Scene scene, ScenePlayerOptions options) {
  return within_memory("the scene", [&]() -> Result<ScenePlayer> {
    if (auto applied = engine.apply(scene.mix, Seconds(0)); !applied) return applied.error();
    std::vector<Clip> clips;
    for (const Storage storage : {Storage::compressed, Storage::decoded}) {
      const Preload some =
          options.preload ? engine.preload_many(clips_of(scene, storage), storage) : Preload();
      if (auto loaded = some.wait(); !loaded) return loaded.error();
      clips.insert(clips.end(), some.clips().begin(), some.clips().end());
    }
    return ScenePlayer(
        std::make_unique<State>(engine, std::move(scene), std::move(options), Preload(std::move(clips))));
  });
}

ScenePlayer::ScenePlayer(std::unique_ptr<State> state) : state_(std::move(state)) {}
ScenePlayer::ScenePlayer(ScenePlayer&& other) noexcept = default;
ScenePlayer& ScenePlayer::operator=(ScenePlayer&& other) noexcept = default;
ScenePlayer::~ScenePlayer() = default;

void ScenePlayer::update() {
  const Frames horizon = state_->engine->now() + state_->ahead;
  while (SceneEvent* event = state_->next()) {
    const Frames frame = state_->frame_of(event->at);
    if (frame / state_->quantum * state_->quantum > horizon) break;
    state_->performer.perform(state_->take(*event), frame);
  }
}

void ScenePlayer::add(SceneEvent event) {
  const Frames frame = state_->frame_of(event.at);
  const Frames now = std::max(state_->engine->now(), state_->origin);
  if (std::max(frame, now) >= state_->end) return;
  if (frame <= now) {
    update();
    state_->performer.perform(event, now);
    return;
  }
  state_->plays_left += starts_voice(event) ? 1 : 0;
  const Seconds at = event.at;
  state_->added.emplace(at, std::move(event));
}

Frames ScenePlayer::origin() const noexcept {
  return state_->origin;
}

std::size_t ScenePlayer::pending() const noexcept {
  return state_->listed.size() + state_->added.size();
}

bool ScenePlayer::finished() const {
  const Engine& engine = *state_->engine;
  if (state_->scene.duration) return engine.now() >= state_->end + engine.latency();
  if (state_->plays_left > 0) return false;
  MixerStats stats = engine.stats();
  return stats.voices == 0 && !stats.ringing;
}

std::vector<SceneVoice> ScenePlayer::voices() const {
  return state_->performer.voices();
}

}  // namespace mixtide
