#include "tools/panel/src/live/game_side.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/src/internal/paths.hpp"
#include "tools/panel/src/document/mix_folder.hpp"
#include "tools/panel/src/refusal.hpp"

namespace mixtide::detail::panel {

GameSide::GameSide(Engine& target, PanelOptions given)
    : options(std::move(given)),
      root(MixFiles::of(target).locate("file").parent_path()),
      on_disk(reads_from_disk(target)),
      mailbox(options.timeout),
      engine(target),
      mix(engine),
      auditions(engine),
      census(engine),
      incidents(engine),
      repeater(engine) {
  const auto held = lock(target);
  note_open_mix();
}

void GameSide::note_open_mix() {
  const MixFiles& files = MixFiles::of(*engine);
  const std::filesystem::path& file = options.file.empty() ? files.current() : options.file;
  if (open_mix_ && open_mix_->file.native() == file.native()) return;
  auto next = std::make_shared<OpenMix>(OpenMix{file});
  if (const Mix* loaded = files.held(file)) next->loaded = *loaded;
  mix.release({});
  const std::scoped_lock guard(mutex_);
  open_mix_ = std::move(next);
}

std::shared_ptr<const OpenMix> GameSide::open_mix() const {
  const std::scoped_lock guard(mutex_);
  return open_mix_;
}

void GameSide::note(const Event& event) {
  if (event.kind == EventKind::mix_reloaded) engine_watches = true;
  incidents.note(event, repeater.origin());
}

void GameSide::update() {
  const auto held = lock(*engine);
  undated(*engine, [&] {
    note_open_mix();
    mix.insist();
    if (options.play_scene) repeater.update();
    mailbox.run_waiting();
    incidents.note(census.step(), repeater.origin());
  });
}

EngineState GameSide::state(const std::vector<EntryKey>& names) {
  EngineState now{.mix = mix.buses(),
                  .asked = mix.asked(),
                  .voices = census.latest(),
                  .incidents = incidents.list(),
                  .auditions = auditions.list(),
                  .stats = engine->stats(),
                  .device = engine->device_status(),
                  .rate = engine->options().rate,
                  .now = engine->now(),
                  .file = text_of(open_mix_->file),
                  .transport = options.on_transport || repeater.has_events(),
                  .scene_origin = repeater.origin(),
                  .scene_problem = repeater.problem(),
                  .game = read_game_state(*engine, names)};
  for (const Bus& bus : engine->buses()) now.meters.push_back(bus.meter());
  or_refuse(engine->spectrum(now.spectrum));
  return now;
}

std::vector<std::string> GameSide::sound_names() {
  std::vector<std::string> names = defined_sounds(*engine);
  for (const auto* more : {&options.more_sounds, &repeater.sounds()}) {
    for (const auto& each : *more) names.push_back(each.first);
  }
  return names;
}

std::optional<SoundDefinition> GameSide::sound(const std::string& name) const {
  auto found = engine->sound_definition(name);
  for (const auto* more : {&options.more_sounds, &repeater.sounds()}) {
    if (!found && more->contains(name)) found = more->at(name);
  }
  if (!found) return found;
  // It goes to another thread, where the game's callbacks must not be destroyed.
  found->defaults.on_end = {};
  found->defaults.start.reset();
  std::ranges::sort(found->layers, {}, &SoundLayer::name);
  for (const SoundLayer& layer : found->layers) found->files.push_back(layer.file);
  return found;
}

SoundDefinition GameSide::definition(const SoundFile& which) const {
  auto found = sound(which.sound);
  if (!found) throw Refusal(Status::not_found, fmt::format("the mix has no sound '{}'", which.sound));
  if (which.file >= found->files.size())
    throw Refusal(Status::not_found, fmt::format("sound '{}' has no file {}", which.sound, which.file));
  return *std::move(found);
}

SampleSource GameSide::samples(const SoundFile& which) {
  const SoundDefinition sound = definition(which);
  const std::string& name = sound.files[which.file];
  const std::filesystem::path path = root / path_of(name);
  if (Clip clip = engine->find_clip(name); clip.state() == LoadState::ready) return {std::move(clip), path};
  // Reading from disk spares the game's cache and loader, but only the engine knows its archives and formats.
  if (on_disk && named_like_a_sound(path)) return {.path = path};
  const bool lean = sound.defaults.compressed == true || sound.defaults.stream == true;
  return {engine->preload(name, lean ? Storage::compressed : Storage::decoded).clips().at(0), path};
}

void GameSide::play(const SoundFile& which, std::optional<Seconds> offset) {
  SoundDefinition found = definition(which);
  if (!offset && engine->sound_definition(which.sound)) return auditions.play(which.sound, found);
  auditions.play(which.sound, std::move(found), which.file, offset.value_or(Seconds{0}));
}

void GameSide::transport(bool play) {
  if (options.on_transport) return options.on_transport(play);
  if (!repeater.has_events()) throw Refusal(Status::not_found, "this panel has no transport");
  play ? repeater.play() : repeater.stop();
}

void GameSide::renew(const std::vector<std::string>& files) {
  for (const std::string& file : files) renew_clip(*engine, file);
  for (const Audition& audition : std::vector(auditions.list())) {
    if (std::ranges::count(files, audition.path) == 0) continue;
    audition.voice.stop();
    const auto found = sound(audition.sound);
    if (found && audition.file < found->files.size())
      auditions.play(audition.sound, *found, audition.file, Seconds{0});
  }
  mix.renew_responses(files);
  repeater.retry();
}

}  // namespace mixtide::detail::panel
