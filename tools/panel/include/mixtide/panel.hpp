#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include <mixtide/engine.hpp>

namespace mixtide {

/// How to open a panel.
struct PanelOptions {
  int port = 0;  ///< On 127.0.0.1; 0 takes a free one.
  std::filesystem::path
      file{};  ///< Where Save puts the panel's edits, from the engine's root; Engine::mix_file().
  /// Listed beside the mix's sound definitions, but neither defined in the engine nor saved.
  std::map<std::string, SoundDefinition> more_sounds{};
  /// If set, the page has Play and Stop buttons, and update() calls this with true and false for them. It
  /// must not close the panel.
  std::function<void(bool play)> on_transport{};
  Seconds timeout{2};  ///< How long a request waits for update() before it fails; at most an hour.
  /// Merges changes to the file as soon as they are saved, which the panel of an engine with `watch` does
  /// anyway. Otherwise the page offers to.
  bool watch = false;
  /// Plays the file's events over and over, under the page's Play and Stop. The engine is then the panel's:
  /// its buses go back to the document's values before each pass.
  bool play_scene = false;
};

/// An editor for a running engine's mix file, served to a browser on this machine. The server's threads never
/// touch the engine: all work on it happens inside Mixer::update(), on its caller's thread.
///
/// The engine may be moved while the panel is open, and either may be destroyed first.
class MIXTIDE_API Panel {
 public:
  /// Starts serving. It is a call on `engine`, and belongs to the same thread as any other.
  [[nodiscard]] static Result<Panel> open(Engine& engine, PanelOptions options = {});
  /// A panel that has been moved from can only be assigned to or destroyed.
  Panel(Panel&& other) noexcept;
  Panel& operator=(Panel&& other) noexcept;
  /// Fails the requests that wait, and closes the port. Its edits stay in the engine, no longer held, and
  /// sounds that it started play on.
  ~Panel();

  /// The address to open. Its token lets whoever has it on this machine edit and save the mix.
  const std::string& url() const noexcept;

 private:
  struct State;
  explicit Panel(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace mixtide
