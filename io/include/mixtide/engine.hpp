#pragma once

#include <concepts>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <mixtide/decoder.hpp>
#include <mixtide/device.hpp>
#include <mixtide/engine_options.hpp>
#include <mixtide/mixer.hpp>
#include <mixtide/preload.hpp>

namespace mixtide {
namespace detail {
class EngineServices;
}

/// The clip cache as it stands.
struct CacheStats {
  std::size_t count = 0;      ///< Loaded clips.
  std::size_t bytes = 0;      ///< Their memory, which clips in use can push past the budget.
  std::size_t budget = 0;     ///< In bytes.
  std::size_t evictable = 0;  ///< The bytes of clips that nothing holds or plays.
};

/// The front door: a Mixer whose sound names are UTF-8 paths, with a clip cache, streaming and an output.
class MIXTIDE_API Engine : public Mixer {
 public:
  /// Opens an engine. Finding no device is not a failure, unless one was named: it then runs silently, says
  /// so with a `device_lost` event, and keeps looking.
  [[nodiscard]] static Result<Engine> open(EngineOptions options = {});

  /// Handles, panels and scene players follow an engine that is moved.
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  /// Closes the device and finishes the capture.
  ~Engine();

  /// With host or offline output, fills `samples` with interleaved frames, any number of them. With host
  /// output this is Renderer::render() and as safe. With a device it writes silence.
  void render(std::span<float> samples) noexcept;

  using Mixer::play;
  using Mixer::play_music;
  /// The same for a path.
  template <std::same_as<std::filesystem::path> Path>
  Voice play(const Path& file, const PlayOptions& options = {}) {
    return with_name(file, [&](std::string_view name) { return play(name, options); });
  }
  template <std::same_as<std::filesystem::path> Path>
  Voice play_music(const Path& file, const MusicOptions& options = {}) {
    return with_name(file, [&](std::string_view name) { return play_music(name, options); });
  }

  /// Loads a file into the cache and waits for it. A file that is in the cache stays as it is stored.
  Result<Clip> load(const std::filesystem::path& file, Storage storage = Storage::decoded);
  /// Starts loading a file, or all the files of a sound definition, in the background. A definition's are
  /// also compressed if it says so. If it says `stream`, they are only opened and their starts decoded, until
  /// unload(). Either way the sound is then ready to start on a beat, as music too.
  Preload preload(const std::string& sound, Storage storage = Storage::decoded);
  /// The same for many.
  Preload preload_many(const std::vector<std::string>& sounds, Storage storage = Storage::decoded);
  /// Loads a file that is already in memory, and adds it as add_clip() does. The bytes need not be kept.
  Result<Clip> load_from_memory(const std::string& name, std::span<const std::byte> bytes,
                                Storage storage = Storage::decoded);
  /// Makes a clip playable by name. It counts toward the budget, but stays until it is unloaded.
  void add_clip(const std::string& name, Clip clip);
  /// Stops the voices of a file, or of a definition's files, and frees the clips once those have retired.
  void unload(const std::string& sound);
  /// The same for every clip in the cache.
  void unload_all();
  /// Offers a format of the game's own every file that is opened from now on, ahead of earlier decoders and
  /// of Mixtide's.
  void add_decoder(DecoderFactory decoder);

  /// The cached clip of that name, loaded or loading, or an empty one. Starts no load.
  Clip find_clip(const std::string& name) const;
  /// Count, bytes and budget.
  CacheStats cache_stats() const;
  /// Evicts unused clips, least recently used first, until the cache is within `bytes`.
  void trim_cache(std::size_t bytes = 0);
  /// Sets the budget, and trims to it. 0 keeps nothing unused.
  void set_cache_budget(std::size_t bytes);

  /// Applies the buses and sounds of a mix file, all or nothing.
  Result<> load_mix(const std::filesystem::path& file, Over over = {});
  /// Saves the mix, atomically and value by value, so comments, layout and edits made on disk stay. A file
  /// that has been loaded takes only what has changed in the engine and is not yet saved; any other takes all
  /// of mix(). A value that has also changed on disk is refused by name. `file` starts from the root.
  Result<> save_mix(const std::filesystem::path& file) const;
  /// The absolute path of the file given as EngineOptions::mix or last loaded; empty if none.
  std::filesystem::path mix_file() const;

  /// The output, its xruns and the render load.
  DeviceStatus device_status() const;
  /// Moves to another device, named as in EngineOptions. On failure the engine stays on the one it had.
  Result<> switch_device(const std::string& device);
  /// Fades out, lets go of the device and stops the clock, as for an app in the background.
  void suspend_device();
  /// Undoes suspend_device(); the mix goes on from where it stood.
  void resume_device();

 private:
  /// Calls `use` with a path as UTF-8.
  template <class Path, class Use>
  static Voice with_name(const Path& file, const Use& use) {
    if constexpr (std::same_as<typename Path::value_type, char>) {
      return use(file.native());
    } else {
      const std::u8string name = file.generic_u8string();
      return use({reinterpret_cast<const char*>(name.data()), name.size()});
    }
  }

  friend class detail::EngineServices;
  Engine(Mixer mixer, std::unique_ptr<detail::EngineServices> services);
  std::unique_ptr<detail::EngineServices> services_;
};

}  // namespace mixtide
