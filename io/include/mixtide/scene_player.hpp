#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <mixtide/engine.hpp>
#include <mixtide/scene.hpp>

namespace mixtide {

/// What became of one `play` or `music` event. Times count from the start of the scene.
struct SceneVoice {
  VoiceId voice = 0;
  std::string id{};                  ///< The event's; may be empty.
  std::string sound{};               ///< As the event wrote it.
  std::string bus{};                 ///< The last that it was on.
  Seconds at{0};                     ///< When it was asked for.
  std::optional<Seconds> start{};    ///< Empty if it has not begun.
  std::optional<Seconds> end{};      ///< Empty while it is alive, as are the next three.
  std::optional<Outcome> outcome{};  ///< How it ended.
  std::optional<Reason> reason{};    ///< Why.
  std::string message{};             ///< The reason in words.
};

/// How a ScenePlayer runs.
struct ScenePlayerOptions {
  /// How far ahead of the engine's clock events are posted: longer than a device callback and the time
  /// between calls to update(). With offline output use 0, and call update() before each quantum.
  Seconds ahead{0.15};
  /// Loads the scene's clips before it starts and holds them, so that no play is late.
  bool preload = true;
  std::function<void(const SceneVoice&)> on_play{};  ///< Called as each play is posted.
  std::function<void(const SceneVoice&)> on_end{};   ///< Called by Mixer::update() as each ends.
  std::function<void(const Error&)> on_error{};      ///< Called for an event that cannot be carried out.
};

/// Turns a scene's events into calls on an engine, each on its own frame. It belongs to the thread that calls
/// Mixer::update(). The engine must outlive the player; the scene need not.
class MIXTIDE_API ScenePlayer {
 public:
  /// Applies the scene's mix with no ramp, and puts time 0 on the first quantum boundary `ahead` from now.
  /// The scene's settings are for Engine::open(), through with_settings().
  [[nodiscard]] static Result<ScenePlayer> start(Engine& engine, Scene scene,
                                                 ScenePlayerOptions options = {});
  ScenePlayer(ScenePlayer&& other) noexcept;
  ScenePlayer& operator=(ScenePlayer&& other) noexcept;
  /// Voices already posted play on.
  ~ScenePlayer();

  /// Posts the events that have come due. Events from the scene's duration on are never posted.
  void update();
  /// Adds an event. One whose time has passed is carried out at once.
  void add(SceneEvent event);

  /// The frame of the engine's clock that is the scene's time 0.
  Frames origin() const noexcept;
  /// How many events have yet to be posted.
  std::size_t pending() const noexcept;
  /// True once the duration has been rendered or, without one, once no play is left and every voice and tail
  /// has ended.
  bool finished() const;
  /// The plays that have not ended, in order.
  std::vector<SceneVoice> voices() const;

 private:
  struct State;
  explicit ScenePlayer(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace mixtide
