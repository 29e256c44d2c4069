#include "io/src/engine/engine_services.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "io/src/capture/capture.hpp"
#include "io/src/watch/mix_watcher.hpp"

namespace mixtide::detail {
namespace {

constexpr std::size_t default_cache_bytes = 32U << 20U;

/// Empty for files on disk.
FileReader under(const std::filesystem::path& root, const FileReader& reader) {
  if (!reader) return {};
  return [root, reader](const std::filesystem::path& path) { return reader(root / path); };
}

}  // namespace

EngineServices::EngineServices(const EngineOptions& options, int rate)
    : output(options.output),

      root(options.root),
      file_reader(options.file_reader),
      files(options.file_reader),
      cache(options.root, !options.file_reader, options.cache_bytes.value_or(default_cache_bytes)),
      loader(files, output == Output::offline),
      streamer(output == Output::offline),
      load_meter(rate),
      watching_(options.watch) {}

EngineServices::~EngineServices() {
  files.cancel();
  device.reset();
  if (!capture_) return;
  for (Change& change : take_changes(*engine)) capture_change(std::move(change));
  // No one is left to tell of a failure, which leaves an earlier file as it was.
  static_cast<void>(capture_->finish(engine->now()));
}

Result<Scene> EngineServices::read_mix(const std::filesystem::path& file, const std::filesystem::path& root,
                                       const FileReader& reader) {
  return read_scene(reader ? file : root / file, under(root, reader));
}

Result<std::unique_ptr<MixWatcher>> EngineServices::follow_mix(const Scene& scene,
                                                               const std::filesystem::path& file) {
  mix_file = root / file;
  if (!watching_) return std::unique_ptr<MixWatcher>();
  try {
    return std::exchange(watcher_, std::make_unique<MixWatcher>(scene, root, under(root, file_reader)));
  } catch (const std::system_error& refused) {
    return Error(ErrorCode::limit, std::string("cannot start a thread to watch the mix: ") + refused.what());
  }
}

void EngineServices::record(std::unique_ptr<Capture> started) {
  capture_ = std::move(started);
  recording_ = engine->observe({.on_event =
                                    [this](const Event& event) {
                                      if (event.kind == EventKind::voice_ended)
                                        capture_->forget(event.voice.id());
                                    },
                                .on_change = [this](const Change& change) { capture_change(change); },
                                .on_update = [this] { capture_->send(); }});
}

/// Puts a play's path in place of its name, or marks that it has none.
void EngineServices::capture_change(Change change) {
  if (auto* play = std::get_if<change::Play>(&change.what)) {
    const auto held = engine->lock();
    const ClipCache::Entry* entry = play->file.empty() ? nullptr : &cache.entry(play->file);
    if (const Clip clip = std::exchange(play->clip, {})) {
      const auto cached = std::ranges::find(cache.cached(), clip, &ClipCache::Entry::clip);
      if (cached != cache.cached().end()) entry = *cached;
    }
    play->file = entry != nullptr && !entry->added ? entry->sound.path.string() : "";
    if (play->file.empty()) {
      capture_->add({change.frame, change::Gap{entry != nullptr ? "'" + entry->sound.name +
                                                                      "' played from memory, not from a file"
                                                                : "a sound with no file played"}});
    }
  }
  capture_->add(std::move(change));
}

Clip EngineServices::clip(std::string_view name) {
  ClipCache::Entry& entry = cache.entry(name);
  if (entry.added || entry.clip.state() != LoadState::failed) {
    cache.touch(entry);
    return entry.clip;
  }
  Clip clip = loader.load(entry.sound);
  cache.put(entry, clip);
  // Here as well as in update(), for games that never call that.
  cache.trim();
  return clip;
}

Stream EngineServices::stream(std::string_view name) {
  const ClipCache::Entry& entry = cache.entry(name);
  if (entry.added) return {};
  Stream stream = files.stream(entry.sound);
  streamer.add(stream);
  return stream;
}

void EngineServices::update() {
  cache.trim();
  for (std::string& warning : files.take_warnings()) engine->post_event({.message = std::move(warning)});
  if (auto warning = capture_ ? capture_->take_warning() : std::nullopt)
    engine->post_event({.message = *std::move(warning)});
  if (watcher_) {
    for (Event& event : watcher_->update(*engine)) engine->post_event(std::move(event));
  }
  if (!device) return;
  for (Event& event : device->take_events()) engine->post_event(std::move(event));
}

}  // namespace mixtide::detail
