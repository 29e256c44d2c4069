#include <mixtide/cocos/SimpleAudioEngine.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

#include <mixtide/cocos.hpp>

#include "io/src/cocos/effect_ids.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide::detail {
namespace {

/// What lasts from the first call until end().
struct Session {
  Result<Engine> engine;
  std::map<std::filesystem::path, Preload> preloads{};
  std::string track{};  ///< The latest music, for a rewind after its end.
  bool track_loops = false;
};

struct DropIn {
  std::recursive_mutex mutex;
  EngineOptions options;
  std::optional<Session> session;
  EffectIds effects;
  bool closes_at_exit = false;
  bool exited = false;
};

// Never destroyed, because games call from the destructors of their own statics.
DropIn& drop_in() {
  static auto* const instance = new DropIn;
  return *instance;
}

void close_for_good() {
  const std::scoped_lock held(drop_in().mutex);
  CocosDenshion::SimpleAudioEngine::end();
  drop_in().exited = true;
}

// Call it with the mutex held.
Session& open_session() {
  DropIn& all = drop_in();
  if (all.session) return *all.session;
  if (all.exited) return all.session.emplace(Session{Error(ErrorCode::cancelled, "the program is exiting")});

  Result<Engine>& engine = all.session.emplace(Session{Engine::open(all.options)}).engine;
  if (!engine && all.options.log) all.options.log(engine.error().message());
  // cocos2d-x starts both volumes at 1. A mix file has the last word.
  if (engine && all.options.mix.empty()) engine->bus("music").set_volume(1, Seconds{0});
  // Registered after opening, so that it runs before the destructors of whatever opening set up.
  if (!std::exchange(all.closes_at_exit, true)) std::atexit(close_for_good);
  return *all.session;
}

/// Runs one call of the facade, or gives T{} if there is no engine. These games never call update(), so every
/// call does.
template <class T = void, class Body>
T with_engine(Body body) noexcept {
  try {
    const std::scoped_lock held(drop_in().mutex);
    Session& session = open_session();
    if (!session.engine) return T();
    session.engine->update();
    return body(*session.engine);
  } catch (...) {  // Out of memory, or from a callback of the game's. This API has no way to say so.
    return T();
  }
}

// What the game left at its default, a sound definition may choose.
template <class T>
std::optional<T> unless_default(T value, T usual) {
  return value == usual ? std::nullopt : std::optional(value);
}

std::filesystem::path preload_key(const char* path) {
  return path_of(path).lexically_normal();
}

}  // namespace
}  // namespace mixtide::detail

namespace mixtide::cocos {

void configure(EngineOptions options) {
  const std::scoped_lock held(detail::drop_in().mutex);
  detail::drop_in().options = std::move(options);
}

Result<Engine*> engine() {
  const std::scoped_lock held(detail::drop_in().mutex);
  Result<Engine>& opened = detail::open_session().engine;
  if (!opened) return opened.error();
  return &*opened;
}

}  // namespace mixtide::cocos

