#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <mixtide/loudness.hpp>
#include <mixtide/scene_player.hpp>

namespace mixtide {

/// How to render a scene. Each file is written only if it is named, and appears only when all are complete.
struct RenderOptions {
  std::filesystem::path output{};  ///< The master, in the format of its extension.
  std::optional<int> bits{};       ///< As in WriteOptions, for the master and the stems.
  std::filesystem::path stems{};   ///< A folder, made if need be, for one WAV file for each bus.
  std::filesystem::path report{};  ///< The RenderReport, as JSON.
  int block = 512;                 ///< The pretended callback size, in frames. It changes no sample.
  bool loudness = false;           ///< Measures the master's loudness, as naming a `report` also does.
  EngineOptions engine{};          ///< Overrides the scene's settings. The output is always offline, with the
                                   ///< speakers' channels.
  /// Called once, before the scene's mix is applied.
  std::function<void(Engine&)> on_start{};
  /// Called after each quantum and its Mixer::update(), with the quantum's first frame. The last few calls
  /// lie past the end of the output.
  std::function<void(Engine&, Frames)> on_quantum{};
  /// Called often with the time rendered so far. Returning false ends the render as `cancelled`.
  std::function<bool(Seconds)> on_progress{};
};

/// What a render showed.
struct RenderReport {
  Frames frames = 0;
  int rate = 0;
  std::optional<Loudness> loudness{};  ///< Of the master, with true peak, if it was measured.
  std::vector<std::string> warnings{};
  std::vector<SceneVoice> voices{};     ///< In order of play.
  std::vector<std::string> failures{};  ///< One for each expectation that was not met.
  int channels = 2;
};

/// Renders a scene offline, in memory that does not grow with its length. The limiter's delay is taken out,
/// so frame 0 is time 0. A sound that cannot be read is an error, and so is a scene that would never end. An
/// expectation that is not met is not: the files are written, and the report lists it.
MIXTIDE_API Result<RenderReport> render_scene(Scene scene, const RenderOptions& options = {});

}  // namespace mixtide
