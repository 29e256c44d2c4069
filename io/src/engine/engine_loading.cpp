// The engine's verbs for loading and for the cache.
#include <algorithm>

#include "core/src/internal/sound_rules.hpp"
#include "core/src/internal/stream_hooks.hpp"
#include "io/src/engine/engine_services.hpp"
#include "io/src/internal/paths.hpp"

namespace mixtide {
namespace {

/// A definition's files, or else the name itself.
std::vector<std::string> files_of(const Mixer& mixer, const std::string& sound) {
  const auto definition = mixer.sound_definition(sound);
  if (!definition) return {sound};
  std::vector<std::string> files;
  detail::for_each_file(*definition, [&](const std::string& file) { files.push_back(file); });
  return files;
}

bool settled(const Clip& clip) noexcept {
  return clip.state() != LoadState::loading;
}

bool primed(const Stream& stream) noexcept {
  return detail::start_state(stream) != LoadState::loading || detail::abandoned(stream);
}

}  // namespace

float Preload::progress() const noexcept {
  if (clips_.empty() && streams_.empty()) return 1;
  return static_cast<float>(std::ranges::count_if(clips_, settled) +
                            std::ranges::count_if(streams_, primed)) /
         static_cast<float>(clips_.size() + streams_.size());
}

bool Preload::done() const noexcept {
  return std::ranges::all_of(clips_, settled) && std::ranges::all_of(streams_, primed);
}

Result<> Preload::wait() const {
  detail::Scheduler& scheduler = scheduler_ != nullptr ? *scheduler_ : detail::Scheduler::system();
  for (const Clip& clip : clips_) scheduler.wait([&] { return settled(clip); });
  for (const Stream& stream : streams_) scheduler.wait([&] { return primed(stream); });
  const std::vector<Error> failures = errors();
  return failures.empty() ? Result<>{} : failures.front();
}

std::vector<Error> Preload::errors() const {
  std::vector<Error> failures;
  for (const Clip& clip : clips_) {
    if (auto error = clip.error()) failures.push_back(*std::move(error));
  }
  for (const Stream& stream : streams_) {
    if (auto error = detail::error_of(stream)) failures.push_back(*std::move(error));
  }
  return failures;
}

Result<Clip> Engine::load(const std::filesystem::path& file, Storage storage) {
  Clip clip;
  {
    const auto held = detail::lock(*this);
    clip = services_->load(detail::text_of(file), true, storage);
  }
  if (auto loaded = Preload({clip}, services_->scheduler).wait(); !loaded) return loaded.error();
  const auto held = detail::lock(*this);
  services_->cache.trim_now_and_then();
  return clip;
}

Preload Engine::preload(const std::string& sound, Storage storage) {
  return preload_many({sound}, storage);
}

Preload Engine::preload_many(const std::vector<std::string>& sounds, Storage storage) {
  const auto held = detail::lock(*this);
  Preload loads({}, services_->scheduler);
  for (const std::string& sound : sounds) {
    const Storage wanted = detail::storage_of(*this, sound, storage);
    const auto definition = sound_definition(sound);
    const bool streamed =
        wanted != Storage::compressed && definition && definition->defaults.stream.value_or(false);
    for (const std::string& file : files_of(*this, sound)) {
      if (const Stream stream = streamed ? services_->prime(file) : Stream()) {
        loads.streams_.push_back(stream);
        continue;
      }
      loads.clips_.push_back(services_->load(file, false, wanted));
      services_->cache.entry(file).preloaded = true;
    }
  }
  if (!loads.streams_.empty() && services_->output == Output::offline) services_->streamer.refill_all();
  return loads;
}

Result<Clip> Engine::load_from_memory(const std::string& name, std::span<const std::byte> bytes,
                                      Storage storage) {
  Clip clip = detail::ClipLoad(services_->files, {{}, name}, storage, open_memory(bytes)).finish();
  if (auto error = clip.error()) return *std::move(error);
  add_clip(name, clip);
  return clip;
}

void Engine::add_clip(const std::string& name, Clip clip) {
  const auto held = detail::lock(*this);
  services_->cache.put(services_->cache.entry(name), std::move(clip), true);
  services_->cache.trim_now_and_then();
}

void Engine::unload(const std::string& sound) {
  const auto held = detail::lock(*this);
  for (const std::string& file : files_of(*this, sound)) {
    detail::ClipCache::Entry& entry = services_->cache.entry(file);
    services_->unprime(&entry);
    services_->cache.unload(*this, entry);
  }
}

void Engine::unload_all() {
  const auto held = detail::lock(*this);
  services_->unprime(nullptr);
  services_->cache.unload_all(*this);
}

void Engine::add_decoder(DecoderFactory decoder) {
  if (decoder) services_->files.add_decoder(std::move(decoder));
}

Clip Engine::find_clip(const std::string& name) const {
  const auto held = detail::lock(*this);
  const Clip& clip = services_->cache.entry(name).clip;
  return clip.state() == LoadState::failed ? Clip{} : clip;
}

CacheStats Engine::cache_stats() const {
  const auto held = detail::lock(*this);
  return services_->cache.stats();
}

void Engine::trim_cache(std::size_t bytes) {
  const auto held = detail::lock(*this);
  services_->cache.trim(bytes);
}

void Engine::set_cache_budget(std::size_t bytes) {
  const auto held = detail::lock(*this);
  services_->cache.set_budget(bytes);
  services_->cache.trim();
}

}  // namespace mixtide