namespace CocosDenshion {

using mixtide::Engine;
using mixtide::Voice;
using mixtide::detail::drop_in;
using mixtide::detail::unless_default;
using mixtide::detail::with_engine;

SimpleAudioEngine::SimpleAudioEngine() = default;
SimpleAudioEngine::~SimpleAudioEngine() = default;

SimpleAudioEngine* SimpleAudioEngine::getInstance() {
  static auto* const instance = new SimpleAudioEngine;
  return instance;
}

SimpleAudioEngine* SimpleAudioEngine::sharedEngine() {
  return getInstance();
}

void SimpleAudioEngine::end() {
  const std::scoped_lock held(drop_in().mutex);
  drop_in().effects.clear();
  drop_in().session.reset();
}

void SimpleAudioEngine::preloadBackgroundMusic(const char* /*path*/) {
  with_engine([](Engine&) {});
}

void SimpleAudioEngine::playBackgroundMusic(const char* path, bool loop) {
  if (path == nullptr) return;
  with_engine([&](Engine& engine) {
    engine.play_music(path, {.loop = loop});
    drop_in().session->track = path;
    drop_in().session->track_loops = loop;
  });
}

void SimpleAudioEngine::stopBackgroundMusic(bool release_data) {
  with_engine([&](Engine& engine) {
    engine.stop_music();
    if (release_data) drop_in().session->track.clear();
  });
}

void SimpleAudioEngine::pauseBackgroundMusic() {
  with_engine([](Engine& engine) { engine.music().pause(); });
}

void SimpleAudioEngine::resumeBackgroundMusic() {
  with_engine([](Engine& engine) { engine.music().resume(); });
}

void SimpleAudioEngine::rewindBackgroundMusic() {
  with_engine([](Engine& engine) {
    const auto& session = *drop_in().session;
    if (engine.music().seek(mixtide::Seconds{0}) || session.track.empty()) return;
    engine.play_music(session.track, {.loop = session.track_loops});
  });
}

bool SimpleAudioEngine::willPlayBackgroundMusic() {
  return with_engine<bool>([](Engine&) { return true; });
}

bool SimpleAudioEngine::isBackgroundMusicPlaying() {
  return with_engine<bool>([](Engine& engine) { return engine.music().playing(); });
}

float SimpleAudioEngine::getBackgroundMusicVolume() {
  return with_engine<float>([](Engine& engine) { return engine.bus("music").volume(); });
}

void SimpleAudioEngine::setBackgroundMusicVolume(float volume) {
  with_engine([&](Engine& engine) { engine.bus("music").set_volume(volume); });
}

float SimpleAudioEngine::getEffectsVolume() {
  return with_engine<float>([](Engine& engine) { return engine.bus("sfx").volume(); });
}

void SimpleAudioEngine::setEffectsVolume(float volume) {
  with_engine([&](Engine& engine) { engine.bus("sfx").set_volume(volume); });
}

unsigned int SimpleAudioEngine::playEffect(const char* path, bool loop, float pitch, float pan, float gain) {
  const auto id = with_engine<unsigned>([&](Engine& engine) {
    if (path == nullptr) return 0U;
    return drop_in().effects.add(engine.play(path, {.volume = unless_default(gain, 1.0f),
                                                    .pan = unless_default(pan, 0.0f),
                                                    .pitch = unless_default(pitch, 1.0f),
                                                    .loop = unless_default(loop, false)}));
  });
  return id != 0 ? id : mixtide::detail::EffectIds::nothing;
}

void SimpleAudioEngine::pauseEffect(unsigned int id) {
  with_engine([&](Engine&) { drop_in().effects.find(id).pause(); });
}

void SimpleAudioEngine::resumeEffect(unsigned int id) {
  with_engine([&](Engine&) { drop_in().effects.find(id).resume(); });
}

void SimpleAudioEngine::stopEffect(unsigned int id) {
  with_engine([&](Engine&) { drop_in().effects.find(id).stop(); });
}

void SimpleAudioEngine::pauseAllEffects() {
  with_engine([](Engine&) { drop_in().effects.each(&Voice::pause); });
}

void SimpleAudioEngine::resumeAllEffects() {
  with_engine([](Engine&) { drop_in().effects.each(&Voice::resume); });
}

void SimpleAudioEngine::stopAllEffects() {
  with_engine([](Engine&) { drop_in().effects.each(&Voice::stop); });
}

void SimpleAudioEngine::preloadEffect(const char* path) {
  if (path == nullptr) return;
  with_engine([&](Engine& engine) {
    auto& preloads = drop_in().session->preloads;
    std::erase_if(preloads, [](const auto& entry) {
      return entry.second.errors().size() == entry.second.clips().size();
    });
    preloads[mixtide::detail::preload_key(path)] = engine.preload(path);
  });
}

void SimpleAudioEngine::unloadEffect(const char* path) {
  if (path == nullptr) return;
  with_engine([&](Engine& engine) {
    engine.unload(path);
    drop_in().session->preloads.erase(mixtide::detail::preload_key(path));
  });
}

}  // namespace CocosDenshion
