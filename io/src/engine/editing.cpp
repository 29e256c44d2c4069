#include "io/src/internal/editing.hpp"

#include "io/src/engine/engine_services.hpp"

namespace mixtide::detail {

bool reads_from_disk(Engine& engine) noexcept {
  return !EngineServices::of(engine).file_reader;
}

void renew_clip(Engine& engine, const std::string& file) {
  const auto held = lock(engine);
  EngineServices& services = EngineServices::of(engine);
  ClipCache::Entry& entry = services.cache.entry(file);
  if (!entry.clip || entry.added) return;
  services.cache.drop(entry);
  services.load(file, false);
}

}  // namespace mixtide::detail
