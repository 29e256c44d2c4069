#include "io/src/internal/editing.hpp"

#include "core/src/internal/clip_hooks.hpp"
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
  const Storage storage = compressed_file(entry.clip) != nullptr ? Storage::compressed : Storage::decoded;
  services.cache.drop(entry);
  services.load(file, false, storage);
}

std::span<const std::byte> bytes_of(const Clip& compressed) noexcept {
  return static_cast<const CompressedFile*>(compressed_file(compressed))->bytes;
}

}  // namespace mixtide::detail
