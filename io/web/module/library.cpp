#include "io/web/module/library.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/src/internal/clip_hooks.hpp"
#include "core/src/internal/mixer_hooks.hpp"
#include "core/src/internal/stream_hooks.hpp"
#include "io/src/files/errors.hpp"

namespace mixtide::web {
namespace {

/// Copying a piece of a clip must fit well within a quantum, and decoding one must not hold up a stream.
constexpr int clip_piece_frames = 16384;
constexpr int pieces_at_once = 2;
/// No clip may take the last of the memory, which voices, streams, effects and messages need.
constexpr std::size_t spare_bytes = 8U << 20U;

class RemoteDecoder final : public StreamDecoder {
 public:
  RemoteDecoder(std::string_view url, std::shared_ptr<const void> token)
      : file(url), token_(std::move(token)) {}

  Result<StreamInfo> open() override {
    if (file.error()) return *file.error();
    return *file.info();
  }
  bool ready(Frames first, Frames count) override {
    if (file.error() || file.holds(first)) return true;
    file.ask(first, static_cast<int>(count));
    return false;
  }
  Result<Frames> read(Frames /*first*/, std::span<float> samples) override {
    if (file.error()) return *file.error();
    const Frames frames = std::ssize(file.samples()) / file.info()->format.channels;
    std::ranges::copy(file.samples(), samples.begin());
    file.forget();
    return frames;
  }

  RemoteFile file;

 private:
  std::shared_ptr<const void> token_;
};

Result<> begin_clip(ClipBuilder& builder, const StreamInfo& info, bool keep_surround) {
  void* volatile const spare = std::malloc(spare_bytes);
  if (spare == nullptr)
    return Error(ErrorCode::limit, "there is not enough memory for the clip; stream it instead");
  const std::unique_ptr<void, void (*)(void*)> held(spare, std::free);
  return builder.begin(info.format, info.frames.value_or(0), keep_surround, info.bits);
}

}  // namespace

Library::Load::Load(std::string_view sound, std::string_view url, bool hurried, Storage storage)
    : name(sound), file(std::make_unique<RemoteFile>(url)), urgent(hurried) {
  if (storage != Storage::compressed) return;
  compressed = std::make_shared<CompressedFile>(CompressedFile{std::string(url)});
  detail::expect_compressed(builder, compressed);
}

bool Library::Load::compresses() const {
  return compressed && detail::smaller_compressed(*file->info(), file->info()->bytes);
}

int Library::Load::piece_frames() const {
  return compresses() ? detail::compressed_head : clip_piece_frames;
}

Library::Library(std::optional<Mixer>& mixer, std::optional<std::size_t> budget)
    : cache({}, false, budget.value_or(detail::default_cache_bytes),
            [this](std::string_view name) { return detail::hold_name(*mixer_, name); }),
      mixer_(mixer) {}

Clip Library::load(std::string_view name, bool urgent, Storage storage) {
  detail::ClipCache::Entry& entry = cache.entry(name);
  if (entry.clip.state() == LoadState::failed) {
    cache.put(entry, loads_.emplace_back(name, name, urgent, storage).builder.clip());
  } else if (urgent && entry.clip.state() == LoadState::loading) {
    for (Load& each : loads_) each.urgent |= each.builder.clip() == entry.clip;
  }
  cache.touch(entry);
  return entry.clip;
}

Clip Library::add(std::string_view name, std::string_view url, Storage storage) {
  Clip clip = loads_.emplace_back(name, url, true, storage).builder.clip();
  cache.put(cache.entry(name), clip, true);
  return clip;
}

Stream Library::stream(std::string_view name) {
  detail::ClipCache::Entry& entry = cache.entry(name);
  if (entry.added || entry.clip.compressed() || (entry.preloaded && entry.clip.state() == LoadState::ready))
    return {};
  std::shared_ptr<const void> token = entry.streams.lock();
  if (!token) entry.streams = token = std::make_shared<const char>();
  auto decoder = std::make_unique<RemoteDecoder>(name, std::move(token));
  const RemoteFile* file = &decoder->file;
  return feeds_.emplace_back(Stream(std::move(decoder)), file).stream;
}

Clip Library::load_response(std::string_view name) {
  if (const detail::ClipCache::Entry& entry = cache.entry(name); entry.added) return entry.clip;
  Load& started = loads_.emplace_back(name, name, true, Storage::decoded);
  started.is_response = true;
  return started.builder.clip();
}

Clip Library::response(std::string_view name) {
  for (const auto& [number, held] : responses)
    if (held.first == name) return held.second;
  return {};
}

Stream Library::stream_of(const Clip& clip) {
  const auto* compressed = static_cast<const CompressedFile*>(detail::compressed_file(clip));
  auto decoder = std::make_unique<RemoteDecoder>(compressed->url, nullptr);
  const RemoteFile* file = &decoder->file;
  return feeds_.emplace_back(detail::stream_of_clip(clip, clip.compressed(), std::move(decoder)), file)
      .stream;
}

void Library::update() {
  cache.trim();
  pump();
}

Result<> Library::take_piece(Load& load) const {
  RemoteFile& file = *load.file;
  if (!load.builder.clip().shared())
    return Error(ErrorCode::cancelled, load.name + ": the load was cancelled");
  if (file.error()) return *file.error();
  if (!file.answered()) return {};
  const Frames frames = std::ssize(file.samples()) / file.info()->format.channels;
  const FileHeader& header = *file.info();
  const StreamInfo held =
      load.compresses() ? StreamInfo{header.format, detail::compressed_head} : StreamInfo(header);
  const bool keep_surround = load.is_response || channels_of(mixer_->speakers()) > 2;
  if (load.filled == 0) load.builder.set_markers(header.markers);
  Result<> built = load.filled == 0 ? begin_clip(load.builder, held, keep_surround) : Result<>();
  if (built) built = load.builder.append(file.samples());
  if (built && frames < load.piece_frames()) {
    built = load.builder.finish();
  } else if (built && load.compresses()) {
    load.compressed->file = std::move(load.file);
    built = detail::finish_compressed(load.builder, header.frames.value_or(0), header.bytes);
  }
  load.filled += frames;
  file.forget();
  return built ? built : detail::about(load.name, built.error());
}

void Library::pump() {
  std::erase_if(feeds_, [](const Feed& feed) {
    if (!feed.file->info() && !feed.file->error()) return detail::abandoned(feed.stream);
    Refill result = Refill::worked;
    while (result == Refill::worked) result = feed.stream.refill();
    return result == Refill::done;
  });

  loads_.remove_if([this](Load& load) {
    if (const Result<> taken = take_piece(load); !taken) load.builder.fail(taken.error());
    return !load.builder.clip();
  });
  auto asked = std::ranges::count_if(loads_, [](const Load& load) { return load.file->waiting(); });
  for (const bool urgent : {true, false}) {
    for (Load& load : loads_) {
      if (asked >= pieces_at_once) return;
      if (load.urgent != urgent || !load.file->info() || load.file->waiting()) continue;
      load.file->ask(load.filled, load.piece_frames());
      ++asked;
    }
  }
}

}  // namespace mixtide::web
