// A game that makes every kind of call at random, for the stress, allocation, fuzz and replay tests.
#pragma once

#include <functional>

#include <mixtide/engine.hpp>

namespace mixtide::test {

/// Gives a game's choices.
using Draw = std::function<std::uint8_t()>;
Draw seeded(unsigned seed);

struct GameRules {
  bool wild = false;        ///< Numbers are sometimes huge, negative, infinite or NaN.
  bool replayable = false;  ///< It plays only files that are there, and has no effect of its own.
  bool streams = true;
};

class RandomGame {
 public:
  /// Writes the files that the game plays.
  static void stock(const std::filesystem::path& folder);
  /// `options` with one of the layouts and one of a few spaces.
  static EngineOptions in_world(EngineOptions options, unsigned seed);
  RandomGame(Engine& engine, Draw draw, GameRules rules = {});

  /// Makes one call, or a few in a scope.
  void step();
  /// Every play so far.
  const std::vector<Voice>& voices() const { return voices_; }

 private:
  void play();
  void change_voice();
  void change_place();
  void change_listener();
  void change_bus();
  void change_many();
  void change_time();
  // These are in random_score.cpp.
  void define_score();
  void add_music_options(PlayOptions& options, std::string_view sound);
  void change_state();
  void synced(Calls calls);
  int below(int count) { return draw_() % count; }
  float between(float low, float high);
  template <class T>
  std::optional<T> maybe(T value, int one_in = 3) {
    return below(one_in) == 0 ? std::optional(value) : std::nullopt;
  }
  Over over();
  Position place() { return {between(-1200, 1200), between(-100, 100), below(2) == 0 ? 0.0f : 50.0f}; }
  Position vector(float most) { return {between(-most, most), between(-most, most), between(-most, most)}; }
  Cone cone() { return {between(0, 200), between(0, 360), between(0, 1)}; }
  Sends sends();
  std::string sound();
  std::string bus();
  Effect effect();

  Engine& engine_;
  Draw draw_;
  GameRules rules_;
  int depth_ = 0;
  std::vector<Voice> voices_;
  std::vector<Cue> cues_{Cue()};
  std::shared_ptr<PushSource> ring_;
};

}  // namespace mixtide::test
