#include "io/src/engine/engine_services.hpp"

namespace mixtide::detail {
namespace {

constexpr std::size_t default_cache_bytes = 32U << 20U;

}  // namespace

EngineServices::EngineServices(const EngineOptions& options, int rate)
    : output(options.output),

      root(options.root),
      file_reader(options.file_reader),
      files(options.file_reader),
      cache(options.root, !options.file_reader, options.cache_bytes.value_or(default_cache_bytes)),
      loader(files, output == Output::offline),
      streamer(output == Output::offline),
      load_meter(rate) {}

EngineServices::~EngineServices() {
  files.cancel();
  device.reset();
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
  if (!device) return;
  for (Event& event : device->take_events()) engine->post_event(std::move(event));
}

}  // namespace mixtide::detail
