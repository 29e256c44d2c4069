#include "io/src/engine/engine_services.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/src/internal/clip_hooks.hpp"
#include "core/src/internal/stream_hooks.hpp"
#include "io/src/capture/capture.hpp"
#include "io/src/internal/paths.hpp"
#include "io/src/watch/mix_watcher.hpp"

namespace mixtide::detail {
namespace {

/// Empty for files on disk.
FileReader under(const std::filesystem::path& root, const FileReader& reader) {
  if (!reader) return {};
  return [root, reader](const std::filesystem::path& path) { return reader(root / path); };
}

}  // namespace

EngineServices::EngineServices(const EngineOptions& options, int rate, Scheduler& given)
    : output(options.output),
      scheduler(given),
      root(options.root),
      file_reader(options.file_reader),
      mix_files(options.root),
      files(options.file_reader, channels_of(options.speakers.value_or(Speakers::stereo)) > 2),
      cache(options.root, !options.file_reader, options.cache_bytes.value_or(default_cache_bytes),
            [this](std::string_view name) { return hold_name(*engine, name); }),
      loader(output == Output::offline ? nullptr : &given),
      streamer(output == Output::offline ? nullptr : &given, files),
      load_meter(rate),
      playback(given, rate),
      watching_(options.watch) {}

EngineServices::~EngineServices() {
  device.reset();
  if (!capture_) return;
  capture_->gather(*engine, cache);
  // No one is left to tell of a failure, which leaves what was written before it.
  static_cast<void>(capture_->finish(engine->now()));
}

Result<Scene> EngineServices::read_mix(const std::filesystem::path& file, const std::filesystem::path& root,
                                       const FileReader& reader) {
  return read_scene(reader ? file : root / file, under(root, reader));
}

Result<std::unique_ptr<MixWatcher>> EngineServices::load_mix(const Scene& scene,
                                                             const std::filesystem::path& file, Over over) {
  std::unique_ptr<MixWatcher> watcher;
  try {
    if (watching_)
      watcher = std::make_unique<MixWatcher>(scene, root, under(root, file_reader), mix_files.saves());
  } catch (const std::system_error& refused) {
    return Error(ErrorCode::limit, std::string("cannot start a thread to watch the mix: ") + refused.what());
  }
  if (auto applied = mix_files.load(*engine, mix_files.locate(file), scene.mix, over); !applied) {
    return Error(applied.error().code(), text_of(file) + ": " + applied.error().message());
  }
  return std::exchange(watcher_, std::move(watcher));
}

void EngineServices::record(std::unique_ptr<Capture> started) {
  capture_ = std::move(started);
  capture_->follow(*engine);
}

Clip EngineServices::load(std::string_view name, bool urgent, Storage storage) {
  ClipCache::Entry& entry = cache.entry(name);
  if (entry.added || entry.clip.state() != LoadState::failed) {
    cache.touch(entry);
    if (urgent) loader.hurry(entry.clip);
    return entry.clip;
  }
  Clip clip = loader.load({files, entry.sound, storage}, urgent);
  cache.put(entry, clip);
  cache.trim_now_and_then();
  return clip;
}

Stream EngineServices::open_stream(ClipCache::Entry& entry, bool primed) {
  if (entry.added || entry.clip.compressed() || (entry.preloaded && entry.clip.state() == LoadState::ready))
    return {};
  std::shared_ptr<const void> token = entry.streams.lock();
  if (!token) entry.streams = token = std::make_shared<const char>();
  Stream stream = files.stream(entry.sound, std::move(token));
  if (primed) detail::prime(stream, files.keeps_surround);
  streamer.add(stream);
  return stream;
}

Stream EngineServices::stream(std::string_view name) {
  ClipCache::Entry& entry = cache.entry(name);
  const auto ready = primed_.find(entry.sound.path);
  if (ready == primed_.end() || entry.added || start_state(ready->second) == LoadState::failed)
    return open_stream(entry, false);
  Stream stream = std::move(primed_.extract(ready).mapped());
  prime(name);
  return stream;
}

Stream EngineServices::prime(std::string_view name) {
  ClipCache::Entry& entry = cache.entry(name);
  const auto ready = primed_.find(entry.sound.path);
  if (ready != primed_.end() && start_state(ready->second) != LoadState::failed) return ready->second;
  Stream stream = open_stream(entry, true);
  if (stream) primed_[entry.sound.path] = stream;
  return stream;
}

void EngineServices::unprime(const ClipCache::Entry* entry) {
  const auto [first, last] =
      entry != nullptr ? primed_.equal_range(entry->sound.path) : std::pair(primed_.begin(), primed_.end());
  for (auto each = first; each != last; ++each) abandon(each->second);
  primed_.erase(first, last);
}

Stream EngineServices::stream_of(const Clip& clip) {
  const auto* file = static_cast<const CompressedFile*>(compressed_file(clip));
  const bool quick = clip.compressed();
  Stream stream = files.stream(clip, *file);
  streamer.add(stream, quick);
  return stream;
}

// Past the cache, which may hold it folded to stereo, and would keep it after it has changed on disk.
Clip EngineServices::response(std::string_view name) {
  const ClipCache::Entry& entry = cache.entry(name);
  return entry.added ? entry.clip : ClipLoad::of_response(files, entry.sound).finish();
}

void EngineServices::update() {
  scheduler.run_due();
  if (capture_) capture_->gather(*engine, cache);
  cache.trim();
  for (std::string& warning : files.take_warnings()) post_event(*engine, {.message = std::move(warning)});
  if (auto warning = capture_ ? capture_->take_warning() : std::nullopt)
    post_event(*engine, {.message = *std::move(warning)});
  if (watcher_) {
    for (Event& event : watcher_->update(*engine, mix_files)) post_event(*engine, std::move(event));
  }
  if (!device) return;
  for (Event& event : device->take_events()) post_event(*engine, std::move(event));
}

}  // namespace mixtide::detail
