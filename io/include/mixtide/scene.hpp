#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <mixtide/engine_options.hpp>
#include <mixtide/scene_event.hpp>

namespace mixtide {
namespace limits {
inline constexpr Seconds scene_time{7 * 24 * 3600};  ///< Any time or duration in a scene.
}

/// The engine settings that a scene or mix file gives. MixerOptions says what each means.
struct SceneSettings {
  std::optional<int> rate{};
  std::optional<int> quantum{};
  std::optional<int> voices{};
  std::optional<int> audible_voices{};
  std::optional<StealPolicy> steal{};
  std::optional<Seconds> steal_after{};
  std::optional<Resampler> resampler{};
  std::optional<bool> limiter{};
  std::optional<std::uint64_t> seed{};
  std::optional<std::size_t> cache_bytes{};
  std::optional<Speakers> speakers{};
  std::optional<std::filesystem::path> hrtf{};  ///< Resolved, as sound paths are.
  Space space{};
  bool operator==(const SceneSettings&) const = default;
};

/// The levels allowed, both ends included. An open end is infinite.
struct Bounds {
  double low = 0;
  double high = 0;
};

/// Something that a render must show: how the voice `id` ended or, with no id, levels on a bus.
struct Expectation {
  std::string id{};
  std::optional<Outcome> outcome{};  ///< Empty: the voice is still playing at the end.
  std::string bus = "master";
  Seconds from{0};
  std::optional<Seconds> to{};  ///< The end of the render.
  std::optional<Bounds> rms_db{};
  std::optional<Bounds> peak_db{};
  std::optional<Bounds> lufs{};
  std::optional<double> max_step{};  ///< Between neighbouring samples of one channel.
};

/// What a scene file, a mix file or an Estella project describes.
struct Scene {
  SceneSettings settings{};
  Mix mix{};                         ///< Included mixes laid under the file's own, with paths resolved.
  std::vector<SceneEvent> events{};  ///< As listed. They run in order of time, then of listing.
  std::vector<Expectation> expectations{};
  std::optional<Seconds> duration{};           ///< Empty: until the last voice and tail end.
  std::filesystem::path folder{};              ///< Where the paths in `events` start from.
  std::vector<std::filesystem::path> files{};  ///< The file read, then the mixes that it includes.
};

/// Reads and validates a scene, a mix or a project.esproject, and the mixes it includes. Opens no sound file.
/// Sound paths become absolute, except with a `reader`, where they start from wherever `file` does. The error
/// has one line for each of the first few problems.
MIXTIDE_API Result<Scene> read_scene(const std::filesystem::path& file, const FileReader& reader = {});

/// How check_scene() works.
struct SceneCheckOptions {
  FileReader file_reader{};  ///< Opens scenes and sounds in place of open_file().
  bool decode = false;       ///< Decodes each sound to its end, instead of only opening it.
};

/// What check_scene() found.
struct SceneCheck {
  Scene scene{};                        ///< Fit to play only if there are no problems.
  std::vector<Error> problems{};        ///< Each names a file, a place in it and a cause.
  std::vector<std::string> warnings{};  ///< What plays, but perhaps not as meant.
};

/// Like read_scene(), but also opens every sound named, and lists all problems.
MIXTIDE_API SceneCheck check_scene(const std::filesystem::path& file, const SceneCheckOptions& options = {});

/// The name to give an engine for an event's `sound`: a definition's name as it is, or the resolved path.
MIXTIDE_API std::string resolve_sound(const Scene& scene, const std::string& sound);

/// `options` with its empty fields taken from `settings`.
MIXTIDE_API EngineOptions with_settings(EngineOptions options, const SceneSettings& settings);

/// Makes a file hold `mix` and no other bus or sound, atomically. Only the values that differ are edited,
/// each in the file or included mix that holds it, so comments and layout stay. Sound paths are written
/// relative to their file. Nothing is written if the file is not sound, before or after, or if `mix` has a
/// custom effect.
MIXTIDE_API Result<> save_mix_file(const Mix& mix, const std::filesystem::path& file);

}  // namespace mixtide
