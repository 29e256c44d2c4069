#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <mixtide/file_reader.hpp>
#include <mixtide/mixer_options.hpp>

namespace mixtide {

/// Who calls the renderer.
enum class Output {
  device,   ///< The engine, from a sound device's callback.
  host,     ///< The game, through Engine::render(), from its own audio thread.
  offline,  ///< The game, from its own thread. Loads and refills run inline, so the output repeats exactly.
};

/// How to open an engine. An empty field takes the mix file's value, or else the default in MixerOptions,
/// which also says what each means.
struct EngineOptions {
  std::filesystem::path mix{};  ///< A mix file, a scene's mix, or an Estella project.esproject.
  Output output = Output::device;
  std::optional<int> rate{};
  std::optional<int> quantum{};
  std::optional<int> voices{};
  std::optional<int> audible_voices{};
  std::optional<StealPolicy> steal{};
  std::optional<Seconds> steal_after{};
  std::optional<Resampler> resampler{};
  std::optional<bool> limiter{};
  std::optional<std::uint64_t> seed{};
  std::optional<std::size_t> cache_bytes{};  ///< The clip cache's budget; 32 MiB.
  std::string device{};                      ///< A device's index, name or part of its name; the default one.
  int buffer = 0;                            ///< Frames per device callback; 0 leaves it to the device.
  int channels = 0;  ///< That Engine::render() writes, with host or offline output; 0 is the speakers' own.
  std::filesystem::path root{};                 ///< The folder that relative sound and mix names start from.
  FileReader file_reader{};                     ///< Opens sound and mix files in place of open_file().
  bool thread_safe = false;                     ///< Lets several game threads call at once.
  bool watch = false;                           ///< Applies `mix` again, from update(), whenever it is saved.
  std::filesystem::path capture{};              ///< Records the run as a scene, which survives a crash.
  std::function<void(std::string_view)> log{};  ///< Takes warnings, from update().
  std::function<void(const Event&)> on_event{};  ///< Takes every event, from update().
  std::optional<Speakers> speakers{};
  std::optional<std::filesystem::path> hrtf{};  ///< A SOFA file, for headphones; the built-in head.
  Space space{};
};

}  // namespace mixtide
