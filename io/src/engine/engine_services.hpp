#pragma once

#include <mixtide/engine.hpp>
#include <mixtide/scene.hpp>

#include "core/src/internal/mixer_hooks.hpp"
#include "io/src/device/device_output.hpp"
#include "io/src/device/load_meter.hpp"
#include "io/src/engine/clip_cache.hpp"
#include "io/src/engine/loader.hpp"
#include "io/src/engine/streamer.hpp"
#include "io/src/internal/mix_files.hpp"

namespace mixtide::detail {

class Capture;
class MixWatcher;

/// What an Engine adds to its Mixer. The engine destroys it before its mixer, so the device and the workers
/// stop while all that they use is still there.
class EngineServices final : public SoundLibrary {
 public:
  EngineServices(const EngineOptions& options, int rate, Scheduler& given);
  ~EngineServices() override;

  /// Engine::open() in surroundings of the caller's, such as mock devices, which must outlive the engine and
  /// its preloads. Null `drivers` are the system's.
  static Result<Engine> open(EngineOptions options, Scheduler& scheduler, Drivers* drivers);
  static EngineServices& of(Engine& engine) noexcept { return *engine.services_; }

  Clip clip(std::string_view name) override { return load(name, true); }
  /// A load that is not `urgent` waits for those that are.
  Clip load(std::string_view name, bool urgent, Storage storage = Storage::decoded);
  Clip compressed_clip(std::string_view name) override { return load(name, true, Storage::compressed); }
  Stream stream(std::string_view name) override;
  /// Keeps a stream of the sound open and its start decoded, for each next play until unprime(). Gives the
  /// first, or an empty one for a sound that is not streamed.
  Stream prime(std::string_view name);
  /// With null, for all sounds.
  void unprime(const ClipCache::Entry* entry);
  Stream stream_of(const Clip& clip) override;
  Clip response(std::string_view name) override;
  void update() override;

  /// Reads a mix file. Its sound paths come back absolute or, with a game's reader, relative to the root, as
  /// sound names are.
  static Result<Scene> read_mix(const std::filesystem::path& file, const std::filesystem::path& root,
                                const FileReader& reader);
  /// Applies a mix file that has been read and, if the engine watches, moves the watch to it. Gives the old
  /// watch, since ending that waits for its thread.
  Result<std::unique_ptr<MixWatcher>> load_mix(const Scene& scene, const std::filesystem::path& file,
                                               Over over);
  /// Records every change into `started`, and finishes it when the engine closes.
  void record(std::unique_ptr<Capture> started);

  const Output output;
  Scheduler& scheduler;
  const std::filesystem::path root;
  const FileReader file_reader;  ///< Empty for files on disk.
  MixFiles mix_files;
  Engine* engine = nullptr;  ///< The owner, which says so whenever it is moved.
  SoundFiles files;
  ClipCache cache;
  Loader loader;
  Streamer streamer;
  LoadMeter load_meter;  ///< For host and offline output; a device has its own.
  std::unique_ptr<DeviceOutput> device;

 private:
  Stream open_stream(ClipCache::Entry& entry, bool primed);

  const bool watching_;
  std::map<std::filesystem::path, Stream> primed_;
  std::unique_ptr<MixWatcher> watcher_;
  std::unique_ptr<Capture> capture_;
};

}  // namespace mixtide::detail
