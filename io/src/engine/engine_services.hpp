#pragma once

#include <optional>

#include <mixtide/engine.hpp>

#include "io/src/device/device_output.hpp"
#include "io/src/device/load_meter.hpp"
#include "io/src/engine/clip_cache.hpp"
#include "io/src/engine/loader.hpp"
#include "io/src/engine/streamer.hpp"

namespace mixtide::detail {

/// What an Engine adds to its Mixer. The mixer owns it and destroys it first, so the device and the workers
/// stop while all that they use is still there.
class EngineServices final : public SoundLibrary {
 public:
  EngineServices(const EngineOptions& options, int rate);
  ~EngineServices() override;

  Clip clip(std::string_view name) override;
  Stream stream(std::string_view name) override;
  void update() override;

  const Output output;

  const std::filesystem::path root;
  const FileReader file_reader;  ///< Empty for files on disk.
  std::filesystem::path mix_file;
  std::optional<Engine> engine;  ///< A view of the engine that owns this, which stays put when that moves.
  SoundFiles files;
  ClipCache cache;
  Loader loader;
  Streamer streamer;
  LoadMeter load_meter;  ///< For host and offline output; a device has its own.
  std::unique_ptr<DeviceOutput> device;
};

}  // namespace mixtide::detail
